import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineStep } from "../../src/kit/define-step.ts";
import { StepError } from "../../src/runtime/errors.ts";
import { anyValue } from "../../src/runtime/steps/arguments.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { run } from "../support/run.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const step = (name, perform, more = {}) =>
  defineStep({
    name,
    summary: "",
    input: z.object({ x: anyValue().optional() }),
    output: anyValue(),
    run: perform,
    ...more,
  });
const untilAborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
const statuses = (result) => result.steps.map(({ status }) => status);

test("independent lines overlap, and a line waits for all that it uses", async () => {
  let release;
  const opened = new Promise((resolve) => (release = resolve));
  const steps = [step("WAIT", () => opened), step("OPEN", () => release("first") ?? "second")];
  expect((await run("A=WAIT()\nB=OPEN()\nC=RESULT(var=[A, B])", { steps })).value).toEqual(["first", "second"]);
});

test("overlapped execution equals running the lines top to bottom", async () => {
  const variable = fc.constantFrom("A", "B", "C", "TO");
  const line = fc.record({
    target: fc.constantFrom("A", "B", "C"),
    kind: fc.constantFrom("JOIN", "JOIN", "JOIN", "JOIN", "JOIN", "BIND", "BIND", "WRITE", "WRITE", "FAIL", "STOP"),
    uses: fc.array(variable, { maxLength: 2 }),
    guard: fc.constantFrom(undefined, undefined, undefined, false, "A", "TO"),
    ticks: fc.nat(4),
  });

  function topToBottom(lines) {
    const values = { A: "a", B: "b", C: "c", TO: null };
    const skipped = new Set();
    const expected = { statuses: [], writes: [], warnings: [], value: null };
    let ended = false;
    for (const [index, { target, kind, uses, guard }] of lines.entries()) {
      const skips = uses.some((name) => skipped.has(name)) || guard === false || (guard && values[guard] === null);
      expected.statuses.push(ended ? "not_run" : skips ? "skipped" : kind === "FAIL" ? "failed" : "ok");
      if (ended) continue;
      const value = skips ? null : `${index}(${uses.map((name) => values[name])})`;
      if (!skips) expected.warnings.push(value);
      if (!skips && kind === "WRITE") expected.writes.push(value);
      if (!skips && kind === "BIND") values.TO = value;
      ended = !skips && (kind === "FAIL" || kind === "STOP");
      values[target] = value;
      skipped[skips ? "add" : "delete"](target);
      expected.value = ended ? null : value;
    }
    return expected;
  }

  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 10 }), async (lines) => {
      const writes = [];
      const define = (name, effect, more) =>
        step(
          name,
          async ({ x: [index, ticks, used] }, context) => {
            for (let count = 0; count < ticks; count++) await tick();
            const value = `${index}(${used})`;
            context.warn("ran", value);
            effect(value, context);
            return value;
          },
          more,
        );
      const steps = [
        define("JOIN", () => {}),
        define("BIND", (value, context) => context.bind("TO", value), { binds: ["TO"] }),
        define("WRITE", (value) => writes.push(value), { writes: true }),
        define("STOP", (value, context) => context.stop("unsupported", value)),
        define("FAIL", (value) => {
          throw new StepError(value);
        }),
      ];
      const program = lines.map(
        ({ target, kind, uses, guard, ticks }, index) =>
          `${target}=${kind}(x=[${index}, ${ticks}, [${uses}]]${guard === undefined ? "" : `, only_if=${guard}`})`,
      );
      const result = await run(program.join("\n"), { steps, variables: { A: "a", B: "b", C: "c" } });
      const warnings = result.warnings.map(({ message }) => message);
      expect({ statuses: statuses(result), writes, warnings, value: result.value }).toEqual(topToBottom(lines));
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("only_if, EVAL and RESULT see a skipped line as None", async () => {
  const result = await run(
    "A=EVAL(expr=1, only_if=False)\nB=COUNT(items=A)\nC=EVAL(expr=2, only_if=not A)\nD=RESULT(var=[A, B, C])",
  );
  expect(statuses(result)).toEqual(["skipped", "skipped", "ok", "ok"]);
  expect(result.value).toEqual([null, null, 2]);
});

test("PARSE_REQUEST sets the slots given, and only those", async () => {
  const result = await run(
    'R=PARSE_REQUEST(query="a", to="b")\nR=PARSE_REQUEST(to="c", from="", party=4)\nX=RESULT(var=[QUERY, TO, FROM, PARTY])',
  );
  expect(result.value).toEqual(["a", "c", null, 4]);
});

describe("statuses", () => {
  test.each([
    ["A=EVAL(expr=0)", "ok", "0"],
    ["A=EVAL(expr=False)", "ok", "No"],
    ["A=EVAL(expr=0.1 + 0.2)", "ok", "0.3"],
    ["A=RESULT(var=NONE)", "empty", "Nothing was found."],
    ['A=ASK_USER(question="Which?")\nB=EVAL(expr=1)', "needs_input", "Which?"],
    ['A=DECLINE(reason="No.")', "unsupported", "No."],
    ["A=SOME()", "partial", "1\nSome of this could not be checked, so it may be incomplete."],
  ])("%s", async (program, status, answer) => {
    const steps = [step("SOME", (_, context) => context.warn("lost", "One is lost.", { partial: true }) ?? 1)];
    expect(await run(program, { steps, variables: { NONE: new Table(["a"], []) } })).toMatchObject({ status, answer });
  });

  test("a step's bug is told from its failure, and no secret appears", async () => {
    const steps = [step("BUG", () => JSON.parse("sk-secret")), step("WRONG", () => "text", { output: z.number() })];
    const result = await run("A=BUG()", { steps, secrets: ["sk-secret"] });
    expect(result.error).toMatchObject({ code: "step_crashed", line: 1 });
    expect(JSON.stringify(result)).not.toContain("sk-secret");
    expect((await run("A=WRONG()", { steps })).error.message).toContain("does not match `output`");
  });

  test("a step whose provider is not set up names the setting", async () => {
    const result = await run("A=FIND()", {
      steps: [step("FIND", () => 1, { needs: ["search"] })],
      setup: { search: "Set SEARCH_KEY." },
    });
    expect(result.error).toMatchObject({ code: "missing_setting", message: "FIND is not set up. Set SEARCH_KEY." });
  });

  test("a program with a fault runs no line", async () => {
    let calls = 0;
    const result = await run("A=CALL()\nB=CALL(x=TOWNS)", { steps: [step("CALL", () => ++calls)] });
    expect(result.error).toMatchObject({
      code: "invalid_program",
      diagnostics: [{ code: "unknown_variable", line: 2 }],
    });
    expect(calls).toBe(0);
  });
});

describe("ending early", () => {
  test("the deadline ends a run even when its step ignores the signal", async () => {
    const steps = [step("HANG", () => new Promise(() => {}))];
    const result = await run("A=EVAL(expr=1)\nB=HANG()\nC=COUNT(items=B)", { steps, limits: { deadlineMs: 200 } });
    expect(result.error).toMatchObject({ code: "deadline_exceeded", line: 2 });
    expect(statuses(result)).toEqual(["ok", "failed", "not_run"]);
  });

  test("the caller's abort rejects, and reaches every running step", async () => {
    const controller = new AbortController();
    const signals = [];
    const wait = step("WAIT", (_, { signal }) => {
      if (signals.push(signal) === 2) queueMicrotask(() => controller.abort(new Error("gone")));
      return untilAborted(signal);
    });
    await expect(run("A=WAIT()\nB=WAIT()", { steps: [wait], signal: controller.signal })).rejects.toThrow("gone");
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  });

  test.each([
    ["lines", 2],
    ["modelCalls", 2],
    ["tokens", 40],
    ["providerCalls", 2],
  ])("the %s budget", async (limit, size) => {
    const spend = step(
      "SPEND",
      async (_, context) => context.countProviderCall() ?? (await context.model.generate({ messages: [] })).text,
    );
    const options = { steps: [spend], model: scriptedModel("x"), limits: { [limit]: size } };
    expect((await run("A=SPEND()\nB=SPEND(x=A)", options)).usage).toEqual({
      modelCalls: 2,
      inputTokens: 20,
      cachedTokens: 0,
      outputTokens: 10,
    });
    const { error } = await run("A=SPEND()\nB=SPEND(x=A)\nC=SPEND(x=B)", options);
    expect(error).toMatchObject({ code: "budget_exceeded", message: expect.stringContaining(`limits.${limit}`) });
  });
});

test("a step sees only the variables and providers that it declares", async () => {
  const peek = step("PEEK", (_, { variables, providers }) => [...Object.keys(variables), ...Object.keys(providers)], {
    reads: "tables",
    needs: ["search"],
  });
  const options = {
    steps: [peek],
    variables: { T: new Table(["a"], []), SECRET: "x" },
    providers: { search: {}, pages: {} },
  };
  expect((await run("A=PEEK()", options)).value).toEqual(["T", "search"]);
});
