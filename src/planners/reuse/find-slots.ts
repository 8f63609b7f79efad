import type { CategoryKind } from "../../runtime/lexicon.ts";
import type { Literal } from "./literals.ts";
import { type Conjunction, lower, POINT, quantitiesIn, SEPARATORS } from "./wording.ts";

/** What a new question must hold in a span's place. */
export type Slot =
  | { readonly kind: "place" | "point" | "url" | "number" | "length" | CategoryKind }
  | { readonly kind: "places"; readonly conjunction: Conjunction }
  | { readonly kind: "time"; readonly hasClock: boolean }
  /** A column of the same type as this one, or a cell of this one. */
  | { readonly kind: "column" | "cell"; readonly column: string };

/** A part of a question that its program holds too. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly slot: Slot;
  /** The `keyOf` of the literals that hold it. */
  readonly key: string;
}

type TextLiteral = Extract<Literal, { type: "text" }>;

/** A first row, a sign, a percentage and a kilometre: numbers that a program needs whatever the question's are. */
export const PLAIN_NUMBERS: ReadonlySet<number> = new Set([0, 1, 100, 1000]);
export const CLOCK = /\d:\d\d|\d ?[ap]\.?m|[\d一二三四五六七八九十]時|noon|midnight|正午|now|今$/i;

export function keyOf({ type, value }: Literal): string {
  return lower(JSON.stringify([type, value]).normalize("NFKC"));
}

/** The spans that can change without anything else in the program having to. When in doubt, a span is left fixed. */
export function findSpans(question: string, literals: readonly Literal[]): Span[] {
  const text = lower(question);
  const spans: Span[] = [];
  const texts = literals.filter((literal): literal is TextLiteral => literal.type === "text");
  const isFree = (start: number, end: number): boolean => spans.every((span) => end <= span.start || start >= span.end);
  const inList = new Set<string>();

  for (const list of literals) {
    const span = list.type === "places" && listSpan(text, list, literals);
    if (!span || !isFree(span.start, span.end)) continue;
    spans.push(span);
    for (const name of list.value) inList.add(plain(name));
  }

  const fixed: string[] = [];
  const groups = new Map<string, TextLiteral[]>();
  for (const literal of texts.filter(({ role }) => role !== "keyword"))
    groups.set(plain(literal.value), [...(groups.get(plain(literal.value)) ?? []), literal]);
  // Longest first: 津 is then not sought inside 大津, and a name inside a longer, fixed text is seen to be there.
  for (const [value, uses] of [...groups].sort(([a], [b]) => b.length - a.length)) {
    if (inList.has(value)) continue;
    const slot = slotFor(uses, texts);
    const [start, again] = positionsOf(value, text).filter((at) => isFree(at, at + value.length));
    if (slot && uses[0] && start !== undefined && again === undefined && !fixed.some((other) => other.includes(value)))
      spans.push({ start, end: start + value.length, slot, key: keyOf(uses[0]) });
    else fixed.push(value);
  }

  spans.push(...numberSpans(text, literals, fixed, isFree));
  return spans.sort((a, b) => a.start - b.start);
}

export function plain(text: string): string {
  return lower(text.normalize("NFKC"));
}

/** Where a value stands in a text, other than inside a longer word. */
export function positionsOf(value: string, text: string): number[] {
  const joins = (at: number): boolean => at > 0 && /^[\p{Script=Latin}\d]{2}$/u.test(text.slice(at - 1, at + 1));
  const found: number[] = [];
  for (let at = value ? text.indexOf(value) : -1; at >= 0; at = text.indexOf(value, at + 1))
    if (!joins(at) && !joins(at + value.length)) found.push(at);
  return found;
}

function slotFor(uses: readonly TextLiteral[], texts: readonly TextLiteral[]): Slot | undefined {
  // A place's name may also be a search term or a label, but SQL has its own way to spell it.
  const mayBeLabel = uses.some(({ role }) => role === "place");
  const [first, ...others] = uses.filter(({ role, inSql }) => !(mayBeLabel && role === "free" && !inSql));
  if (!first || others.some(({ role, column }) => role !== first.role || column !== first.column)) return undefined;
  const { role, value, column } = first;
  switch (role) {
    case "place":
      return { kind: POINT.test(value) ? "point" : "place" };
    case "time":
      return { kind: "time", hasClock: CLOCK.test(value) };
    case "column":
      // A value that is sought in a column belongs to that column.
      return texts.some((text) => text.column === value) ? undefined : { kind: "column", column: value };
    case "cell":
      return column === undefined ? undefined : { kind: "cell", column };
    case "keyword":
    case "sql_word":
    case "free":
    case "condition":
    case "aggregate":
    case "formula":
    case "key":
      return undefined;
    default:
      return { kind: role };
  }
}

/** A list of places may grow or shrink, unless the program counts on its length or speaks of its items elsewhere. */
function listSpan(
  text: string,
  list: Extract<Literal, { type: "places" }>,
  literals: readonly Literal[],
): Span | undefined {
  const names = list.value.map(plain);
  const texts = literals.flatMap(({ type, value }) => (type === "text" ? plain(value) : []));
  const mentions = texts.filter((other) => names.some((name) => other.includes(name)));
  const counts = literals.some(
    (other) =>
      other.type === "number" &&
      (other.argument === "index" || other.argument === "rows" || (other.value > 1 && other.value <= names.length)),
  );
  if (counts || mentions.length > names.length) return undefined;
  for (const conjunction of ["and", "or"] as const) {
    const escaped = names.map((name) => name.replace(/[^\p{L}\p{N} ]/gu, (mark) => `\\u{${hex(mark)}}`));
    const [whole] = new RegExp(escaped.join(`(?:${SEPARATORS[conjunction].source})`), "u").exec(text) ?? [];
    const [start, again] = positionsOf(whole ?? "", text);
    if (whole && start !== undefined && again === undefined)
      return { start, end: start + whole.length, slot: { kind: "places", conjunction }, key: keyOf(list) };
  }
  return undefined;
}

function hex(character: string): string | undefined {
  return character.codePointAt(0)?.toString(16);
}

/** A number is a slot when the question and the program each hold it once, and no other could be worked out from it. */
function numberSpans(
  text: string,
  literals: readonly Literal[],
  fixedTexts: readonly string[],
  isFree: (start: number, end: number) => boolean,
): Span[] {
  const numbers = literals.filter((literal) => literal.type === "number");
  const said = quantitiesIn(text).filter(({ start, digits }) => isFree(start, start + digits.length));
  const sourcesOf = (number: number) =>
    said.filter(({ value, length }) => value === number || length?.metres === number);
  if (numbers.some(({ value }) => !PLAIN_NUMBERS.has(value) && sourcesOf(value).length === 0)) return [];
  return said.flatMap(({ start, digits, value, length }): Span[] => {
    const [use, another] = numbers.filter((number) => number.value === value || number.value === length?.metres);
    if (!use || another || use.argument === "index" || sourcesOf(use.value).length > 1) return [];
    if (use.value === 0 || use.value === 1 || fixedTexts.some((fixed) => fixed.includes(digits))) return [];
    const isLength = use.value === length?.metres;
    const end = start + (isLength ? length.text : digits).length;
    return [{ start, end, slot: { kind: isLength ? "length" : "number" }, key: keyOf(use) }];
  });
}
