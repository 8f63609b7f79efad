import { describe, expect, test } from "vitest";
import { anyValue, defineStep, StepError, z } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { testEngine } from "../support/engine.ts";

const rows = [
  ["Ginza", "東京都", 30],
  ["Umeda", "大阪府", 20],
  ["Ueno", "東京都", 10],
];
const tables = { SHOPS: { header: ["Name", "Area", "Sales"], rows } };
const inArea = (area, name = "A", table = "SHOPS") => `${name}=SELECT_ROW(table=${table}, where="area = '${area}'")`;

async function ask(replies, { engine: engineOptions, ...options } = {}) {
  const calls = [];
  const step = (name, run, more = {}) =>
    defineStep({
      name,
      summary: "A step.",
      input: z.object({ x: anyValue() }),
      output: anyValue(),
      run: ({ x }, context) => calls.push(name) && run(x, context),
      ...more,
    });
  const steps = [
    step("FETCH", (x) => x),
    step("SEND", (x) => x, { writes: true }),
    step("FIND", (x, context) => {
      if (x === "Toji") context.warn("approximate_match", "Took Toji Station.", { choices: ["Toji Temple"] });
      if (x === "Some") context.warn("more_pages", "One page was read.", { partial: true });
      if (x === "Rough") context.warn("estimated", "An estimate.");
      if (x === "Vague") context.warn("unchecked_condition", "No hours.", { text: "Hours are unknown." });
      if (x === "Vague") context.warn("estimated", "An estimate.", { text: "It is an estimate." });
      if (x === "Tooji") throw new StepError("Not found.", { code: "place_not_found", choices: ["Toji Temple"] });
      if (x === "Down") throw new StepError("No reply.", { code: "provider_failed" });
      return x;
    }),
  ];
  const model = scriptedModel(...replies);
  const engine = await testEngine({ model, steps, ...engineOptions });
  const result = await engine.ask("What did the Tokyo shops sell?", { tables, ...options });
  const shown = model.requests.map(({ messages }) => messages.at(-1).content);
  return { engine, result, shown, calls, requests: model.requests };
}

