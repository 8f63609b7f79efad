import type { Turn } from "../options.ts";
import type { Result, TableJson } from "../runtime/results/result.ts";
import type { Json } from "../runtime/values/table.ts";
import { mergeAttributions } from "./progress.ts";

/** A question that was answered. */
export interface Exchange {
  readonly question: string;
  readonly result: Result;
}

const TURNS_SENT = 10;
/** At three bytes a character, this stays under the server's 10 MB. */
const MAX_VALUE_CHARACTERS = 3_000_000;

/** A turn that only asked back leaves the answer before it in place as PREVIOUS. */
function previousOf(history: readonly Exchange[]): Result | undefined {
  return history.filter(({ result }) => result.status !== "needs_input").at(-1)?.result;
}

/** A table that is cut says so, and the server then warns. */
function sendable(result: Result | undefined): Json {
  if (result?.valueType !== "table") return result?.value ?? null;
  const table = result.value as TableJson;
  let size = 0;
  const end = table.rows.findIndex((row) => {
    size += JSON.stringify(row).length;
    return size > MAX_VALUE_CHARACTERS;
  });
  return end < 0 ? table : { ...table, rows: table.rows.slice(0, end), truncated: true };
}

/** The conversation as a request carries it. Only the last turn's value is ever read. */
export function turnsOf(history: readonly Exchange[]): Turn[] {
  return history.slice(-TURNS_SENT).map(({ question, result }, index, turns) => ({
    question,
    program: result.program,
    ...(index === turns.length - 1 && { value: sendable(previousOf(history)) }),
  }));
}

export function previousAttributions(history: readonly Exchange[]): Result["attributions"] {
  return previousOf(history)?.attributions ?? [];
}

/** The server cannot know where PREVIOUS came from, so its credits and restrictions are carried over here. */
export function withInheritedCredits(result: Result, history: readonly Exchange[]): Result {
  if (!result.steps.some(({ inputs }) => inputs?.some(({ name }) => name === "PREVIOUS"))) return result;
  return { ...result, attributions: mergeAttributions(previousAttributions(history), result.attributions) };
}
