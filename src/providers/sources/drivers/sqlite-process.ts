// The child process in which SQLite runs. Its calls block and cannot be interrupted, so only a process can be stopped.
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import Database from "libsql";
import { messageOf, StepError } from "../../../runtime/errors.ts";
import type { Cell, ColumnType, Row } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import { Collector, hex, type ResultColumn } from "../collector.ts";

export interface SqliteRequest extends Statement {
  readonly path: string;
  readonly maxRows: number;
  readonly timezone: string;
}

export type SqliteReply =
  | { readonly columns: readonly ResultColumn[]; readonly rows: readonly Row[] }
  | { readonly fault: string; readonly isOfQuery: boolean };

const MAX_MEMORY_MB = 900;
const LOCK_WAIT_MS = 5_000;

// While a query runs, only another thread can notice that the host has gone, or that memory has.
const WATCH = `const host = process.ppid;
  setInterval(() => {
    if (process.ppid !== host || process.memoryUsage.rss() > ${MAX_MEMORY_MB}e6) process.kill(process.pid, "SIGKILL");
  }, 100);`;
new Worker(WATCH, { eval: true, execArgv: [], env: {} }).unref();

/** Any column may hold anything, so its type is told from its cells. */
function typeOf(seen: ReadonlySet<string>, declared: string): ColumnType {
  if (seen.size === 0)
    return /INT/i.test(declared) ? "integer" : /REAL|FLOA|DOUB|NUM|DEC/i.test(declared) ? "number" : "text";
  if (!seen.has("string") && !seen.has("object")) return seen.has("number") ? "number" : "integer";
  return /^date$/i.test(declared) ? "date" : /^(datetime|timestamp)/i.test(declared) ? "timestamp" : "text";
}

function cellOf(value: unknown): Cell {
  if (typeof value === "string") return JSON.parse(value);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  return typeof value === "object" && value !== null ? hex(new Uint8Array(value as ArrayBuffer)) : (value as Cell);
}

/** The driver cuts a text at its first NUL, so each travels as JSON. The OFFSET keeps a cell from being computed twice. */
function withTextAsJson(sql: string, width: number): string {
  const names = Array.from({ length: width }, (_, index) => `c${index}`);
  const cells = names.map((name) => `iif(typeof(${name}) = 'text', json_quote(${name} || ''), ${name})`);
  return `WITH "#result"(${names}) AS (${sql}) SELECT ${cells} FROM (SELECT * FROM "#result" LIMIT -1 OFFSET 0)`;
}

function answer({ path, sql, values, maxRows, timezone }: SqliteRequest): SqliteReply {
  // For the modifiers `localtime` and `utc`.
  // biome-ignore lint/style/noProcessEnv: SQLite asks the C library, which reads only this variable.
  process.env.TZ = timezone;
  // The `readonly` option is ignored by this driver.
  const database = new Database(`${pathToFileURL(path).href}?mode=ro`);
  try {
    database.exec(`PRAGMA query_only = 1; PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    const columns = database
      .prepare(sql)
      .columns()
      .map(({ name, type }) => ({ name, type, seen: new Set<string>() }));
    const statement = database.prepare(withTextAsJson(sql, columns.length)).raw(true).safeIntegers(true);
    const raw = new Collector({ maxRows, warn: () => {} });
    raw.columns = columns.map(({ name }) => ({ header: name, type: "text" }));
    const bound = values.map((value) =>
      typeof value === "boolean" || Number.isSafeInteger(value) ? BigInt(value as number) : value,
    );
    for (const row of statement.iterate(bound) as Iterable<unknown[]>) {
      for (const [index, value] of row.entries()) if (value !== null) columns[index]?.seen.add(typeof value);
      raw.add(row.map(cellOf));
    }
    return {
      columns: columns.map(({ name, type, seen }) => ({ header: name, type: typeOf(seen, type ?? "") })),
      rows: raw.table().head,
    };
  } finally {
    database.close();
  }
}

process.on("message", (request: SqliteRequest) => {
  try {
    process.send?.(answer(request));
  } catch (error) {
    const fault = messageOf(error);
    const isOfFile = /not a database|malformed database|disk|locked|unable to open/i.test(fault);
    process.send?.({ fault, isOfQuery: error instanceof StepError || !isOfFile });
  }
});
