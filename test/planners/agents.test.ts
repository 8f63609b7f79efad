import { describe, expect, test } from "vitest";
import { anyValue, defineStep, StepError, z } from "../../src/index.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const rows = [
  ["Ginza", "東京都", 30],
  ["Umeda", "大阪府", 20],
  ["Ueno", "東京都", 10],
];
const tables = { SHOPS: { header: ["Name", "Area", "Sales"], rows } };
const plan = (...tasks) => JSON.stringify({ tasks });
const next = (role) => JSON.stringify({ next: role });
const gap = (text) => JSON.stringify({ answered: false, gap: text });
const ACCEPT = '{"answered": true, "gap": ""}';
const inArea = (area, name = "A", table = "SHOPS") => `${name}=SELECT_ROW(table=${table}, where="area = '${area}'")`;
const TOTAL = 'B=SQL(query="SELECT sum(sales) AS total FROM A")';

function roleOf({ messages: [{ content }] }) {
  return { Split: "planner", Write: "engineer", Judge: "critic", Choose: "chair" }[content.split(" ")[0]] ?? "reader";
}

function recorder(name, more = {}) {
  const calls = [];
  const input = z.object({ x: anyValue() });
  const run = ({ x }) => calls.push(x) && x;
  return { calls, step: defineStep({ name, summary: "Records.", input, output: anyValue(), run, ...more }) };
}

async function ask(replies, { engine: engineOptions, ...options } = {}) {
  const model = scriptedModel(...replies);
  const engine = await testEngine({ model, ...engineOptions });
  const result = await engine.ask("What did the Tokyo shops sell?", { tables, strategy: "agents", ...options });
  const prompts = model.requests.map(({ messages }) => messages.at(-1).content);
  return { engine, result, prompts, roles: model.requests.map(roleOf).join(" "), requests: model.requests };
}

