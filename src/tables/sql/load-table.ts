import type { DuckDBAppender, DuckDBConnection } from "@duckdb/node-api";
import type { Cell, ColumnType, Row } from "../../runtime/values/table.ts";
import { quoteName } from "../../sql/dialects.ts";
import { type BoundTable, ORDER, type Query } from "./protocol.ts";
import { tableView } from "./relations.ts";

const SQL_TYPES: Readonly<Record<ColumnType, string>> = {
  text: "VARCHAR",
  integer: "BIGINT",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  geometry: "JSON",
  json: "JSON",
};
const MOST_DECIMALS = 18;

/** Makes a table visible to this connection alone, until it closes. */
export async function loadTable(
  connection: DuckDBConnection,
  { name, columns, source }: BoundTable,
  hidden: Query["hidden"],
): Promise<void> {
  if (typeof source === "string") {
    await connection.run(`CREATE TEMP VIEW ${quoteName(name)} AS ${tableView(source, columns, hidden)}`);
    return;
  }
  const types = columns.map(({ type }, index) => sqlType(type, source, index));
  const positions = [...(hidden.rowNo ? ["row_no"] : []), ...(hidden.order ? [ORDER] : [])];
  const definitions = [
    ...columns.map(({ handle }, index) => `${quoteName(handle)} ${types[index]}`),
    ...positions.map((position) => `${quoteName(position)} BIGINT`),
  ];
  await connection.run(`CREATE TEMP TABLE ${quoteName(name)} (${definitions.join(", ")})`);
  const appender = await connection.createAppender(name, "main", "temp");
  for (const [position, row] of source.entries()) {
    for (const [index, type] of types.entries()) append(appender, row[index] ?? null, type);
    for (const _ of positions) appender.appendInteger(position + 1);
    appender.endRow();
  }
  appender.closeSync();
}

function sqlType(type: ColumnType, rows: readonly Row[], index: number): string {
  const isNumeric = type === "integer" || type === "number";
  const texts =
    isNumeric || type === "timestamp" ? rows.map((row) => row[index]).filter((cell) => typeof cell === "string") : [];
  // No type of DuckDB's keeps a time's own offset, and a plan's times must stay local.
  if (type === "timestamp" && texts.some((text) => /:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)$/.test(text))) return "VARCHAR";
  if (!isNumeric || texts.length === 0) return SQL_TYPES[type];
  if (type === "integer") return "HUGEINT";
  const decimals = rows.reduce((most: number, row) => Math.max(most, String(row[index]).split(".")[1]?.length ?? 0), 0);
  return `DECIMAL(38, ${Math.min(decimals, MOST_DECIMALS)})`;
}

function append(appender: DuckDBAppender, cell: Cell, type: string): void {
  if (cell === null) appender.appendNull();
  else if (typeof cell === "number" && (type === "DOUBLE" || type === "BIGINT")) appender.appendDouble(cell);
  else appender.appendVarchar(type === "JSON" || typeof cell === "object" ? JSON.stringify(cell) : String(cell));
}
