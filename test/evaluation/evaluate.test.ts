import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { evaluate, parseCases, summaryText } from "../../src/evaluation/index.ts";
import { OptionsError } from "../../src/runtime/errors.ts";
import { runErrorOf } from "../../src/runtime/executing/outcome.ts";
import { generateJson } from "../../src/runtime/model/generate-json.ts";
import { scratchFolder } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { FERRIES, failure, jsonLines, resultOf, setOf } from "./results.ts";

/** Cases whose answer is their question. */
const echoes = (...words) => setOf(...words.map((word) => ({ id: word, question: word, expect: { answers: [word] } })));
const echo = () => vi.fn((question) => resultOf(question));
const askedOf = (answer) => answer.mock.calls.map(([question]) => question);
const newJournal = async () => ({ file: join(await scratchFolder(), "journal.jsonl"), setup: { model: "small" } });

test("each format is asked with its own options", async () => {
  const [here, there] = [
    { lat: 56, lng: -5 },
    { lat: 1, lng: 2 },
  ];
  const set = setOf(
    { id: 1, question: "Which?", answers: ["Mull"], ...FERRIES },
    { id: 2, statement: "Mull is near", label: true, ...FERRIES },
    { id: 3, question: "Why?", answer: "Because.", ...FERRIES },
    { id: 4, question: "Here?", category: "reverse", needs_location: true, must_mention: [] },
    { id: 5, question: "Mull?", category: "locate", needs_location: false, must_mention: [] },
    { id: 6, question: "Sum?", location: there, tables: { S: { path: "s.csv" } }, note: "ignored", expect: {} },
  );
  const answer = echo();
  await expect(evaluate(set, { answer })).rejects.toThrow("Case 4 needs a location");
  await evaluate(set, { answer, location: here, folder: "/sets" });
  const onTable = { tables: { T: { ...FERRIES.table, caption: FERRIES.title } } };
  expect(answer.mock.calls).toEqual([
    ["Which?", { ...onTable, answerForm: "short" }],
    ["Mull is near", { ...onTable, answerForm: "boolean" }],
    ["Why?", { ...onTable, answerForm: "sentence" }],
    ["Here?", { location: here }],
    ["Mull?", {}],
    ["Sum?", { location: there, tables: { S: { path: "/sets/s.csv" } } }],
  ]);
});

test.each([
  ["\n", "no cases"],
  ["\n{", "Line 2"],
  ["null", "needs one of the fields"],
  [jsonLines({ id: 1, question: "?", expect: { answer: [1] } }), 'Unrecognized key: "answer"'],
  [jsonLines({ id: 1, question: "?", category: "poem", must_mention: [] }), "category"],
  [jsonLines({ id: 1, question: "?", expect: {} }, { id: "1", question: "!", expect: {} }), "used twice"],
])("the set %j is refused", (text, message) => {
  expect(() => parseCases(text)).toThrow(message);
});

