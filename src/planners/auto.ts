import { type Conclusion, isEmpty } from "../runtime/results/build-result.ts";
import { Table } from "../runtime/values/table.ts";
import { escalate } from "./agents/escalate.ts";
import { inAnswerForm, withFinalReading } from "./final-reading.ts";
import type { Planning } from "./planning.ts";
import { planProgram } from "./program.ts";

/** The largest table that the model is given to read whole when no program worked. */
const READABLE_CELLS = 600;

/**
 * One planning call, which is all that most questions need; a run that failed or is suspiciously empty goes to the
 * agents. When the caller asks for a form of answer, the model also reads the result if that is not in the form yet,
 * and reads a small table itself if the program came to nothing.
 */
export async function planAuto(planning: Planning): Promise<Conclusion> {
  const { answerForm } = planning.request;
  if (!answerForm) return escalate(planning, await planProgram(planning));

  const readable = onlySmallTable(planning);
  const conclusion = await planProgram(planning, readable ? 1 : 2);
  const critique = readable && !planning.wrote ? cameToNothing(planning, conclusion) : undefined;
  if (!readable || !critique) {
    const best = await escalate(planning, conclusion);
    return { ...(await inAnswerForm(planning, best, answerForm)), partial: best.partial };
  }

  planning.giveUp({ program: conclusion.program, critique, diagnostics: conclusion.error?.diagnostics });
  const read = await withFinalReading(planning, "", readable, answerForm);
  if (!read) return conclusion;
  planning.run.warnings.push({
    code: "read_by_model",
    message: `The model read the table itself, so this answer was not computed. ${critique}`,
  });
  return read;
}

function onlySmallTable({ run }: Planning): string | undefined {
  const tables = [...run.input.variables].filter((entry): entry is [string, Table] => entry[1] instanceof Table);
  const [name, table] = tables.length === 1 && tables[0] ? tables[0] : [];
  return table && table.rowCount * table.columns.length <= READABLE_CELLS ? name : undefined;
}

function cameToNothing(planning: Planning, { error, lines }: Conclusion): string | undefined {
  const failure = error ?? planning.repairableError(lines);
  if (failure) return failure.message;
  const ranToEnd = !lines.some(({ outcome }) => outcome.end);
  return ranToEnd && isEmpty(lines.at(-1)?.outcome.value ?? null) ? "The program found no rows." : undefined;
}
