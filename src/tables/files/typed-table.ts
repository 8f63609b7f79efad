import type { Warning } from "../../runtime/results/result.ts";
import { type Row, Table } from "../../runtime/values/table.ts";
import { ColumnCensus, isEmpty } from "../cells/column-census.ts";
import { type ColumnPlan, type Conventions, planColumns, readCell } from "../cells/column-plan.ts";
import type { ReadOptions } from "./read-options.ts";
import { kindOf } from "./row-kinds.ts";
import { findTotalRows } from "./total-rows.ts";

/** A row as it was written, with its number in the file, from 1. */
export interface SourceRow {
  readonly number: number;
  readonly cells: Row;
}

export interface RowSetAside {
  readonly row: number;
  readonly reason: "title" | "note" | "units" | "total" | "repeated header";
  readonly text: string;
}

export interface TypedTable {
  readonly table: Table;
  readonly warnings: readonly Warning[];
  readonly setAside: readonly RowSetAside[];
  /** For each column, the currency or other unit that its cells were written with. */
  readonly units: readonly (string | undefined)[];
}

/** One table of a file, and how it was read. */
export interface Sheet extends TypedTable {
  readonly name: string;
  readonly format: "CSV" | "xlsx" | "xls" | "ods" | "JSON" | "JSON Lines" | "GeoJSON" | "KML" | "GPX" | "Parquet";
  /** What the file calls itself, in a format that has a place for it. */
  readonly title?: string;
  readonly encoding?: string;
  readonly delimiter?: string;
  /** Empty when the file has no header; absent when its format names the columns. */
  readonly headerRows?: readonly number[];
}

const NAMED_ROWS = 3;
const QUOTED_CHARACTERS = 80;

export function setAside({ number, cells }: SourceRow, reason: RowSetAside["reason"]): RowSetAside {
  const text = cells
    .filter((cell) => !isEmpty(cell))
    .join(" | ")
    .replace(/\s+/g, " ");
  return { row: number, reason, text: text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text };
}

export function listRows(rows: readonly RowSetAside[]): string {
  const named = rows.slice(0, NAMED_ROWS).map(({ row, text }) => `row ${row} (${text})`);
  return named.join(", ") + (rows.length > NAMED_ROWS ? ` and ${rows.length - NAMED_ROWS} more` : "");
}

export function totalWarnings(
  totals: readonly RowSetAside[],
  doubtful: readonly RowSetAside[],
  halves: readonly RowSetAside[],
): Warning[] {
  const gone = `Set aside as totals, so that sums do not double: ${listRows(totals)}. Set keepTotals to keep them.`;
  const kept = `Kept as data, although labelled as a total or a balance, because the figures do not add up: ${listRows(doubtful)}. A sum may need to leave them out.`;
  const doubled = `The other rows add up to twice the total in ${listRows(halves)}, so some are probably subtotals, and a sum will double.`;
  return [
    ...(totals.length > 0 ? [{ code: "total_rows", message: gone }] : []),
    ...(doubtful.length > 0 ? [{ code: "possible_total_rows", message: kept }] : []),
    ...(halves.length > 0 ? [{ code: "possible_total_rows", message: doubled }] : []),
  ];
}

const FIRST_ROWS = 30;

/** Names the cell that made text of a column whose first rows are nearly all figures. */
export function mixedWarnings(
  header: readonly string[],
  rows: readonly Row[],
  censuses: readonly ColumnCensus[],
  plans: readonly ColumnPlan[],
): Warning[] {
  return censuses.flatMap(({ stray }, column) => {
    if (stray === undefined || plans[column]?.type !== "text") return [];
    const kinds = rows.slice(0, FIRST_ROWS).map((row) => kindOf(row[column]));
    const [figures = 0, words = 0] = ["number", "word"].map((kind) => kinds.filter((each) => each === kind).length);
    if (figures < 5 || figures < words * 3) return [];
    const name = header[column] ? `"${header[column]}"` : column + 1;
    return { code: "mixed_column", message: `Column ${name} is text, because "${stray}" is not a number.` };
  });
}

export function censusOf(rows: readonly Row[], width: number): ColumnCensus[] {
  return Array.from({ length: width }, (_, column) => {
    const census = new ColumnCensus();
    for (const row of rows) census.add(row[column]);
    return census;
  });
}

/** For each column of figures, the unit in its cells, or else the one that the file `states` for it. */
export function unitsOf(plans: readonly ColumnPlan[], states: readonly (string | undefined)[]): (string | undefined)[] {
  return plans.map((plan, index) => ("mark" in plan ? (plan.unit ?? states[index]) : undefined));
}

/** Sets total rows aside and gives each column the one type that all its cells fit. */
export function typeTable(
  header: readonly string[],
  body: readonly SourceRow[],
  conventions: Conventions & ReadOptions,
  units: readonly (string | undefined)[] = [],
): TypedTable {
  const found = findTotalRows(conventions.keepTotals ? [] : body.map(({ cells }) => cells));
  const [totals = [], doubtful = [], halves = []] = [found.totals, found.doubtful, found.halves].map((positions) =>
    positions.flatMap((index) => (body[index] ? setAside(body[index], "total") : [])),
  );
  const gone = new Set(found.totals);
  const rows = body.filter((_, index) => !gone.has(index)).map(({ cells }) => cells);
  const censuses = censusOf(rows, header.length);
  const { plans, warnings } = planColumns(header, censuses, conventions);
  // Rows that a caller passed are as the caller meant them.
  if (!conventions.keepsAmbiguousDates) warnings.push(...mixedWarnings(header, rows, censuses, plans));
  // The table itself tells geometries from other objects.
  const columns = plans.map(({ type }, index) =>
    type === "json" ? (header[index] ?? "") : { header: header[index] ?? "", type },
  );
  const typed = rows.map((row) => plans.map((plan, index) => readCell(row[index], plan)));
  return {
    table: new Table(columns, typed),
    warnings: [...totalWarnings(totals, doubtful, halves), ...warnings],
    setAside: totals,
    units: unitsOf(plans, units),
  };
}
