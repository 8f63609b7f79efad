import type { Table } from "./values/table.ts";
import type { Value } from "./values/value.ts";

/** A `{NAME}` or `{NAME.field}` in SQL, with the value that it stands for. It must be bound, never spliced. */
export interface SqlParameter {
  /** As written, without the braces. */
  readonly name: string;
  readonly value: Value;
}

/** SQL as a program wrote it: literal text with parameters in between, which may sit inside a quoted string. */
export class SqlText {
  readonly parts: readonly (string | SqlParameter)[];

  constructor(parts: readonly (string | SqlParameter)[]) {
    this.parts = parts;
  }

  /** The SQL as written, for messages. */
  toString(): string {
    return this.parts.map((part) => (typeof part === "string" ? part : `{${part.name}}`)).join("");
  }
}

export type NamedTables = Readonly<Record<string, Table>>;

export interface SqlOptions {
  readonly signal?: AbortSignal;
  readonly timeoutMs: number;
  /** What `now()` and its kin give, and in which zone. */
  readonly now?: Date;
  readonly timezone?: string;
  readonly language?: string;
  /** Told of cells that may make the result wrong. */
  readonly warn?: (code: string, message: string, options: { readonly text: string }) => void;
}

/** One run's private use of the table engine. Tables that it returns can be read until it is closed. */
export interface SqlSession {
  /** Runs one read-only DuckDB query. Each table appears under its name, with its handles and `row_no` as columns. */
  query(query: string | SqlText, tables: NamedTables, options: SqlOptions): Promise<Table>;
  close(): Promise<void>;
}
