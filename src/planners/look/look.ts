import { printInvocation } from "../../parser/print.ts";
import { lookText, warningsShown } from "../../prompts/look-text.ts";
import { promptMessages } from "../../prompts/prompt.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import { isProgramFault, StepError } from "../../runtime/errors.ts";
import { errorOf, type LineWarning, type Outcome } from "../../runtime/executing/outcome.ts";
import type { Message } from "../../runtime/model/model.ts";
import { type Conclusion, isEmpty } from "../../runtime/results/build-result.ts";
import type { Attempt } from "../../runtime/results/result.ts";
import { asksToLook, cleanReply } from "../clean-reply.ts";
import type { Draft, Planning } from "../planning.ts";
import { faultsText, MAX_TOKENS } from "../program.ts";
import { type Suspicion, suspicionWarning } from "../suspicion/find-suspicion.ts";
import { continueProgram } from "./continue-program.ts";
import { type Doubt, findDoubt } from "./doubt.ts";
import { typedFigureWarnings } from "./typed-figures.ts";

const ASKED: Doubt = { kind: "result", reason: "The model asked to see the results." };

export interface LookOptions {
  /** The most model calls to spend. */
  readonly calls: number;
  /** Whether a doubt is worth a call. By default each is. */
  readonly heeds?: (doubt: Doubt, conclusion: Conclusion) => boolean;
}

/**
 * Shows the model what came of a doubtful run, so that it can correct the program, word the answer or ask the user.
 * The outcome so far stands unless a look gives one that did not fail.
 */
export async function look(planning: Planning, first: Conclusion, options: LookOptions): Promise<Conclusion> {
  if (planning.wrote || first.error || !planning.run.services.model) return first;
  const looks = new Looks(planning, first, options);
  try {
    await looks.take();
  } catch (error) {
    planning.run.input.signal?.throwIfAborted();
    if (!(error instanceof StepError)) throw error;
    looks.noteFailure(error);
  }
  return looks.conclude();
}

class Looks {
  readonly #planning: Planning;
  readonly #options: LookOptions;
  readonly #seen = new Set<Outcome>();
  readonly #warningsSeen = new Set<LineWarning>();
  readonly #suspicions: Suspicion[] = [];
  /** Every program that was run or refused, with what was wrong with it. */
  readonly #tried: Attempt[] = [];
  /** All that the model has been told of the user and the results. */
  readonly #shown: string[] = [];
  #best: Conclusion;
  #calls = 0;

  constructor(planning: Planning, first: Conclusion, options: LookOptions) {
    this.#planning = planning;
    this.#best = first;
    this.#options = options;
  }

  async take(): Promise<void> {
    const planning = this.#planning;
    let current = this.#best;
    for (let doubt = await this.#doubtIn(current); doubt; doubt = await this.#doubtIn(current)) {
      this.#tried.push({ program: current.program, critique: doubt.reason });
      const draft = await this.#ask(current, doubt);
      if (!draft || (draft.program === current.program && doubt.kind !== "fault")) return;
      planning.strategy = "program";
      const next = planning.conclude(draft.program, await planning.finish(draft.lines));
      if (hasFailed(next)) current = next;
      else {
        const outcome = this.#withFailureKept(current, next);
        if (!outcome) return;
        current = this.#best = { ...outcome, seen: new Set(this.#warningsSeen) };
      }
    }
  }

