import { StepError } from "../runtime/errors.ts";
import type { Run } from "../runtime/executing/run.ts";
import type { Cell, Row, Table } from "../runtime/values/table.ts";

export interface ColumnProfile {
  readonly blankShare: number;
  /** A text column's distinct values, when they are few. */
  readonly values?: readonly string[];
  /** A column of dates' earliest and latest. */
  readonly range?: readonly [Cell, Cell];
}

export interface TableProfile {
  /** For the first `MOST_COLUMNS`. */
  readonly columns: readonly ColumnProfile[];
  /** It comes from some of the rows, so the others may hold more values. */
  readonly isSampled: boolean;
  readonly lastRows: readonly Row[];
}

export const MOST_COLUMNS = 60;
const FEW_VALUES = 12;
const LAST_ROWS = 2;
/** Beyond this many rows a sample is read, so that the time stays about the same at any size. */
const SCANNED_ROWS = 200_000;
const SCAN_MS = 2_000;

const profiles = new WeakMap<Table, TableProfile>();
const isDated = (type: string): boolean => type === "date" || type === "timestamp";

/** A table never changes, so one that every question sees is read once. */
export async function profileOf(table: Table, run: Run): Promise<TableProfile> {
  const known = profiles.get(table);
  if (known) return known;
  const scanned = table.storage && (await scanStored(table, run));
  const lastRows = await run.within(table.rows({ offset: Math.max(0, table.rowCount - LAST_ROWS) }));
  const profile = { ...(scanned ?? scanHead(table)), lastRows };
  profiles.set(table, profile);
  return profile;
}

function scanHead({ columns, head, rowCount }: Table): Omit<TableProfile, "lastRows"> {
  const stride = Math.ceil(head.length / SCANNED_ROWS);
  const rows = head.filter((_, index) => index % stride === 0);
  const profiled = columns.slice(0, MOST_COLUMNS).map(({ type }, index): ColumnProfile => {
    const values = new Set<string>();
    let blanks = 0;
    let range: [string, string] | undefined;
    for (const row of rows) {
      const cell = row[index] ?? null;
      if (cell === null) blanks++;
      else if (type === "text" && values.size <= FEW_VALUES) values.add(String(cell));
      else if (isDated(type) && typeof cell === "string") {
        range ??= [cell, cell];
        if (cell < range[0]) range[0] = cell;
        if (cell > range[1]) range[1] = cell;
      }
    }
    return { blankShare: blanks / (rows.length || 1), values: ifFew([...values]), range };
  });
  return { columns: profiled, isSampled: rows.length < rowCount };
}

async function scanStored(table: Table, run: Run): Promise<Omit<TableProfile, "lastRows"> | undefined> {
  const columns = table.columns.slice(0, MOST_COLUMNS);
  // Handles hold only letters, digits and `_`, so they are safe in quotes.
  const aggregates = columns.flatMap(({ handle, type }) => {
    const name = `"${handle}"`;
    const values = type === "text" ? `approx_top_k(${name}, ${FEW_VALUES + 1})` : "NULL";
    return [`1 - count(${name}) / count(*)`, isDated(type) ? `[min(${name}), max(${name})]` : values];
  });
  const isSampled = table.rowCount > SCANNED_ROWS;
  const percent = ((100 * SCANNED_ROWS) / table.rowCount).toFixed(4);
  const selected = aggregates.map((aggregate, index) => `${aggregate} AS c${index}`).join(", ");
  const query = `SELECT ${selected} FROM data${isSampled ? ` USING SAMPLE ${percent}% (system, 1)` : ""}`;
  try {
    const found = await run.sql.query(query, { data: table }, { signal: run.signal, timeoutMs: SCAN_MS });
    const [row = []] = found.head;
    const profiled = columns.map(({ type }, index): ColumnProfile => {
      const list = [row[2 * index + 1] ?? []].flat().filter((cell) => typeof cell === "string");
      const [first, last] = list;
      const blankShare = Number(row[2 * index]);
      return isDated(type)
        ? { blankShare, range: first && last ? [first, last] : undefined }
        : { blankShare, values: ifFew(list) };
    });
    return { columns: profiled, isSampled };
  } catch (error) {
    run.signal.throwIfAborted();
    // The first rows will do for a table that cannot be scanned in time.
    if (error instanceof StepError && error.code === "budget_exceeded") return undefined;
    throw error;
  }
}

function ifFew(values: readonly string[]): string[] | undefined {
  return values.length > 0 && values.length <= FEW_VALUES ? values.toSorted() : undefined;
}
