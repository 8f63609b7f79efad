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
import { syntaxOf } from "./syntax-tree.ts";

const MAX_MEMORY_MB = 900;
const MAX_OUTPUT_MB = 4_000;
const MAX_REPLY_MB = 64;
const WATCH_MS = 20;
/** A pause this long is most likely between two runs. */
const IDLE_MS = 50;

const sealed = openDatabase().then((lock) => lock(undefined));
const syntax = sealed.then(async (instance) => syntaxOf(await instance.connect()));
/** Each run with files gets an instance of its own. After one such run, the next one's is opened while there is no work. */
let spare: ReturnType<typeof openDatabase> | undefined;
let idle: NodeJS.Timeout | undefined;
let withFiles: { readonly key: string; readonly instance: DuckDBInstance } | undefined;

async function instanceFor({ access }: Query): Promise<DuckDBInstance> {
  if (!access) return sealed;
  const key = JSON.stringify(access);
  if (withFiles?.key !== key) {
    withFiles?.instance.closeSync();
    withFiles = undefined;
    const opened = spare ?? openDatabase();
    spare = undefined;
    withFiles = { key, instance: await (await opened)(access) };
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
    const { rows, ...reply } = await execute(connection, await syntax, query);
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
  clearTimeout(idle);
  const watch = setInterval(() => {
    const reply = excess(query);
    if (!reply) return;
    clearInterval(watch);
    sendReply(reply, [], stop);
  }, WATCH_MS);
  const [reply, rows] = await answer(query).catch((error: unknown): Parameters<typeof sendReply> => [faultOf(error)]);
  clearInterval(watch);
  sendReply(reply, rows);
  if (withFiles && !spare)
    idle = setTimeout(() => {
      spare = openDatabase();
    }, IDLE_MS);
});
process.on("disconnect", stop);
if (!process.connected) stop();
