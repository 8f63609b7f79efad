import { cellsLike } from "../../prompts/matching-cells.ts";
import type { Run } from "../../runtime/executing/run.ts";
import type { Lexicon } from "../../runtime/lexicon.ts";
import type { Table } from "../../runtime/values/table.ts";
import { plain, positionsOf } from "../reuse/find-slots.ts";
import { lower } from "../reuse/wording.ts";

/** A part of the question that names something. */
export interface Mention {
  /** As a program writes it. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

export interface CellMention extends Mention {
  readonly column: string;
}

const WORDS = new Intl.Segmenter("ja", { granularity: "word" });
const LONGEST_NAME_SEGMENTS = 7;
const LONGEST_CELL = 80;
/** A word, or in Japanese a run of the scripts that names are written in. */
const NAME_RUN =
  /\p{Lu}[\p{Script=Latin}'-]*(?: \p{Lu}[\p{Script=Latin}'-]*)*|[\p{Script=Han}\p{Script=Katakana}ーヶ]+/gu;
/** The lexicon ignores punctuation, and would read the two towns of "津、島" as one name. */
const NAME = /^(?!the )[\p{L}\p{M} .'-]+(?:, \p{Lu}[\p{L} ]+)?$/u;
const SITE = /\w$|[駅城寺社宮園港館場山川湖岳島橋塔店]$|(?:タワー|ホテル|大学|病院|温泉)$/;
const SEPARATOR = /^(?:,? (?:and|or|vs\.?) |, ?| ?[、・/&] ?|[とやか]、?)$/;
/** A code or a position, which it makes no sense to add up or to rank by. */
export const IDENTIFIER = /(?<![a-z])(?:id|no|code|lat|lng|bearing)$|番号|コード/u;
const PRICE = /price|cost|fee|fare|rent|料金|価格|値段|単価|家賃/;
const PRICE_WORDS = ["cheap", "cheaper", "cheapest", "expensive", "priciest", "安い", "値段"];
const NAME_WORDS = ["name", "names", "who", "名前", "誰", "だれ"];
export const YES_OR_NO = /^(?:yes|no|y|n|true|false|あり|なし|有|無|はい|いいえ|可|不可|[○×])$/i;

export const overlaps = (a: Mention, b: Mention): boolean => a.start < b.end && b.start < a.end;

/** Text that needs no escape in a program's string, and in which nothing is a placeholder. */
export const isPlainText = (text: string): boolean => !/["\\{}\p{C}]/u.test(text);

export function segmentsOf(text: string): Intl.SegmentData[] {
  return [...WORDS.segment(text)];
}

/** Of mentions that overlap, the longest. Those of the very same words all stay. */
export function longest<Each extends Mention>(mentions: readonly Each[]): Each[] {
  const length = ({ start, end }: Mention): number => end - start;
  return mentions
    .filter((mention) => !mentions.some((other) => overlaps(mention, other) && length(other) > length(mention)))
    .sort((a, b) => a.start - b.start);
}

function firstOf(value: string, forms: readonly string[], question: string): Mention | undefined {
  for (const form of forms) {
    const [start] = positionsOf(form, question);
    if (start !== undefined) return { value, start, end: start + form.length };
  }
  return undefined;
}

const withPlural = (word: string): string[] => [
  word,
  `${word}s`,
  word.replace(/y$/, "ies"),
  word.replace(/(?<=...)s$/, ""),
];

/** The columns that the question names in full, and those of which it has a telling part. */
export function columnsIn(question: string, table: Table): { whole: Mention[]; partly: Mention[] } {
  const text = lower(question);
  const found = (formsOf: (header: string, handle: string) => string[]): Mention[] =>
    table.columns.flatMap(
      ({ header, handle }) => firstOf(handle, formsOf(plain(header).replaceAll("_", " "), handle), text) ?? [],
    );
  const label = labelOf(table);
  const parts = (header: string, handle: string): string[] => [
    ...segmentsOf(header).flatMap(({ segment }) =>
      /^(?:[a-z]{4,}|\P{ASCII}{2,})$/u.test(segment) ? withPlural(segment) : [],
    ),
    ...(/^\P{ASCII}{3,}$/u.test(header) ? [header.slice(0, -1)] : []),
    ...(handle === label ? NAME_WORDS : []),
    ...(PRICE.test(handle) ? PRICE_WORDS : []),
  ];
  return {
    whole: found((header) => (/^.?$/.test(header) && /\w/.test(header) ? [] : withPlural(header))),
    partly: found(parts),
  };
}

/** The tables that the question names. */
export function tablesIn(question: string, names: readonly string[]): Mention[] {
  return names
    .flatMap((name) => firstOf(name, withPlural(plain(name).replaceAll("_", " ")), lower(question)) ?? [])
    .filter(({ start, end }) => end - start > 1);
}

/** The kinds of place that a text names, such as "post office". */
export function kindsIn(text: string, lexicon: Lexicon): string[] {
  return longest(spansOf(text).filter(({ value }) => lexicon.isCategory(value, "category"))).map(({ value }) => value);
}

/** Every run of a few words. */
function spansOf(text: string): Mention[] {
  const segments = segmentsOf(text);
  return segments
    .flatMap(({ index: start, isWordLike }, first) =>
      (isWordLike ? segments.slice(first, first + LONGEST_NAME_SEGMENTS) : []).flatMap((last) => {
        const end = last.index + last.segment.length;
        return last.isWordLike ? { value: text.slice(start, end), start, end } : [];
      }),
    )
    .filter(({ value }) => NAME.test(value));
}

/** The text cells that the question spells out. */
export async function cellsIn(question: string, table: Table, run: Run): Promise<CellMention[]> {
  const text = lower(question);
  const candidates =
    table.head.length < table.rowCount
      ? await cellsLike(table, question, run)
      : table.columns.flatMap(({ handle }, index) => textsOf(table, index).map((cell) => ({ handle, cell })));
  return candidates.flatMap(({ handle, cell }) => {
    if (cell.length > LONGEST_CELL || !isPlainText(cell) || YES_OR_NO.test(cell) || !/\p{L}/u.test(cell)) return [];
    const folded = plain(cell);
    // In lower case, a code such as `A` or `IN` is an ordinary word.
    const mention = /^\w\w?$/.test(cell)
      ? firstOf(cell, [cell], question.replace(/^[AI] /, "  "))
      : firstOf(cell, [...withPlural(folded), `${folded}ers`, folded.replace(/(?<=..)[都府県市]$/, "")], text);
    return mention ? { ...mention, column: handle } : [];
  });
}

/** The column that people know the rows by: the first text that differs in each and is no code. */
export function labelOf(table: Table): string | undefined {
  return table.handles.find(
    (handle, index) => !IDENTIFIER.test(handle) && textsOf(table, index).length === table.head.length,
  );
}

/** The distinct texts of a column, among the rows in memory. */
export function textsOf(table: Table, index: number): string[] {
  if (table.columns[index]?.type !== "text") return [];
  return [...new Set(table.head.map((row) => row[index]))].filter((cell) => typeof cell === "string");
}

/** The places that the question names: those known for certain, and whatever name stands in a list with one. */
export async function placesIn(question: string, lexicon: Lexicon): Promise<Mention[]> {
  const known: Mention[] = [];
  // Aš is a town, but "as" is not.
  const spans = spansOf(question).filter(({ value }) => !/^[a-z]{1,2}$/.test(value));
  for (const span of spans) if (await lexicon.isPlace(span.value)) known.push(span);
  // The lexicon vouches for a small town only with its capital letter or its 市, which people leave out.
  for (const span of spans.filter(({ value }) => /^(?:[a-z]+|\P{ASCII}{2,})$/u.test(value))) {
    const { value, start, end } = span;
    const isWhole = !/[\p{Script=Han}]/u.test((question[start - 1] ?? "") + (question[end] ?? ""));
    const isLatin = /^[a-z]/.test(value);
    if (
      isLatin
        ? !known.some((place) => areListed(question, span, place)) || !isListed(question, span)
        : !isWhole || /\p{Script=Hiragana}/u.test(value)
    )
      continue;
    if (await lexicon.isPlace(isLatin ? value.replace(/^./, (first) => first.toUpperCase()) : `${value}市`))
      known.push(span);
  }
  const runs = [...question.matchAll(NAME_RUN)].map(({ 0: value, index }) => ({
    value,
    start: index,
    end: index + value.length,
  }));
  // "Kyoto Station" is not Kyoto.
  const wider = runs.filter(
    (run) => known.some(({ start, end }) => start === run.start && end < run.end) && SITE.test(run.value),
  );
  let places = longest([...known, ...wider]).filter(
    (place, index, all) => !all.slice(0, index).some((other) => overlaps(place, other)),
  );
  for (let grew = true; grew; ) {
    const listed = runs.filter(
      (run) =>
        !places.some((place) => overlaps(run, place)) &&
        places.some((place) => areListed(question, run, place)) &&
        isListed(question, run),
    );
    grew = listed.length > 0;
    places = longest([...places, ...listed]);
  }
  return places;
}

/** After a comma, a word may as well begin the next clause. In a list, a separator or the end of the list follows it. */
function isListed(question: string, { start, end }: Mention): boolean {
  if (/ (?:and|or) $/.test(question.slice(0, start))) return true;
  return /^(?:[,、・?.]|$| (?:and|or|on|in|is|are|by|from)\b|[とやかを]|の(?:うち|中|なか)|では?、?|なら)/.test(
    question.slice(end),
  );
}

/** Whether only a comma, "and" or the like stands between two mentions. */
export function areListed(question: string, a: Mention, b: Mention): boolean {
  return SEPARATOR.test(question.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)));
}
