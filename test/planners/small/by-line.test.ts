import { readFile, writeFile } from "node:fs/promises";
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

test("rows that are measured keep their columns, and the answer names the row and not its town", async () => {
  const question = "Which mill is closest to Cardiff?";
  const { result } = await ask(question, [], { tables });
  const whole = await askWhole(`${question} Why?`, 'A=DISTANCE(from="Cardiff", to=MILLS)', { tables });
  for (const { value, answer } of [result, whole]) {
    expect(value.rows[0]).toEqual(expect.arrayContaining(["Alder", 40]));
    expect(answer).toMatch(/^Alder is /);
  }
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

const isWhole = ({ messages }) => messages.at(-1).role === "user";

async function askWhole(question, program, options = {}, engineOptions = {}) {
  const model = Object.assign(scriptedModel(program), { contextTokens: 8_192, continuesReplies: true });
  const result = await (await testEngine({ model, ...engineOptions })).ask(question, options);
  expect(model.requests.map(isWhole)).toEqual([true]);
  expect(result.program).toBe(program);
  return result;
}

test("a short word is no place", async () => {
  const question = "as the crow flies whats closest to me: Lyon, Milan or Vienna";
  expect((await ask(question, [], { location: { lat: 45, lng: 9 } })).result.answer).toContain("Milan");
});

test("a word that the rules pass over is named in the answer", async () => {
  const { result } = await ask("How many mills are idle?", [], { tables });
  expect(result).toMatchObject({ status: "partial", value: 4, warnings: [{ code: "unread_words" }] });
  expect(result.answer).toContain('I did not take "idle" into account.');
});

test("denials, two bounds and a total by a column are read in full", async () => {
  const engine = await testEngine({ model: smallModel(), tables });
  const valueFor = async (question) => (await engine.ask(question)).value;
  expect(await valueFor("How many mills aren't in Bristol?")).toBe(3);
  expect(await valueFor("How many mills are there apart from Alder, Birch and Cedar?")).toBe(1);
  expect(await valueFor("How many mills not in Bristol are wool?")).toBe(2);
  expect(await valueFor("How many mills have looms over 15 and workers over 15?")).toBe(1);
  expect(await valueFor("hey whats the name of the mill with the most looms pls")).toMatchObject({ rowCount: 1 });
  expect((await ask("青森、高知、北九州のなかで一番北の都市の名前は？")).result.answer).toContain("青森");
  expect((await valueFor("Total looms by cloth")).rows).toHaveLength(2);
});

test.each([
  "How many mills do not have more than 10 workers?",
  "How many mills have 12 workers?",
  "How many mills have from 20 to 50 looms?",
  "How many mills opened last year?",
  "How many cloths are there?",
  "Which mill has the sixth most looms?",
  "Which mill has the most looms and which the fewest?",
  "Which mill has more looms than Cedar?",
  "Which mills have above average looms?",
  "Which mill of each cloth has the most looms?",
  "Which has more looms, wool or linen?",
  "How many are wool and how many are linen?",
  "How far is Alder from Birch?",
  "Total looms and workers",
  "Total looms in Leeds",
  "Total looms of the northern mills",
  "Is Alder the mill with the most looms?",
  "先月のLoomsの合計は？",
  "Loomsが20以上ではないMillはいくつ？",
  "¿Cuántos no están en Bristol?",
  "Drive time from Cardiff to the nearest mill",
  "Lyon to Paris by bike",
  "Which is bigger, Oslo or Bergen?",
  "10:00 to 20:00 from and to Kyoto Station, including Kinkaku-ji and Ginkaku-ji",
  "Fix my bicycle",
])("the rules cannot account for %s, so the model writes the whole program", async (question) => {
  await askWhole(question, 'A=DECLINE(reason="No.")', { tables });
});

test("so it does for the caller's steps and instructions, and for a follow-up to the last question", async () => {
  const own = await askWhole("How is the weather in Bergen?", 'A=WEATHER(at="Bergen")', {}, { steps: [weather] });
  expect(own.value).toBe("Rain in Bergen");
  const count = "A=COUNT(items=MILLS)";
  await askWhole("How many mills are there?", count, { tables, instructions: "Leave out Alder." });
  const question = "Which mill has the most looms?";
  const { program, value } = (await ask(question, [], { tables })).result;
  await askWhole("And the fewest?", count, { tables, history: [{ question, program, value }] });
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
  expect(result.answer).toContain(result.warnings[0].text);
});

test("a question that points at nothing is asked back, and nothing is looked up", async () => {
  const line = 'A=ASK_USER(question="Which?")';
  const { result, requests } = await ask("Show it on the map", [line], {}, { steps: [weather] });
  expect(result.program).toBe(line);
  expect([line, 'A=GEOCODE(query="it")'].map((each) => admits(requests[0], each))).toEqual([true, false]);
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

test("a recording replays whichever lines are asked for, and a whole program stays one", async () => {
  const file = join(await scratchFolder(), "recording.json");
  const programFrom = async (model) => {
    const env = { STEPLINE_REUSE: "off" };
    const engine = await createRecordedEngine(file, { model, env, record: model !== undefined });
    const { program } = await engine.ask("Which wool mill is the biggest?", { tables });
    await engine.close();
    return program;
  };
  const made = await programFrom(smallModel('B=SORT_BY(table=A, by="workers", order="desc", limit=1)'));
  expect(made).toContain('by="workers"');
  const recording = JSON.parse(await readFile(file, "utf8"));
  const [question] = recording.questions;
  const replayWith = async (change) => {
    await writeFile(file, JSON.stringify({ ...recording, questions: [{ ...question, ...change }] }));
    return programFrom();
  };
  expect(await replayWith({ program: undefined })).toBe(made);
  // As if other examples had made the first line the model's choice, and left it none for the second.
  const call = (request, text) => ({ to: "model", request: { isJson: false, ...request }, reply: { text } });
  expect(await replayWith({ calls: [call({ begun: "" }, made.split("\n")[0])] })).toBe(made);
  const whole = "A=COUNT(items=MILLS)";
  expect(await replayWith({ program: undefined, calls: [call({}, whole)] })).toBe(whole);
});

test("with a large context, the same model writes whole programs", async () => {
  const model = Object.assign(scriptedModel("A=COUNT(items=MILLS)"), { contextTokens: 16_000, continuesReplies: true });
  await (await testEngine({ model })).ask("How many mills are there?", { tables });
  expect(model.requests[0].messages.at(-1).role).toBe("user");
});