describe("a look", () => {
  test.each([
    ["a weak match", 'A=FIND(x="Toji")', 'Near matches: "Toji Temple"'],
    ["a name that is not found", 'A=FIND(x="Tooji")', 'A failed. Line 1: "Not found." Near matches: "Toji Temple"'],
    ["a partial result", 'A=FIND(x="Some")', "One page was read."],
    ["an empty result", inArea("愛知県"), "Table A, 0 rows"],
    ["a failed line", 'A=SQL(query="SELECT sum(amount) FROM SHOPS")', "amount"],
    ["the model's own request", "A=FETCH(x=SHOPS)\nLOOK", '"Ueno" | "東京都" | 10'],
  ])("follows %s", async (_what, program, seen) => {
    const { result, shown } = await ask([program, 'A=FIND(x="Toji Temple")']);
    expect(shown[1]).toContain(seen);
    expect(result).toMatchObject({ status: "ok", value: "Toji Temple", warnings: [], usage: { modelCalls: 2 } });
    expect(result.attempts).toHaveLength(1);
  });

  test.each([
    ["a clean run", inArea("東京都")],
    ["a mere caveat", 'A=FIND(x="Rough")'],
    ["a provider's failure", 'A=FIND(x="Down")'],
    ["a question back", 'A=ASK_USER(question="Which?")\nLOOK'],
  ])("does not follow %s", async (_what, program) => {
    expect((await ask([program, inArea("大阪府")])).shown).toHaveLength(1);
  });

  test.each([
    ["has read them", ['A=FIND(x="Vague")\nLOOK', 'B=RESULT(var=A, say="Go.")'], "Go.\nIt is an estimate."],
    ["has not", ['A=FIND(x="Vague")\nB=RESULT(var=A, say="Go.")'], "Go.\nHours are unknown. It is an estimate."],
    [
      "has read only others",
      ["A=FETCH(x=1)\nLOOK", 'B=FIND(x="Vague")\nC=RESULT(var=B, say="Go.")'],
      "Go.\nHours are unknown. It is an estimate.",
    ],
  ])("adds the right caveats when the model %s", async (_what, replies, answer) => {
    const { result } = await ask(replies);
    expect(result.answer).toBe(answer);
    expect(result.warnings.map(({ code }) => code)).toEqual(["unchecked_condition", "estimated"]);
  });

  test("builds on finished lines, runs none again, and gives a program that reruns", async () => {
    const first = `A=FETCH(x=SHOPS)\n${inArea("Tokyo", "B", "A")}\nC=SQL(query="SELECT sum(sales) AS total FROM B")`;
    const { engine, result, shown, calls } = await ask([first, `${inArea("東京都", "B", "A")}\nD=RESULT(var=C)`]);
    expect(shown[1]).toContain('No row has "Tokyo" in area. It holds: "大阪府", "東京都".');
    expect(result).toMatchObject({ value: { rows: [[40]] }, warnings: [{ code: "condition_changed" }] });
    expect(calls).toEqual(["FETCH"]);
    expect((await engine.run(result.program, { tables })).value).toEqual(result.value);
  });

  test("that only words the answer keeps every line's caveats, and gives nothing up", async () => {
    const { result } = await ask(['A=FIND(x="Rough")\nB=FIND(x="Some")\nLOOK', "C=RESULT(var=A)"]);
    expect(result).toMatchObject({ status: "partial", value: "Rough", attempts: [], usage: { modelCalls: 2 } });
    expect(result.warnings.map(({ code }) => code)).toEqual(["estimated", "more_pages"]);
  });

  test("words the answer, and a figure that it was not shown gets a caveat", async () => {
    const saying = async (say) => (await ask([`${inArea("東京都")}\nLOOK`, `B=RESULT(var=A, say="${say}")`])).result;
    expect(await saying("{A[0].name} sold 30.")).toMatchObject({ answer: "Ginza sold 30.", warnings: [] });
    expect((await saying("It opened in 1925 (1603年). Take bus 206 at 15:45.")).warnings).toEqual([]);
    expect((await saying("It is 1925 €.")).warnings).toMatchObject([{ code: "unverified_figure" }]);
    expect(await saying("It usually costs ¥1925.")).toMatchObject({
      answer: "It usually costs ¥1925.",
      warnings: [{ code: "unverified_figure" }],
    });
    const { answer, warnings } = await saying("{A[0].name} sold 76,543.");
    expect(warnings).toMatchObject([{ code: "unverified_figure" }]);
    expect(answer).toContain(warnings[0].text);
  });

  test("may ask the user, with choices", async () => {
    const { result } = await ask(['A=FIND(x="Toji")', 'B=ASK_USER(question="Which?", choices=["Temple", "Station"])']);
    expect(result).toMatchObject({ status: "needs_input", answer: "Which?", choices: ["Temple", "Station"] });
  });

  test("cannot word a failure as an empty or a whole result", async () => {
    const first = 'A=FIND(x="Nara")\nB=FIND(x="Tooji")';
    const { result: nothing } = await ask([first, "C=RESULT(var=None)"]);
    expect(nothing).toMatchObject({ status: "failed", error: { code: "place_not_found" } });
    const { result: half } = await ask([first, "C=RESULT(var=A)"]);
    expect(half).toMatchObject({ status: "partial", value: "Nara", warnings: [{ code: "place_not_found" }] });
  });

  test.each([
    ["gets no reply", []],
    ["changes nothing", ['A=FIND(x="Toji")']],
    ["holds no program", ["That is fine."]],
    ["fails", ['A=FIND(x="Down")']],
    ["is never valid", ["A=NOPE()", "A=NOPE()", "A=NOPE()", 'A=FIND(x="Too late")']],
    ["is cut off", [{ text: 'A=FIND(x="Half")', truncated: true }]],
  ])("that %s leaves the first outcome", async (_what, replies) => {
    const { result } = await ask(['A=FIND(x="Toji")', ...replies]);
    expect(result).toMatchObject({ status: "ok", value: "Toji", warnings: [{ code: "approximate_match" }] });
    expect(result.attempts.map(({ program }) => program)).not.toContain(result.program);
  });

  test("is taken three times at most", async () => {
    const { result } = await ask([1, 2, 3, 4, 5].map((x) => `A=FETCH(x=${x})\nLOOK`));
    expect(result).toMatchObject({ value: 4, usage: { modelCalls: 4 } });
  });

  test("cannot write, though a repair that saw no data can", async () => {
    const engine = { allowWrites: true };
    const looked = await ask(["A=FETCH(x=SHOPS)\nLOOK", "B=SEND(x=A)"], { engine });
    expect([looked.calls, looked.result.attempts[0].critique]).toEqual([["FETCH"], expect.stringContaining("SEND")]);
    const summing = (column) => `A=FETCH(x=SHOPS)\nB=SQL(query="SELECT sum(${column}) FROM A")\nC=SEND(x=B)`;
    const repaired = await ask([summing("amount"), summing("sales")], { engine });
    expect(repaired.calls).toEqual(["FETCH", "SEND"]);
    expect(repaired.shown[1]).not.toContain("Ginza");
  });

  test("shows a bounded part of a large result", async () => {
    const big = { header: ["note"], rows: Array.from({ length: 5_000 }, (_, index) => [`${index}`.repeat(500)]) };
    const { shown } = await ask(["A=FETCH(x=BIG)\nLOOK", "B=RESULT(var=A)"], { tables: { BIG: big } });
    expect(shown[1]).toContain("Table A, 5000 rows");
    expect(shown[1].length).toBeLessThan(17_000);
  });

  test("is offered only where it is taken", async () => {
    const system = async (options) => (await ask(["A=FETCH(x=1)"], options)).requests[0].messages[0].content;
    expect(await system({})).toContain("\nLOOK");
    expect(await system({ strategy: "program" })).not.toContain("\nLOOK");
  });
});

describe("a script written before there were looks", () => {
  test("that ends at a doubtful program counts one call", async () => {
    const { result, requests } = await ask([inArea("愛知県")]);
    expect(result).toMatchObject({ status: "empty", warnings: [], attempts: [], usage: { modelCalls: 1 } });
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["a partial result", ['A=FIND(x="Some")'], "sentence"],
    ["an empty result", [inArea("Tokyo")], "short"],
    ["two failures", Array(2).fill('A=SQL(query="SELECT amount FROM SHOPS")'), "short"],
  ])("gives its JSON to the reading after %s", async (_what, programs, answerForm) => {
    const { result } = await ask([...programs, '{"answer": "Ginza"}'], { answerForm });
    expect(result).toMatchObject({ value: "Ginza", usage: { modelCalls: programs.length + 1 } });
  });
});
