import { encodeString } from "../parser/strings.ts";
import type { AnswerForm } from "../prompts/request-text.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import { single } from "../runtime/values/coerce.ts";
import { Table } from "../runtime/values/table.ts";
import { booleanOf, isRecord, type Value } from "../runtime/values/value.ts";
import type { Planning } from "./planning.ts";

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

/** Adds a final reading to a program that ran to its end, unless its value is already of the form asked for. */
export async function inAnswerForm(planning: Planning, conclusion: Conclusion, form: AnswerForm): Promise<Conclusion> {
  const last = conclusion.lines.at(-1);
  if (!last || planning.wrote || conclusion.lines.some(({ outcome }) => outcome.end)) return conclusion;
  const { call, signature } = last.line;
  if (call.step === "ANSWER" || fitsForm(last.outcome.value, form)) return conclusion;
  const source = signature.step.last ? last.outcome.passedOn?.line.call : call;
  const program = signature.step.last ? conclusion.program.replace(/\n?.*$/, "") : conclusion.program;
  return (source && (await withFinalReading(planning, program, source.variable, form))) ?? conclusion;
}
