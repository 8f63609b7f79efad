import type { Row, Table } from "../../../runtime/values/table.ts";
import { quoteText } from "../../../sql/dialects.ts";
import { ColumnCensus } from "../../cells/column-census.ts";
import { type Conventions, planColumns } from "../../cells/column-plan.ts";
import type { WorkspaceSession } from "../../sql/workspace.ts";
import { shortRowsWarning } from "../csv.ts";
import { repeatsHeader } from "../layout.ts";
import type { ReadOptions } from "../read-options.ts";
import { textOf } from "../row-kinds.ts";
import { findTotalRows, isFigure, type SummedRows, TOTAL_LABEL } from "../total-rows.ts";
import {
  censusOf,
  mixedWarnings,
  type SourceRow,
  setAside,
  type TypedTable,
  totalWarnings,
  unitsOf,
} from "../typed-table.ts";
import { cellSql, numberSql, trimmedSql } from "./cell-sql.ts";
import { renamed } from "./plain-scan.ts";
import { END_MARK, IrregularText, readCsvCall, rowsAbove, type Sample } from "./sample.ts";
import { columnAt } from "./sql-text.ts";

const TIMEOUT_MS = 600_000;
const FIRST_ROWS = "n <= 1000";
const PAGE_ROWS = 20_000;
const MAX_LABELLED_ROWS = 100_000;

/** A file's rows as trimmed text, from which rows can be left out. Positions count from 1, as `row_no` does. */
class TextRows {
  readonly #table: Table;
  readonly #session: WorkspaceSession;
  readonly #dropped: number[] = [];
  last: number;

  constructor(table: Table, last: number, session: WorkspaceSession) {
    this.#table = table;
    this.#session = session;
    this.last = last;
  }

  drop(rows: readonly SourceRow[]): void {
    for (const { number } of rows) this.#dropped.push(number);
  }

  /** The query sees the remaining rows as `kept`, with their positions as `n`. */
  query(sql: string): Promise<Table> {
    const cells = this.#table.handles.join(", ");
    const others = this.#dropped.length > 0 ? `AND row_no NOT IN (SELECT unnest([${this.#dropped}]))` : "";
    const kept = `SELECT row_no AS n, ${cells} FROM T WHERE row_no <= ${this.last} AND strlen(concat(${cells})) > 0 ${others}`;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    return this.#session.query(
      `WITH kept AS NOT MATERIALIZED (${kept}) ${sql}`,
      { T: this.#table },
      { signal, timeoutMs: TIMEOUT_MS },
    );
  }

  async where(test: string): Promise<SourceRow[]> {
    const found = await this.query(`SELECT * FROM kept WHERE ${test} ORDER BY n LIMIT ${MAX_LABELLED_ROWS + 1}`);
    return (await found.rows()).map(([number, ...cells]) => ({ number: Number(number), cells }));
  }
}

async function loadText(sample: Sample, session: WorkspaceSession): Promise<TextRows> {
  const { length } = sample.layout.names;
  const cells = Array.from({ length }, (_, position) => `${trimmedSql(columnAt(position))} AS ${columnAt(position)}`);
  // An empty cell stays '', so that NULL means a cell that the row lacks.
  const call = readCsvCall(
    sample,
    length,
    `null_padding = true, parallel = false, nullstr = ${quoteText(`${END_MARK}!`)}`,
  );
  const table = await session.scanFile(sample.path, `SELECT ${cells.join(", ")} FROM ${call}`);
  // DuckDB drops whatever follows an open quote, without a word.
  const [last] = await table.rows({ offset: Math.max(0, table.rowCount - 1) });
  if (last?.[0] !== END_MARK)
    throw new IrregularText(`A quote is not closed, near row ${rowsAbove(sample.layout) + table.rowCount}.`);
  const rows = new TextRows(table, table.rowCount - 1, session);
  if (sample.notes.length === 0) return rows;
  const notes = await rows.query(`SELECT n FROM kept ORDER BY n DESC LIMIT ${sample.notes.length}`);
  rows.last = Number(notes.head.at(-1)?.[0]) - 1;
  return rows;
}

/** The labelled rows, and between them the sums of all the others, which is all that `findTotalRows` needs. */
async function withSums(
  labelled: readonly SourceRow[],
  width: number,
  rows: TextRows,
): Promise<(SourceRow | SummedRows)[]> {
  const positions = new Set(labelled.map(({ number }) => number));
  const first = (await rows.where(FIRST_ROWS)).filter(({ number }) => !positions.has(number));
  const sums = censusOf(
    first.map(({ cells }) => cells),
    width,
  ).map(({ marks }, position) => {
    if (!labelled.some(({ cells }) => isFigure(cells[position]))) return ["0", "0"];
    // A mark that the first rows rule out would send every cell through JavaScript for nothing.
    return ([".", ","] as const).map(
      (mark) => `sum(${numberSql(columnAt(position), marks.has(mark) ? mark : ([...marks.keys()][0] ?? "."))})`,
    );
  });
  const starts = `(SELECT unnest([${[0, ...positions]}])::BIGINT AS start)`;
  const found = await rows.query(
    `SELECT start, count(*), ${sums.flat().join(", ")} FROM kept ASOF JOIN ${starts} ON n >= start WHERE n <> start GROUP BY start`,
  );
  const after = new Map<number, SummedRows>();
  for (const [start, count, ...figures] of await found.rows())
    after.set(Number(start), {
      rows: Number(count),
      sums: sums.map((_, at) => [Number(figures[at * 2]), Number(figures[at * 2 + 1])]),
    });
  return [after.get(0), ...labelled.flatMap((row) => [row, after.get(row.number)])].filter(
    (entry) => entry !== undefined,
  );
}

