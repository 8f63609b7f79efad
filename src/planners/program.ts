import type { Diagnostic } from "../parser/diagnostic.ts";
import { isSmall, promptMessages } from "../prompts/prompt.ts";
import type { CheckedLine } from "../runtime/checking/checker.ts";
import type { Run } from "../runtime/executing/run.ts";
import { describeDiagnostic, errorFromDiagnostics } from "../runtime/executing/run-program.ts";
import type { Message } from "../runtime/model/model.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import { asksToLook, cleanReply } from "./clean-reply.ts";
import { type Copy, copyDetector } from "./copied-text.ts";
import type { Planning } from "./planning.ts";

export const MAX_TOKENS = 800;
const DIAGNOSTICS_SENT = 5;

interface ProgramOptions {
  readonly repairs?: number;
  /** Returns a run that failed, for a look. A program that writes is still repaired here, where no data is shown. */
  readonly leavesFailures?: boolean;
}

const sentBack = (faults: string): string =>
  `That program is wrong.\n${faults}\nWrite the whole program again, corrected.`;

export function faultsText(diagnostics: readonly Diagnostic[]): string {
  return sentBack(diagnostics.slice(0, DIAGNOSTICS_SENT).map(describeDiagnostic).join("\n"));
}

export function writesByLine({ services: { model } }: Run): boolean {
  return model?.continuesReplies === true && isSmall(model);
}

/** One model call writes the whole program. A program with faults goes back to the model, `repairs` times at most. */
export async function planProgram(
  planning: Planning,
  { repairs = 2, leavesFailures }: ProgramOptions = {},
): Promise<Conclusion> {
  const { run, request, prompter } = planning;
  planning.strategy = "program";
  const byLine = writesByLine(run) && (await (await import("./small/plan-by-line.ts")).planByLine(planning));
  if (byLine) return byLine;
  run.requireModel();
  const prompt = await planning.prompt();
  let { examples } = prompt;
  const findCopy = copyDetector(examples, `${prompt.data}\n${prompt.asked}`);
  const grammar = prompter.programGrammar(run.input.variables);
  let feedback: Message[] = [];
  let maxTokens = MAX_TOKENS;

  for (let tries = 0; ; tries++) {
    const isLast = tries === repairs;
    const messages: Message[] = [...promptMessages({ ...prompt, examples }), ...feedback];
    const onText = request.eager ? eagerStarter(planning, findCopy) : undefined;
    const reply = await run.generate({ messages, grammar, maxTokens, onText });
    const { program, lines, diagnostics } = planning.check(cleanReply(reply.text));
    const fail = (message: string): Conclusion => {
      planning.cancel();
      return planning.conclude(program, [], { code: "planning_failed", message });
    };
    const sendBack = (content: string): void => {
      feedback = [
        { role: "assistant", content: program || "(no program)" },
        { role: "user", content },
      ];
    };

    if (reply.truncated) {
      if (isLast) return fail("The model's program was cut off by its token limit.");
      planning.giveUp({ program, critique: "The reply was cut off." });
      feedback = [
        { role: "assistant", content: "(cut off)" },
        { role: "user", content: "That was too long. Write only a short program." },
      ];
      maxTokens *= 2;
      continue;
    }
    if (diagnostics.length > 0) {
      if (isLast) {
        planning.cancel();
        const error = errorFromDiagnostics(
          "planning_failed",
          diagnostics,
          "The model could not write a valid program. ",
        );
        return planning.conclude(program, [], error);
      }
      planning.giveUp({ program, diagnostics });
      sendBack(faultsText(diagnostics));
      continue;
    }
    const copy = findCopy(lines);
    if (copy && examples.includes(copy.example)) {
      const critique = `"${copy.text}" comes from an example, not from the question.`;
      if (isLast) return fail(`The model did not answer the question: ${critique}`);
      planning.giveUp({ program, critique });
      // With the example out of sight, a model that writes the same again is not copying.
      examples = examples.filter((example) => !example.program.includes(copy.text) && example !== copy.example);
      feedback = [];
      continue;
    }

    const finished = await planning.finish(lines);
    const error = planning.repairableError(finished);
    planning.wantsLook = asksToLook(reply.text);
    if (!error || isLast || (leavesFailures && !lines.some(({ signature }) => signature.step.writes))) {
      if (copy)
        run.warnings.push({
          code: "not_in_question",
          message: `The program uses "${copy.text}", which the question does not mention.`,
        });
      return planning.conclude(program, finished);
    }
    const critique = `Line ${error.line}: ${error.message}`;
    planning.giveUp({ program, critique });
    sendBack(sentBack(critique));
  }
}

/** Starts each line as soon as it is complete and checks, while the model writes the next. */
function eagerStarter(
  planning: Planning,
  findCopy: (lines: readonly CheckedLine[]) => Copy | undefined,
): (text: string) => void {
  let seen = 0;
  let started = 0;
  return (text) => {
    const complete = text.lastIndexOf("\n") + 1;
    if (complete === seen || planning.run.signal.aborted) return;
    seen = complete;
    const { lines, diagnostics } = planning.check(cleanReply(text.slice(0, complete)));
    const withinLimit = lines.length <= planning.run.services.limits.lines;
    if (diagnostics.length > 0 || lines.length <= started || !withinLimit || findCopy(lines)) return;
    started = lines.length;
    planning.start(lines);
  };
}
