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
import { messageOf } from "../../runtime/errors.ts";
import { quoteText, type Scalar } from "../../sql/dialects.ts";
import { setClock } from "./clock.ts";
import { ensureReadOnly } from "./guard.ts";
import { loadTable } from "./load-table.ts";
import { HEAD_ROWS, type Query, type Rows } from "./protocol.ts";
import { parquetRelation } from "./relations.ts";
import { type CellReader, cellReader, columnType } from "./result-cells.ts";
import { withoutCasts } from "./rewrite/instants.ts";
import { hasAccents, rewrite } from "./rewrite/rewrite.ts";
import type { Syntax } from "./syntax-tree.ts";

/** A double holds an amount with this many places to 16 digits, so it is not rounded to 15. */
const MONEY_DECIMALS = 2;

/** Runs a query on a connection of its own. */
export async function execute(connection: DuckDBConnection, syntax: Syntax, query: Query): Promise<Rows> {
  const { sql, parameters, tables, hidden } = query;
  const tree = query.trusted ? undefined : await syntax.parse(sql);
  if (tree)
    ensureReadOnly(
      tree,
      tables.map(({ name }) => name),
    );
  await setClock(connection, query);
  for (const table of tables) await loadTable(connection, table, hidden);
  const rewritten = tree && tables.length > 0 ? await rewrite(connection, syntax, tree, query) : undefined;
  // Composing every cell makes a scan of Japanese text five times slower, so large tables are spared it if they can be.
  if (query.access && !hasAccents(query)) await connection.run("SET SESSION default_collation = 'nocase'");
  if (!rewritten) return resultOf(connection, query);

  // What binds only as written runs so, and a fault is then worded by what its author wrote.
  const attempt = async (other: string | undefined): Promise<Rows | undefined> =>
    other === undefined
      ? undefined
      : resultOf(connection, { ...query, sql: other }).catch((error: unknown) => {
          if (!/(Binder|Parser|Catalog) Error/.test(messageOf(error))) throw error;
          return undefined;
        });
  let spelt = await attempt(rewritten.bySpelling?.sql);
  if (!spelt || !rewritten.bySpelling?.areDistinct(spelt)) {
    const isDecomposed = await rewritten.checkKeys();
    if (isDecomposed) await connection.run("SET SESSION default_collation = 'nocase.nfc'");
    if (isDecomposed || rewritten.doubts.some(({ code }) => code === "keys_merged")) spelt = undefined;
  }
  const asRewritten = rewritten.sql === undefined ? undefined : (spelt ?? (await attempt(rewritten.sql)));
  const result = asRewritten ?? spelt ?? (await resultOf(connection, query));
  const changed = asRewritten ? rewritten.sql : undefined;
  const written =
    asRewritten && !rewritten.keepsNames
      ? await describe(connection, sql, parameters).catch(() => undefined)
      : undefined;
  const columns = result.columns.map(({ name, type }, index) => {
    const { decimals = Number.POSITIVE_INFINITY, unit } = rewritten.factsOf(name, index);
    const isExact = changed !== undefined && decimals <= MONEY_DECIMALS;
    return { name: written?.[index]?.name ?? withoutCasts(name), type, isExact, unit };
  });
  return { ...result, columns, sql: changed, doubts: rewritten.doubts };
}

interface Described {
  readonly name: string;
  readonly type: string;
}

async function describe(
  connection: DuckDBConnection,
  sql: string,
  parameters: readonly Scalar[],
): Promise<Described[]> {
  const shape = await (await prepare(connection, `DESCRIBE ${sql}`, parameters)).runAndReadAll();
  return shape.getRows().map(([name, type]) => ({ name: String(name), type: String(type) }));
}

async function resultOf(connection: DuckDBConnection, query: Query): Promise<Rows> {
  const { sql, parameters, output, maxRows } = query;
  const toCell = cellReader(query.timezone ?? "UTC");
  if (output === undefined) {
    // The count can start only once the first result has been read to its end.
    const bounded = query.count ? `SELECT * FROM (${sql}) LIMIT ${maxRows + 1}` : sql;
    const first = await readRows(await prepare(connection, bounded, parameters), toCell, maxRows, query.count);
    if (first.rowCount !== undefined || !query.count) return first;
    const counted = await (await prepare(connection, `SELECT count(*) FROM (${sql})`, parameters)).runAndReadAll();
    return { ...first, rowCount: Number(counted.value(0, 0)) };
  }

  const described = (await describe(connection, sql, parameters)).map((each, index) => ({
    ...each,
    alias: `c${index}`,
  }));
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
    toCell,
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

async function readRows(
  statement: DuckDBPreparedStatement,
  toCell: CellReader,
  maxRows: number,
  drain = false,
): Promise<Rows> {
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
