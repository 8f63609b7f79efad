import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sampleTriggered } from "../../src/cli/sample-triggers.ts";
import { createClient } from "../../src/client/index.ts";
import { configure } from "../../src/config.ts";
import { assembleEngine } from "../../src/engine/index.ts";
import { defineStep, z } from "../../src/index.ts";
import { createApp } from "../../src/server/index.ts";
import { createRecordedEngine } from "../../src/testing/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";
import { testEngine } from "../support/engine.ts";
import { fakeOpenAi } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";
import { scriptedModel } from "../support/scripted-model.ts";

vi.setConfig({ testTimeout: 60_000 });

const north = (metres) => ({ lat: 35 + metres / 111_195, lng: 135.77 });
const program = 'A=RESULT(var="hello")';
const names = ({ suggestions }) => suggestions.map(({ name }) => name);

/** How many suggestions each check of a walk gives. */
async function counts(triggers, checks) {
  const engine = await testEngine();
  await engine.programs.save("TIP", { program, triggers });
  const all = [];
  let state;
  for (const check of checks) {
    const reply = await engine.suggest({ location: north(0), ...check, state });
    state = reply.state;
    all.push(reply.suggestions.length);
  }
  return all;
}

test("hours fire once in each opening, on the place's clock and through midnight", async () => {
  const times = ["01T21:59", "01T22:00", "02T01:00", "02T02:00", "02T23:00"];
  const checks = times.map((time) => ({ now: `2027-04-${time}+09:00`, timezone: "America/New_York" }));
  expect(await counts([{ hours: "22:00-02:00" }], checks)).toEqual([0, 1, 0, 0, 1]);
});

test("jitter at a boundary fires once, and leaving for real rearms", async () => {
  const checks = [260, 195, 230, 190, 260, 199, 400, 100].map((metres) => ({ location: north(metres) }));
  expect(await counts([{ near: { ...north(0), radiusM: 200 } }], checks)).toEqual([0, 1, 0, 0, 0, 0, 0, 1]);
});

test("distance counts from the last firing", async () => {
  const checks = [0, 200, 290, 310, 500, 620].map((metres) => ({ location: north(metres) }));
  expect(await counts([{ movedM: 300 }], checks)).toEqual([1, 0, 0, 1, 0, 1]);
});

test("a trigger is refused with unreadable hours, a missing argument or a step that writes, on any server", async () => {
  const run = vi.fn(() => "sent");
  const send = (writes) => [
    defineStep({ name: "SEND", summary: "Sends.", input: z.object({}), output: z.string(), writes, run }),
  ];
  const store = join(mkdtempSync(join(tmpdir(), "stepline-")), "store.db");
  const [lax, strict] = [
    await testEngine({ store, steps: send(false) }),
    await testEngine({ store, steps: send(true) }),
  ];
  const triggers = [{ movedM: 10 }];
  const { save } = strict.programs;
  const saving = (hours) => expect(save("A", { program, triggers: [{ hours }] }), hours).rejects;
  for (const hours of ["when hungry", 'Jan 05 "lunch"', 'Jul 05 "lunch"']) await saving(hours).toThrow("cannot read");
  for (const hours of ["off", "2020 Jan 05 10:00-12:00"]) await saving(hours).toThrow("no opening");
  await expect(save("A", { program, triggers, parameters: [{ name: "X", type: "text" }] })).rejects.toThrow("default");
  await expect(save("A", { program: "A=SEND()", triggers })).rejects.toThrow("SEND writes");
  await lax.programs.save("A", { program: "A=SEND()", triggers });
  const reply = await strict.suggest({ location: north(0) });
  expect(reply).toMatchObject({ suggestions: [], warnings: [{ code: "trigger_skipped" }] });
  expect(run).not.toHaveBeenCalled();
});

test("state holds on another engine of the store, and is refused when changed, foreign or too long", async () => {
  const store = join(mkdtempSync(join(tmpdir(), "stepline-")), "store.db");
  const first = await testEngine({ store });
  await first.programs.save("TIP", { program, triggers: [{ movedM: 100 }] });
  const location = north(0);
  const { state } = await first.suggest({ location });
  await first.close();
  const second = await testEngine({ store });
  expect(await second.suggest({ location, state })).toEqual({ suggestions: [], state });
  for (const bad of [`${state[0] === "A" ? "B" : "A"}${state.slice(1)}`, `${state}!`, "e30", "A".repeat(70_000)])
    await expect(second.suggest({ location, state: bad })).rejects.toThrow("state:");
  await expect((await testEngine()).suggest({ location, state })).rejects.toThrow("state:");
});

