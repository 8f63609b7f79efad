import { parseProgram } from "../parser/parse.ts";
import { printInvocation, printProgram } from "../parser/print.ts";
import type { Prompt } from "../prompts/prompt.ts";
import type { Prompter } from "../prompts/prompter.ts";
import type { Request } from "../prompts/request-text.ts";
import { type CheckedLine, type CheckedProgram, checkProgram } from "../runtime/checking/checker.ts";
import { isProgramFault, StepError } from "../runtime/errors.ts";
import { Execution } from "../runtime/executing/execution.ts";
import { errorOf, type FinishedLine } from "../runtime/executing/outcome.ts";
import type { Run } from "../runtime/executing/run.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import { redact } from "../runtime/results/redact.ts";
import type { Attempt, RunError } from "../runtime/results/result.ts";

export interface Draft extends CheckedProgram {
  readonly program: string;
}

const sameLine = (a: CheckedLine, b: CheckedLine | undefined): boolean =>
  a.call.variable === b?.call.variable && printInvocation(a.call) === printInvocation(b.call);

/** One question on its way to an answer: the programs given up so far, and the one that is running. */
export class Planning {
  readonly run: Run;
  readonly request: Request;
  readonly prompter: Prompter;
  readonly attempts: Attempt[] = [];
  /** The planner at work. */
  strategy = "program";
  /** Whether the model's last reply asked to see its results. */
  wantsLook = false;
  /** Whether the model has been shown results. */
  looked = false;
  #prompt: Promise<Prompt> | undefined;
  #execution: Execution;
  #spent = false;

  constructor(run: Run, request: Request, prompter: Prompter) {
    this.run = run;
    this.request = request;
    this.prompter = prompter;
    this.#execution = new Execution(run);
  }

  /** Whether something outside has been changed, after which no other program may be tried. */
  get wrote(): boolean {
    return this.#execution.wrote;
  }

  /** All that the model is told before it writes. */
  prompt(): Promise<Prompt> {
    this.#prompt ??= this.prompter.prompt(this.request, this.run);
    return this.#prompt;
  }

  /** Checks a model's program, in its plain spelling when it parses, so that positions match the text shown. */
  check(text: string): Draft {
    const { statements, diagnostics } = parseProgram(text);
    const program = diagnostics.length > 0 ? text : printProgram(statements.filter((line) => line.kind === "call"));
    return { program, ...checkProgram(program, this.prompter.registry, this.run.input.variables) };
  }

  /** Starts those of the lines that are not running yet. If they do not continue the running program, that is given up. */
  start(lines: readonly CheckedLine[]): void {
    const running = this.#execution.lines;
    if (this.#spent || !running.every((line, index) => sameLine(line, lines[index]))) {
      this.#execution = new Execution(this.run, this.#execution);
      this.#spent = false;
    }
    for (const line of lines.slice(this.#execution.lines.length)) this.#execution.add(line);
  }

  /** Runs a wholly checked program to its end. */
  finish(lines: readonly CheckedLine[]): Promise<FinishedLine[]> {
    this.start(lines);
    return this.#execution.finish();
  }

  giveUp(attempt: Attempt): void {
    this.attempts.push(attempt);
    this.cancel();
  }

  cancel(): void {
    this.#spent ||= this.#execution.lines.length > 0;
    if (this.#spent) this.#execution.abandon();
  }

  /** The error of a run that went wrong in a way that rewriting the program could mend. */
  repairableError(lines: readonly FinishedLine[]): RunError | undefined {
    const ending = lines.find(({ outcome }) => outcome.end);
    const error = ending && errorOf(ending, this.run.services.secrets);
    return error && isProgramFault(error.code) && !this.wrote ? error : undefined;
  }

  conclude(program: string, lines: readonly FinishedLine[], error?: RunError): Conclusion {
    return { program, strategy: this.strategy, lines, attempts: this.attempts, error };
  }

  /** Ends the question on an error outside any line: the model's, a budget's or the deadline. */
  fail(error: unknown): Conclusion {
    this.cancel();
    this.run.input.signal?.throwIfAborted();
    if (!(error instanceof StepError)) throw error;
    return this.conclude("", [], { code: error.code, message: redact(error.message, this.run.services.secrets) });
  }
}
