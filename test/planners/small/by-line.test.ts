import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineStep, place } from "../../../src/kit/index.ts";
import { createRecordedEngine, scriptedModel } from "../../../src/testing/index.ts";
import { scratchFolder } from "../../support/cli.ts";
import { testEngine } from "../../support/engine.ts";

const tables = {
  MILLS: {
    header: ["Mill", "Town", "Looms", "Workers", "Cloth"],
    rows: [
      ["Alder", "Bristol", 40, 12, "wool"],
      ["Birch", "Glasgow", 15, 30, "linen"],
      ["Cedar", "Norwich", 25, 8, "wool"],
      ["Damson", "Plymouth", 70, 19, "wool"],
    ],
  },
};

/** A reply is the next line. The model must first write the end of the line before, where its grammar begins. */
function smallModel(...lines) {
  const replies = lines.map((line) => ({ grammar }) => {
    const tail = JSON.parse(/^root ::= ("(?:\\.|[^"])*")/.exec(grammar.gbnf)[1]);
    return tail.endsWith(")") ? `${tail}\n${line}` : line;
  });
  return Object.assign(scriptedModel(...replies), { contextTokens: 8_192, continuesReplies: true });
}

/** No rule of these grammars refers to itself, so each is a regular expression. */
function admits({ grammar }, reply) {
  const rules = new Map(
    grammar.gbnf
      .trim()
      .split("\n")
      .map((line) => line.split(/ ::= (.*)/).slice(0, 2)),
  );
  const sourceOf = (name) =>
    rules.get(name).replace(/"(?:\\.|[^"])*"|\[(?:\\.|[^\]])*\](?:\{[\d,]+\})?|[\w-]+| /g, (token) => {
      if (token[0] === '"') return JSON.parse(token).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return token[0] === "[" ? token : token === " " ? "" : `(${sourceOf(token)})`;
    });
  return new RegExp(`^(${sourceOf("root")})$`).test(reply);
}

async function ask(question, lines = [], options = {}, engineOptions = {}) {
  const model = smallModel(...lines);
  const engine = await testEngine({ model, ...engineOptions });
  return { result: await engine.ask(question, options), requests: model.requests };
}

test("a line that leaves no choice is written without the model", async () => {
  const { result, requests } = await ask("Map the two wool mills with the most looms", [], { tables });
  expect(result.program.split("\n")).toEqual([
    `A=SELECT_ROW(table=MILLS, where="cloth = 'wool'")`,
    'B=SORT_BY(table=A, by="looms", order="desc", limit=2)',
    'C=GEOCODE(query=B, column="town")',
  ]);
  expect(requests).toEqual([]);
});

test("the model chooses among the columns that exist and fit, on the line before, and may not stop short", async () => {
  const line = 'B=SORT_BY(table=A, by="workers", order="desc", limit=1)';
  const { result, requests } = await ask("Which wool mill is the biggest?", [line], { tables });
  expect(result.answer).toContain("Damson");
  const [request] = requests;
  expect(requests).toHaveLength(1);
  expect(request.messages.at(-1)).toEqual({
    role: "assistant",
    content: `A=SELECT_ROW(table=MILLS, where="cloth = 'wool'`,
  });
  const after = (next) => admits(request, `")\n${next}`);
  expect([line, line.replace("workers", "looms")].map(after)).toEqual([true, true]);
  const refused = [
    "",
    line.replace("workers", "size"),
    line.replace("workers", "town"),
    line.replace("table=A", "table=MILLS"),
    `B=SELECT_ROW(table=A, where="cloth = 'wool'")`,
    'B=RESULT(var=A, say="Damson")',
  ];
  expect(refused.filter(after)).toEqual([]);
});

test("the prompt has the columns, and no rows, wording or steps that do not bear on the question", async () => {
  const { requests } = await ask("Which wool mill is the biggest?", [""], { tables });
  const prompt = requests[0].messages.map(({ content }) => content).join("\n");
  expect(prompt).toContain("Table MILLS: mill | town | looms | workers | cloth");
  expect(prompt).not.toMatch(/Alder|say=|LOOK|PLAN_TRIP|ROUTE/);
});

test("rows that are measured keep their columns", async () => {
  const { result } = await ask("Which mill is closest to Cardiff?", [], { tables });
  expect(result.value.rows).toEqual([expect.arrayContaining(["Alder"])]);
});

test("a name is no cue, and rows are compared with the place that is named", async () => {
  const { result } = await ask("北九州、青森、高知のうち東京より北にあるのはいくつ？");
  expect(result).toMatchObject({ status: "ok", value: 1 });
});

