import type { CheckedLine } from "../checking/checker.ts";
import { messageOf, RunStopped, StepError, TempError, UnusableReply } from "../errors.ts";
import type { ChartSpec } from "../results/chart-spec.ts";
import { redact } from "../results/redact.ts";
import type { RunError, StepReport } from "../results/result.ts";
import type { Said } from "../results/said.ts";
import type { Attribution, WarnOptions } from "../steps/context.ts";
import { previewOf } from "../values/json.ts";
import type { Json } from "../values/table.ts";
import type { Value } from "../values/value.ts";

export interface LineWarning extends WarnOptions {
  readonly code: string;
  readonly message: string;
}

/** What a line reported while it ran. */
export class LineNotes {
  readonly warnings: LineWarning[] = [];
  readonly attributions: Attribution[] = [];
  readonly bound: Map<string, Value> = new Map();
  /** The tables and places that the step was given, for the map. */
  readonly consumed: Value[] = [];
  /** With `traceArguments`, what the step was given in each of its calls. */
  readonly calls: Json[] = [];
  /** The places that its arguments were found to mean, by argument. */
  readonly places: Record<string, Value> = {};
  /** The line's own wording of the answer, filled in. */
  said?: Said;
  /** The last line of the program that the step ran, when it is a saved program. */
  inner?: FinishedLine;
  /** The chart that the step showed, or the saved program that it ran. */
  chart?: ChartSpec;
  picture?: string;
  partial = false;
}

/** How one line ended. */
export interface Outcome {
  /** The variables that the line could see, each with the line that set it. */
  readonly inputs?: ReadonlyMap<string, { readonly value: Value; readonly source?: FinishedLine }>;
  readonly status: StepReport["status"];
  readonly value: Value;
  readonly ms: number;
  readonly notes?: LineNotes;
  /** Why the run ends at this line. */
  readonly end?: StepError | RunStopped;
  /** The earlier line whose value this one only passed on, as `RESULT` does. */
  readonly passedOn?: FinishedLine;
}

export interface FinishedLine {
  readonly line: CheckedLine;
  readonly outcome: Outcome;
}

export const NOT_RUN: Outcome = { status: "not_run", value: null, ms: 0 };
export const SKIPPED: Outcome = { status: "skipped", value: null, ms: 0 };

/** Nothing for an error that can only be a bug. */
export function stepErrorOf(error: unknown): StepError | undefined {
  if (error instanceof StepError) return error;
  return error instanceof TempError
    ? new StepError(error.message, { code: "temp_unavailable", cause: error })
    : undefined;
}

export function outcomeOfError(error: unknown, stepName: string, ms: number, notes?: LineNotes): Outcome {
  if (error instanceof RunStopped) return { status: "ok", value: null, ms, notes, end: error };
  const end =
    stepErrorOf(error) ??
    new StepError(`${stepName} has a bug: ${messageOf(error)}`, { code: "step_crashed", cause: error });
  return { status: "failed", value: null, ms, notes, end };
}

export function runErrorOf(error: StepError, secrets: readonly string[]): RunError {
  const reason = error instanceof UnusableReply ? "unusable_reply" : undefined;
  const { code, message, text, choices } = error;
  return {
    code,
    ...(reason && { reason }),
    message: redact(message, secrets),
    ...(text && { text: redact(text, secrets) }),
    ...(choices?.length && { choices }),
  };
}

export function errorOf({ line, outcome }: FinishedLine, secrets: readonly string[]): RunError | undefined {
  const { end } = outcome;
  return end instanceof StepError ? { ...runErrorOf(end, secrets), line: line.call.at.line } : undefined;
}

export function reportOf(finished: FinishedLine, secrets: readonly string[]): StepReport {
  const { call } = finished.line;
  const { status, ms, value, notes } = finished.outcome;
  const error = errorOf(finished, secrets);
  const inputs = [...(finished.outcome.inputs ?? [])].flatMap(([name, input]) => {
    if (input.source?.line.call.variable === name) return { name };
    return input.value === null ? [] : { name, preview: previewOf(input.value) };
  });
  return {
    line: call.at.line,
    name: call.step,
    variable: call.variable,
    status,
    ms: Math.round(ms * 10) / 10,
    preview: previewOf(value),
    ...(notes?.picture && { picture: notes.picture }),
    ...(notes?.calls.length ? { calls: notes.calls } : {}),
    ...(inputs.length > 0 && { inputs }),
    ...(error && { error }),
  };
}
