import { OptionsError } from "../../runtime/errors.ts";
import type { Row } from "../../runtime/values/table.ts";
import {
  type CellKind,
  columnKinds,
  filledIn,
  isTyped,
  kindOf,
  readsAsNote,
  roleOf,
  textOf,
  YEAR,
} from "./row-kinds.ts";
import type { SourceRow } from "./typed-table.ts";

export interface Header {
  readonly names: readonly string[];
  /** Where the header starts and where the data starts, among the rows given. They are equal if there is no header. */
  readonly start: number;
  readonly end: number;
}

const MAX_TITLE_ROWS = 50;
const SAMPLE_ROWS = 30;
const MAX_HEADER_ROWS = 3;

const cellsAt = (rows: readonly SourceRow[], index: number): Row => rows[index]?.cells ?? [];

function kindsBelow(rows: readonly SourceRow[], index: number): CellKind[] {
  return columnKinds(rows.slice(index + 1, index + 1 + SAMPLE_ROWS).map(({ cells }) => cells));
}

function touchesNext(rows: readonly SourceRow[], index: number): boolean {
  return rows[index + 1]?.number === (rows[index]?.number ?? Number.NaN) + 1;
}

/** A merged title repeats one text. */
function breadthOf(row: Row): number {
  const texts = filledIn(row).map((column) => textOf(row[column]));
  return new Set(texts).size === 1 && texts.length > 2 ? 1 : texts.length;
}

/** The first row that is about as wide as the table. */
function firstWideRow(rows: readonly SourceRow[]): number {
  const breadths = rows.slice(0, MAX_TITLE_ROWS + SAMPLE_ROWS).map(({ cells }) => breadthOf(cells));
  const widest = Math.max(...breadths);
  const found = breadths.slice(0, MAX_TITLE_ROWS).findIndex((breadth, index) => {
    const cells = cellsAt(rows, index);
    const isNote = readsAsNote(cells[filledIn(cells)[0] ?? 0]) || (breadth <= 2 && /[:：]$/.test(textOf(cells[0])));
    const isApart = index + 1 < rows.length && !touchesNext(rows, index);
    const nextNames = (): boolean => roleOf(cellsAt(rows, index + 1), kindsBelow(rows, index + 1)) === "names";
    if (breadth === widest) return !((isNote || isApart) && nextNames() && breadths[index + 1] === widest);
    if (breadth * 2 <= widest || isNote) return false;
    // The last of some lines such as "Region,East" stands apart from the table.
    const gap = breadths.findIndex((_, later) => later >= index && !touchesNext(rows, later));
    return !(
      breadths[gap + 1] === widest &&
      breadths.slice(index, gap + 1).every((each) => each < widest) &&
      roleOf(cellsAt(rows, gap + 1), kindsBelow(rows, gap + 1)) !== "data"
    );
  });
  return Math.max(found, 0);
}

/** Whether `upper` groups the names in `lower`, as `Sales,,` does `Q1,Q2`, or `lower` gives the units of `upper`. */
function areOneHeader(rows: readonly SourceRow[], index: number): boolean {
  const [upper, lower] = [cellsAt(rows, index), cellsAt(rows, index + 1)];
  if (!touchesNext(rows, index) || index + 2 >= rows.length) return false;
  const role = roleOf(lower, kindsBelow(rows, index + 1));
  const [above, beneath] = [filledIn(upper), filledIn(lower)];
  const [first = 0] = above;
  const spans = beneath.some(
    (column) => column > first && ["", textOf(upper[column - 1])].includes(textOf(upper[column])),
  );
  const standsAlone = above.some((column) => !beneath.includes(column));
  if (role !== "names") {
    const areWords = beneath.every((column) => kindOf(lower[column]) === "word");
    return role === "unknown" && areWords && spans && standsAlone && above.length > 1 && !beneath.includes(first);
  }
  const isNote = (column: number): boolean => readsAsNote(upper[column]) || /[:：]|現在/.test(textOf(upper[column]));
  const isTitle = breadthOf(upper) === 1 && first <= (beneath[0] ?? 0) && !standsAlone;
  if (isTitle || above.some(isNote) || above.some((column) => kindOf(upper[column]) === "date")) return false;
  const areUnits = beneath.every((column) => /^[(（[].*[)）\]]$/.test(textOf(lower[column])));
  const leadsNames =
    first === beneath[0] && above.length === 2 && above[1] === first + 1 && beneath.length > 3 && !standsAlone;
  return (spans && !leadsNames) || areUnits || (standsAlone && !beneath.includes(first) && above.length > 1);
}

/** A group's name reaches to the right, over the names below it, until the next group. */
function joinNames(levels: readonly Row[]): string[] {
  const width = Math.max(...levels.map((row) => row.length));
  let previous: string[] = [];
  return Array.from({ length: width }, (_, column) => {
    const own = levels.map((row) => textOf(row[column]));
    const first = own.findIndex(Boolean);
    const parts = own.map((text, level) =>
      level < first && previous.slice(level + 1).some(Boolean) ? (previous[level] ?? "") : text,
    );
    previous = parts;
    return [...new Set(parts.filter(Boolean))].join(" ");
  });
}

/** Years name columns, unless they stand over more years, or in no order. */
function isData(rows: readonly SourceRow[], index: number): boolean {
  const cells = cellsAt(rows, index);
  const typed = filledIn(cells).filter((column) => isTyped(kindOf(cells[column])));
  const isYear = (row: Row, column: number): boolean => YEAR.test(textOf(row[column]));
  const kinds = kindsBelow(rows, index);
  if (typed.length === 0 || !typed.every((column) => isYear(cells, column))) return roleOf(cells, kinds) === "data";
  if (filledIn(cells).some((column) => isTyped(kinds[column]) && kindOf(cells[column]) === "word")) return false;
  const below = rows.slice(index + 1, index + 1 + SAMPLE_ROWS).map((row) => row.cells);
  const overYears = below.length > 1 && typed.every((column) => below.every((row) => isYear(row, column)));
  const years = [...new Set(typed.map((column) => Number(textOf(cells[column]))))];
  const directions = new Set(years.slice(1).map((year, at) => year > (years[at] ?? 0)));
  return overYears || directions.size > 1;
}

/** Finds the header among rows that are not blank. With `headerRow`, it is that row alone. */
export function findHeader(rows: readonly SourceRow[], headerRow?: number): Header {
  if (headerRow === 0) return { names: [], start: 0, end: 0 };
  if (headerRow !== undefined) {
    const start = rows.findIndex(({ number }) => number === headerRow);
    if (start < 0)
      throw new OptionsError(`headerRow (--header-row) is ${headerRow}, but that row is empty or past the end.`);
    return { names: cellsAt(rows, start).map(textOf), start, end: start + 1 };
  }

  let start = firstWideRow(rows);
  const cells = cellsAt(rows, start);
  if (isData(rows, start)) {
    // A header with few names looks like a title.
    const isUnderHeader = start > 0 && touchesNext(rows, start - 1) && cellsAt(rows, start - 1).length >= cells.length;
    if (!isUnderHeader) return { names: [], start, end: start };
    start--;
  }
  let end = start + 1;
  while (end - start < MAX_HEADER_ROWS && areOneHeader(rows, end - 1)) end++;
  while (start > 0 && end - start < MAX_HEADER_ROWS && areOneHeader(rows, start - 1)) start--;
  return { names: joinNames(rows.slice(start, end).map((row) => row.cells)), start, end };
}
