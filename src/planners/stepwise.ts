import { parseProgram } from "../parser/parse.ts";
import { printProgram } from "../parser/print.ts";
import { describeValue } from "../prompts/describe-value.ts";
import { END } from "../prompts/grammar.ts";
import { lineNames } from "../prompts/line-names.ts";
import { exampleText, promptMessages } from "../prompts/prompt.ts";
import { vocabularyOf } from "../prompts/prompter.ts";
import type { FinishedLine } from "../runtime/executing/outcome.ts";
import { describeDiagnostic } from "../runtime/executing/run-program.ts";
import { withoutReasoning } from "../runtime/model/generate-json.ts";
import type { Message } from "../runtime/model/model.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import type { Attempt } from "../runtime/results/result.ts";
import type { Example } from "../runtime/steps/step.ts";
import { inAnswerForm, withFinalReading } from "./answer-form.ts";
import { cleanReply } from "./clean-reply.ts";
import type { Draft, Planning } from "./planning.ts";

const MAX_LINES = 8;
const MAX_FAULTS = 2;
const MAX_TOKENS = 300;
const ROWS_SHOWN = 10;
const FIRST = "Write only the first line.";
const NEXT = `Write the next line, or ${END} if this answers the question.`;

/**
 * Chain-of-Table's loop: the model writes one line, sees the table that it gives, and writes the next. The
 * conversation only grows at its end, so a server with a prompt cache reads each part once.
 */
export async function planStepwise(planning: Planning): Promise<Conclusion> {
  const { run, request, prompter } = planning;
  planning.strategy = "stepwise";
  run.requireModel();
  const prompt = await prompter.prompt(request, run);
  const messages = promptMessages({ ...prompt, asked: `${prompt.asked}\n${FIRST}` }, exampleTurns);
  const variables = new Map(run.input.variables);
  const names = lineNames(variables.keys());
  let accepted: Draft = { program: "", lines: [], diagnostics: [] };
  let faults = 0;
  let ended = false;

  while (accepted.lines.length < MAX_LINES && faults <= MAX_FAULTS) {
    const count = accepted.lines.length;
    const grammar = prompter.grammars.nextLine(vocabularyOf(variables), names[count] ?? "Z", count > 0);
    const reply = await run.generate({ messages: [...messages], grammar, maxTokens: MAX_TOKENS });
    const line = newLine(cleanReply(reply.text), accepted.program);
    ended = !reply.truncated && line === "" && withoutReasoning(reply.text).trim() !== "";
    if (ended) break;

    const draft = planning.check(`${accepted.program}\n${line}`.trim());
    const fault =
      reply.truncated || line === "" ? { program: draft.program, critique: "The line was cut off." } : undefined;
    const finished = fault || draft.diagnostics.length > 0 ? [] : await planning.finish(draft.lines);
    const attempt = fault ?? faultOf(planning, draft, finished);
    const last = finished.at(-1);
    messages.push({ role: "assistant", content: line || "(no line)" });
    if (attempt || !last) {
      faults++;
      planning.giveUp(attempt ?? { program: draft.program });
      messages.push({
        role: "user",
        content: `That line is wrong, and was dropped. ${reasonOf(attempt)}\nWrite another line.`,
      });
      continue;
    }
    accepted = draft;
    const { call, signature } = last.line;
    if (finished.some(({ outcome }) => outcome.end) || planning.wrote)
      return planning.conclude(draft.program, finished);
    ended = signature.step.last === true || call.step === "ANSWER";
    if (ended) break;
    variables.set(call.variable, last.outcome.value);
    messages.push({
      role: "user",
      content: `${describeValue(call.variable, last.outcome.value, ROWS_SHOWN)}\n${NEXT}`,
    });
  }
  return concludeChain(planning, accepted, ended);
}

async function concludeChain(planning: Planning, accepted: Draft, ended: boolean): Promise<Conclusion> {
  const form = planning.request.answerForm ?? "short";
  if (accepted.lines.length === 0) {
    // A model that ends at once means to answer from the table as it is.
    const { variables, earlier } = planning.run.input;
    const tables = vocabularyOf(variables).tables.filter((name) => name === "PREVIOUS" || !earlier?.has(name));
    const read =
      ended && tables.length === 1 && tables[0] ? await withFinalReading(planning, "", tables[0], form) : undefined;
    const message = `The model could not write a valid first line. ${reasonOf(planning.attempts.at(-1))}`.trim();
    return read ?? planning.conclude("", [], { code: "planning_failed", message });
  }
  const conclusion = planning.conclude(accepted.program, await planning.finish(accepted.lines));
  const answered = await inAnswerForm(planning, conclusion, form);
  if (ended) return answered;
  const message =
    "The model did not bring its chain of steps to an end, so the answer comes from the last table that it reached.";
  planning.run.warnings.push({ code: "unfinished_chain", message });
  return { ...answered, partial: true };
}

/** The first line of a reply that is not already in the program: some models repeat the lines so far. */
function newLine(reply: string, program: string): string {
  const { statements, diagnostics } = parseProgram(reply);
  if (diagnostics.length > 0) return reply;
  const known = new Set(program.split("\n"));
  const lines = statements.flatMap((statement) => (statement.kind === "call" ? printProgram([statement]) : []));
  return lines.find((line) => !known.has(line)) ?? "";
}

function faultOf(
  planning: Planning,
  { program, diagnostics }: Draft,
  finished: readonly FinishedLine[],
): Attempt | undefined {
  if (diagnostics.length > 0) return { program, diagnostics };
  const error = planning.repairableError(finished);
  return error && { program, critique: error.message };
}

function reasonOf(attempt: Attempt | undefined): string {
  return attempt?.critique ?? attempt?.diagnostics?.slice(0, 3).map(describeDiagnostic).join(" ") ?? "";
}

function exampleTurns(example: Example): Message[] {
  const lines = example.program.split("\n");
  return [...lines, END].flatMap((line, index): Message[] => [
    { role: "user", content: index === 0 ? `${exampleText(example)}\n${FIRST}` : NEXT },
    { role: "assistant", content: line },
  ]);
}
