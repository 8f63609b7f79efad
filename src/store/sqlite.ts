import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Libsql from "libsql";
import pLimit from "p-limit";
import { messageOf, StoreError } from "../runtime/errors.ts";
import { type Database, type Query, WAIT_MS } from "./database.ts";

const READS = /^\s*SELECT\b/;
const GIVES_ROWS = /^\s*SELECT\b|\bRETURNING\b/;
/** A statement outside a transaction is part of answering a question, which has a deadline of its own. */
const STATEMENT_WAIT_MS = 1_000;

/** Opens a file, creating it if need be. With no file, the database is in memory. */
export function openSqlite(file: string | undefined): Database {
  const failure = (cause: unknown): StoreError =>
    new StoreError(`Cannot use the store ${file ?? "in memory"}: ${messageOf(cause)}`, { cause });
  let connection: Libsql.Database;
  try {
    if (file) mkdirSync(dirname(file), { recursive: true });
    // `import` would first scan this CommonJS package for its exports, at every command's start.
    const Connection: typeof Libsql = createRequire(import.meta.url)("libsql");
    connection = new Connection(file ?? ":memory:", { timeout: 0 });
  } catch (error) {
    throw failure(error);
  }

  // There is one connection, and a reader must not see another caller's open transaction.
  const inTurn = pLimit(1);
  let isClosed = false;
  let wrote = false;

  function attempt<T>(work: () => T): T {
    if (isClosed) throw failure("It has been closed.");
    try {
      return work();
    } catch (error) {
      throw failure(error);
    }
  }
  const execute = (sql: string): unknown => attempt(() => connection.exec(sql));
  const query: Query = async <Row>(sql: string, parameters: readonly unknown[] = []) =>
    attempt(() => {
      const statement = connection.prepare(sql);
      if (GIVES_ROWS.test(sql)) return statement.all([...parameters]) as Row[];
      statement.run([...parameters]);
      return [];
    });

  /** SQLite's own wait for a lock would hold up the whole process. This one gives up its turn between tries. */
  async function whenFree<T>(waitMs: number, work: () => Promise<T> | T): Promise<T> {
    let deadline: number | undefined;
    for (;;) {
      try {
        return await inTurn(work);
      } catch (error) {
        deadline ??= performance.now() + waitMs;
        if (!isBusy(error) || performance.now() > deadline) throw error;
        await sleep(1 + Math.random() * 4);
      }
    }
  }

  const transaction = <T>(waitMs: number, work: (query: Query) => Promise<T>): Promise<T> =>
    whenFree(waitMs, async () => {
      execute("BEGIN IMMEDIATE");
      try {
        const result = await work(query);
        execute("COMMIT");
        wrote = true;
        return result;
      } finally {
        if (connection.inTransaction) execute("ROLLBACK");
      }
    });

  return {
    findTable: "SELECT 1 FROM sqlite_master WHERE name = ?",
    // The driver leaves a write that met a lock unfinished, which fails every later commit, so a write locks first.
    query: (sql, parameters) =>
      (READS.test(sql) ? whenFree : transaction)(STATEMENT_WAIT_MS, () => query(sql, parameters)),
    async prepare() {
      await whenFree(WAIT_MS, () => execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"));
    },
    transaction: (work) => transaction(WAIT_MS, work),
    close: () =>
      whenFree(WAIT_MS, () => {
        // Leaves everything in the one file, so that a copy of it is complete.
        if (wrote) execute("PRAGMA wal_checkpoint(PASSIVE)");
        connection.close();
        isClosed = true;
      }),
  };
}

function isBusy(error: unknown): boolean {
  return error instanceof StoreError && String((error.cause as { code?: unknown })?.code).startsWith("SQLITE_BUSY");
}
