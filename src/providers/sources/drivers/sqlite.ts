import { type ChildProcess, fork } from "node:child_process";
import { stat } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import { quoteText, SQLITE } from "../../../sql/dialects.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { joinTokens, nameOf, tokenize } from "../../../sql/lexer.ts";
import { Collector } from "../collector.ts";
import { type Driver, type Job, textRows, untilAborted } from "../driver.ts";
import type { SqliteReply, SqliteRequest } from "./sqlite-process.ts";

const ENTRY = fileURLToPath(new URL(`./sqlite-process${extname(import.meta.url)}`, import.meta.url));

const TABLES = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'";
const columnsOf = (tables: string): string => `
  SELECT t.name, c.name, lower(c.type), c.pk, f."table", f."to"
  FROM (${tables}) t JOIN pragma_table_xinfo(t.name) c LEFT JOIN pragma_foreign_key_list(t.name) f ON f."from" = c.name
  WHERE c.hidden <> 1 GROUP BY t.name, c.cid ORDER BY t.name, c.cid`;

export function openSqlite(path: string): Driver {
  let resting: ChildProcess | undefined;

  async function exchange(request: SqliteRequest, signal: AbortSignal): Promise<SqliteReply> {
    const child = resting?.connected ? resting : start();
    resting = undefined;
    child.channel?.ref();
    const reply = new Promise<SqliteReply>((resolve, reject) => {
      const onEnd = (): void =>
        reject(new Error("SQLite's process ended: the query needs too much memory, or met text that is not UTF-8."));
      child.removeAllListeners("disconnect").once("disconnect", onEnd).once("message", resolve).send(request);
    });
    try {
      const answer = await untilAborted(reply, signal);
      // One process is kept for the next query. It does not keep its host alive.
      (resting as ChildProcess | undefined)?.kill("SIGKILL");
      resting = child;
      child.channel?.unref();
      return answer;
    } catch (error) {
      child.kill("SIGKILL");
      throw error;
    }
  }

  async function query(statement: Statement, job: Job): Promise<Table> {
    if (!(await stat(path).catch(() => undefined))?.isFile()) throw new Error(`There is no file ${path}.`);
    const reply = await exchange({ ...statement, path, maxRows: job.maxRows, timezone: job.timezone }, job.signal);
    if ("rows" in reply) {
      const collector = new Collector(job);
      collector.columns = reply.columns;
      for (const row of reply.rows) collector.add(row);
      return collector.table();
    }
    const unknown = /^no such column: (.*)/s.exec(reply.fault)?.[1];
    if (unknown === undefined) throw reply.isOfQuery ? sqlFault(reply.fault) : new Error(reply.fault);
    const sql = asText(statement.sql, unknown);
    if (sql === undefined) throw columnFault(`${reply.fault}.`);
    job.warn("quoted_text", `"${unknown}" names no column, so it was read as text.`);
    return query({ ...statement, sql }, job);
  }

  return {
    query,
    async columns(job) {
      const read = async (sql: string, ...values: string[]): Promise<string[][]> =>
        textRows(await query({ sql, values }, job));
      // One broken view, or a table whose extension is not here, must not hide the others.
      const oneByOne = async (): Promise<string[][]> => {
        const rows: string[][] = [];
        for (const [name = ""] of await read(TABLES)) {
          rows.push(...(await read(columnsOf(`${TABLES} AND name = ?`), name).catch(() => [])));
          job.signal.throwIfAborted();
        }
        return rows;
      };
      const rows = await read(columnsOf(TABLES)).catch(oneByOne);
      return rows.map(([table = "", name = "", type = "", key, target, column]) => ({
        path: ["main", table],
        partsNeeded: 1,
        name,
        type,
        isKey: key !== "0",
        references: target ? { path: ["main", target], column: column || undefined } : undefined,
      }));
    },
    async close() {
      resting?.kill("SIGKILL");
    },
  };
}

function start(): ChildProcess {
  // The host's own flags, such as --eval or --inspect, are not the child's.
  const execArgv = ENTRY.endsWith(".ts") ? ["--import", "tsx"] : [];
  const child = fork(ENTRY, { execArgv, cwd: dirname(ENTRY), stdio: ["ignore", "ignore", "ignore", "ipc"] });
  child.unref();
  return child.on("error", () => child.emit("disconnect"));
}

/**
 * Most builds of SQLite read a double-quoted name that matches no column as text, and much SQL relies on it. That is
 * allowed here only after a comparison, so that a misspelt column elsewhere stays an error.
 */
function asText(sql: string, unknown: string): string | undefined {
  const tokens = tokenize(sql, SQLITE);
  const isText = tokens.map(
    (token, index) =>
      token.text.startsWith('"') && nameOf(token) === unknown && /^([=<>]|like)$/i.test(tokens[index - 1]?.text ?? ""),
  );
  if (!isText.includes(true)) return undefined;
  const texts = isText.map((is) => (is ? quoteText(unknown) : undefined));
  return String(joinTokens(tokens, texts));
}
