import type { Attempt, Result, TableJson } from "../runtime/results/result.ts";
import { booleanOf } from "../runtime/values/value.ts";
import { bounded } from "./bounded.ts";
import { callFaults } from "./calls.ts";
import type { Gold } from "./cases.ts";
import { cellsOf } from "./columns.ts";
import { sameDenotation } from "./denotation.ts";
import { isOnlyAboutCalls, unmet } from "./expectation.ts";
import type { Entry } from "./journal.ts";
import { bleuCounts, rougeL } from "./overlap.ts";
import { brokenRule } from "./plan-rules.ts";

const MAX_ROWS_SHOWN = 600;

/** Only a wholly checked program has lines to report. */
const checks = (result: Result): boolean => result.steps.length > 0;

function checkedAtOnce(result: Result): boolean {
  const checked = ({ program, diagnostics = [], critique = "" }: Attempt): boolean =>
    program !== "" && diagnostics.length === 0 && !critique.endsWith("was cut off.");
  // The stepwise planner's attempts are single lines, each of them a first try.
  const firstTries = result.strategy === "stepwise" ? result.attempts : result.attempts.slice(0, 1);
  return firstTries.length > 0 ? firstTries.every(checked) : checks(result);
}

function verdict(fault: string | undefined): Pick<Entry, "score" | "reason"> {
  return { score: fault ? 0 : 1, reason: fault };
}

/** 1 or 0, or ROUGE-L for a sentence. */
export function judge(gold: Gold, result: Result): Pick<Entry, "score" | "reason" | "bleu" | "callFaults"> {
  const cells = cellsOf(result);
  const only = cells.length === 1 ? cells[0] : undefined;
  switch (gold.kind) {
    case "short":
      return { score: Number(sameDenotation(cells, gold.answers, gold.canon)) };
    case "boolean":
      return { score: Number(only !== undefined && booleanOf(only) === gold.label) };
    case "sentence": {
      const sentence = typeof only === "string" ? only : cells.length > 0 ? result.answer : "";
      return { score: rougeL(sentence, gold.sentence), bleu: bleuCounts(sentence, gold.sentence) };
    }
    case "planning":
      return verdict(checks(result) ? brokenRule(gold, result.program) : "The program does not check.");
    case "general": {
      const faults = callFaults(gold.expect, result);
      const reasons = [...faults.map(({ message }) => message), unmet(gold.expect, result) ?? []].flat();
      return { ...verdict(reasons.join("\n") || undefined), ...(faults.length > 0 && { callFaults: faults }) };
    }
  }
}

/** The fault, when a result says more about a service or a setting than about the answerer. */
export function outageOf(gold: Gold, result: Result): string | undefined {
  // A plan is judged as it is written, whatever came of running it.
  if (gold.kind === "planning" && checks(result)) return undefined;
  if (gold.kind === "general" && isOnlyAboutCalls(gold.expect) && checks(result)) {
    // An outage matters only if it may have kept a line of the plan from getting its arguments.
    const isCutShort = (step: string): boolean => result.steps.some(({ name, calls }) => name === step && !calls);
    const faults = callFaults(gold.expect, result);
    if (!faults.some(({ kind, step }) => kind !== "needless" && isCutShort(step))) return undefined;
  }
  const fault = [result.error, ...result.warnings].find(
    (each) => each?.code === "provider_failed" || each?.code === "missing_setting",
  );
  // A model that replies with nonsense is there, and wrong.
  if (!fault || ("reason" in fault && fault.reason === "unusable_reply")) return undefined;
  return result.error || judge(gold, result).score < 1 ? fault.message : undefined;
}

function predicted({ value, valueType, answer }: Result): string {
  if (valueType !== "table") return value === null ? answer : JSON.stringify(value);
  const { header, rows, rowCount } = value as TableJson;
  return `${rowCount} × ${JSON.stringify(header)}: ${JSON.stringify(rows.slice(0, MAX_ROWS_SHOWN))}`;
}

export function entryOf({ id, gold }: { id: string; gold: Gold }, result: Result, ms: number): Entry {
  return {
    id,
    ...judge(gold, result),
    status: result.status,
    program: result.program,
    attempts: result.attempts.length,
    checkedAtOnce: checkedAtOnce(result),
    checked: checks(result),
    predicted: bounded(predicted(result)),
    warnings: [...new Set(result.warnings.map(({ code }) => code))],
    usage: result.usage,
    ms: Math.round(ms),
  };
}