describe("agents", () => {
  test("work through the sub-tasks, and return a program that reruns", async () => {
    const { engine, result, prompts, roles, requests } = await ask(
      [plan("Find the shops.", "Add up."), inArea("東京都"), TOTAL, ACCEPT],
      { instructions: "Sales are in thousands." },
    );
    expect(roles).toBe("planner engineer engineer critic");
    expect(result).toMatchObject({ status: "ok", strategy: "agents", value: { rows: [[40]] }, attempts: [] });
    expect(prompts.every((prompt) => prompt.includes("Sales are in thousands."))).toBe(true);
    expect(prompts[2]).toMatch(/Table A: .*\n"Ginza"[\s\S]*Sub-task: Add up\./);
    expect(requests[2].grammar.gbnf).toMatch(/^line.0 ::= \(?"B="/m);
    expect((await engine.run(result.program, { tables })).value).toEqual(result.value);
  });

  test("the Critic's gap goes to the Planner, and the dead end to the attempts", async () => {
    const mend = `${inArea("東京都", "B")}\nC=COUNT(items=B)`;
    const replies = [plan("Find."), inArea("大阪府"), gap("That is Osaka."), plan("Find again."), mend, ACCEPT];
    const { result, prompts } = await ask(replies);
    expect(prompts[3]).toContain("Problem: That is Osaka.");
    expect(result).toMatchObject({ status: "ok", value: 2, program: mend });
    expect(result.attempts).toEqual([{ program: inArea("大阪府"), critique: "That is Osaka." }]);
  });

  test("a line that only looked at the data is left out, and nothing runs twice", async () => {
    const { calls, step } = recorder("FETCH");
    const replies = [
      plan("Look.", "Answer."),
      "A=COUNT(items=SHOPS)\nB=FETCH(x=5)\nC=RESULT(var=B)",
      "D=EVAL(expr=B + 1)",
      ACCEPT,
    ];
    const { result } = await ask(replies, { engine: { steps: [step] } });
    expect(result).toMatchObject({
      value: 6,
      program: "B=FETCH(x=5)\nD=EVAL(expr=B + 1)",
      steps: [{ line: 1 }, { line: 2 }],
    });
    expect(result.attempts[0].program).toContain("COUNT");
    expect(calls).toEqual([5]);
  });

  test("an error goes back to the Engineer with the data, and after two to the Planner", async () => {
    const wrong = 'B=SQL(query="SELECT sum(amount) FROM A")';
    const replies = [plan("All."), `${inArea("東京都")}\n${wrong}`, wrong, plan("Add up."), TOTAL, ACCEPT];
    const { result, prompts, roles } = await ask(replies);
    expect(roles).toBe("planner engineer engineer planner engineer critic");
    expect(prompts[2]).toMatch(/Table A: name \| area \| sales[\s\S]*Problem: .*amount/);
    expect(result).toMatchObject({ value: { rows: [[40]] }, program: `${inArea("東京都")}\n${TOTAL}` });
  });

  test("an Engineer that repeats the earlier lines does not double them", async () => {
    const whole = `${inArea("東京都")}\n${TOTAL}`;
    const { result } = await ask([plan("Find.", "Add up."), inArea("東京都"), whole, ACCEPT]);
    expect(result).toMatchObject({ program: whole, attempts: [] });
  });

  test("a reply that was cut off never runs", async () => {
    const { result } = await ask([plan("All."), { text: inArea("大阪府"), truncated: true }, inArea("東京都"), ACCEPT]);
    expect(result).toMatchObject({ program: inArea("東京都"), attempts: [{ critique: "The reply was cut off." }] });
  });

  test("replies that are not JSON cost the plan and the review, not the answer", async () => {
    const { result } = await ask(["hm", "hm", inArea("東京都"), "fine"]);
    expect(result).toMatchObject({ status: "ok", warnings: [{ code: "not_reviewed" }] });
  });

  test("a model that is down fails the run", async () => {
    const down = () => Promise.reject(new StepError("down", { code: "provider_failed" }));
    const { result } = await ask([plan("All."), inArea("東京都"), down]);
    expect(result.error.code).toBe("provider_failed");
  });

  test("the accepted value is put in the form asked for", async () => {
    const replies = [plan("All."), inArea("東京都"), ACCEPT, '{"answer": "They sold 40."}'];
    expect((await ask(replies, { answerForm: "sentence" })).result.answer).toBe("They sold 40.");
  });

  test("a writing step waits for the last sub-task, and runs once", async () => {
    const { calls, step } = recorder("SEND", { writes: true });
    const replies = [plan("Look.", "Send."), "A=SEND(x=1)", "A=EVAL(expr=1)", "B=SEND(x=2)"];
    const { result } = await ask(replies, { engine: { steps: [step], allowWrites: true } });
    expect(result).toMatchObject({ status: "ok", program: "B=SEND(x=2)", usage: { modelCalls: 4 } });
    expect(calls).toEqual([2]);
  });
});

describe("schedulers", () => {
  const tasks = plan("Find.", "Add up.");

  test("round-robin gives every role a turn", async () => {
    const replies = [tasks, inArea("東京都"), gap("No total."), plan("Add up."), TOTAL, ACCEPT];
    const { result, roles } = await ask(replies, { scheduler: "round-robin" });
    expect(roles).toBe("planner engineer critic planner engineer critic");
    expect(result).toMatchObject({ value: { rows: [[40]] }, attempts: [] });
  });

  test("model-chosen follows the model, among the roles that can act", async () => {
    const replies = [next("engineer"), inArea("東京都"), next("planner"), plan("Add up."), next("engineer"), TOTAL];
    const { result, roles, requests } = await ask([...replies, next("critic"), ACCEPT], { scheduler: "model-chosen" });
    expect(roles).toBe("chair engineer chair planner chair engineer chair critic");
    expect(requests[0].jsonSchema.properties.next.enum).toEqual(["planner", "engineer"]);
    expect(result).toMatchObject({ status: "ok", value: { rows: [[40]] } });
  });

  test.each(["finite-state", "round-robin", "model-chosen"])("%s stops at the round limit", async (scheduler) => {
    const { result, roles } = await ask(["A=NOPE()"], { scheduler, maxRounds: 4 });
    expect(result.error).toMatchObject({ code: "planning_failed", message: expect.stringContaining("maxRounds") });
    expect(roles.match(/engineer/g).length).toBeLessThanOrEqual(2);
  });

  test("an answer that the Critic never accepts is partial, and says why", async () => {
    const { result } = await ask([plan("All."), inArea("東京都"), gap("No total."), plan("Add."), "B=NOPE()"], {
      maxRounds: 7,
    });
    expect(result).toMatchObject({ status: "partial", program: inArea("東京都"), warnings: [{ code: "round_limit" }] });
  });

  test("half a plan is no answer", async () => {
    const { result } = await ask([tasks, inArea("東京都")], { maxRounds: 3 });
    expect(result).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("Not done: Add up.") },
    });
  });

  test.each([{ scheduler: "random" }, { maxRounds: 0 }])("%o is refused", async (options) => {
    await expect(ask([], options)).rejects.toThrow(Object.keys(options)[0]);
  });
});

