import Papa from "papaparse";
import { OptionsError } from "../../runtime/errors.ts";
import type { Warning } from "../../runtime/results/result.ts";
import { readAmount } from "../../text/amount.ts";
import { type Layout, tableOf } from "./layout.ts";
import type { ReadOptions } from "./read-options.ts";
import { filledIn, isBlank } from "./row-kinds.ts";
import { findLayouts, namedInTurn } from "./several-tables.ts";
import { totalLabelOf } from "./total-rows.ts";
import { listRows, type Sheet, type SourceRow, setAside } from "./typed-table.ts";

/** In a tie the first wins, because commas also turn up in numbers and in prose. */
const DELIMITERS = ["\t", ";", "|", ","];
/** Stands for "none" in a file of one column. */
export const NO_DELIMITER = "\x1f";
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=(.)"?(?=\r|\n)/i;
const SAMPLE_CHARACTERS = 65_536;
const SAMPLE_ROWS = 200;

/** How many of the first rows this delimiter cuts into the same number of cells, with fewer for each broken quote. */
function evenness(sample: string, delimiter: string): number {
  const { data, errors } = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE_ROWS });
  const rows = data.filter((row) => row.length > 1 || !isBlank(row));
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width = 0, count = 0] = [...counts].sort((one, other) => other[1] - one[1] || other[0] - one[0])[0] ?? [];
  // A column of 1,200 or 1,5 under one name.
  const isOneNumber = (row: string[]): boolean =>
    [".", ","].some((mark) => readAmount(row.join(), mark === "." ? "." : ","));
  if (delimiter === "," && rows[0]?.length === 1 && rows.slice(1).every(isOneNumber)) return 0;
  // A list in which some items happen to hold the delimiter.
  if (rows[0]?.length === 1 && rows.at(-1)?.length === 1 && count * 3 < rows.length) return 0;
  if (rows[0]?.length === 1 && count === 1 && width === 2) return 0;
  return count / (1 + errors.length);
}

export function withUnixLines(text: string): string {
  return text.replace(/\r+\n?/g, (ending) => (ending.endsWith("\n") ? "\n" : "\n".repeat(ending.length)));
}

export function delimiterOf(text: string, given?: string): string {
  if (given) return given.length > 1 ? "\t" : given;
  const named = SEP_LINE.exec(text)?.[1];
  if (named) return named;
  // Some exports put a tab after a long number, to keep a spreadsheet from rounding it.
  const sample = text.slice(0, SAMPLE_CHARACTERS).replaceAll("\t,", ",");
  const scores = DELIMITERS.map((delimiter) => evenness(sample, delimiter));
  const best = Math.max(...scores);
  return best > 0 ? (DELIMITERS[scores.indexOf(best)] ?? ",") : NO_DELIMITER;
}

/** Whether the rows are written as `a, "b, c"`, where the quote is meant to open a cell. */
function padsQuotes(text: string, delimiter: string): boolean {
  return text.includes(`${delimiter} "`) && !text.includes(`${delimiter}"`) && !/^"[^"\n]*, ""/m.test(text);
}

/** Whether quotes inside cells are written `\"`, as MySQL and PHP write them, so that the text cannot be read otherwise. */
export function escapesQuotes(text: string, delimiter: string, isCut = false): boolean {
  if (!text.includes('\\"')) return false;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  return errors.some(({ row = 0, code }) => !isCut || code === "InvalidQuotes" || row < data.length - 1);
}

function withDoubledQuotes(text: string): string {
  let isQuoted = false;
  return text.replace(/\\["\\]|"/g, (found) => {
    if (found === '"') isQuoted = !isQuoted;
    return found === '"' || !isQuoted ? found : found === '\\"' ? '""' : "\\";
  });
}

/** With `isCut`, the text stops in the middle of a file, and its last row is dropped. */
export function parseRows(text: string, delimiter: string, isCut = false): SourceRow[] {
  const bare = text.replace(SEP_LINE, "");
  const body = escapesQuotes(bare, delimiter, isCut) ? withDoubledQuotes(bare) : bare;
  const tight = padsQuotes(body, delimiter) ? body.replace(/("[^"]*")| +(?=")/g, "$1") : body;
  let { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: "\n" });
  if (isCut) [data, errors] = [data.slice(0, -1), errors.filter(({ row = 0 }) => row < data.length - 1)];
  // Tab-separated files often do not quote at all, so that a cell may start with a quotation.
  if (errors.length > 0 && delimiter === "\t") data = bare.split("\n").map((line) => line.split("\t"));
  else if (errors[0])
    throw new OptionsError(
      `Row ${(errors[0].row ?? 0) + 1} has a quote that is not closed where its cell ends. A quote inside a quoted cell is written twice: "".`,
    );
  return data.map((cells, index) => ({ number: index + 1, cells }));
}

export function tooManyCells(row: number, cells: number, width: number): OptionsError {
  return new OptionsError(
    `Row ${row} has ${cells} cells, but the header has ${width}. Put quotes around a cell that holds the delimiter, or set delimiter (--delimiter) or headerRow (--header-row).`,
  );
}

/** A long row has had its cells shifted by a stray delimiter. A short one may have been cut off. */
export function checkRowLengths({ header, body }: Layout): Warning[] {
  const widths = (header.length > 0 ? header : body.slice(0, 1)).map(({ cells }) => cells.length);
  const width = Math.max(...widths);
  const long = body.find(({ cells }) => cells.length > width && !isBlank(cells.slice(width)));
  if (long) throw tooManyCells(long.number, long.cells.length, width);
  const named = Math.max(0, ...header.flatMap(({ cells }) => filledIn(cells))) + 1;
  return shortRowsWarning(body.filter(({ cells }) => cells.length < named && !totalLabelOf(cells)));
}

export function shortRowsWarning(short: readonly SourceRow[]): Warning[] {
  if (short.length === 0) return [];
  const listed = listRows(short.map((row) => setAside(row, "note")));
  return [{ code: "short_rows", message: `Fewer cells than the header has, so the last are empty: ${listed}.` }];
}

export function readCsv(raw: string, name: string, options: ReadOptions): Sheet[] {
  const text = withUnixLines(raw);
  const delimiter = delimiterOf(text, options.delimiter);
  const tables = findLayouts(parseRows(text, delimiter), options.headerRow).map((layout): Omit<Sheet, "name"> => {
    const warnings = checkRowLengths(layout);
    const typed = tableOf(layout, { ...options, hasSemicolons: delimiter === ";" });
    return {
      ...typed,
      format: "CSV",
      delimiter: delimiter === NO_DELIMITER ? undefined : delimiter,
      warnings: [...typed.warnings, ...warnings],
    };
  });
  return namedInTurn(tables, name);
}
