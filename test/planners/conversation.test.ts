import { expect, test } from "vitest";
import { addTurn, defineStep, z } from "../../src/index.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const names = "Toji Nijo Gion Heian Nanzenji Eikando Ginkakuji".split(" ");
const tables = { STOPS: { header: ["name"], rows: names.map((name) => [name]) } };
const ALL = 'A=SQL(query="FROM STOPS")';
const CREDIT = { provider: "Maps", text: "Maps", restrictions: ["no_storage"] };
const licensed = defineStep({
  name: "LICENSED",
  summary: "Gives what may not be stored.",
  input: z.object({}),
  output: z.string(),
  run(_input, context) {
    context.attribute(CREDIT);
    return "Licensed Cafe";
  },
});

async function converse(programs, { stored, ...options } = {}) {
  const model = scriptedModel(...programs);
  const engine = await testEngine({ model, steps: [licensed] });
  let [history, result] = [[], undefined];
  for (const index of programs.keys()) {
    const question = `Ask ${index + 1}`;
    result = await engine.ask(question, { tables, strategy: "program", history, ...options });
    history = JSON.parse(JSON.stringify(addTurn(history, question, result, { stored })));
  }
  return { history, result, prompt: model.requests.at(-1).messages.at(-1).content };
}

test.each([
  ['A=ASK_USER(question="Which castle?")', 'You asked back: "Which castle?"'],
  ['A=DECLINE(reason="I cannot book.")', 'You declined: "I cannot book."'],
  ['A=GEOCODE(query="Qqqzzzx")', "It failed"],
])("PREVIOUS outlasts %s, and the model sees what was said and every row", async (between, said) => {
  const { result, prompt } = await converse([ALL, between, "A=COUNT(items=PREVIOUS)"]);
  expect(result.value).toBe(7);
  expect(prompt).toContain(said);
  expect(prompt).toContain(`Table PREVIOUS (also TURN1), 7 rows: name\n"${names.join('"\n"')}"`);
});

test("a short result that is too wide loses its wordiest columns, and no row", async () => {
  const notes = Array.from({ length: 20 }, (_, index) => `repeat('寺', 200) AS note${index}`);
  const { prompt } = await converse([`A=SQL(query="SELECT name, ${notes}, 400 AS fee FROM STOPS")`, ALL]);
  expect(prompt).toMatch(/"Ginkakuji" .* \| 400\n\(columns not shown: note/);
});

test("an older turn's value is in reach by its position, unless the caller has taken the name", async () => {
  const programs = [ALL, "A=COUNT(items=PREVIOUS)", 'A=SQL(query="FROM TURN1 LIMIT {TURN2} - 2")'];
  expect((await converse(programs)).result.value.rowCount).toBe(5);
  expect((await converse(programs, { variables: { TURN2: 3 } })).result.value.rowCount).toBe(1);
});

test("a value's terms pass to a Result that uses it, and to no other", async () => {
  const after = async (program) => (await converse(["A=LICENSED()", ALL, program])).result.attributions;
  expect([await after("A=RESULT(var=TURN1)"), await after("A=RESULT(var=PREVIOUS)")]).toEqual([[CREDIT], []]);
});

test("a stored history withholds what may not be stored, and PREVIOUS is then None", async () => {
  const { history, result } = await converse([ALL, "A=LICENSED()", "A=RESULT(var=PREVIOUS)"], { stored: true });
  expect([history[1].withheld, result.value]).toEqual([true, null]);
  expect(JSON.stringify(history)).not.toContain("Licensed Cafe");
});

test("30 turns of large results keep their positions, in a small history and a small prompt", async () => {
  const large = `A=SQL(query="SELECT repeat('x', 200) AS note FROM range(100)")`;
  const { history, result, prompt } = await converse([ALL, ...Array(28).fill(large), "A=COUNT(items=TURN1)"]);
  expect([history.length, result.value, history[1].value]).toEqual([30, 7, undefined]);
  expect(JSON.stringify(history).length).toBeLessThan(90_000);
  expect(prompt.length).toBeLessThan(17_000);
});

test("a table too large to send back is cut, and says so", () => {
  const value = { rows: Array(5).fill(["x".repeat(1_000_000)]), truncated: false };
  const [turn] = addTurn([], "q", { status: "ok", answer: "", attributions: [], valueType: "table", value });
  expect([turn.value.rows.length, turn.value.truncated]).toEqual([2, true]);
});

test.each([
  ["Where is Nara?", { answer: "Kyoto is in Japan." }, "reuse"],
  ["Where is Nara?", { status: "needs_input" }, "program"],
  ["Where is Nara?", { answer: "The nearest cafe is Nara." }, "program"],
  ["What about Nara?", {}, "program"],
  ["仙台市は？", {}, "program"],
])("%s after %o is planned by %s", async (question, turn, strategy) => {
  const examples = [
    { question: "What about Osaka?", program: 'A=GEOCODE(query="Osaka")' },
    { question: "大阪市は？", program: 'A=GEOCODE(query="大阪市")' },
  ];
  const model = scriptedModel("A=EVAL(expr=1)");
  const engine = await testEngine({ model, examples, env: { STEPLINE_REUSE: "examples" } });
  expect((await engine.ask(question)).strategy).toBe("reuse");
  const value = { header: ["name"], rows: [["Kyoto"]] };
  expect((await engine.ask(question, { history: [{ question: "q", value, ...turn }] })).strategy).toBe(strategy);
});

test("the model is told an earlier answer, and what travels with a place, only once", async () => {
  const places = [
    { header: ["name", "lat", "lng", "category", "story"], rows: [["Aoi", 35, 135.7, "cafe", "Since 1932"]] },
  ];
  const say = "Aoi is the one that I would choose, of all the cafes here.";
  const search = (name, max) => `${name}=NEARBY(query="cafe", near="35,135.7", max=${max})`;
  const model = scriptedModel(
    `${search("A", 1)}\n${search("B", 2)}\nLOOK`,
    `C=RESULT(var=B, say="${say}")`,
    "A=COUNT(items=PREVIOUS)",
  );
  const engine = await testEngine({ model, places });
  await engine.ask("How many?", { history: addTurn([], "Coffee?", await engine.ask("Coffee?")) });
  const times = (call, text) => model.requests[call].messages.at(-1).content.split(text).length - 1;
  expect([times(1, "Since 1932"), times(2, say)]).toEqual([1, 1]);
});

test("a wide result keeps its fees at the cost of other words, codes and copies", async () => {
  const notes = Array.from({ length: 20 }, (_, index) => `repeat('寺', 30) || ${index} AS note${index}`);
  const columns = `name, 1 AS n, name AS again, 26000 AS 市コード, repeat('円', 45) AS 料金, ${notes}`;
  const { prompt } = await converse([`A=SQL(query="SELECT ${columns} FROM STOPS")`, ALL]);
  expect(prompt).toMatch(/rows: name \| n \| 料金 \|.*\(columns not shown: again, 市コード, note/s);
});
