import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  type DuckDBConnection,
  type DuckDBPreparedStatement,
  DuckDBTypeId,
  SQLNULL,
  VARCHAR,
} from "@duckdb/node-api";
import { quoteText, type Scalar } from "../../sql/dialects.ts";
import { ensureReadOnly } from "./guard.ts";
import { loadTable } from "./load-table.ts";
import { HEAD_ROWS, type Query, type Rows } from "./protocol.ts";
import { parquetRelation } from "./relations.ts";
import { columnType, toCell } from "./result-cells.ts";

/** Runs a query on a connection of its own. */
export async function execute(connection: DuckDBConnection, query: Query): Promise<Rows> {
  const { sql, parameters, tables, hidden, output, maxRows } = query;
  if (!query.trusted)
    await ensureReadOnly(
      connection,
      sql,
      tables.map(({ name }) => name),
    );
  for (const table of tables) await loadTable(connection, table, hidden);
  if (output === undefined) {
    // The count can start only once the first result has been read to its end.
    const bounded = query.count ? `SELECT * FROM (${sql}) LIMIT ${maxRows + 1}` : sql;
    const first = await readRows(await prepare(connection, bounded, parameters), maxRows, query.count);
    if (first.rowCount !== undefined || !query.count) return first;
    const counted = await (await prepare(connection, `SELECT count(*) FROM (${sql})`, parameters)).runAndReadAll();
    return { ...first, rowCount: Number(counted.value(0, 0)) };
  }

  const shape = await (await prepare(connection, `DESCRIBE ${sql}`, parameters)).runAndReadAll();
  const described = shape
    .getRows()
    .map(([name, type], index) => ({ name: String(name), type: String(type), alias: `c${index}` }));
  // Parquet would round a sum of integers, which is a HUGEINT, to a double.
  const kept = described.map(({ type, alias }) =>
    type === "HUGEINT" ? `${alias}::DECIMAL(38, 0) AS ${alias}` : alias,
  );
  const source = `SELECT ${kept.join(", ")} FROM (${sql}) AS result(${described.map(({ alias }) => alias).join(", ")})`;
  const written = await (
    await prepare(connection, `COPY (${source}) TO ${quoteText(output)} (FORMAT parquet)`, parameters)
  ).runAndReadAll();
  const rowCount = Number(written.value(0, 0));
  const limit = rowCount > maxRows ? HEAD_ROWS : maxRows;
  const { columns, rows } = await readRows(
    await connection.prepare(`SELECT COLUMNS('^c\\d+$') FROM (${parquetRelation(output)}) LIMIT ${limit}`),
    limit,
  );
  return { columns: columns.map(({ type }, index) => ({ name: described[index]?.name ?? "", type })), rows, rowCount };
}

async function prepare(
  connection: DuckDBConnection,
  sql: string,
  parameters: readonly Scalar[],
): Promise<DuckDBPreparedStatement> {
  const statement = await connection.prepare(sql);
  for (const [index, value] of parameters.entries()) {
    if (typeof value === "number" && Number.isSafeInteger(value)) statement.bindValue(index + 1, BigInt(value), BIGINT);
    else if (typeof value === "number") statement.bindValue(index + 1, value, DOUBLE);
    else
      statement.bindValue(index + 1, value, value === null ? SQLNULL : typeof value === "string" ? VARCHAR : BOOLEAN);
  }
  return statement;
}

async function readRows(statement: DuckDBPreparedStatement, maxRows: number, drain = false): Promise<Rows> {
  const result = await statement.stream();
  const chunks = [];
  let rowCount = 0;
  for await (const chunk of result) {
    chunks.push(chunk);
    rowCount += chunk.rowCount;
    if (rowCount > maxRows && !drain) break;
  }
  const types = result.columnTypes();
  const columns = result.columnNames().map((name, index) => {
    const type = types[index] ?? VARCHAR;
    const isWhole = type.typeId === DuckDBTypeId.DECIMAL && type.scale === 0;
    return { name, type: isWhole ? ("integer" as const) : columnType(type) };
  });
  const rows = [];
  for (const chunk of chunks) {
    if (rowCount > maxRows && rows.length >= HEAD_ROWS) break;
    for (const row of chunk.getRows()) rows.push(types.map((type, index) => toCell(row[index] ?? null, type, toCell)));
  }
  return rowCount > maxRows ? { columns, rows: rows.slice(0, HEAD_ROWS) } : { columns, rows, rowCount };
}
