import type { Result, Status, TableJson } from "./results/result.ts";
import type { Attribution } from "./steps/context.ts";
import type { Json } from "./values/table.ts";

/** An earlier question, with parts of its Result. `addTurn` writes these. */
export interface Turn {
  readonly question: string;
  readonly program?: string;
  readonly value?: Json;
  /** What the user was told. */
  readonly answer?: string;
  readonly status?: Status;
  /** The turn had a value that may not be kept, so `PREVIOUS` is `None` and not an older one. */
  readonly withheld?: boolean;
  /** The value's credits and restrictions, which pass to a Result that uses it. */
  readonly attributions?: readonly Attribution[];
}

export const MAX_TURNS = 100;
/** Older turns keep their question, the start of their answer and perhaps their value. */
const TURNS_KEPT_WHOLE = 8;
const LONGEST_ANSWER = 2_000;
const LONGEST_OLD_ANSWER = 200;
/** At three bytes a character, this stays under the server's 10 MB. */
const MAX_PREVIOUS_CHARACTERS = 3_000_000;
/** For all the values before `PREVIOUS` together. */
const MAX_OLDER_CHARACTERS = 60_000;
/** A line that words the answer or asks back, in which a model may have quoted what it saw. */
const WORDING = /^.*[(, ](?:say|question|reason)=.*$/gm;

/** The position of the turn that `PREVIOUS` stands for, or -1. */
export function previousPosition(history: readonly Turn[]): number {
  return history.map(({ value, withheld }) => withheld === true || (value ?? null) !== null).lastIndexOf(true);
}

/**
 * Gives the `history` for the next question. It stays small, because older turns lose their programs and values.
 * Pass `stored` if you will write it to a disk or a database: what a provider forbids storing is then withheld.
 *
 * @example
 * import { addTurn, createEngine } from "stepline";
 *
 * const engine = await createEngine();
 * const question = "Where are Kyoto and Nara?";
 * const history = addTurn([], question, await engine.ask(question));
 * const next = await engine.ask("Which is further north?", { history });
 */
export function addTurn(
  history: readonly Turn[],
  question: string,
  result: Result,
  options: { readonly stored?: boolean } = {},
): Turn[] {
  const { program, status, answer, attributions } = result;
  const isWithheld = options.stored && attributions.some(({ restrictions }) => restrictions?.includes("no_storage"));
  const hasValue = result.value !== null;
  const turn: Turn = isWithheld
    ? { question, status, program: program.replace(WORDING, ""), ...(hasValue && { withheld: true }) }
    : {
        question,
        program,
        status,
        answer: beginning(answer, LONGEST_ANSWER),
        ...(hasValue && { value: sendable(result) }),
        ...(hasValue && attributions.length > 0 && { attributions }),
      };
  return trimmed([...history, turn].slice(-MAX_TURNS));
}

function trimmed(turns: readonly Turn[]): Turn[] {
  const previous = previousPosition(turns);
  let room = MAX_OLDER_CHARACTERS;
  const kept = [...turns];
  for (let position = turns.length - 1; position >= 0; position--) {
    const { program, answer, value, attributions, ...rest } = turns[position] as Turn;
    const isRecent = position >= turns.length - TURNS_KEPT_WHOLE;
    const size = position === previous || value === undefined ? 0 : JSON.stringify(value).length;
    const fits = value !== undefined && size <= room;
    if (fits) room -= size;
    kept[position] = {
      ...rest,
      ...(isRecent && program !== undefined && { program }),
      ...(answer !== undefined && { answer: isRecent ? answer : beginning(answer, LONGEST_OLD_ANSWER) }),
      ...(fits && { value }),
      ...(fits && attributions && { attributions }),
    };
  }
  return kept;
}

function beginning(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/** A table that is cut says so, and the engine then warns. */
function sendable({ value, valueType }: Result): Json {
  if (valueType !== "table") return value;
  const table = value as TableJson;
  let size = 0;
  const end = table.rows.findIndex((row) => {
    size += JSON.stringify(row).length;
    return size > MAX_PREVIOUS_CHARACTERS;
  });
  return end < 0 ? table : { ...table, rows: table.rows.slice(0, end), truncated: true };
}
