// The child process in which DuckDB runs, one query at a time. DuckDB's own limits on time and memory are soft, and
// only a process can be stopped for sure. It keeps no tables between queries, so stopping it loses nothing.
import { statSync } from "node:fs";
import type { DuckDBInstance } from "@duckdb/node-api";
import { messageOf } from "../../runtime/errors.ts";
import { MissingTable } from "../../sql/faults.ts";
import { openDatabase } from "./database.ts";
import { onJob, rowTexts, sendReply } from "./exchange.ts";
import { execute } from "./execute.ts";
import type { Query, Reply } from "./protocol.ts";

const MAX_MEMORY_MB = 900;
const MAX_OUTPUT_MB = 4_000;
const MAX_REPLY_MB = 64;
const WATCH_MS = 20;

const sealed = openDatabase(undefined);
let withFiles: { readonly key: string; readonly instance: DuckDBInstance } | undefined;

async function instanceFor({ access }: Query): Promise<DuckDBInstance> {
  if (!access) return sealed;
  const key = JSON.stringify(access);
  if (withFiles?.key !== key) {
    withFiles?.instance.closeSync();
    withFiles = undefined;
    withFiles = { key, instance: await openDatabase(access) };
  }
  return withFiles.instance;
}

function tooLarge(what: string): Reply {
  return { code: "budget_exceeded", fault: `The query ${what}. Filter or aggregate earlier.` };
}

function excess({ output }: Query): Reply | undefined {
  if (process.memoryUsage.rss() > MAX_MEMORY_MB * 1e6) return tooLarge(`needs more than ${MAX_MEMORY_MB} MB of memory`);
  const written = output === undefined ? 0 : (statSync(output, { throwIfNoEntry: false })?.size ?? 0);
  return written > MAX_OUTPUT_MB * 1e6 ? tooLarge(`gives more than ${MAX_OUTPUT_MB} MB`) : undefined;
}

async function answer(query: Query): Promise<Parameters<typeof sendReply>> {
  const connection = await (await instanceFor(query)).connect();
  try {
    const { rows, ...reply } = await execute(connection, query);
    const texts = rowTexts(rows);
    const isTooLarge = texts.reduce((sum, { length }) => sum + length, 0) > MAX_REPLY_MB * 1e6;
    return isTooLarge ? [tooLarge(`gives more than ${MAX_REPLY_MB} MB of cells`)] : [reply, texts];
  } finally {
    connection.closeSync();
  }
}

function faultOf(error: unknown): Reply {
  const fault = messageOf(error);
  return /Out of Memory|Invalid string length|Cannot create a string/i.test(fault)
    ? tooLarge("needs too much memory")
    : { code: "sql_error", fault, missingTable: error instanceof MissingTable ? error.table : undefined };
}

// A normal exit would wait for DuckDB's threads.
const stop = (): boolean => process.kill(process.pid, "SIGKILL");

onJob<Query>(async (query) => {
  const watch = setInterval(() => {
    const reply = excess(query);
    if (!reply) return;
    clearInterval(watch);
    sendReply(reply, [], stop);
  }, WATCH_MS);
  const [reply, rows] = await answer(query).catch((error: unknown): Parameters<typeof sendReply> => [faultOf(error)]);
  clearInterval(watch);
  sendReply(reply, rows);
});
process.on("disconnect", stop);
if (!process.connected) stop();