async function totalsAmong(labelled: readonly SourceRow[], width: number, rows: TextRows): Promise<SourceRow[][]> {
  if (labelled.length === 0) return [[], []];
  const entries = await withSums(labelled, width, rows);
  const { totals, doubtful, halves } = findTotalRows(
    entries.map((entry): Row | SummedRows => ("cells" in entry ? entry.cells : entry)),
  );
  return [totals, doubtful, halves].map((positions) =>
    positions.map((index) => entries[index]).filter((entry) => entry !== undefined && "cells" in entry),
  );
}

/** Shows the census the least and the greatest cell of each group of cells that the rules cannot tell apart. */
async function survey(census: ColumnCensus, cell: string, likeness: string, rows: TextRows): Promise<void> {
  const found = await rows.query(
    `SELECT min(${cell}), max(${cell}) FROM kept GROUP BY ${likeness} COLLATE C ORDER BY min(n)`,
  );
  for (let offset = 0; offset < found.rowCount && !census.isText; offset += PAGE_ROWS)
    for (const text of (await found.rows({ offset, limit: PAGE_ROWS })).flat()) census.add(text);
}

async function censusOfColumn(position: number, first: readonly SourceRow[], rows: TextRows): Promise<ColumnCensus> {
  const cell = columnAt(position);
  const census = new ColumnCensus();
  for (const { cells } of first) census.add(cells[position]);
  const mayBeDates = (): boolean => census.hasValues && census.orders.size > 0;
  // Among numbers, digits differ only in being 0 or not. Among dates, only the minutes and seconds do not matter.
  if (!census.isText && !mayBeDates()) await survey(census, cell, `translate(${cell}, '23456789', '11111111')`, rows);
  if (mayBeDates())
    await survey(census, cell, `regexp_replace(${cell}, ':[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?', ':')`, rows);
  return census;
}

/** Loads a file as text and applies to it, in DuckDB, every rule that a small file gets. */
export async function scanFully(
  sample: Sample,
  options: ReadOptions & Conventions,
  session: WorkspaceSession,
): Promise<TypedTable> {
  const { layout } = sample;
  const { names } = layout;
  const rows = await loadText(sample, session);
  const inFile = ({ number, cells }: SourceRow): SourceRow => ({ number: number + rowsAbove(sample.layout), cells });

  const likeHeader = layout.header.map(({ cells }) =>
    cells.map((text, at) => `coalesce(${columnAt(at)}, '') = ${quoteText(textOf(text))}`).join(" AND "),
  );
  const repeats = (await rows.where(likeHeader.join(" OR ") || "false")).filter(({ cells }) =>
    repeatsHeader(cells, layout),
  );
  rows.drop(repeats);
  const isLabel = names.map(
    (_, position) => `regexp_matches(${columnAt(position)}, ${quoteText(`(?i)${TOTAL_LABEL}`)})`,
  );
  const mayLackLabel = `(n = ${rows.last} AND coalesce(${columnAt(0)}, '') = '')`;
  const labelled = options.keepTotals ? [] : await rows.where([...isLabel, mayLackLabel].join(" OR "));
  const isTooMany = labelled.length > MAX_LABELLED_ROWS;
  const [totals = [], doubtful = [], halves = []] = isTooMany ? [] : await totalsAmong(labelled, names.length, rows);
  rows.drop(totals);
  const short = await rows.where(`${columnAt(Math.max(0, names.findLastIndex(Boolean)))} IS NULL`);

  const first = await rows.where(FIRST_ROWS);
  const censuses: ColumnCensus[] = [];
  for (const position of names.keys()) censuses.push(await censusOfColumn(position, first, rows));
  const kept = [...names.keys()].filter((at) => names[at] || censuses[at]?.hasValues || censuses[at]?.hasMissing);
  const headers = kept.map((position) => names[position] ?? "");
  const keptCensuses = censuses.filter((_, position) => kept.includes(position));
  const { plans, warnings } = planColumns(headers, keptCensuses, options);
  const firstCells = first.map(({ cells }) => kept.map((position) => cells[position] ?? null));
  warnings.push(...mixedWarnings(headers, firstCells, keptCensuses, plans));
  const selected = plans.map((plan, index) => `${cellSql(columnAt(kept[index] ?? 0), plan)} AS typed_${index}`);
  const table = await rows.query(`SELECT ${selected.join(", ")} FROM kept ORDER BY n`);

  const [gone = [], unsure = [], halved = []] = [totals, doubtful, halves].map((found) =>
    found.map((row) => setAside(inFile(row), "total")),
  );
  const message = `More than ${MAX_LABELLED_ROWS} rows are labelled like totals, and all were kept as data.`;
  return {
    table: renamed(table, headers, plans),
    warnings: [
      ...totalWarnings(gone, unsure, halved),
      ...(isTooMany ? [{ code: "possible_total_rows", message }] : []),
      ...warnings,
      ...shortRowsWarning(short.map(inFile)),
    ],
    setAside: [
      ...repeats.map((row) => setAside(inFile(row), "repeated header")),
      ...gone,
      ...sample.notes.map(({ cells }, index) => setAside(inFile({ number: rows.last + 1 + index, cells }), "note")),
    ],
    units: unitsOf(
      plans,
      kept.map((position) => layout.units[position]),
    ),
  };
}
