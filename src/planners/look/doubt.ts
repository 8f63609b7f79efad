import { isProgramFault, StepError } from "../../runtime/errors.ts";
import type { FinishedLine, Outcome } from "../../runtime/executing/outcome.ts";
import type { Run } from "../../runtime/executing/run.ts";
import { isEmpty } from "../../runtime/results/build-result.ts";
import { redact } from "../../runtime/results/redact.ts";
import { findSuspicion, type Suspicion } from "../suspicion/find-suspicion.ts";

/** Why a run deserves a look. */
export interface Doubt {
  /** `fault` is a line that is wrong as written, `suspicion` a filter that may be misspelt, and `result` the rest. */
  readonly kind: "fault" | "suspicion" | "result";
  readonly reason: string;
  readonly suspicion?: Suspicion;
}

/** Failures that no other program would avoid. */
const BEYOND_MENDING = new Set([
  "budget_exceeded",
  "deadline_exceeded",
  "missing_setting",
  "provider_failed",
  "step_crashed",
]);

/** The first ground for doubt in the outcomes that the model has not `seen`. */
export async function findDoubt(
  run: Run,
  lines: readonly FinishedLine[],
  seen: ReadonlySet<Outcome>,
): Promise<Doubt | undefined> {
  const at = ({ line }: FinishedLine, text: string): string =>
    redact(`Line ${line.call.at.line}: ${text}`, run.services.secrets);
  const ending = lines.find(({ outcome }) => outcome.end);
  if (ending) {
    const { end } = ending.outcome;
    if (!(end instanceof StepError) || BEYOND_MENDING.has(end.code)) return undefined;
    return { kind: isProgramFault(end.code) ? "fault" : "result", reason: at(ending, end.message) };
  }

  const unseen = lines.filter(({ outcome }) => outcome.status === "ok" && !seen.has(outcome));
  const [first] = unseen;
  if (!first) return undefined;
  const suspicion = await findSuspicion(run, lines, lines.indexOf(first));
  if (suspicion) return { kind: "suspicion", reason: `Line ${suspicion.position + 1}: ${suspicion.report}`, suspicion };

  for (const finished of unseen) {
    const { warnings = [], partial } = finished.outcome.notes ?? {};
    const warning = warnings.find((each) => each.choices || each.partial);
    if (warning || partial) return { kind: "result", reason: at(finished, warning?.message ?? "It is incomplete.") };
  }
  // A last line only passes a value on, which is no news if the model has seen the line that gave it.
  const last = lines.at(-1);
  const isNew = seen.size === 0 || unseen.some(({ line }) => !line.signature.step.last);
  return last && isNew && isEmpty(last.outcome.value)
    ? { kind: "result", reason: at(last, "It found nothing.") }
    : undefined;
}
