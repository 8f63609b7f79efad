import { readFile } from "node:fs/promises";
import type { Duplex } from "node:stream";
import { DateTime } from "luxon";
import type { Connection, ConnectionOptions, FieldPacket, QueryError, RowDataPacket } from "mysql2";
import { StepError } from "../../../runtime/errors.ts";
import type { Cell, ColumnType, Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { Collector, hex } from "../collector.ts";
import { BACKSTOP_MS, CANCEL_MS, CONNECT_MS, type Driver, type Job, textRows, untilAborted } from "../driver.ts";
import { loadDriver } from "../load-driver.ts";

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
  const { default: mysql } = await loadDriver("mysql2", () => import("mysql2"));
  const authority = url.searchParams.get("sslrootcert");
  const options: ConnectionOptions = {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 3306),
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    database: decodeURIComponent(url.pathname.slice(1)) || undefined,
    ssl:
      authority || url.searchParams.get("ssl") === "true"
        ? { ca: authority ? await readFile(authority) : undefined, rejectUnauthorized: true, verifyIdentity: true }
        : undefined,
    charset: "utf8mb4",
    connectTimeout: CONNECT_MS,
    flags: ["-LOCAL_FILES"],
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
    rowsAsArray: true,
  };
  // The query under way gets the same error.
  const connect = (): Connection => mysql.createConnection(options).on("error", () => {});

  /** Ends the session, since KILL QUERY is lost if it comes between preparing and executing. */
  async function cancel(threadId: number): Promise<void> {
    const connection = connect();
    const work = connection.promise().query(`KILL CONNECTION ${threadId}`);
    await untilAborted(work, AbortSignal.timeout(CANCEL_MS)).catch(() => {});
    hangUp(connection);
  }

  async function query(statement: Statement, job: Job): Promise<Table> {
    const connection = connect();
    let running: number | undefined;
    const work = async (): Promise<Table> => {
      const { offset, threadId } = await prepareSession(connection, job);
      job.signal.throwIfAborted();
      running = threadId;
      const table = await rowsOf(connection, statement, offset, job, () => {
        running = undefined;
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
    : `max_execution_time = ${ms}`;
  const kept = modes.split(",").filter((mode) => !QUOTING_MODES.test(mode));
  // The server's own limits cut a result instead of failing.
  const uncut = "sql_select_limit = 18446744073709551615, group_concat_max_len = 67108864";
  await session.query(`SET SESSION ${own}, ${uncut}, time_zone = ?, sql_mode = ?`, [offset, kept.join(",")]);
  // TiDB either refuses this or ignores it.
  if (!version.includes("TiDB")) await session.query("START TRANSACTION READ ONLY");
  return { offset, threadId: Number(threadId) };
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

/** Says goodbye, since a server counts broken connections against their host, but does not wait for the reply. */
function hangUp(connection: Connection): void {
  connection.end(() => {});
  const { stream } = connection as Connection & { stream: Duplex };
  if (stream.isPaused()) stream.destroy();
  else setTimeout(() => stream.destroy(), CANCEL_MS).unref();
}

function explain({ message, errno = 0, sqlState }: QueryError): Error {
  if (errno === UNKNOWN_COLUMN) return columnFault(`${message}.`);
  if (sqlState && !sqlState.startsWith("08") && !INTERRUPTED.includes(errno)) return sqlFault(`${message}.`);
  return new StepError(`The query was broken off: ${message}`, { code: "provider_failed" });
}
