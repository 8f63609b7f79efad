import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { evaluate } from "../../src/evaluation/index.ts";
import { readJournal } from "../../src/evaluation/journal.ts";
import { createEngine } from "../../src/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { failure, resultOf, setOf } from "./results.ts";

const newJournal = async () => ({ file: join(await scratchFolder(), "journal.jsonl"), setup: {} });
const turns = (...questions) => questions.map((question) => ({ question }));

describe("a conversation", () => {
  test("carries its history and setting from turn to turn, and records the data behind each answer", async () => {
    const model = scriptedModel("A=EVAL(expr=T)\nB=RESULT(var=A)", "A=COUNT(items=PREVIOUS)");
    const engine = await createEngine({ model, env: { STEPLINE_REUSE: "off" } });
    onTestFinished(() => engine.close());
    const setting = { now: "2027-01-16T10:00+09:00", timezone: "Asia/Tokyo", location: { lat: 35, lng: 135 } };
    const rows = Array.from({ length: 60 }, (_, index) => [`island ${index + 1}`]);
    const set = setOf({
      id: "a",
      ...setting,
      tables: { T: { header: ["name"], rows } },
      turns: [{ question: "Show the islands" }, { question: "How many?", expect: { answers: [60] } }],
    });
    const [journal, answer] = [await newJournal(), vi.fn(engine.ask)];
    const summary = await evaluate(set, { answer, journal });
    expect(summary).toMatchObject({ accuracy: { right: 1, of: 1 }, perQuestion: { modelCalls: 1 } });
    expect(answer.mock.calls[1][1]).toMatchObject({ ...setting, history: [{ question: "Show the islands" }] });
    const { transcript } = (await readJournal(journal.file)).get("a");
    expect(transcript.setting).toEqual(setting);
    expect(transcript.turns.map(({ evidence }) => evidence)).toEqual([
      [{ source: expect.stringMatching(/^EVAL /), text: expect.stringMatching(/^Rows: 60, the first 50.*50"$/s) }],
      [{ source: 'COUNT {"items":"(a table of 60 rows)"}', text: "60" }],
    ]);
  });

  test("is scored only on what it expects, and names the turn that missed", async () => {
    const set = setOf(
      { id: "open", turns: turns("a", "b") },
      { id: "wrong", turns: [...turns("a"), { question: "b", expect: { answers: ["c"] } }, ...turns("d")] },
    );
    const summary = await evaluate(set, { answer: (question) => resultOf(question) });
    expect(summary.accuracy).toMatchObject({ right: 0, of: 1 });
    expect(summary.misses).toMatchObject([{ id: "wrong", predicted: '"b"', reason: expect.stringMatching(/^Turn 2/) }]);
  });

  test("that meets an outage is not recorded, but one whose program failed is", async () => {
    const results = {
      down: await failure("provider_failed"),
      unset: { ...(await failure("missing_setting")), program: 'A=SEARCH_GOOGLE_WEB(query="x")' },
    };
    const set = setOf({ id: 1, turns: turns("a", "down") }, { id: 2, turns: turns("unset", "a") });
    const summary = await evaluate(set, { answer: async (question) => results[question] ?? resultOf(question) });
    expect(summary).toMatchObject({ answered: 1, unanswered: [{ id: "1" }] });
  });

  test("keeps no evidence that a provider forbids storing", async () => {
    const journal = await newJournal();
    const steps = [{ line: 1, name: "GEOCODE", variable: "A", status: "ok", ms: 0, preview: "Pier 9" }];
    const attributions = [{ provider: "Maps", restrictions: ["no_storage"] }];
    await evaluate(setOf({ id: 1, turns: turns("a") }), {
      answer: () => resultOf(1, { steps, attributions }),
      journal,
    });
    expect(await readFile(journal.file, "utf8")).toMatch(/^(?!.*Pier 9).*forbid storing/s);
  });

  test.each([[[]], [[{ question: "a", expects: {} }]]])("with the turns %j is refused", (turns) => {
    expect(() => setOf({ id: 1, turns })).toThrow("Line 1 of the set: turns");
  });
});

describe("concurrency", () => {
  const set = setOf(...[..."abcde"].map((word) => ({ id: word, question: word, expect: { answers: ["a"] } })));

  test("bounds the cases under way, and leaves the summary in the set's order", async () => {
    const waiting = [];
    const answer = (question) => new Promise((resolve) => waiting.push(() => resolve(resultOf(question))));
    const summary = evaluate(set, { answer, concurrency: 3 });
    for (const underWay of [3, 3, 3, 2, 1]) {
      await vi.waitFor(() => expect(waiting).toHaveLength(underWay), { interval: 1 });
      waiting.pop()();
    }
    expect((await summary).misses.map(({ id }) => id)).toEqual([..."bcde"]);
  });

  test("keeps the answers under way when one case crashes, and starts no more", async () => {
    const journal = await newJournal();
    const answer = async (question) => (question === "a" ? Promise.reject(new Error("Crash")) : resultOf(question));
    await expect(evaluate(set, { answer, journal, concurrency: 2 })).rejects.toThrow("Crash");
    expect([...(await readJournal(journal.file)).keys()]).toEqual(["b"]);
  });
});
