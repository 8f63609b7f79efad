import { describe, expect, test } from "vitest";
import { anyValue, defineStep, StepError, z } from "../../src/index.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

function counter(name, more = {}) {
  const calls = [];
  const run = ({ x }) => calls.push(x) && x;
  return {
    calls,
    step: defineStep({
      name,
      summary: "Counts.",
      input: z.object({ x: anyValue() }),
      output: anyValue(),
      run,
      ...more,
    }),
  };
}
const promptOf = (request) => request.messages.map(({ content }) => content).join("\n");

async function ask(question, replies, { engine: engineOptions, ...options } = {}) {
  const model = scriptedModel(...replies);
  const result = await (await testEngine({ model, ...engineOptions })).ask(question, options);
  return { result, requests: model.requests };
}

test("one call gives the answer and a program that reruns on its own", async () => {
  const engine = await testEngine({ model: scriptedModel("Sure!\n```\n1. A = GEOCODE（query=“萩”）\n```") });
  const result = await engine.ask("萩はどこですか");
  expect(result).toMatchObject({
    status: "ok",
    strategy: "program",
    program: 'A=GEOCODE(query="萩")',
    usage: { modelCalls: 1 },
  });
  expect(result.answer).toMatch(/萩市は山口県/);
  expect((await engine.run(result.program)).value).toEqual(result.value);
});

describe("repair", () => {
  test("sends the diagnostics back", async () => {
    const { result, requests } = await ask("six times seven", ["B=COUNT(items=TOWNS)", "A=EVAL(expr=6 * 7)"]);
    expect(result).toMatchObject({
      value: 42,
      attempts: [{ program: "B=COUNT(items=TOWNS)", diagnostics: [{ code: "unknown_variable", line: 1 }] }],
    });
    expect(requests[1].messages.at(-1).content).toContain("Line 1: `TOWNS` is not set");
  });

  test("at most twice", async () => {
    const { result, requests } = await ask("anything", ["A=NOPE()"], { strategy: "program" });
    expect(result.error).toMatchObject({ code: "planning_failed", diagnostics: [{ code: "unknown_step" }] });
    expect([requests.length, result.attempts.length]).toEqual([3, 2]);
  });

  test("mends a line that failed as it ran, without running the good lines again", async () => {
    const { calls, step } = counter("FETCH");
    const { result } = await ask("q", ["A=FETCH(x=[5])\nB=EVAL(expr=A[1])", "A=FETCH(x=[5])\nB=EVAL(expr=A[0])"], {
      engine: { steps: [step] },
    });
    expect(result).toMatchObject({ value: 5, attempts: [{ critique: expect.stringContaining("no item [1]") }] });
    expect(calls).toHaveLength(1);
  });

  test("is not tried for a provider's failure", async () => {
    const { step } = counter("FETCH", {
      run: () => Promise.reject(new StepError("Down.", { code: "provider_failed" })),
    });
    const { result, requests } = await ask("q", ["A=FETCH(x=1)"], { engine: { steps: [step] } });
    expect([result.error.code, requests.length]).toEqual(["provider_failed", 1]);
  });

  test("a reply that was cut off is never an answer", async () => {
    const cut = { text: "A=EVAL(expr=1)\nB=EVAL(expr=2)\n", truncated: true };
    expect((await ask("q", [cut])).result).toMatchObject({ status: "failed", value: null });
    expect((await ask("q", [cut, "A=EVAL(expr=3)"])).result.value).toBe(3);
  });

  test("a program copied from an example is noticed and written again", async () => {
    const examples = [{ question: "松山の場所はどのあたり？", program: 'A=GEOCODE(query="松山")' }];
    const { result, requests } = await ask(
      "松江の場所はどのあたり？",
      ['A=GEOCODE(query="松山")', 'A=GEOCODE(query="松江")'],
      { engine: { examples } },
    );
    expect(result.answer).toContain("松江");
    expect(result.attempts[0].critique).toContain("comes from an example");
    expect(requests.map((request) => promptOf(request).includes("松山"))).toEqual([true, false]);
  });
});