const weather = defineStep({
  name: "WEATHER",
  summary: "The weather at a place.",
  input: z.object({ at: place(), units: z.enum(["metric", "imperial"]).optional() }),
  output: z.string(),
  run: ({ at }) => `Rain in ${at.name}`,
});

test("a caller's step is offered with its arguments, and takes only the question's words for a place", async () => {
  const line = 'A=WEATHER(at="Bergen", units="metric")';
  const { result, requests } = await ask("How is the weather in Bergen?", [line], {}, { steps: [weather] });
  expect(result.value).toBe("Rain in Bergen");
  expect(requests[0].messages.at(-2).content).toContain("WEATHER(at, units?:metric|imperial)");
  expect(
    [line, line.replace("Bergen", "Oslo"), line.replace("metric", "x")].map((each) => admits(requests[0], each)),
  ).toEqual([true, false, false]);
});

test("a step that writes runs once, and ends the program", async () => {
  const notes = [];
  const note = defineStep({
    name: "NOTE",
    summary: "Saves a note.",
    input: z.object({ text: z.string() }),
    output: z.number(),
    writes: true,
    run: ({ text }) => notes.push(text),
  });
  const { result, requests } = await ask(
    "Save a note: milk",
    ['A=NOTE(text="milk")'],
    {},
    { steps: [note], allowWrites: true },
  );
  expect([result.status, notes, requests.length]).toEqual(["ok", ["milk"], 1]);
});

test("a line that fails is sent back, and its step is withdrawn when it fails again", async () => {
  const wrong = 'A=EVAL(expr="12 / 0")';
  const mended = await ask("What is 12 divided by 4?", [wrong, 'A=EVAL(expr="12 / 4")']);
  expect(mended.result).toMatchObject({ value: 3, attempts: [{ program: wrong }] });
  expect(mended.requests[1].messages.at(-2).content).toContain("The last line is wrong.");
  const { result, requests } = await ask("What is 12 divided by 4?", [wrong, wrong]);
  expect([result.status, result.program, requests.length]).toEqual(["failed", wrong, 2]);
});

test("a condition that no line could take up makes the answer partial", async () => {
  const { result } = await ask("How many looms are north of latitude 54?", [], {
    tables: { LOOMS: { header: ["Width"], rows: [[1], [2]] } },
  });
  expect(result).toMatchObject({ status: "partial", warnings: [{ code: "unfinished_chain" }] });
});

test.each([
  ["Fix my bicycle", 'A=DECLINE(reason="I only answer questions about places and tables.")', 'A=DECLINE(reason="No")'],
  ["Show it on the map", 'A=ASK_USER(question="Which?")', 'A=GEOCODE(query="it")'],
])("%s stops, and looks nothing up", async (question, line, refused) => {
  const { result, requests } = await ask(question, [line], {}, { steps: [weather] });
  expect(result.program).toBe(line);
  expect([line, refused].map((each) => admits(requests[0], each))).toEqual([true, false]);
});

test("a follow-up works on the last answer", async () => {
  const engine = await testEngine({ model: smallModel() });
  const first = await engine.ask("Show Bristol, Glasgow and Norwich on a map");
  const history = [
    { question: "Show Bristol, Glasgow and Norwich on a map", program: first.program, value: first.value },
  ];
  const { program } = await engine.ask("Which is the farthest north?", { history });
  expect(program).toBe('A=SORT_BY(table=PREVIOUS, by="lat", order="desc", limit=1)');
});

test("a recording of a small model replays without it", async () => {
  const file = join(await scratchFolder(), "recording.json");
  const programs = [];
  for (const model of [smallModel('B=SORT_BY(table=A, by="workers", order="desc", limit=1)'), undefined]) {
    const engine = await createRecordedEngine(file, {
      model,
      env: { STEPLINE_REUSE: "off" },
      record: model !== undefined,
    });
    programs.push((await engine.ask("Which wool mill is the biggest?", { tables })).program);
    await engine.close();
  }
  expect(programs[1]).toContain('by="workers"');
  expect(programs[1]).toBe(programs[0]);
});

test("with a large context, the same model writes whole programs", async () => {
  const model = Object.assign(scriptedModel("A=COUNT(items=MILLS)"), { contextTokens: 16_000, continuesReplies: true });
  await (await testEngine({ model })).ask("How many mills are there?", { tables });
  expect(model.requests[0].messages.at(-1).role).toBe("user");
});
