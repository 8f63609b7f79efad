import { messages } from "../../messages/index.ts";
import { lineNames } from "../../prompts/line-names.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import { describeDiagnostic, errorFromDiagnostics } from "../../runtime/executing/run-program.ts";
import { givenTables, givenVariables } from "../../runtime/executing/start-variables.ts";
import type { Message } from "../../runtime/model/model.ts";
import type { Conclusion } from "../../runtime/results/build-result.ts";
import { Table } from "../../runtime/values/table.ts";
import type { Planning } from "../planning.ts";
import { lineGrammar, type NextLine, nextLine, onlyLine } from "./next-line.ts";
import { offerFor } from "./offer.ts";
import { Progress } from "./progress.ts";
import { readQuestion } from "./reading.ts";
import { followsOn, isInScope, unreadWords } from "./scope.ts";
import { shortPrompt } from "./short-prompt.ts";

/** A longer question is prose, in which a word such as "most" says little about the program. */
const LONGEST_QUESTION = 400;
const MAX_LINES = 8;
const MAX_FAULTS = 2;
const MAX_TOKENS = 300;

/**
 * The model writes one line, which is run before it writes the next, under a grammar made from what the lines so far
 * gave. Each call continues the same reply, so the model reads its prompt once. It is never shown a result.
 * Gives nothing for a question that the rules do not account for.
 */
export async function planByLine(planning: Planning): Promise<Conclusion | undefined> {
  const { run, request } = planning;
  const previous = run.input.variables.get("PREVIOUS") ?? null;
  const tables = new Map([
    ...givenTables(run.input),
    ...(previous instanceof Table ? [["PREVIOUS", previous] as const] : []),
  ]);
  const variables = new Map([
    ...givenVariables(run.input).filter(([name]) => !tables.has(name)),
    ["PREVIOUS", previous],
  ]);
  const last = request.history.at(-1);
  // A reply to a question completes the request before it.
  const question = last?.status === "needs_input" ? `${last.question} ${request.question}` : request.question;
  if (question.length > LONGEST_QUESTION || request.instructions || request.answerForm === "boolean") return undefined;
  const reading = await readQuestion(question, tables, run);
  if (!isInScope(reading, [...tables.values()])) return undefined;
  if (last && last.status !== "needs_input" && !followsOn(reading, tables)) return undefined;
  // A source's tables are not at hand, so the rules cannot tell whether the question is about one.
  if (run.services.sources?.length && reading.tables.length === 0) return undefined;
  const offered = await offerFor(planning, reading, tables.size);
  if (!offered) return undefined;
  let offer = offered;
  const prompt = await shortPrompt(planning, offer);
  const names = lineNames(run.input.variables.keys());
  let done: { program: string; lines: readonly FinishedLine[] } = { program: "", lines: [] };
  let failed: Conclusion | undefined;
  let feedback: Message[] = [];
  const write = async (name: string, next: NextLine): Promise<string> => {
    const tail = /["\])]*$/.exec(done.program)?.[0] ?? "";
    const begun = done.program.slice(0, done.program.length - tail.length);
    const { text } = await run.generate({
      messages: [...prompt, ...feedback, { role: "assistant", content: begun }],
      grammar: lineGrammar(tail, name, next, reading),
      maxTokens: MAX_TOKENS,
    });
    return text.slice(tail.length).trim();
  };

  const withUnreadTold = (conclusion: Conclusion): Conclusion => {
    const words = unreadWords(reading, [...tables.values()]);
    if (words.length === 0) return conclusion;
    const text = messages(run.input.language).answer.unread(words);
    run.warnings.push({ code: "unread_words", message: `The word rules passed over: ${words.join(", ")}.`, text });
    return { ...conclusion, partial: true };
  };

  for (let faults = 0; faults <= MAX_FAULTS && done.lines.length < MAX_LINES; ) {
    const next = nextLine(new Progress(reading, tables, done.lines), offer, variables);
    if (next.calls.length === 0) break;
    const name = names[done.lines.length] ?? "Z";
    const only = onlyLine(next);
    const line = only ? `${name}=${only}` : await write(name, next);
    if (line === "" && !next.isDue) break;

    const { program, lines, diagnostics } = planning.check(`${done.program}\n${line}`.trim());
    const finished = diagnostics.length > 0 ? [] : await planning.finish(lines);
    const critique = diagnostics[0] ? describeDiagnostic(diagnostics[0]) : planning.repairableError(finished)?.message;
    if (critique === undefined) {
      done = { program, lines: finished };
      failed = undefined;
      if (finished.some(({ line: { signature }, outcome }) => outcome.end || signature.step.last)) {
        return withUnreadTold(planning.conclude(program, finished));
      }
      continue;
    }
    const error =
      diagnostics.length > 0
        ? errorFromDiagnostics("planning_failed", diagnostics, "The model could not write a valid program. ")
        : undefined;
    failed = planning.conclude(program, finished, error);
    planning.giveUp(error ? { program, diagnostics } : { program, critique });
    feedback = [
      { role: "assistant", content: program },
      { role: "user", content: `The last line is wrong. ${critique}\nWrite the program again, corrected.` },
    ];
    // Told twice, a small model writes the same a third time.
    const step = /^\w+=(\w+)/.exec(line)?.[1];
    if (faults++ > 0 || only) offer = { ...offer, steps: offer.steps.filter((each) => each.step.name !== step) };
  }

  const progress = new Progress(reading, tables, done.lines);
  if (failed && nextLine(progress, offer, variables).isDue) {
    planning.attempts.pop();
    return failed;
  }
  if (done.lines.length === 0) return undefined;
  const isUnfinished = failed !== undefined || progress.hasLooseEnds;
  if (isUnfinished) {
    run.warnings.push({ code: "unfinished_chain", message: "The program leaves out a part of the question." });
  }
  const conclusion = planning.conclude(done.program, await planning.finish(done.lines.map(({ line }) => line)));
  return withUnreadTold(isUnfinished ? { ...conclusion, partial: true } : conclusion);
}