test("over HTTP, a key gets only programs that it may see, and pays for them", async () => {
  const paid = defineStep({
    name: "PAID",
    summary: "Calls outside.",
    input: z.object({}),
    output: z.string(),
    run: (_, context) => context.countProviderCall() ?? "paid",
  });
  const { host } = await loopback(() => ({}));
  const engine = await testEngine({ steps: [paid], sources: { hr: `postgres://${host}/unused` } });
  const triggers = [{ movedM: 100 }];
  await engine.programs.save("OPEN", { program: "A=PAID()", triggers });
  await engine.programs.save("HIDDEN", { program: 'A=SQL(query="SELECT 1", source="hr", only_if=False)', triggers });
  const app = createApp(engine, { apiKeys: [{ name: "app", key: "k", limits: { providerCalls: { month: 1 } } }] });
  const client = createClient({ url: "", apiKey: "k", fetch: async (url, init) => app.request(url, init) });
  await expect(client.suggest({ state: "forged" })).rejects.toMatchObject({ status: 400 });
  const reply = await client.suggest({ location: north(0) });
  expect([names(reply), reply.warnings]).toEqual([["OPEN"], undefined]);
  await expect(client.suggest({ location: north(0) })).rejects.toMatchObject({ code: "spending_cap" });
});

test.each([
  ["max-age=600", 1, 1],
  ["no-cache", 2, 1],
  ["no-store", 2, 2],
])("a stop read ahead under %s costs %i downloads and %i extractions in all", async (terms, downloads, extractions) => {
  const headers = { "content-type": "text/html", "cache-control": terms };
  const site = await loopback(({ url }) =>
    url.pathname === "/Uji"
      ? new Response("<p>Uji is known for matcha.</p>", { headers })
      : new Response("", { status: 404 }),
  );
  const model = scriptedModel('{"items":["matcha"]}');
  const engine = await testEngine({ model, env: { STEPLINE_CRAWL_ALLOW: site.host } });
  await engine.programs.save("FOODS", {
    program: `A=CRAWLER(url="${site.url}/Uji", query="specialities of {TOWN}")\nB=SELECT_COLUMN(table=A, columns=["name"])`,
    parameters: [{ name: "TOWN", type: "text" }],
    triggers: [{ ahead: true }],
  });
  const stops = [{ name: "Uji", lat: 34.89, lng: 135.8 }];
  const { state, ...rest } = await engine.suggest({ stops });
  expect(rest).toEqual({ suggestions: [] });
  await engine.suggest({ stops, state });
  expect((await engine.programs.run("FOODS", { arguments: { town: "Uji" } })).answer).toContain("matcha");
  expect(site.requests.filter(({ url }) => url.pathname === "/Uji")).toHaveLength(downloads);
  expect(model.requests).toHaveLength(extractions);
});

/** An engine with a program that reads a page ahead, and that page's site. */
async function readingAhead(open) {
  const site = await loopback(
    ({ url }) => new Response("Known for matcha.", { status: url.pathname === "/Uji" ? 200 : 404 }),
  );
  const engine = await open({ env: { STEPLINE_CRAWL_ALLOW: site.host } });
  await engine.programs.save("READ", {
    program: `A=CRAWLER(url="${site.url}/Uji", query="specialities of {TOWN}")`,
    parameters: [{ name: "TOWN", type: "text" }],
    triggers: [{ ahead: true, movedM: 5_000 }],
  });
  return { engine, site };
}

