import { describe, expect, test } from "vitest";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const rows = [
  ["1", "Alejandro (ESP)"],
  ["2", "Davide (ITA)"],
  ["3", "Paolo (ITA)"],
  ["4", "Haimar (ESP)"],
  ["5", "Samuel (ESP)"],
];
const tables = { T: { header: ["Rank", "Cyclist"], rows } };
const TOP = 'A=SELECT_ROW(table=T, where="rank <= 3")';

async function ask(replies, options) {
  const model = scriptedModel(...replies);
  const engine = await testEngine({ model });
  const result = await engine.ask("Which country had the most cyclists in the top 3?", { tables, ...options });
  return { engine, result, lastMessages: model.requests.map(({ messages }) => messages.at(-1).content) };
}

describe("stepwise", () => {
  const strategy = "stepwise";

  test("takes a line at a time, shows each table, and answers from the last", async () => {
    const lines = [
      `A=ADD_COLUMN(table=T, name="country", sql="regexp_extract(cyclist, '[A-Z]{3}')")`,
      'B=SELECT_ROW(table=A, where="rank <= 3")',
      'C=GROUP_BY(table=B, by="country")',
      'D=SORT_BY(table=C, by="count", order="desc")',
    ];
    const { result, lastMessages } = await ask([...lines, "END", '{"answer": ["Italy"]}'], { strategy });
    expect(lastMessages[4]).toContain('Table D: country | count\n"ITA" | 2\n"ESP" | 1');
    expect(result).toMatchObject({ status: "ok", strategy, answer: "Italy" });
    expect(result.program.split("\n")).toEqual([
      ...lines,
      expect.stringMatching(/^ANSWER=ANSWER\(question="Which country.*data=D, form="short"\)$/),
    ]);
  });

  test("drops a faulty line, says why, and returns a program that reruns", async () => {
    const { engine, result, lastMessages } = await ask(
      [TOP, 'B=SELECT_ROW(table=A, where="nation = 1")', `${TOP}\nB=COUNT(items=A)`, "END"],
      { strategy },
    );
    expect(lastMessages[2]).toMatch(/dropped.*nation/);
    expect(result).toMatchObject({ value: 3, program: `${TOP}\nB=COUNT(items=A)`, attempts: [{}] });
    expect((await engine.run(result.program, { tables })).value).toBe(3);
  });

  test("a chain that the model cannot finish is partial, and one that it cannot start has failed", async () => {
    const { result } = await ask(["A=COUNT(items=T)", "B=NOPE()"], { strategy });
    expect(result).toMatchObject({ status: "partial", warnings: [{ code: "unfinished_chain" }] });
    expect((await ask(["A=NOPE()"], { strategy })).result.error.code).toBe("planning_failed");
  });
});

describe("auto", () => {
  test("makes one call when the value already has the form asked for", async () => {
    const { result } = await ask([`${TOP}\nB=EVAL(expr=len(A) == 3)`], { answerForm: "boolean" });
    expect(result).toMatchObject({ value: true, usage: { modelCalls: 1 } });
  });

  test("has the model read a value that does not", async () => {
    const { result } = await ask([`${TOP}\nB=RESULT(var=A)`, '{"answer": ["Italy"]}'], { answerForm: "short" });
    expect(result).toMatchObject({
      answer: "Italy",
      usage: { modelCalls: 2 },
    });
    expect(result.steps.map(({ name }) => name)).toEqual(["SELECT_ROW", "ANSWER"]);
  });

  test("a filter that leaves no rows is empty, and the answer names nothing", async () => {
    const { result } = await ask(['A=SELECT_ROW(table=T, where="rank > 9")']);
    expect(result).toMatchObject({ status: "empty", answer: "Nothing was found." });
  });

  test("says so when the model had to read the table itself", async () => {
    const { result } = await ask(["A=NOPE()", "A=NOPE()", '{"answer": ["Italy"]}'], { answerForm: "short" });
    expect(result).toMatchObject({ answer: "Italy", warnings: [{ code: "read_by_model" }], usage: { modelCalls: 3 } });
  });
});
