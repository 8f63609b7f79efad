import { encodeString } from "../../parser/strings.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { Example } from "../../runtime/steps/step.ts";
import { handlesOf } from "../../runtime/values/handles.ts";
import { findSpans, keyOf, plain, positionsOf, type Slot, type Span } from "./find-slots.ts";
import { type Literal, printLiterals } from "./literals.ts";
import { type Saying, sayingOf, withoutWording } from "./saying.ts";
import { lower, plainWording } from "./wording.ts";

/** A question and its program, with slots in place of the spans that they share. */
export interface Template {
  /** The question's fixed words, in lower case: one piece before each slot, and one after the last. */
  readonly frame: readonly string[];
  readonly slots: readonly Slot[];
  /** With a marker wherever a slot's value goes. */
  readonly program: string;
  readonly saying?: Saying;
  /** The handles of the tables that the program takes for granted. */
  readonly tables: Readonly<Record<string, readonly string[]>>;
  /** Whether the question names its place, so that earlier turns cannot change what it means. */
  readonly standsAlone: boolean;
}

export interface Derived {
  readonly template: Template;
  /** What the example itself has in each slot. */
  readonly own: readonly string[];
  /** The literals that no slot replaces. */
  readonly kept: readonly Literal[];
}

export type SlotValue = string | number | readonly string[];

const VALUE = "\uE000";
const IN_SQL = "\uE001";
const MARKER = /([\uE000\uE001])(\d+)\uE002/g;

/** `language` is the one that the program words its answer in. */
export function deriveTemplate(example: Example, whole: readonly CheckedLine[], language: string): Derived | undefined {
  const lines = withoutWording(whole);
  if (/[\uE000-\uE002]/.test(example.program) || !lines.every(isRepeatable)) return undefined;
  const question = plainWording(example.question);
  const tables = Object.fromEntries(
    Object.entries(example.tables ?? {}).map(([name, headers]) => [name, handlesOf(headers)]),
  );
  // With several tables, a column's name does not say whose it is.
  const [only, another] = Object.values(tables);
  const handles = new Set(another ? [] : only);

  const literals: Literal[] = [];
  printLiterals(lines, handles, (literal) => void literals.push(literal));
  if (literals.some((literal) => isDateOfItsDay(literal, question))) return undefined;
  const found = literals.every((literal) => isAccountedFor(literal, question)) ? findSpans(question, literals) : [];
  const spans: readonly Span[] = found.some(({ start }, index) => start === found[index - 1]?.end) ? [] : found;

  const kept: Literal[] = [];
  const program = printLiterals(lines, handles, (literal) => {
    const isKeyword = literal.type === "text" && literal.role === "keyword";
    const index = isKeyword ? -1 : spans.findIndex(({ key }) => key === keyOf(literal));
    if (index >= 0) return `${literal.inSql ? IN_SQL : VALUE}${index}\uE002`;
    kept.push(literal);
    return undefined;
  });
  const starts = [0, ...spans.map(({ end }) => end)];
  const slots = spans.map(({ slot }) => slot);
  const own = spans.map(({ start, end }) => question.slice(start, end));
  return {
    template: {
      saying: sayingOf(whole, own, language),
      frame: starts.map((start, index) => lower(question.slice(start, spans[index]?.start))),
      slots,
      program,
      tables,
      standsAlone: slots.some(({ kind }) => kind === "place" || kind === "places") && !lines.some(startsFromHere),
    },
    own,
    kept,
  };
}

/** Changing something, refusing, following up and running code all call for a model's judgement each time. */
export function isRepeatable({ signature: { step }, arguments: given, uses, conditionUses }: CheckedLine): boolean {
  const isFollowUp = [...uses, ...conditionUses].some((name) => /^(?:PREVIOUS|TURN\d+)$/.test(name));
  const hasCode = given.some(({ parameter }) => parameter?.kind === "raw" && !step.roles?.[parameter.name]);
  return !step.writes && !step.stops && !isFollowUp && !hasCode;
}

/** "Yesterday" may have been written as a date, which was right on one day only. */
function isDateOfItsDay({ type, value }: Literal, question: string): boolean {
  const years = type === "text" ? value.match(/(?<!\d)\d{4}(?=[-/]\d\d?(?!\d))/g) : null;
  return years?.some((year) => !question.includes(year)) ?? false;
}

/** A text that the question does not hold, as "Paris" for the Eiffel Tower, may have been worked out from any span. */
export function isAccountedFor(literal: Literal, question: string): boolean {
  if (literal.type !== "text" || ["keyword", "sql_word", "column", "time"].includes(literal.role)) return true;
  return wordsIn(literal.value).every((word) => positionsOf(word, lower(question)).length > 0);
}

export function wordsIn(text: string): string[] {
  return plain(text)
    .split(/[\s%]+/)
    .filter(Boolean);
}

function startsFromHere({ signature, call, uses }: CheckedLine): boolean {
  const isGiven = (name: string): boolean => call.arguments.some((argument) => argument.name === name);
  return (
    uses.includes("GPS") || [...signature.parameters.values()].some(({ orHere, name }) => orHere && !isGiven(name))
  );
}

/** The values must hold no braces, and those for SQL no backslash or double quote. */
export function fillTemplate({ program }: Template, values: readonly SlotValue[]): string {
  return program.replace(MARKER, (_, where: string, index: string) => {
    const value = values[Number(index)] ?? "";
    if (typeof value === "number") return String(value);
    if (typeof value !== "string") return `[${value.map(encodeString).join(", ")}]`;
    return where === IN_SQL ? value.replaceAll("'", "''") : encodeString(value);
  });
}

const MOST_READINGS = 32;
const MOST_STEPS = 2_000;

/** Whether a question in lower case begins and ends as the frame does. */
export function mayFit({ frame }: Pick<Template, "frame">, text: string): boolean {
  return text.startsWith(frame[0] ?? "") && text.endsWith(frame.at(-1) ?? "");
}

/** Every way to read a question as the frame with a span in each slot; none, if there are too many to weigh. */
export function readingsOf({ frame }: Template, question: string): string[][] {
  const text = lower(question);
  const [opening = "", ...pieces] = frame;
  if (!mayFit({ frame }, text)) return [];
  const readings: string[][] = [];
  let steps = 0;
  const read = (from: number, spans: string[]): void => {
    const piece = pieces[spans.length];
    if (piece === undefined) return void (from === text.length && readings.push(spans));
    const isLast = spans.length === pieces.length - 1;
    let end = isLast ? text.length - piece.length : text.indexOf(piece, from + 1);
    for (; end > from && steps++ < MOST_STEPS; end = isLast ? -1 : text.indexOf(piece, end + 1))
      read(end + piece.length, [...spans, question.slice(from, end)]);
  };
  read(opening.length, []);
  return readings.length > MOST_READINGS || steps > MOST_STEPS ? [] : readings;
}
