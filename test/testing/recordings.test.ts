import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { createRecordedEngine, StaleRecordingError, scriptedModel } from "../../src/testing/index.ts";
import { scratchFolder } from "../support/cli.ts";

/** Written by the first release, with a scripted model and search engine. Never record it again. */
const FORMAT_1 = "test/testing/fixtures/format-1.json";
const tables = {
  SHOPS: {
    header: ["name", "sales"],
    rows: [
      ["Umeda", 30],
      ["Namba", 20],
    ],
  },
};
const HOW_MANY = "How many shops are there?";

async function edited(file, change) {
  const recording = JSON.parse(await readFile(file, "utf8"));
  change(recording);
  const copy = join(await scratchFolder(), "edited.json");
  await writeFile(copy, JSON.stringify(recording));
  return copy;
}

async function record(options, use) {
  const file = join(await scratchFolder(), "new.json");
  const engine = await createRecordedEngine(file, { record: true, env: {}, ...options });
  await use(engine);
  await engine.close();
  return file;
}

test("a recording of format 1 replays by question and order", async () => {
  const engine = await createRecordedEngine(FORMAT_1, { tables, env: {} });
  expect((await engine.ask("Namba sells most", { answerForm: "boolean" })).value).toBe(false);
  expect((await engine.ask("Which shop sells most?")).value).toBe("Umeda sells most.");
  expect(await engine.ask(HOW_MANY)).toMatchObject({ value: 2, usage: { modelCalls: 2 } });
  expect((await engine.ask(HOW_MANY, { instructions: "Count the planned ones too." })).value).toBe(7);
  expect((await engine.ask("Find pages on tides")).value.rows[0][0]).toBe("Tides");
  await engine.close();
});

test("in format 1 an unused call is no error, and an unknown question is stale", async () => {
  await expect((await createRecordedEngine(FORMAT_1, { tables, env: {} })).close()).resolves.toBeUndefined();
  const engine = await createRecordedEngine(FORMAT_1, { tables, env: {} });
  await expect(engine.ask("How many staff?")).rejects.toThrow(StaleRecordingError);
  await expect(engine.close()).rejects.toThrow(StaleRecordingError);
});

test("a second look that was not recorded fails, so the first outcome stands", async () => {
  const file = await edited(FORMAT_1, ({ calls }) => {
    calls.find(({ reply }) =>
      reply.text?.includes("ANSWER("),
    ).reply.text = `A=SELECT_ROW(table=SHOPS, where="name = 'Umeda shop'")`;
  });
  const engine = await createRecordedEngine(file, { tables, env: {} });
  expect(await engine.ask("Which shop sells most?")).toMatchObject({ value: { rows: [] }, usage: { modelCalls: 1 } });
  await engine.close();
});

test("a new recording outlives a change to the built-in steps, examples and wording", async () => {
  const model = scriptedModel('A=ANSWER(question="Best?", data=SHOPS)', '{"answer": "Umeda"}');
  const made = await record({ model, tables }, (engine) => engine.ask("Best?"));
  const file = await edited(made, ({ questions }) => {
    for (const message of questions[0].calls[1].request.messages) message.content = `Once put so. ${message.content}`;
  });
  const engine = await createRecordedEngine(file, { tables, builtins: ["ANSWER"], env: {} });
  expect((await engine.ask("Best?", { now: "2031-01-01T00:00:00Z" })).value).toBe("Umeda");
  await engine.close();
});

test.each([
  ["question", {}, "How many now?"],
  ["data", { tables: { SHOPS: { ...tables.SHOPS, rows: [["Umeda", 31]] } } }, HOW_MANY],
  ["examples", { examples: [{ question: "Two?", program: "A=EVAL(expr=2)" }] }, HOW_MANY],
])("a new recording is stale after a change to the user's %s", async (_, change, question) => {
  const file = await record({ model: scriptedModel("A=COUNT(items=SHOPS)"), tables }, (engine) => engine.ask(HOW_MANY));
  const engine = await createRecordedEngine(file, { tables, env: {}, ...change });
  await expect(engine.ask(question)).rejects.toThrow(/differs from the recorded one/);
  await expect(engine.close()).rejects.toThrow(StaleRecordingError);
});

test("the prompt of a user's own step is the user's, so a change to it is stale", async () => {
  const poem = (content) =>
    defineStep({
      name: "POEM",
      summary: "A poem.",
      input: z.object({}),
      output: z.string(),
      run: async (_, { model }) => (await model.generate({ messages: [{ role: "user", content }] })).text,
    });
  const file = await record({ model: scriptedModel("Frog."), steps: [poem("A haiku")] }, (engine) =>
    engine.run("A=POEM()"),
  );
  const same = await createRecordedEngine(file, { steps: [poem("A haiku")], env: {} });
  expect((await same.run("A=POEM()")).value).toBe("Frog.");
  await same.close();
  const changed = await createRecordedEngine(file, { steps: [poem("A sonnet")], env: {} });
  await expect(changed.run("A=POEM()")).rejects.toThrow(/A haiku.*A sonnet/s);
  await expect(changed.close()).rejects.toThrow(StaleRecordingError);
});

test("questions that overlap each get their own replies", async () => {
  const echo = ({ messages }) => `A=EVAL(expr=${messages.at(-1).content.at(-1)})`;
  const askAll = (engine, digits) =>
    Promise.all(digits.map(async (digit) => (await engine.ask(`Say ${digit}`, { strategy: "program" })).value));
  const file = await record({ model: scriptedModel(echo, echo) }, (engine) => askAll(engine, [1, 2]));
  const engine = await createRecordedEngine(file, { env: {} });
  expect(await askAll(engine, [2, 1])).toEqual([2, 1]);
  await engine.close();
});

const BY_TRAIN = `STOPS=GEOCODE(query=["Oslo", "Drammen"])
NEAR=REACHABLE(table=STOPS, from="Oslo", minutes=60, mode="transit", at="2031-01-06T08:00")
WAY=ROUTE(from="Oslo", to="Drammen", mode="transit", at="2031-01-06T08:00")`;

test("a router's matrix is recorded with its time, and a leg's times replay as dates", async () => {
  const asked = [];
  const line = {
    type: "LineString",
    coordinates: [
      [10.7, 59.9],
      [10.2, 59.7],
    ],
  };
  const times = { depart: new Date("2031-01-06T07:10Z"), arrive: new Date("2031-01-06T07:45Z") };
  const routing = {
    name: "Rail",
    honours: () => ["departAt"],
    route: async () => [{ metres: 40_000, seconds: 2100, line, ...times }],
    async matrix(origins, destinations, _mode, context, departAt) {
      asked.push([context.language, departAt.toISOString()]);
      return origins.map(() => destinations.map(() => ({ metres: 40_000, seconds: 2100 })));
    },
  };
  let live;
  const file = await record({ providers: { routing } }, async (engine) => {
    live = await engine.run(BY_TRAIN, { timezone: "Europe/Oslo" });
  });
  expect(asked).toEqual([["en", "2031-01-06T07:00:00.000Z"]]);
  const engine = await createRecordedEngine(file, { env: {} });
  expect(await engine.run(BY_TRAIN, { timezone: "Europe/Oslo" })).toMatchObject({ status: "ok", value: live.value });
  await engine.close();
});