test("the summary has the figures and the misses", async () => {
  const results = {
    a: await resultOf("a", { attempts: [{ program: "A=", diagnostics: [{ code: "syntax" }] }] }),
    b: await resultOf("b", { attempts: [{ program: "A=EVAL(expr=1/0)", critique: "Line 1: division by zero" }] }),
    c: await resultOf("x".repeat(5000), { usage: { modelCalls: 3, inputTokens: 500, outputTokens: 60 } }),
    d: await failure("planning_failed"),
  };
  const summary = await evaluate(echoes("a", "b", "c", "d"), { answer: async (question) => results[question] });
  const text = summaryText(summary);
  expect(text).toContain("50.0% (95% interval 15.0% to 85.0%), 2 of 4");
  expect(text).toContain("50.0% at the first try, 75.0% in the end");
  expect(text).toContain("1.50 model calls, 200 tokens in, 30 out");
  expect(text).toMatch(/Miss c: c\n +program +A=EVAL\(expr=1\)\n +wanted .*\["c"\].*\n +got +"x{599}…\n/);
  expect(summary.misses.map(({ id }) => id)).toEqual(["c", "d"]);
});

describe("a journal", () => {
  test("resumes after being torn in any line", async () => {
    const journal = await newJournal();
    const set = echoes("島", "b");
    await evaluate(set, { answer: echo(), journal });
    const bytes = await readFile(journal.file);
    const marks = [0, bytes.indexOf("\n"), bytes.indexOf("島"), bytes.lastIndexOf("\n", -2), bytes.length - 2];
    for (const length of marks.flatMap((mark) => [mark, mark + 1, mark + 2])) {
      await writeFile(journal.file, bytes.subarray(0, length));
      const kept = Math.max(0, bytes.subarray(0, length).toString().split("\n").length - 2);
      const answer = echo();
      await evaluate(set, { answer, journal });
      expect((await evaluate(set, { answer, journal })).accuracy.right).toBe(2);
      expect(askedOf(answer)).toEqual(["島", "b"].slice(kept));
    }
  });

  test("gives the same BLEU from its record as from the sentences", async () => {
    const journal = await newJournal();
    const sentence = "The ferry to Mull takes fifty minutes. ".repeat(30);
    const set = setOf({ id: 1, question: sentence, answer: sentence, ...FERRIES });
    const first = await evaluate(set, { answer: echo(), journal });
    expect(first.overlap).toMatchObject({ bleu: { value: 100 }, rougeL: { value: 1 } });
    expect(first.accuracy).toBeUndefined();
    expect(await evaluate(set, { answer: vi.fn(), journal })).toEqual(first);
  });

  test("lets the limit grow and shrink", async () => {
    const [journal, answer, set] = [await newJournal(), echo(), echoes("a", "b", "c")];
    for (const limit of [1, 3, 2]) expect((await evaluate(set, { answer, journal, limit })).accuracy.of).toBe(limit);
    expect(askedOf(answer)).toEqual(["a", "b", "c"]);
  });

  test("of another setup or set is refused", async () => {
    const [journal, answer] = [await newJournal(), echo()];
    await evaluate(echoes("a"), { answer, journal });
    const other = { ...journal, setup: { model: "large" } };
    await expect(evaluate(echoes("a"), { answer, journal: other })).rejects.toThrow('model is "small", not "large"');
    const relabelled = setOf({ id: "a", question: "a", expect: { answers: ["z"] } });
    await expect(evaluate(relabelled, { answer, journal })).rejects.toThrow("its set is");
  });

  test("is never written over another file, and names a damaged line", async () => {
    const [journal, answer] = [await newJournal(), echo()];
    await evaluate(echoes("a"), { answer, journal });
    await writeFile(journal.file, "{}\n", { flag: "a" });
    await expect(evaluate(echoes("a"), { answer, journal })).rejects.toThrow("Line 3");
    await writeFile(journal.file, "my notes");
    await expect(evaluate(echoes("a"), { answer, journal })).rejects.toThrow("not a journal");
    expect(await readFile(journal.file, "utf8")).toBe("my notes");
  });

  test("keeps what was answered before an abort", async () => {
    const [journal, controller] = [await newJournal(), new AbortController()];
    const answer = async (question, { signal }) => {
      if (question === "b") controller.abort();
      signal.throwIfAborted();
      return resultOf(question);
    };
    const stopped = await evaluate(echoes("a", "b", "c"), { answer, journal, signal: controller.signal });
    expect(stopped).toMatchObject({ answered: 1, misses: [], unanswered: [] });
    const again = echo();
    await evaluate(echoes("a", "b", "c"), { answer: again, journal });
    expect(askedOf(again)).toEqual(["b", "c"]);
  });
});

describe("an outage", () => {
  test("is no miss, stops the run at the third in a row, and is asked again", async () => {
    const [journal, set] = [await newJournal(), echoes("a", "b", "c", "d", "e", "f", "g")];
    const flaky = vi.fn((question) => ("bg".includes(question) ? resultOf(question) : failure("provider_failed")));
    const summary = await evaluate(set, { answer: flaky, journal });
    expect(askedOf(flaky)).toEqual(["a", "b", "c", "d", "e"]);
    expect(summary).toMatchObject({ accuracy: { right: 1, of: 1 }, misses: [] });
    expect(summaryText(summary)).toContain("Incomplete: 6 of 7");
    expect((await evaluate(set, { answer: echo(), journal })).accuracy).toMatchObject({ right: 7, of: 7 });
  });

  test.each([
    ["a missing setting", () => failure("missing_setting")],
    [
      "rows lost to a provider",
      () => resultOf("a", { status: "partial", warnings: [{ code: "provider_failed", message: "" }] }),
    ],
    ["a table that cannot be read", () => Promise.reject(new OptionsError("Cannot read s.csv"))],
  ])("includes %s", async (_, answer) => {
    expect(await evaluate(echoes("a"), { answer })).toMatchObject({ answered: 0, unanswered: [{ id: "a" }] });
  });

  test("does not include a model's nonsense", async () => {
    const request = { messages: [], schema: z.object({ n: z.number() }), maxTokens: 10 };
    const thrown = await generateJson(scriptedModel("la la"), request).catch((error) => error);
    const error = { ...runErrorOf(thrown, []), message: "In any words." };
    expect(error.code).toBe("provider_failed");
    const answer = () => resultOf(null, { status: "failed", error });
    expect((await evaluate(echoes("a"), { answer })).misses).toHaveLength(1);
  });

  test("does not keep a plan from being judged", async () => {
    const set = setOf({ id: 1, question: "Mull?", category: "locate", must_mention: ["Mull"] });
    const error = { code: "provider_failed", message: "Down." };
    const answer = () => resultOf(null, { status: "failed", error, program: 'A=GEOCODE(query="Mull")' });
    expect((await evaluate(set, { answer })).accuracy.right).toBe(1);
  });
});
