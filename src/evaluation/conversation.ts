import type { AskOptions } from "../options.ts";
import { addTurn, type Turn } from "../runtime/history.ts";
import type { Result, StepReport, Usage } from "../runtime/results/result.ts";
import type { Case, Conversation } from "./cases.ts";
import { evidenceOf } from "./evidence.ts";
import type { Entry, Transcript } from "./journal.ts";
import { entryOf, outageOf } from "./score.ts";

/** Such as `engine.ask`. */
export type Answerer = (question: string, options: AskOptions) => Promise<Result>;

/** What a judge is told of the user's situation. */
export function settingOf({ now, timezone, location, language }: AskOptions): Transcript["setting"] {
  return { now: typeof now === "string" ? now : (now ?? new Date()).toISOString(), timezone, location, language };
}

/** Asks the turns one after another, as an app would. Gives the entry, or the reason when a turn met an outage. */
export async function converse(
  { id, options }: Case,
  { turns, rubric }: Conversation,
  answer: Answerer,
): Promise<Entry | string> {
  let history: Turn[] = [];
  const entries: Entry[] = [];
  const transcript: Transcript = { setting: settingOf(options), rubric, turns: [] };
  for (const { question, expect } of turns) {
    const started = performance.now();
    const reports: StepReport[] = [];
    const result = await answer(question, {
      ...options,
      history,
      traceArguments: true,
      onEvent: (event) => event.type === "step" && reports.push(event),
    });
    const gold = { kind: "general", expect: expect ?? {} } as const;
    // A program that calls a step which is not set up is what the user would get, so it is judged.
    const isOwnFault = result.error?.code === "missing_setting" && result.program !== "";
    const outage = isOwnFault ? undefined : outageOf(gold, result);
    if (outage !== undefined) return outage;
    const entry = entryOf({ id, gold }, result, performance.now() - started);
    const { status, program, checkedAtOnce, checked, usage } = entry;
    const record = {
      question,
      answer: result.display?.markdown ?? result.answer,
      status,
      program,
      checkedAtOnce,
      checked,
    };
    transcript.turns.push({ ...record, modelCalls: usage.modelCalls, evidence: evidenceOf(result, reports) });
    entries.push(expect ? entry : { ...entry, score: 1, reason: undefined });
    history = addTurn(history, question, result);
  }
  return { ...wholeOf(entries), transcript };
}

/** The first turn that missed, or else the last, with the cost of them all. */
function wholeOf(entries: readonly Entry[]): Entry {
  const missed = entries.findIndex(({ score }) => score < 1);
  const shown = entries.at(missed) as Entry;
  const sum = (of: (entry: Entry) => number): number => entries.reduce((all, entry) => all + of(entry), 0);
  const used = (field: keyof Usage): number => sum(({ usage }) => usage[field] ?? 0);
  return {
    ...shown,
    reason: shown.reason && `Turn ${missed + 1}: ${shown.reason}`,
    callFaults: entries.flatMap(({ callFaults = [] }) => callFaults),
    usage: {
      modelCalls: used("modelCalls"),
      inputTokens: used("inputTokens"),
      outputTokens: used("outputTokens"),
      cachedTokens: used("cachedTokens"),
    },
    ms: sum(({ ms }) => ms),
  };
}