describe("auto, given maxRounds", () => {
  const auto = { strategy: "auto", maxRounds: 8 };

  test("mends a suspicious filter without running the earlier lines again", async () => {
    const { calls, step } = recorder("FETCH");
    const replies = [`A=FETCH(x=SHOPS)\n${inArea("Tokyo", "B", "A")}`, inArea("東京都", "B", "A"), ACCEPT];
    const { result, prompts, roles } = await ask(replies, { ...auto, engine: { steps: [step] } });
    expect(roles).toBe("engineer engineer critic");
    expect(prompts[1]).toContain('No row has "Tokyo" in area. It holds: "大阪府", "東京都".');
    expect(result).toMatchObject({
      status: "ok",
      strategy: "agents",
      value: { rowCount: 2 },
      attempts: [{ program: replies[0] }],
    });
    expect(result.warnings).toMatchObject([{ code: "condition_changed" }]);
    expect(calls).toHaveLength(1);
  });

  test("a filter that the Engineer stands by is empty, with what the data holds", async () => {
    const { result } = await ask([inArea("Nagoya")], auto);
    expect(result).toMatchObject({ status: "empty", warnings: [{ code: "no_such_value" }], usage: { modelCalls: 2 } });
  });

  test("a filter that truly leaves no rows takes one call", async () => {
    const { result } = await ask([inArea("愛知県")], auto);
    expect(result).toMatchObject({ status: "empty", strategy: "program", warnings: [], usage: { modelCalls: 1 } });
  });

  test("a program that repairs did not mend goes to the Planner", async () => {
    const wrong = `${inArea("東京都")}\nB=SQL(query="SELECT sum(amount) FROM A")`;
    const { result, roles } = await ask([wrong, wrong, wrong, plan("Add up."), TOTAL, ACCEPT], auto);
    expect(roles).toBe("engineer engineer engineer planner engineer critic");
    expect(result).toMatchObject({ status: "ok", value: { rows: [[40]] } });
  });

  test("the first failure stands when the agents do no better", async () => {
    const { result } = await ask(["A=NOPE()"], auto);
    expect(result).toMatchObject({ strategy: "program", error: { diagnostics: [{ code: "unknown_step" }] } });
  });

  test("the first result stands when the budget ends the agents' work", async () => {
    const { result } = await ask([inArea("Tokyo")], { ...auto, engine: { limits: { modelCalls: 1 } } });
    expect(result).toMatchObject({
      status: "empty",
      attempts: [],
      warnings: [{ code: "not_escalated" }, { code: "no_such_value" }],
    });
  });
});
