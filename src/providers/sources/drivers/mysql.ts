import { DateTime } from "luxon";
import type { Connection, FieldPacket, QueryError, RowDataPacket } from "mysql2";
import { StepError } from "../../../runtime/errors.ts";
import type { Cell, ColumnType, Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import { MYSQL } from "../../../sql/dialects.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { isWord, joinTokens, tokenize } from "../../../sql/lexer.ts";
import { Collector, hex } from "../collector.ts";
import { BACKSTOP_MS, CANCEL_MS, type Driver, type Job, textRows, untilAborted } from "../driver.ts";
import { hangUp, mysqlConnector } from "./mysql-connection.ts";

const [FLOAT, TIMESTAMP, BIT] = [4, 7, 16];
const TYPES: readonly (readonly [ColumnType, readonly number[]])[] = [
  ["integer", [1, 2, 3, 8, 9, 13, BIT]],
  ["number", [0, FLOAT, 5, 246]],
  ["date", [10, 14]],
  ["time", [11]],
  ["timestamp", [TIMESTAMP, 12]],
  ["json", [245, 255]],
];
const UNKNOWN_COLUMN = 1054;
/** An item is not in GROUP BY, or ORDER BY has one that DISTINCT does not. */
const UNGROUPED = [1055, 3065];
const READS_CLOCK = /\b(now|cur(date|time)|current_(date|time)|localtime|utc_|unix_timestamp)/i;
/** Warnings that a text or the rows were cut short. */
const CUT_SHORT = [1260, 1301, 1931, 4186];
const WARNINGS_PASSED_ON = 3;
/** Shutting down, or stopped by someone else. */
const INTERRUPTED = [1053, 1317, 1927];

const OWN_SCHEMAS = `(table_schema = DATABASE() OR DATABASE() IS NULL AND lower(table_schema) NOT IN
  ('mysql', 'sys', 'information_schema', 'performance_schema', 'metrics_schema'))`;
// Joining these at the server takes minutes when there are many tables.
const COLUMNS = `SELECT table_schema, table_name, column_name, column_type, column_comment, column_key, DATABASE()
  FROM information_schema.columns WHERE ${OWN_SCHEMAS} ORDER BY 1, 2, ordinal_position`;
const TABLES = `SELECT table_schema, table_name, table_comment FROM information_schema.tables
  WHERE ${OWN_SCHEMAS} AND table_type <> 'VIEW'`;
const KEYS = `SELECT table_schema, table_name, column_name, referenced_table_schema, referenced_table_name,
  referenced_column_name FROM information_schema.key_column_usage WHERE ${OWN_SCHEMAS} AND referenced_table_name <> ''`;

/** Under these modes the server would read quotes otherwise than the checks do. */
const QUOTING_MODES = /^(ANSI_QUOTES|NO_BACKSLASH_ESCAPES|ANSI|DB2|MAXDB|MSSQL|ORACLE|POSTGRESQL)$/;

/** MySQL, MariaDB and TiDB. Each query has a connection of its own. */
export async function openMysql(url: URL): Promise<Driver> {
  const connect = await mysqlConnector(url);

  /** Ends the session, since KILL QUERY is lost if it comes between preparing and executing. */
  async function cancel(threadId: number): Promise<void> {
    const signal = AbortSignal.timeout(CANCEL_MS);
    const connection = await connect(signal).catch(() => undefined);
    if (!connection) return;
    await untilAborted(connection.promise().query(`KILL CONNECTION ${threadId}`), signal).catch(() => {});
    hangUp(connection);
  }

  async function query(statement: Statement, job: Job): Promise<Table> {
    const connection = await connect(job.signal);
    let running: number | undefined;
    const work = async (): Promise<Table> => {
      const { offset, threadId } = await prepareSession(connection, job);
      await stopClock(connection, statement, job);
      const run = (sent: Statement): Promise<Table> => {
        job.signal.throwIfAborted();
        running = threadId;
        return rowsOf(connection, sent, offset, job, () => {
          running = undefined;
        });
      };
      const table = await run(statement).catch((error: unknown) => {
        if (!(error instanceof UngroupedItem) || statement.values.length === 0) throw error;
        return run(withLiterals(statement));
      });
      await passOnWarnings(connection, job);
      return table;
    };
    try {
      return await untilAborted(work(), job.signal);
    } finally {
      if (running !== undefined) await cancel(running);
      hangUp(connection);
    }
  }

  return {
    query,
    async columns(job) {
      const read = async (sql: string): Promise<string[][]> => textRows(await query({ sql, values: [] }, job));
      const [columns, tables, keys] = await Promise.all([read(COLUMNS), read(TABLES), read(KEYS)]);
      const comments = new Map(tables.map((row) => [row.slice(0, 2).join("\0"), row[2]]));
      const targets = new Map(
        keys.map((row) => [row.slice(0, 3).join("\0"), { path: row.slice(3, 5), column: row[5] }]),
      );
      return columns.map(([schema = "", table = "", name = "", type = "", comment, key, current]) => ({
        path: [schema, table],
        partsNeeded: current ? 1 : 2,
        tableComment: comments.get(`${schema}\0${table}`),
        name,
        type: type.replace(/\([\d,]+\)/, ""),
        comment,
        isKey: key === "PRI",
        references: targets.get(`${schema}\0${table}\0${name}`),
      }));
    },
  };
}

async function prepareSession(connection: Connection, job: Job): Promise<{ offset: string; threadId: number }> {
  const session = connection.promise();
  const [[facts]] = await session.query<RowDataPacket[]>("SELECT VERSION(), @@sql_mode, CONNECTION_ID()");
  const [version = "", modes = "", threadId] = [0, 1, 2].map((index) => String(facts?.[index]));
  // Many servers have no tables of named zones, and MariaDB takes no offset beyond 13 hours.
  const local = DateTime.fromJSDate(job.now, { zone: job.timezone });
  const offset = Math.abs(local.offset) <= 13 * 60 ? local.toFormat("ZZ") : "+00:00";
  const ms = job.timeoutMs + BACKSTOP_MS;
  const own = version.includes("MariaDB")
    ? `max_statement_time = ${ms / 1000}, max_recursive_iterations = 4294967295`
    : `max_execution_time = ${ms}, cte_max_recursion_depth = 4294967295`;
  const kept = modes.split(",").filter((mode) => !QUOTING_MODES.test(mode));
  // The server's own limits cut a result instead of failing.
  const uncut = "sql_select_limit = 18446744073709551615, group_concat_max_len = 67108864";
  // Text that a query makes, as by a cast, compares with a column only if both have one collation.
  const collation = "IF(@@collation_database LIKE 'utf8mb4%ci', @@collation_database, @@collation_connection)";
  await session.query(
    `SET SESSION ${own}, ${uncut}, collation_connection = ${collation}, time_zone = ?, sql_mode = ?`,
    [offset, kept.join(",")],
  );
  // TiDB either refuses this or ignores it.
  if (!version.includes("TiDB")) await session.query("START TRANSACTION READ ONLY");
  return { offset, threadId: Number(threadId) };
}

/** A server may forbid this, and most take no time past 2038. */
async function stopClock(connection: Connection, { sql }: Statement, { now, warn }: Job): Promise<void> {
  if (!READS_CLOCK.test(sql)) return;
  await connection
    .promise()
    .query(`SET SESSION timestamp = ${now.getTime() / 1000}`)
    .catch(({ message }: QueryError) => warn("source_warning", `The query read the database's own clock: ${message}.`));
}

/** Where other databases fail, as at a date that they cannot read, this one guesses and only warns. */
async function passOnWarnings(connection: Connection, job: Job): Promise<void> {
  const [rows] = await connection.promise().query<RowDataPacket[]>("SHOW WARNINGS");
  const cut = rows.find((row) => CUT_SHORT.includes(Number(row[1])));
  if (cut) throw sqlFault(`The result is incomplete: ${cut[2]}.`);
  const messages = new Set(rows.filter((row) => row[0] !== "Note").map((row) => `The database warns: ${row[2]}.`));
  for (const message of [...messages].slice(0, WARNINGS_PASSED_ON)) job.warn("source_warning", message);
}

function rowsOf(
  connection: Connection,
  { sql, values }: Statement,
  offset: string,
  job: Job,
  onEnd: () => void,
): Promise<Table> {
  const collector = new Collector(job);
  let kinds: (number | undefined)[] = [];
  return new Promise((resolve, reject) => {
    const fail = (error: QueryError): void => {
      onEnd();
      reject(explain(error));
    };
    connection.on("error", fail);
    const query = connection.execute(sql, [...values]).on("error", fail);
    query.on("fields", (fields: FieldPacket[] = []) => {
      kinds = fields.map(({ columnType }) => columnType);
      collector.columns = fields.map(({ name, columnType = -1 }) => ({
        header: name,
        type: TYPES.find(([, codes]) => codes.includes(columnType))?.[0] ?? "text",
      }));
    });
    query.on("result", (row: unknown) => {
      try {
        collector.add((row as unknown[]).map((value, index) => cellOf(value, kinds[index], offset)));
      } catch (error) {
        connection.pause();
        reject(error);
      }
    });
    query.on("end", () => {
      onEnd();
      resolve(collector.table());
    });
  });
}

function cellOf(value: unknown, kind: number | undefined, offset: string): Cell {
  if (value === null) return null;
  if (Buffer.isBuffer(value)) return kind === BIT ? String(BigInt(`0x0${value.toString("hex")}`)) : hex(value);
  if (kind === FLOAT) return shortestFloat(Number(value));
  return kind === TIMESTAMP ? `${value}${offset}` : (value as Cell);
}

/** A FLOAT arrives widened to a double, where 0.1 is 0.10000000149011612. */
function shortestFloat(wide: number): number {
  const roundings = [6, 7, 8, 9].map((digits) => Number(wide.toPrecision(digits)));
  return roundings.find((rounded) => Math.fround(rounded) === wide) ?? wide;
}

class UngroupedItem extends StepError {}

/**
 * MySQL takes no two parameters to be equal, so an item with one never matches its twin in GROUP BY. Text is written
 * in hexadecimal, so that no value can be read as SQL.
 */
function withLiterals({ sql, values }: Statement): Statement {
  const tokens = tokenize(sql, MYSQL);
  const waiting = [...values];
  const texts = tokens.map(({ text }, at) => {
    if (text !== "?") return text;
    const value = waiting.shift() ?? null;
    const isCount = isWord(tokens[at - (tokens[at - 1]?.text === "," ? 3 : 1)], "limit", "offset");
    if (typeof value !== "string") return `(${value})`;
    return isCount && /^\d+$/.test(value) ? value : `_utf8mb4 X'${Buffer.from(value).toString("hex")}'`;
  });
  return { sql: String(joinTokens(tokens, texts)), values: [] };
}

function explain({ message, errno = 0, sqlState }: QueryError): Error {
  if (errno === UNKNOWN_COLUMN) return columnFault(`${message}.`);
  if (UNGROUPED.includes(errno)) return new UngroupedItem(`${message}.`, { code: "sql_error" });
  if (sqlState && !sqlState.startsWith("08") && !INTERRUPTED.includes(errno)) return sqlFault(`${message}.`);
  return new StepError(`The query was broken off: ${message}`, { code: "provider_failed" });
}
