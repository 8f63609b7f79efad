import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, judgeJournals, judgementText } from "../../src/evaluation/index.ts";
import { StepError } from "../../src/runtime/errors.ts";
import { scratchFolder } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { resultOf, setOf } from "./results.ts";

const IDS = [..."abcdefgh"];

/** A journal of two-turn conversations in which every answer is `said`, after a step that gave `seen`. */
async function journalOf(said, { seen = `seen ${said}`, ids = IDS, first = "Where?" } = {}) {
  const file = join(await scratchFolder(), "journal.jsonl");
  const turns = (id) => [{ question: `${first} ${id}` }, { question: "Why?" }];
  const set = setOf(
    ...ids.map((id) => ({ id, now: "2027-01-16T10:00+09:00", timezone: "Asia/Tokyo", turns: turns(id) })),
  );
  const steps = [
    { line: 1, name: "SQL", variable: "A", status: "ok", ms: 0, preview: seen },
    { line: 2, name: "ANSWER", variable: "B", status: "ok", ms: 0, preview: "own words" },
  ];
  await evaluate(set, { answer: () => resultOf(1, { answer: said, steps }), journal: { file, setup: {} } });
  return file;
}

/** Accepts and prefers the answer "good", wherever it stands. */
function fairJudge() {
  return scriptedModel(({ messages }) => {
    const verdicts = [...messages[1].content.matchAll(/^Answer.*: "(.*)"$/gm)].map(([, answer]) => ({
      reason: `It is ${answer}.`,
      acceptable: answer === "good",
      wrongFact: answer === "false",
    }));
    const [first, second] = verdicts;
    const preferred = first.acceptable === second.acceptable ? "tie" : first.acceptable ? "first" : "second";
    const pair = { first, second, preferred, reason: "Truth." };
    return JSON.stringify({ turns: verdicts.length === 2 ? verdicts : [pair, pair] });
  });
}
const shownTo = (model) => model.requests.map(({ messages }) => messages[1].content);

test("one request judges a whole conversation, by the rubric, the date and the data", async () => {
  const model = fairJudge();
  const judgement = await judgeJournals([await journalOf("false", { ids: ["a"] })], { model, rubric: "Be brief." });
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].messages[0].content).toContain("Rubric:\nBe brief.");
  expect(shownTo(model)[0]).toMatch(/Saturday,? 16 January 2027 at 10:00.*seen false/s);
  expect(judgement.sides).toMatchObject([{ acceptable: { count: 0 }, wrongFacts: 2, modelCallsPerTurn: 1 }]);
  expect(judgementText(judgement)).toMatch(
    /a, turn 2: Why\?\n.*false\n.*Not acceptable, with a wrong fact\. It is false/,
  );
});

test("a comparison shuffles the sides by its seed, and credits each verdict to the right journal", async () => {
  const files = [await journalOf("false"), await journalOf("good")];
  const orders = [];
  for (const seed of [1, 1, 2]) {
    const model = fairJudge();
    expect((await judgeJournals(files, { model, seed })).sides).toMatchObject([
      { acceptable: { count: 0 }, wrongFacts: 16, preferred: { count: 0 } },
      { acceptable: { count: 16 }, wrongFacts: 0, preferred: { count: 16 } },
    ]);
    orders.push(shownTo(model).map((text) => text.includes('first: "good"')));
  }
  expect(new Set(orders[0]).size).toBe(2);
  expect(orders[1]).toEqual(orders[0]);
  expect(orders[2]).not.toEqual(orders[0]);
});

test("nothing but the answers differs when the journals change places", async () => {
  const files = [await journalOf("good", { seen: "x".repeat(90_000) }), await journalOf("poor")];
  const [one, other] = [fairJudge(), fairJudge()];
  await judgeJournals(files, { model: one });
  await judgeJournals(files.toReversed(), { model: other });
  const withoutAnswers = (model) => shownTo(model).map((text) => text.replace(/^Answer of.*$/gm, ""));
  expect(withoutAnswers(one)).toEqual(withoutAnswers(other));
  expect(shownTo(one)[0]).toMatch(/seen poor.*xxx…/s);
  expect(JSON.stringify(one.requests)).not.toMatch(/own words|EVAL|journal\.jsonl/);
});

test("verdicts resume after an outage, and a new rubric is judged afresh", async () => {
  const files = [await journalOf("good", { ids: ["a", "b"] })];
  const journal = { file: join(await scratchFolder(), "verdicts.jsonl"), setup: {} };
  const down = () => Promise.reject(new StepError("It is down.", { code: "provider_failed" }));
  const flaky = scriptedModel(fairJudge().generate, down);
  const broken = await judgeJournals(files, { model: flaky, journal });
  expect(judgementText(broken)).toMatch(/Unjudged b: It is down.*Incomplete: 1 of 2.*2 of 2 turns/s);
  const model = fairJudge();
  expect(await judgeJournals(files, { model, journal })).toMatchObject({ judged: 2 });
  expect(model.requests).toHaveLength(1);
  await judgeJournals(files, { model, journal, rubric: "Be brief." });
  expect(model.requests).toHaveLength(3);
});

test("a reply that skips a turn is no verdict", async () => {
  const model = scriptedModel(JSON.stringify({ turns: [{ reason: "", acceptable: true, wrongFact: false }] }));
  expect(await judgeJournals([await journalOf("good", { ids: ["a"] })], { model })).toMatchObject({
    judged: 0,
    sides: [],
  });
});

test("journals that do not match are named, and so is one without conversations", async () => {
  const [model, file] = [fairJudge(), await journalOf("good", { ids: ["a", "b"] })];
  const fewer = await judgeJournals([file, await journalOf("good", { ids: ["a"] })], { model });
  expect(judgementText(fewer)).toMatch(/Unjudged b: Only one journal has it.*Ties: 2/s);
  const other = await journalOf("good", { first: "When?" });
  await expect(judgeJournals([file, other], { model })).rejects.toThrow("different questions for a");
  const fixture = (name) => join(import.meta.dirname, "fixtures", name);
  await expect(judgeJournals([fixture("released-journal.jsonl")], { model })).rejects.toThrow("holds no conversation");
  await expect(judgeJournals([fixture("released-set.jsonl")], { model })).rejects.toThrow("is not a journal");
});