  async #doubtIn(conclusion: Conclusion): Promise<Doubt | undefined> {
    const { run, wantsLook } = this.#planning;
    const { calls, heeds = () => true } = this.#options;
    if (this.#calls >= calls) return undefined;
    const hasEnded = conclusion.lines.some(({ outcome }) => outcome.end);
    const doubt = (await findDoubt(run, conclusion.lines, this.#seen)) ?? (wantsLook && !hasEnded ? ASKED : undefined);
    if (!doubt || !heeds(doubt, conclusion)) return undefined;
    if (doubt.suspicion) this.#suspicions.push(doubt.suspicion);
    return doubt;
  }

  /** A checked program that does not write, or nothing when the model has none to offer. */
  async #ask({ program, lines }: Conclusion, doubt: Doubt): Promise<Draft | undefined> {
    const planning = this.#planning;
    const { run, prompter } = planning;
    const prompt = await planning.prompt();
    const findings = doubt.suspicion ? [doubt.reason] : [];
    const mayLookAgain = this.#calls + 1 < this.#options.calls;
    const results = await lookText({ lines, findings, mayLookAgain, tokens: prompt.lookTokens }, run);
    const messages: Message[] = [
      ...promptMessages(prompt),
      { role: "assistant", content: program },
      { role: "user", content: results },
    ];
    const values = lines.flatMap(({ line, outcome }) =>
      outcome.status === "ok" && !line.signature.step.last ? [[line.call.variable, outcome.value] as const] : [],
    );
    // After a failure the model must be free to write that line's name again.
    const grammar = prompter.programGrammar(new Map([...run.input.variables, ...values]));
    for (const { outcome } of lines) this.#seen.add(outcome);
    for (const warning of lines.flatMap(warningsShown)) this.#warningsSeen.add(warning);
    planning.looked = true;
    this.#shown.push(prompt.data, prompt.asked, program, results);

    while (this.#calls++ < this.#options.calls) {
      const reply = await run.generate({ messages: [...messages], grammar, maxTokens: 2 * MAX_TOKENS, optional: true });
      const text = cleanReply(reply.text);
      planning.wantsLook = asksToLook(reply.text);
      if (text === "" && !reply.truncated && doubt.kind !== "fault") return undefined;
      const draft = text === "" ? planning.check(text) : continueProgram(planning, lines, text);
      const refusal = reply.truncated ? "The reply was cut off. Write less." : refusalOf(draft.lines);
      if (!refusal && draft.diagnostics.length === 0) return draft;
      const { diagnostics } = draft;
      this.#tried.push({ program: draft.program, ...(refusal ? { critique: refusal } : { diagnostics }) });
      // Results that talked the model into writing may be hostile, so it gets no second try.
      if (refusal && !reply.truncated) return undefined;
      messages.push(
        { role: "assistant", content: reply.truncated ? "(cut off)" : draft.program || "(no program)" },
        { role: "user", content: refusal ?? faultsText(diagnostics) },
      );
    }
    return undefined;
  }

  /** Words alone do not mend a failed line: what is left is partial, and must not pass for "nothing found". */
  #withFailureKept(before: Conclusion, after: Conclusion): Conclusion | undefined {
    const { run } = this.#planning;
    const ending = hasFailed(this.#best) ? before.lines.find(({ outcome }) => outcome.end) : undefined;
    const error = ending && errorOf(ending, run.services.secrets);
    const isMended = after.lines.some(({ line, outcome }) => !line.signature.step.last && !this.#seen.has(outcome));
    if (!error || isMended || isProgramFault(error.code)) {
      return { ...after, partial: isMended ? undefined : before.partial };
    }
    if (isEmpty(after.lines.at(-1)?.outcome.value ?? null)) return undefined;
    run.warnings.push({ code: error.code, message: error.message });
    return { ...after, partial: true };
  }

  noteFailure({ message }: StepError): void {
    if (this.#suspicions.length === 0) return;
    this.#planning.run.warnings.push({ code: "not_escalated", message: `The model could not look again. ${message}` });
  }

  conclude(): Conclusion {
    const planning = this.#planning;
    const best = this.#best;
    if (this.#tried.length === 0) return best;
    planning.cancel();
    const kept = new Set(best.lines.map(({ line }) => printInvocation(line.call)));
    const isGivenUp = ({ program, diagnostics }: Attempt): boolean =>
      diagnostics !== undefined ||
      planning
        .check(program)
        .lines.some(({ call, signature }) => !signature.step.last && !kept.has(printInvocation(call)));
    planning.attempts.push(...this.#tried.filter(isGivenUp));
    planning.strategy = best.strategy ?? planning.strategy;
    if (!hasFailed(best)) planning.run.warnings.push(...this.#suspicions.map((each) => suspicionWarning(each, best)));
    planning.run.warnings.push(...typedFigureWarnings(best.lines.at(-1), this.#shown, planning.run.input.language));
    return best;
  }
}

function hasFailed({ lines }: Conclusion): boolean {
  return lines.some(({ outcome }) => outcome.status === "failed");
}

function refusalOf(lines: readonly CheckedLine[]): string | undefined {
  const writer = lines.find(({ signature }) => signature.step.writes);
  return writer && `${writer.call.step} changes something outside, which a program written after a look may not do.`;
}
