import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineStep, place, StepError, sql, table, z } from "../../src/index.ts";
import { createRecordedEngine, runStep, StaleRecordingError, scriptedModel } from "../../src/testing/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";
import { fakeOpenAi } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";

/** `fetch` refuses this port. */
const NOWHERE = "http://127.0.0.1:9";
const tide = (url, more = {}) =>
  defineStep({
    name: "TIDE",
    summary: "The next high water.",
    input: z.object({ place: place(), note: z.string().default("none") }),
    output: z.object({ high: z.string() }),
    run: async ({ place }, context) => (await context.fetch(`${url}/tide?lat=${place.lat}&apikey=tide-secret`)).json(),
    ...more,
  });

test("the scripted model fails past its last reply", async () => {
  const model = scriptedModel("A=NOTHING()");
  const { error } = await (await testEngine({ model })).ask("Anything?");
  expect(error.message).toContain("no reply for call 2");
  expect(model.requests).toHaveLength(2);
});

test("runStep resolves the arguments, keeps text as it is, and runs for each row", async () => {
  const options = { fetch: (url) => Response.json({ high: url.searchParams.get("lat") }) };
  const one = await runStep(tide(NOWHERE), { place: "1,2", note: 'a "{NOW}" \\n' }, options);
  expect(one.steps[0].calls).toMatchObject([{ place: { lat: 1, lng: 2 }, note: 'a "{NOW}" \\n' }]);
  const rows = await runStep(
    tide(NOWHERE),
    {
      place: [
        { lat: 3, lng: 0 },
        { lat: 4, lng: 0 },
      ],
    },
    options,
  );
  expect(rows.value.rows).toEqual([
    [3, 0, "3"],
    [4, 0, "4"],
  ]);
  expect((await runStep(tide(""), { plaice: "1,2" })).error.diagnostics).toMatchObject([
    { code: "missing_argument" },
    { code: "unknown_argument", hint: expect.stringContaining("Did you mean `place`") },
  ]);
});

test("runStep passes tables and SQL", async () => {
  const query = defineStep({
    name: "QUERY_IT",
    summary: "Runs SQL.",
    input: z.object({ table: table(), query: sql() }),
    output: table(),
    run: ({ table, query }, context) => context.sql(query, { t: table }),
  });
  const { value } = await runStep(query, { table: [{ n: 1 }, { n: 2 }], query: 'SELECT sum("n") AS s FROM t' });
  expect(value.rows).toEqual([[3]]);
});

test("context.fetch is counted, ends at the deadline, and reports a dropped connection without the URL", async () => {
  const server = await loopback(({ url }, response) => {
    if (url.searchParams.get("lat") === "1") response.destroy();
  });
  const errorOf = async (at, limits) => (await runStep(tide(server.url), { place: at }, { limits })).error;
  expect(await errorOf("1,1")).toMatchObject({
    code: "provider_failed",
    message: expect.not.stringContaining("secret"),
  });
  expect(await errorOf("2,2", { providerCalls: 0 })).toMatchObject({ code: "budget_exceeded" });
  expect(await errorOf("2,2", { deadlineMs: 100 })).toMatchObject({ code: "deadline_exceeded" });
});

const QUESTION = "When is high water in Oslo, before the drive to Bergen?";
const timeless = (result) => ({ ...result, steps: result.steps.map((step) => ({ ...step, ms: 0 })) });
const searching = (work) => ({ search: { name: "own", search: async (_, context) => work(context) } });

async function recorded() {
  const file = join(await scratchFolder(), "new/tide.json");
  const model = await fakeOpenAi(
    'A=SEARCH_GOOGLE_WEB(query="high water")\nB=ROUTE(from="Oslo", to="Bergen")\nC=TIDE(place="Oslo")',
  );
  const server = await loopback(() => ({ high: "12:00" }));
  const providers = searching((context) => {
    context.warn("old", "The index of model-secret is old.", { partial: true });
    context.attribute({ provider: "own", text: "Own search" });
    return [{ title: "Tides", url: "https://example.org/", snippet: "" }];
  });
  const steps = [tide(server.url)];
  const env = { ...model.env, OPENAI_API_KEY: "model-secret" };
  const engine = await createRecordedEngine(file, { record: true, steps, providers, env });
  const result = await engine.ask(QUESTION);
  await engine.close();
  return { file, steps, result, server, model };
}

