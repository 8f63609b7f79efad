import type { ColumnType } from "../../runtime/values/table.ts";

interface ConnectorContext {
  /** Aborts when the query is cancelled or its time is up. Pass it on to `fetch`. */
  readonly signal: AbortSignal;
}

export interface TableName {
  readonly schema: string;
  readonly table: string;
}

interface TableMetadata {
  readonly comment?: string;
  readonly columns: readonly {
    readonly name: string;
    readonly type: ColumnType;
    readonly comment?: string;
    readonly primaryKey?: boolean;
    /** A foreign key. Its schema is this table's by default. */
    readonly references?: { readonly schema?: string; readonly table: string; readonly column: string };
  }[];
}

type Awaitable<T> = T | Promise<T>;
type ConnectorRow = Readonly<Record<string, unknown>>;

/** Anything that can list tables and give their rows. A split is a part of a table, such as a page or a file. */
export interface Connector<Split = unknown> {
  listSchemas(context: ConnectorContext): Awaitable<readonly string[]>;
  listTables(schema: string, context: ConnectorContext): Awaitable<readonly string[]>;
  getMetadata(table: TableName, context: ConnectorContext): Awaitable<TableMetadata>;
  getSplits(table: TableName, context: ConnectorContext): Awaitable<readonly Split[]>;
  /** Rows as objects, keyed by column name. Several splits are read at once, and kept in their order. */
  getRows(split: Split, context: ConnectorContext): Awaitable<Iterable<ConnectorRow> | AsyncIterable<ConnectorRow>>;
}

/**
 * Declares a source of your own. Give it a name in the engine's `sources`.
 *
 * @example
 * import { createEngine, defineConnector } from "stepline";
 *
 * const stock = defineConnector({
 *   listSchemas: () => ["main"],
 *   listTables: () => ["items"],
 *   getMetadata: () => ({ columns: [{ name: "item", type: "text" }] }),
 *   getSplits: () => ["all"],
 *   getRows: () => [{ item: "teapot" }],
 * });
 * const engine = await createEngine({ sources: { stock } });
 */
export function defineConnector<Split>(connector: Connector<Split>): Connector<Split> {
  return connector;
}