describe("while the model is still writing", () => {
  /** Streams the first line, lets it run if it will, then reports whether it did. */
  const slowly = (calls, ranEarly, rest) => async (request) => {
    request.onText?.("A=FETCH(x=1)\n");
    await new Promise((resolve) => setTimeout(resolve, 30));
    ranEarly.push(calls.length > 0);
    return `A=FETCH(x=1)\n${rest}`;
  };

  test.each([
    ["a checked line starts", {}, {}, true],
    ["none starts with eager off", {}, { eager: false }, false],
    ["a writing line waits", { writes: true }, {}, false],
  ])("%s", async (_, declared, options, expected) => {
    const { calls, step } = counter("FETCH", declared);
    const ranEarly = [];
    const { result } = await ask("q", [slowly(calls, ranEarly, "B=EVAL(expr=A + 1)")], {
      engine: { steps: [step], allowWrites: true },
      ...options,
    });
    expect([ranEarly, calls, result.value]).toEqual([[expected], [1], 2]);
  });

  test("a draft's result is never returned", async () => {
    const { calls, step } = counter("FETCH");
    const events = [];
    const { result } = await ask("q", [slowly(calls, [], "</think>\nA=FETCH(x=2)")], {
      engine: { steps: [step] },
      onEvent: (event) => events.push(event),
    });
    expect(result).toMatchObject({ value: 2, program: "A=FETCH(x=2)" });
    expect(events.map(({ type, attempt }) => `${type} ${attempt}`)).toEqual(["line 1", "step 1", "line 2", "step 2"]);
  });
});

describe("a writing step", () => {
  test("is neither offered nor run unless the operator allows it", async () => {
    const { calls, step } = counter("BOOK", { writes: true });
    const { result, requests } = await ask("q", ["A=BOOK(x=1)"], { engine: { steps: [step] } });
    expect(requests[0].messages[0].content + requests[0].grammar.gbnf).not.toContain("BOOK");
    expect([result.status, calls]).toEqual(["failed", []]);
  });

  test("never runs in a faulty program, and is never followed by a repair", async () => {
    const { calls, step } = counter("BOOK", { writes: true });
    const { result, requests } = await ask("q", ["A=BOOK(x=1)\nB=NOPE()\n", "A=BOOK(x=2)\nB=EVAL(expr=1 / 0)"], {
      engine: { steps: [step], allowWrites: true },
    });
    expect([result.error.code, calls, requests.length]).toEqual(["invalid_argument", [2], 2]);
  });
});

test("a step that is not set up is kept out of the prompt, and calling it names the setting", async () => {
  const { result, requests } = await ask("search the web for lakes", ['A=SEARCH_GOOGLE_WEB(query="lakes")']);
  expect(promptOf(requests[0]) + requests[0].grammar.gbnf).not.toContain("SEARCH_GOOGLE_WEB");
  expect(result.error).toMatchObject({ code: "missing_setting", message: expect.stringContaining("SERPAPI_API_KEY") });
});

test("with no model, asking says what to set", async () => {
  expect((await (await testEngine()).ask("q")).error).toMatchObject({
    code: "missing_setting",
    message: expect.stringContaining("OPENAI_BASE_URL"),
  });
});

test("a model that hangs meets the deadline", async () => {
  const { result } = await ask("q", [() => new Promise(() => {})], { engine: { limits: { deadlineMs: 100 } } });
  expect(result.error.code).toBe("deadline_exceeded");
});

test("a question that the table cannot answer is declined, and the model is shown how", async () => {
  const tables = { SHOPS: { header: ["Shop", "Sales"], rows: [["Umeda", 5]] } };
  const { result, requests } = await ask(
    "who won the sumo",
    ['A=DECLINE(reason="The shop table says nothing about sumo.")'],
    { tables },
  );
  expect(promptOf(requests[0])).toContain('DECLINE(reason="The data cannot answer this');
  expect(result).toMatchObject({ status: "unsupported", answer: "The shop table says nothing about sumo." });
});

test("a follow-up sees the last turn and its value", async () => {
  const model = scriptedModel('A=GEOCODE(query=["Oslo", "Bergen"])', "A=RESULT(var=PREVIOUS[1].name)");
  const engine = await testEngine({ model });
  const question = "Map Oslo and Bergen";
  const { program, value } = JSON.parse(JSON.stringify(await engine.ask(question)));
  expect((await engine.ask("the second one?", { history: [{ question, program, value }] })).answer).toBe("Bergen");
  expect(model.requests[1].messages.at(-1).content).toMatch(
    /Earlier question 1: Map Oslo[\s\S]*Table PREVIOUS .*: name/,
  );
});