test("a replay gives the recorded Result with no settings and no calls, and the file holds no key", async () => {
  const { file, steps, result, server, model } = await recorded();
  expect(result).toMatchObject({ status: "partial", value: { high: "12:00" } });
  const engine = await createRecordedEngine(file, { steps });
  expect(timeless(await engine.ask(QUESTION))).toEqual(timeless(result));
  await engine.close();
  // The partial result had a look.
  expect([server.requests.length, model.requests.length]).toEqual([1, 2]);
  expect(await readFile(file, "utf8")).not.toContain("secret");
});

test("a recording is stale when a step or a request changes, or a call is left over", async () => {
  const { file, steps, server } = await recorded();
  const reworded = await createRecordedEngine(file, { steps: [tide(server.url, { summary: "High tide." })] });
  await expect(reworded.ask(QUESTION)).rejects.toThrow(
    /recorded: "TIDE.*The next high water.*\n {2}now: +"TIDE.*High tide/,
  );
  await expect(reworded.close()).rejects.toThrow(StaleRecordingError);

  const moved = await createRecordedEngine(file, { steps: [tide(`${server.url}/v2`)] });
  await expect(moved.ask(QUESTION)).rejects.toThrow(/call to fetch differs.*\/v2\//s);
  await expect(moved.close()).rejects.toThrow(StaleRecordingError);

  await expect((await createRecordedEngine(file, { steps })).close()).rejects.toThrow("calls were not made");
  expect(server.requests).toHaveLength(1);
});

test("a provider's failure is replayed", async () => {
  const file = join(await scratchFolder(), "down.json");
  const providers = searching(() => {
    throw new StepError("It is down.", { code: "provider_failed" });
  });
  for (const options of [{ record: true, providers, env: {} }, {}]) {
    const engine = await createRecordedEngine(file, options);
    expect((await engine.run('A=SEARCH_GOOGLE_WEB(query="x")')).error).toMatchObject({
      code: "provider_failed",
      message: "It is down.",
    });
    await engine.close();
  }
});

test("data that may not be stored is not recorded, and a missing or foreign file is refused", async () => {
  const file = join(await scratchFolder(), "strict.json");
  const providers = searching((context) => {
    context.attribute({ provider: "Strict", text: "Strict", restrictions: ["no_storage"] });
    return [];
  });
  const engine = await createRecordedEngine(file, { record: true, providers, env: {} });
  await engine.run('A=SEARCH_GOOGLE_WEB(query="x")');
  await expect(engine.close()).rejects.toThrow("forbid storing");
  expect(existsSync(file)).toBe(false);
  await expect(createRecordedEngine(file)).rejects.toThrow("record: true");
  await writeFile(file, "{}");
  await expect(createRecordedEngine(file)).rejects.toThrow("not a recording");
});

test("a saved program's calls are replayed too, and a stale one rejects", async () => {
  const file = join(await scratchFolder(), "saved.json");
  const server = await loopback(() => ({ high: "12:00" }));
  const opened = async (record) => {
    const engine = await createRecordedEngine(file, { record, steps: [tide(server.url)], env: {} });
    await engine.programs.save("AT", { parameters: [{ name: "SPOT", type: "place" }], program: "A=TIDE(place=SPOT)" });
    return engine;
  };
  const at = (engine, spot) => engine.programs.run("AT", { arguments: { spot } });
  const recorder = await opened(true);
  await at(recorder, "1,2");
  await recorder.close();

  const replayer = await opened(false);
  expect([(await at(replayer, "1,2")).value, server.requests.length]).toEqual([{ high: "12:00" }, 1]);
  await expect(at(replayer, "3,4")).rejects.toThrow(StaleRecordingError);
  await expect(replayer.close()).rejects.toThrow(StaleRecordingError);
});
