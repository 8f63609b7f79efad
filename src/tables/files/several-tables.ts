import type { Row } from "../../runtime/values/table.ts";
import { findLayout, type Layout } from "./layout.ts";
import { columnKinds, filledIn, isBlank, isTyped, kindOf, readsAsNote, roleOf, textOf, YEAR } from "./row-kinds.ts";
import { totalLabelOf } from "./total-rows.ts";
import type { Sheet, SourceRow } from "./typed-table.ts";

const SAMPLE_ROWS = 30;
const MAX_TITLE_ROWS = 12;
const MAX_TABLES = 100;

const keyOf = (cells: Row): string => cells.map(textOf).join("\t").trimEnd();
const isTitle = (cells: Row): boolean => filledIn(cells).length < 2 || /^\s*#\s/.test(textOf(cells[0]));

/** The rows from `start` to the next empty row, or a sample of them. */
function runFrom(rows: readonly SourceRow[], start: number): Row[] {
  const sample = rows.slice(start, start + SAMPLE_ROWS);
  const end = sample.findIndex(({ number }, index) => number !== (sample[0]?.number ?? 0) + index);
  return sample.slice(0, end < 0 ? undefined : end).map(({ cells }) => cells);
}

/** The header that follows any titles at `start`, if it stands over at least this many rows of figures or dates. */
function headerAt(rows: readonly SourceRow[], start: number, fewestRows: number): Row | undefined {
  const run = runFrom(rows, start);
  const at = run.slice(0, MAX_TITLE_ROWS).findIndex((cells) => !isTitle(cells));
  const header = run[at];
  const isName = (cell: Row[number]): boolean => !isTyped(kindOf(cell)) || YEAR.test(textOf(cell));
  if (!header?.every(isName) || totalLabelOf(header.slice(0, 1)) || readsAsNote(header[0])) return undefined;
  const below = run.slice(at + 1);
  const kinds = columnKinds(below);
  const areYears = (column: number): boolean => below.every((cells) => YEAR.test(textOf(cells[column])));
  // Above a column of years, a year is one more of them.
  if (filledIn(header).some((column) => isTyped(kindOf(header[column])) && areYears(column))) return undefined;
  const namesAll = kinds.every((kind, column) => column === 0 || !isTyped(kind) || kindOf(header[column]) !== "empty");
  const hasYears = header.some((cell) => isTyped(kindOf(cell)));
  const role = roleOf(header, kinds);
  return below.length >= fewestRows && namesAll && role === "names" && (!hasYears || below.length > 1)
    ? header
    : undefined;
}

/** Cuts rows that are not blank wherever an empty row is followed by another table's header. */
export function splitTables(rows: readonly SourceRow[]): SourceRow[][] {
  const starts: number[] = [];
  let current: Row | undefined;
  let firstTitle: number | undefined;
  for (const [index, { number }] of rows.entries()) {
    if (index > 0 && number === (rows[index - 1]?.number ?? 0) + 1) continue;
    // One row under a name, such as "Year,2024" under "Region,East", is more likely a caption than a first table.
    const header = headerAt(rows, index, current ? 1 : 2);
    if (header && keyOf(header) !== keyOf(current ?? [])) starts.push(current ? (firstTitle ?? index) : 0);
    current = header ?? current;
    const run = header ? [] : runFrom(rows, index);
    const mayBeTitle = run.length > 0 && run.every((cells) => isTitle(cells) && !totalLabelOf(cells));
    firstTitle = mayBeTitle ? (firstTitle ?? index) : undefined;
  }
  if (starts.length < 2 || starts.length > MAX_TABLES) return [[...rows]];
  return starts.map((start, index) => rows.slice(start, starts[index + 1]));
}

/** Each table among a file's rows, the main one first. With `headerRow` there is only one. */
export function findLayouts(all: readonly SourceRow[], headerRow?: number): Layout[] {
  if (headerRow !== undefined) return [findLayout(all, headerRow)];
  const layouts = splitTables(all.filter(({ cells }) => !isBlank(cells))).map((rows) => findLayout(rows));
  const [first, second, ...others] = layouts;
  if (!first || !second) return layouts;
  // A statement opens with a small summary, and its transactions follow.
  const widthOf = ({ names }: Layout): number => filledIn(names).length;
  const isSummary = widthOf(first) < widthOf(second) && first.body.length < second.body.length;
  return isSummary ? [second, first, ...others] : layouts;
}

/** The first table keeps the name, and the others are numbered. Whoever takes only the first is told of them. */
export function namedInTurn(tables: readonly Omit<Sheet, "name">[], name: string, prefix = ""): Sheet[] {
  const rows = tables.map(({ headerRows }) => headerRows?.[0]).join(", ");
  const message = `There are ${tables.length} tables, with headers in rows ${rows}. This is the first of those.`;
  return tables.map((table, index) => {
    if (index > 0) return { ...table, name: `${prefix}${index + 1}` };
    return {
      ...table,
      name,
      warnings: [...(tables.length > 1 ? [{ code: "several_tables", message }] : []), ...table.warnings],
    };
  });
}
