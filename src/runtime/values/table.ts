import { suggest } from "../checking/suggest.ts";
import { StepError } from "../errors.ts";
import { handleOf, handlesOf } from "./handles.ts";

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Dates and times are ISO text. So are numbers that a double cannot hold exactly, in `integer` and `number` columns. */
export type Cell = Json;
export type Row = readonly Cell[];
export type RowRecord = { readonly [key: string]: Cell };

export const COLUMN_TYPES = [
  "text",
  "integer",
  "number",
  "boolean",
  "date",
  "time",
  "timestamp",
  "geometry",
  "json",
] as const;

/** A `geometry` cell is a GeoJSON geometry; a `json` cell is any list or object. */
export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface Column {
  /** As people wrote it, and as results show it. */
  readonly header: string;
  /** As prompts show it and SQL names it. */
  readonly handle: string;
  readonly type: ColumnType;
  /** It only came along with a place. JOIN and COMBINE do not match rows by it, and it gives way to a column of its name. */
  readonly carried?: boolean;
  /** The currency or other unit that its cells were written with, such as `$` or `%`. */
  readonly unit?: string;
}

/** A header, whose type is then taken from the cells, or a header with its type. */
export type ColumnSpec = string | Omit<Column, "handle">;

export interface RowRange {
  readonly offset?: number;
  readonly limit?: number;
  /** Positions of the columns wanted; all by default. */
  readonly columns?: readonly number[];
}

/** Rows that live outside JavaScript. */
export interface RowStorage {
  readonly rowCount: number;
  /** The first rows, for previews. */
  readonly head: readonly Row[];
  read(range: RowRange): Promise<Row[]>;
}

/** What is known of a caller's table besides its cells. A table made from it does not inherit this. */
export interface TableNotes {
  readonly caption?: string;
}

/**
 * An immutable table. A small one holds its rows; a large one holds its first rows and reads the rest on demand.
 *
 * @example
 * const fees = new Table(["name", "fee"], [["Kinkaku-ji", 500]]);
 * const [first] = await fees.records();
 */
export class Table {
  readonly columns: readonly Column[];
  readonly rowCount: number;
  /** The rows in memory: all of them, unless the table has `storage`. */
  readonly head: readonly Row[];
  readonly storage: RowStorage | undefined;
  /** How a map should draw the rows. It appears as `style` in the result's GeoJSON. */
  readonly style: RowRecord | undefined;
  readonly notes: TableNotes | undefined;

  constructor(
    columns: readonly ColumnSpec[],
    rows: readonly Row[] | RowStorage,
    style?: RowRecord,
    notes?: TableNotes,
  ) {
    const stored = "read" in rows;
    const head = stored ? rows.head : rows;
    const headers = columns.map((column) => (typeof column === "string" ? column : column.header));
    this.columns = handlesOf(headers).map((handle, index) => {
      const column = columns[index];
      return {
        header: headers[index] ?? "",
        handle,
        type: typeof column === "object" ? column.type : typeOf(head, index),
        ...(typeof column === "object" && column.carried && { carried: true }),
        ...(typeof column === "object" && column.unit && { unit: column.unit }),
      };
    });
    this.head = head;
    this.rowCount = stored ? rows.rowCount : rows.length;
    this.storage = stored ? rows : undefined;
    this.style = style;
    this.notes = notes;
  }

  /** Give `columns` when there may be no records, so that an empty table keeps its shape. */
  static fromRecords(
    records: readonly { readonly [key: string]: Cell | undefined }[],
    columns: readonly ColumnSpec[] = [...new Set(records.flatMap(Object.keys))],
  ): Table {
    const headers = columns.map((column) => (typeof column === "string" ? column : column.header));
    const rows = records.map((record) =>
      headers.map((key) => (Object.hasOwn(record, key) ? (record[key] ?? null) : null)),
    );
    return new Table(columns, rows);
  }

  get handles(): string[] {
    return this.columns.map((column) => column.handle);
  }

  /** The position of the column with this handle or header, or -1. */
  indexOf(name: string): number {
    const byHandle = this.columns.findIndex((column) => column.handle === name);
    if (byHandle >= 0) return byHandle;
    const byHeader = this.columns.findIndex((column) => column.header === name);
    return byHeader >= 0 ? byHeader : this.handles.indexOf(handleOf(name));
  }

  /** Like `indexOf`, but fails with the valid choices. */
  require(name: string): number {
    const index = this.indexOf(name);
    if (index >= 0) return index;
    throw new StepError(`There is no column \`${name}\`. ${suggest(name, this.handles) ?? ""}`.trim(), {
      code: "unknown_column",
    });
  }

  async rows(range: RowRange = {}): Promise<readonly Row[]> {
    const { offset = 0, limit = this.rowCount, columns } = range;
    const end = Math.min(offset + limit, this.rowCount);
    if (this.storage && end > this.head.length) return this.storage.read({ offset, limit: end - offset, columns });
    const rows = this.head.slice(offset, end);
    return columns ? rows.map((row) => columns.map((index) => row[index] ?? null)) : rows;
  }

  /** Rows as objects keyed by handle. */
  async records(range: Omit<RowRange, "columns"> = {}): Promise<RowRecord[]> {
    const { handles } = this;
    const rows = await this.rows(range);
    return rows.map((row) => Object.fromEntries(handles.map((handle, index) => [handle, row[index] ?? null])));
  }

  async column(name: string): Promise<Cell[]> {
    const rows = await this.rows({ columns: [this.require(name)] });
    return rows.map((row) => row[0] ?? null);
  }

  /** This table with the columns of `added`, which has a row for each row here. A column of the same name is replaced. */
  async beside(added: Table): Promise<Table> {
    const columns: ColumnSpec[] = [...this.columns];
    const { handles } = this;
    const targets = added.columns.map((column) => {
      const existing = handles.indexOf(column.handle);
      const target = existing >= 0 ? existing : columns.length;
      columns[target] = { ...column, header: this.columns[existing]?.header ?? column.header };
      return target;
    });
    const addedRows = await added.rows();
    const rows = (await this.rows()).map((row, rowIndex) => {
      const cells = [...row];
      for (const [index, target] of targets.entries()) cells[target] = addedRows[rowIndex]?.[index] ?? null;
      return cells;
    });
    return new Table(columns, rows);
  }
}

function typeOf(rows: readonly Row[], index: number): ColumnType {
  const types = new Set<ColumnType>();
  for (const row of rows) {
    const cell = row[index] ?? null;
    if (cell !== null) types.add(cellType(cell));
  }
  if (types.has("number")) types.delete("integer");
  if (types.size > 1) return types.has("json") || types.has("geometry") ? "json" : "text";
  return [...types][0] ?? "text";
}

function cellType(cell: NonNullable<Cell>): ColumnType {
  if (typeof cell === "number") return Number.isSafeInteger(cell) ? "integer" : "number";
  if (typeof cell === "boolean") return "boolean";
  if (typeof cell === "string") return "text";
  return "type" in cell && ("coordinates" in cell || "geometries" in cell) ? "geometry" : "json";
}
