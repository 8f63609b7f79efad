import type { Conclusion } from "../runtime/results/build-result.ts";
import { escalate } from "./agents/escalate.ts";
import { inAnswerForm, needsReading, readableTable, readTable, whyReadTable } from "./answer-form.ts";
import type { Doubt } from "./look/doubt.ts";
import { look } from "./look/look.ts";
import type { Planning } from "./planning.ts";
import { planProgram, writesByLine } from "./program.ts";

const MOST_LOOKS = 3;

/** A caller who sets the agents' options gets the agents in place of the look. */
export const callsInAgents = ({ scheduler, maxRounds }: Planning["request"]): boolean =>
  scheduler !== undefined || maxRounds !== undefined;

/** One call writes the program, which is all that a clean run needs. A doubtful one gets a look. */
export async function planAuto(planning: Planning, reused?: Conclusion): Promise<Conclusion> {
  const { request } = planning;
  const form = request.answerForm;
  // The model can read a small table itself, which is better than repairing a program again and again.
  const table = form && readableTable(planning);
  const repairs = table ? 1 : 2;
  const first = reused ?? (await planProgram(planning, { repairs, leavesFailures: !callsInAgents(request) }));

  /** With a form of answer the model is about to read the result anyway, so only a wrong program needs a look. */
  const heeds = ({ kind }: Doubt, conclusion: Conclusion): boolean => {
    if (!form || kind === "fault") return true;
    if (table && whyReadTable(planning, conclusion)) return false;
    return kind === "suspicion" || !needsReading(conclusion, form);
  };
  let best = first;
  if (!callsInAgents(request)) {
    const calls = table ? repairs - planning.attempts.length : MOST_LOOKS;
    // A small model makes nothing of results, and takes long to read them.
    if (!writesByLine(planning.run)) best = await look(planning, first, { calls, heeds });
  } else if (!table || !whyReadTable(planning, first)) best = await escalate(planning, first);

  if (!form) return best;
  const read = table && (await readTable(planning, best, table, form));
  return read || { ...(await inAnswerForm(planning, best, form)), partial: best.partial };
}
