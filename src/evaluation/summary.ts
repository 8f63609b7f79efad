import { bounded } from "./bounded.ts";
import { type CallCounts, countCalls } from "./calls.ts";
import { type Case, expectationsOf, isScored } from "./cases.ts";
import { isOnlyAboutCalls } from "./expectation.ts";
import { bootstrap, type Estimate, wilson } from "./intervals.ts";
import type { Entry } from "./journal.ts";
import { corpusBleu } from "./overlap.ts";
import type { Unanswered } from "./run-all.ts";

/** A sentence is neither right nor wrong, but one below this ROUGE-L is worth reading. */
const POOR_OVERLAP = 0.25;

export interface Summary {
  readonly cases: number;
  /** Cases with a score. Every figure is of these alone. */
  readonly answered: number;
  /** Of the cases that are right or wrong, from 0 to 1. */
  readonly accuracy?: Estimate & { readonly right: number; readonly of: number };
  /** Of the cases that want a sentence: BLEU from 0 to 100, ROUGE-L from 0 to 1. */
  readonly overlap?: { readonly bleu: Estimate; readonly rougeL: Estimate; readonly of: number };
  /** For each step that a case names in `mustCall` or `mustNotCall`. */
  readonly calls?: readonly CallCounts[];
  /** Shares of the questions whose program passed the checker. */
  readonly checked: { readonly firstTry: number; readonly inTheEnd: number };
  readonly perQuestion: Readonly<Record<"modelCalls" | "inputTokens" | "outputTokens" | "seconds", number>>;
  readonly misses: readonly (Entry & { readonly question: string; readonly wanted: string })[];
  /** Cases that met an outage. Like those that were not reached, the next run asks them. */
  readonly unanswered: readonly Unanswered[];
}

function mean<Item>(items: readonly Item[], of: (item: Item) => number | boolean): number {
  return items.reduce((sum, item) => sum + Number(of(item)), 0) / (items.length || 1);
}

function wanted(gold: Case["gold"]): unknown {
  switch (gold.kind) {
    case "short":
      return gold.answers;
    case "boolean":
      return gold.label;
    case "sentence":
      return gold.sentence;
    case "planning":
      return { category: gold.category, must_mention: gold.mustMention };
    case "conversation":
      return gold.turns.map(({ expect }) => expect ?? null);
    case "general":
      return isOnlyAboutCalls(gold.expect) ? gold.expect : { status: "ok", ...gold.expect };
  }
}

export function summarise(
  cases: readonly Case[],
  entriesById: ReadonlyMap<string, Entry>,
  unanswered: readonly Unanswered[],
): Summary {
  const entries = cases.flatMap(({ id }) => entriesById.get(id) ?? []);
  const sentences = entries.filter(({ bleu }) => bleu);
  const scored = cases.filter(isScored).flatMap(({ id }) => entriesById.get(id) ?? []);
  const of = scored.length - sentences.length;
  const right = scored.filter(({ bleu, score }) => !bleu && score === 1).length;
  const questions = entries.flatMap<Pick<Entry, "checked" | "checkedAtOnce">>(
    (entry) => entry.transcript?.turns ?? entry,
  );
  const perQuestion = (cost: (entry: Entry) => number): number =>
    entries.reduce((sum, entry) => sum + cost(entry), 0) / (questions.length || 1);
  const overlap = sentences.length > 0 && {
    bleu: bootstrap(
      sentences.flatMap(({ bleu }) => bleu ?? []),
      corpusBleu,
    ),
    rougeL: bootstrap(sentences, (sample) => mean(sample, ({ score }) => score)),
    of: sentences.length,
  };
  const calls = countCalls(
    cases.flatMap((each) => {
      const entry = entriesById.get(each.id);
      const all = expectationsOf(each);
      const mustCall = all.flatMap(({ mustCall = [] }) => mustCall);
      const mustNotCall = all.flatMap(({ mustNotCall = [] }) => mustNotCall);
      return entry ? { expect: { mustCall, mustNotCall }, faults: entry.callFaults ?? [] } : [];
    }),
  );
  return {
    cases: cases.length,
    answered: entries.length,
    ...(of > 0 && { accuracy: { ...wilson(right, of), right, of } }),
    ...(overlap && { overlap }),
    ...(calls.length > 0 && { calls }),
    checked: {
      firstTry: mean(questions, ({ checkedAtOnce }) => checkedAtOnce),
      inTheEnd: mean(questions, ({ checked }) => checked),
    },
    perQuestion: {
      modelCalls: perQuestion(({ usage }) => usage.modelCalls),
      inputTokens: perQuestion(({ usage }) => usage.inputTokens),
      outputTokens: perQuestion(({ usage }) => usage.outputTokens),
      seconds: perQuestion(({ ms }) => ms / 1000),
    },
    misses: cases.flatMap(({ id, question, gold }) => {
      const entry = entriesById.get(id);
      if (!entry || entry.score >= (entry.bleu ? POOR_OVERLAP : 1)) return [];
      return { ...entry, question, wanted: bounded(JSON.stringify(wanted(gold))) };
    }),
    unanswered,
  };
}