test("a suggestion does not wait for a look-ahead, which reads up on the town at the next check", async () => {
  const model = scriptedModel('{"items":["matcha"]}');
  const { engine, site } = await readingAhead((options) => testEngine({ ...options, model }));
  await engine.programs.save("TIP", { program, triggers: [{ movedM: 100 }] });
  const location = { lat: 34.8904, lng: 135.8037 };
  const first = await engine.suggest({ location });
  expect([names(first), site.requests]).toEqual([["TIP"], []]);
  const { state } = await engine.suggest({ location, state: first.state });
  await engine.suggest({ location, state });
  expect(model.requests.map(({ messages }) => messages.at(-1).content)).toEqual([expect.stringContaining("of Uji")]);
});

test("the command remembers what has fired in its file, and reads nothing ahead", async () => {
  const folder = await scratchFolder();
  const store = join(folder, "store.db");
  const { site } = await readingAhead((options) => testEngine({ ...options, store, model: scriptedModel() }));
  const { env } = await fakeOpenAi('{"items":["matcha"]}');
  const places = resolve("samples/kyoto.csv");
  const stepline = commandsIn(folder, { ...env, STEPLINE_CRAWL_ALLOW: site.host });
  writeFileSync("lunch.stepline", 'SPOTS=RESTAURANTS(near=GPS, at="now", max=3)');
  await stepline(
    "programs",
    "save",
    "LUNCH",
    "lunch.stepline",
    "--trigger",
    '{"hours": "11:30-13:30"}',
    "--store",
    store,
  );
  const check = (time) =>
    stepline(
      ...`suggest --near 35.01,135.77 --state walk.state --now 2027-04-${time}+09:00`.split(" "),
      "--places",
      places,
      "--store",
      store,
    );
  expect(await check("01T12:00")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^# LUNCH\n.*Kamokaze/s) });
  expect(await check("01T12:30")).toEqual({ code: 0, stdout: "", stderr: "There is nothing to suggest.\n" });
  expect((await check("02T12:00")).stdout).toContain("# LUNCH");
  expect(site.requests).toEqual([]);
  writeFileSync("walk.state", "forged");
  await expect(check("03T12:00")).rejects.toThrow("state:");
});

test("a recorded check keeps its clock and its model calls, after checks that made none", async () => {
  const file = join(await scratchFolder(), "walk.json");
  async function walk(options) {
    const engine = await createRecordedEngine(file, { env: {}, ...options });
    const triggers = [{ hours: "11:30-13:30" }];
    await engine.programs.save("FOODS", { program: 'A=LIST(query="foods of Uji")', triggers });
    const { state } = await engine.suggest({ location: north(0), now: "2027-04-01T09:00+09:00" });
    const { suggestions } = await engine.suggest({ location: north(0), state });
    await engine.close();
    return suggestions.map(({ result }) => result.answer);
  }
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-04-01T12:00+09:00") });
  onTestFinished(() => void vi.useRealTimers());
  const recorded = await walk({ record: true, model: scriptedModel('{"names":["matcha"]}') });
  expect(recorded).toEqual([expect.stringContaining("matcha")]);
  vi.setSystemTime(new Date("2027-05-01T20:00+09:00"));
  expect(await walk({})).toEqual(recorded);
});

test("the sample suggests lunch, a closing sight and a story with no model", async () => {
  const parts = await configure({ env: {}, places: [{ path: "samples/kyoto.csv" }] }, { embedded: false });
  const engine = assembleEngine({ ...parts, extraTriggered: sampleTriggered });
  onTestFinished(() => engine.close());
  const said = async (time, language, location = { lat: 34.995, lng: 135.7848 }) => {
    const reply = await engine.suggest({ location, now: `2027-04-01T${time}+09:00`, language });
    return Object.fromEntries(reply.suggestions.map(({ name, result }) => [name, result.answer]));
  };
  const all = [await said("12:00"), await said("16:40"), await said("16:40", "ja")];
  expect(all).toMatchObject([
    { LUNCH_NEARBY: expect.stringContaining("Udon"), PLACE_STORY: expect.stringContaining("without nails") },
    { CLOSING_SOON: "Kodai-ji, 728 m from here, closes at 17:30." },
    { CLOSING_SOON: "ここから728 mの高台寺は、17:30に閉まります。", PLACE_STORY: expect.stringContaining("778年") },
  ]);
  expect(await said("15:45", "en", { lat: 34.9766, lng: 135.7737 })).toEqual({
    CLOSING_SOON: "Tofuku-ji, where you are, closes at 16:30.",
  });
});
