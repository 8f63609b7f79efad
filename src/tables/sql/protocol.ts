import type { ColumnType, Row } from "../../runtime/values/table.ts";
import type { Scalar } from "../../sql/dialects.ts";

/** Results up to this many rows become JavaScript rows. Larger ones stay in DuckDB's hands. */
export const MAX_ROWS_IN_MEMORY = 10_000;
export const HEAD_ROWS = 50;

/** A hidden column that rises with a row's position. Unlike `row_no`, it costs nothing on a large filtered table. */
export const ORDER = "#order";

export interface BoundTable {
  readonly name: string;
  readonly columns: readonly { readonly handle: string; readonly type: ColumnType; readonly unit?: string }[];
  /** The rows, or a query that gives their columns followed by `ORDER`. */
  readonly source: readonly Row[] | string;
  /** The first rows of such a query. */
  readonly head?: readonly Row[];
}

export interface Query {
  readonly sql: string;
  readonly parameters: readonly Scalar[];
  readonly tables: readonly BoundTable[];
  /** The hidden columns that the tables should have. */
  readonly hidden: { readonly rowNo: boolean; readonly order: boolean };
  /** Written by Stepline alone, so that it may call functions that read files. */
  readonly trusted: boolean;
  /** Without it, the query reaches no file at all. */
  readonly access?: { readonly folder: string; readonly files: readonly string[] };
  /** Where to write the result as Parquet. */
  readonly output?: string;
  /** A larger result gives only its first rows. */
  readonly maxRows: number;
  /** Whether to count the rows of such a result. */
  readonly count: boolean;
  /** What the clock shows, as ISO text. */
  readonly now?: string;
  readonly timezone?: string;
  /** Whether to look for keys that differ only in case. */
  readonly checksKeys?: boolean;
}

/** Something in a column that may make the result wrong, with cells that show it. */
export interface Doubt {
  readonly code: "keys_merged" | "ambiguous_date";
  readonly column: string;
  readonly cells: readonly string[];
}

export interface Rows {
  readonly columns: readonly {
    readonly name: string;
    readonly type: ColumnType;
    readonly isExact?: boolean;
    readonly unit?: string;
  }[];
  readonly rows: readonly Row[];
  /** Missing when the result is too large and was not counted. */
  readonly rowCount?: number;
  /** The query as it ran, if that is not as it was sent. */
  readonly sql?: string;
  readonly doubts?: readonly Doubt[];
}

export interface Fault {
  readonly fault: string;
  readonly code: "sql_error" | "budget_exceeded";
  readonly missingTable?: string;
}

export type Reply = Rows | Fault;
