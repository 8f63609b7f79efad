import type { Client, FieldDef, QueryArrayConfig } from "pg";
import { StepError } from "../../../runtime/errors.ts";
import type { Cell, ColumnType, Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import { POSTGRES } from "../../../sql/dialects.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { joinTokens, tokenize } from "../../../sql/lexer.ts";
import { Collector } from "../collector.ts";
import { BACKSTOP_MS, CANCEL_MS, CONNECT_MS, type Driver, type Job, textRows, untilAborted } from "../driver.ts";
import { loadDriver } from "../load-driver.ts";

const [BOOLEAN, MONEY] = [16, 790];
const TYPES: Readonly<Record<number, ColumnType>> = {
  [BOOLEAN]: "boolean",
  20: "integer",
  21: "integer",
  23: "integer",
  114: "json",
  700: "number",
  701: "number",
  [MONEY]: "number",
  1082: "date",
  1083: "time",
  1114: "timestamp",
  1184: "timestamp",
  1700: "number",
  3802: "json",
};

const COLUMNS = `
  SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), td.description, a.attname,
    format_type(a.atttypid, NULL), cd.description, a.attnum = ANY (p.conkey), f.nspname, f.relname, f.attname
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN pg_description td ON td.objoid = c.oid AND td.classoid = 'pg_class'::regclass AND td.objsubid = 0
  LEFT JOIN pg_description cd ON cd.objoid = c.oid AND cd.classoid = 'pg_class'::regclass AND cd.objsubid = a.attnum
  LEFT JOIN pg_constraint p ON p.conrelid = c.oid AND p.contype = 'p'
  LEFT JOIN LATERAL (
    SELECT fn.nspname, fc.relname, fa.attname
    FROM pg_constraint k
    JOIN pg_class fc ON fc.oid = k.confrelid AND NOT fc.relispartition
    JOIN pg_namespace fn ON fn.oid = fc.relnamespace
    JOIN pg_attribute fa ON fa.attrelid = fc.oid AND fa.attnum = k.confkey[array_position(k.conkey, a.attnum)]
    WHERE k.conrelid = c.oid AND k.contype = 'f' LIMIT 1
  ) f ON true
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  ORDER BY 1, 2, a.attnum`;

/** Every value arrives as the server's text, so that no number is rounded and no date passes through a zone. */
const AS_TEXT = { getTypeParser: () => String };

/** Each query has a connection of its own, so nothing that one sets or breaks can reach the next. */
export async function openPostgres(url: URL): Promise<Driver> {
  const { default: pg } = await loadDriver("pg", () => import("pg"));

  function connection(timeoutMs: number): Client {
    const client = new pg.Client({
      connectionString: url.href,
      connectionTimeoutMillis: timeoutMs,
      fallback_application_name: "stepline",
    });
    // The query under way gets the same error.
    return client.on("error", () => {});
  }

  /** Ends the session, since a plain cancel is lost if it comes between two messages of the query. */
  async function cancel(backend: unknown): Promise<void> {
    const client = connection(CANCEL_MS);
    const work = client.connect().then(() => client.query("SELECT pg_terminate_backend($1)", [backend]));
    await untilAborted(work, AbortSignal.timeout(CANCEL_MS)).catch(() => {});
    hangUp(client);
  }

  /** Rows stream in without a cursor, which would keep the server from running the query in parallel. */
  function rowsOf(client: Client, { sql, values }: Statement, moneyScale: number, job: Job): Promise<Table> {
    const collector = new Collector(job);
    const describe = (fields: readonly FieldDef[] = []): void => {
      collector.columns = fields.map(({ name, dataTypeID }) => ({ header: name, type: TYPES[dataTypeID] ?? "text" }));
    };
    // The extended protocol takes one statement and no more.
    const config = { text: sql, values: [...values], rowMode: "array", queryMode: "extended", types: AS_TEXT };
    return new Promise((resolve, reject) => {
      const query = client.query(new pg.Query<(string | null)[]>(config as QueryArrayConfig));
      query.on("error", (error) => reject(explain(error)));
      query.on("row", (row, result) => {
        if (collector.columns.length === 0) describe(result?.fields);
        try {
          collector.add(row.map((cell, index) => cellOf(cell, result?.fields[index]?.dataTypeID, moneyScale)));
        } catch (error) {
          client.connection.stream.pause();
          reject(error);
        }
      });
      query.on("end", ({ fields }) => {
        describe(fields);
        resolve(collector.table());
      });
    });
  }

  async function query(statement: Statement, job: Job): Promise<Table> {
    const client = connection(CONNECT_MS);
    let backend: unknown;
    const work = async (): Promise<Table> => {
      await client.connect();
      await client.query("BEGIN READ ONLY");
      const { rows } = await client.query(
        `SELECT pg_backend_pid() AS backend, set_config('statement_timeout', $1, true), set_config('TimeZone', $2, true),
          set_config('DateStyle', 'ISO', true), set_config('standard_conforming_strings', 'on', true),
          scale(0::money::numeric) AS money_scale`,
        [Math.min(job.timeoutMs + BACKSTOP_MS, 2 ** 31 - 1), job.timezone],
      );
      backend = rows[0]?.backend;
      job.signal.throwIfAborted();
      return rowsOf(client, statement, rows[0]?.money_scale, job);
    };
    try {
      return await untilAborted(work(), job.signal);
    } finally {
      if (backend !== undefined && (job.signal.aborted || client.connection.stream.isPaused())) await cancel(backend);
      hangUp(client);
    }
  }

  /** Text is bound with no type, so that it can be a date. Where nothing settles it, as in `concat`, it is text. */
  async function queryTyping(statement: Statement, job: Job, typed: readonly string[] = []): Promise<Table> {
    try {
      return await query({ ...statement, sql: typed.length > 0 ? asText(statement.sql, typed) : statement.sql }, job);
    } catch (error) {
      const position = error instanceof UntypedParameter ? /\$(\d+)/.exec(error.message)?.[1] : undefined;
      if (position === undefined || typed.includes(position)) throw error;
      return queryTyping(statement, job, [...typed, position]);
    }
  }

  return {
    query: queryTyping,
    async columns(job) {
      return textRows(await query({ sql: COLUMNS, values: [] }, job)).map(
        ([schema = "", table = "", isVisible, tableComment, name = "", type = "", comment, isKey, ...target]) => ({
          path: [schema, table],
          partsNeeded: isVisible === "true" ? 1 : 2,
          tableComment,
          name,
          type: type.replace(" without time zone", "").replace("character varying", "varchar"),
          comment,
          isKey: isKey === "true",
          references: target[0] ? { path: target.slice(0, 2), column: target[2] } : undefined,
        }),
      );
    },
  };
}

function cellOf(text: string | null, type: number | undefined, moneyScale: number): Cell {
  if (text === null) return null;
  if (type !== MONEY) return type === BOOLEAN ? text === "t" : text;
  // Its symbol and separators are the server's locale's, and it always has all its decimals.
  const digits = text.replace(/\D/g, "");
  const point = digits.length - moneyScale;
  return `${/[-(−]/.test(text) ? "-" : ""}${digits.slice(0, point)}.${digits.slice(point)}`;
}

class UntypedParameter extends StepError {}

function asText(sql: string, positions: readonly string[]): string {
  const tokens = tokenize(sql, POSTGRES);
  const texts = tokens.map(({ text }, at) =>
    tokens[at - 1]?.text === "$" && positions.includes(text) ? `${text}::text` : text,
  );
  return String(joinTokens(tokens, texts));
}

/** Says goodbye, but does not wait for a server that may be gone. */
function hangUp(client: Client): void {
  client.end().catch(() => {});
  setTimeout(() => client.connection.stream.destroy(), CANCEL_MS).unref();
}

function explain(error: Error & { code?: string; hint?: string }): Error {
  const message = `${error.message}.${error.hint ? ` ${error.hint}` : ""}`;
  if (error.code === "42703") return columnFault(message);
  if (error.code === "42P18") return new UntypedParameter(message, { code: "sql_error" });
  // Bad data, syntax or access, a write, or something that the server does not support.
  if (/^(0A|21|22|25|3F|42|54)\w{3}$/.test(error.code ?? "")) return sqlFault(message);
  return new StepError(`The query was broken off: ${message}`, { code: "provider_failed" });
}
