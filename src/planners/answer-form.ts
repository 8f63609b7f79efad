import { printProgram } from "../parser/print.ts";
import { encodeString } from "../parser/strings.ts";
import type { AnswerForm } from "../prompts/request-text.ts";
import { givenTables } from "../runtime/executing/start-variables.ts";
import { type Conclusion, isEmpty } from "../runtime/results/build-result.ts";
import { single } from "../runtime/values/coerce.ts";
import { Table } from "../runtime/values/table.ts";
import { booleanOf, isRecord, type Value } from "../runtime/values/value.ts";
import type { Planning } from "./planning.ts";

/** The largest table that the model is given to read whole when no program worked. */
const READABLE_CELLS = 600;

/** Whether a value already is an answer of the form asked for, so that no model need read it. */
function fitsForm(value: Value, form: AnswerForm): boolean {
  if (form === "boolean") return booleanOf(single(value)) !== undefined;
  if (form === "sentence") return false;
  return value instanceof Table ? value.columns.length === 1 : !isRecord(value);
}

/** Runs the program with one more line, in which the model answers the question from the variable `data`. */
export async function withFinalReading(
  planning: Planning,
  program: string,
  data: string,
  form: AnswerForm,
): Promise<Conclusion | undefined> {
  const { question } = planning.request;
  const literal = encodeString(question.replaceAll("{", "{{").replaceAll("}", "}}"));
  const draft = planning.check(`${program}\nANSWER=ANSWER(question=${literal}, data=${data}, form="${form}")`.trim());
  // The operator may have left ANSWER out, and nothing can follow a RESULT.
  if (draft.diagnostics.length > 0) return undefined;
  return planning.conclude(draft.program, await planning.finish(draft.lines));
}

/** Whether a program ran to its end with a value that is not yet of the form asked for. */
export function needsReading({ lines }: Conclusion, form: AnswerForm): boolean {
  const last = lines.at(-1);
  if (!last || lines.some(({ outcome }) => outcome.end)) return false;
  return (last.outcome.passedOn ?? last).line.call.step !== "ANSWER" && !fitsForm(last.outcome.value, form);
}

/** Adds a final reading to a program that needs one. */
export async function inAnswerForm(planning: Planning, conclusion: Conclusion, form: AnswerForm): Promise<Conclusion> {
  const last = conclusion.lines.at(-1);
  if (!last || planning.wrote || !needsReading(conclusion, form)) return conclusion;
  const { call, signature } = last.line;
  const source = signature.step.last ? last.outcome.passedOn?.line.call : call;
  const program = printProgram(conclusion.lines.flatMap(({ line }) => (line.signature.step.last ? [] : line.call)));
  return (source && (await withFinalReading(planning, program, source.variable, form))) ?? conclusion;
}

/** The name of the only table in reach, if it is small. */
export function readableTable({ run }: Planning): string | undefined {
  const previous = run.input.variables.get("PREVIOUS");
  const [only, another] = [
    ...givenTables(run.input),
    ...(previous instanceof Table ? [["PREVIOUS", previous] as const] : []),
  ];
  return only && !another && only[1].rowCount * only[1].columns.length <= READABLE_CELLS ? only[0] : undefined;
}

/** Why a program came to nothing, if it did. */
export function whyReadTable(planning: Planning, { error, lines }: Conclusion): string | undefined {
  if (planning.wrote) return undefined;
  const failure = error ?? planning.repairableError(lines);
  if (failure) return failure.message;
  const ranToEnd = !lines.some(({ outcome }) => outcome.end);
  return ranToEnd && isEmpty(lines.at(-1)?.outcome.value ?? null) ? "The program found no rows." : undefined;
}

/** Has the model answer from the table itself, in place of a program that came to nothing. */
export async function readTable(
  planning: Planning,
  conclusion: Conclusion,
  table: string,
  form: AnswerForm,
): Promise<Conclusion | undefined> {
  const critique = whyReadTable(planning, conclusion);
  if (!critique) return undefined;
  planning.giveUp({ program: conclusion.program, critique, diagnostics: conclusion.error?.diagnostics });
  const read = await withFinalReading(planning, "", table, form);
  const message = `The model read the table itself, so this answer was not computed. ${critique}`;
  if (read) planning.run.warnings.push({ code: "read_by_model", message });
  return read;
}
