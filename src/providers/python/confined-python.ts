import { execFile } from "node:child_process";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { z } from "zod";
import { StepError } from "../../runtime/errors.ts";
import type { NamedTables } from "../../runtime/sql.ts";
import type { Value } from "../../runtime/values/value.ts";
import { jobOf, replyIn, tableOf } from "./exchange.ts";
import type { Python } from "./python.ts";
import { runConfined, type Sandbox } from "./sandbox.ts";
import { DESCRIBE, RUNNER } from "./scripts.ts";

interface PythonOptions {
  readonly interpreter: string;
  readonly bubblewrap: string;
  readonly searchPath: string | undefined;
  readonly seconds: number;
  readonly megabytes: number;
}

const RUNS_AT_ONCE = 4;
const TRIAL_MS = 20_000;
/** The dynamic loader and what it reads, and time zones. */
const SYSTEM_FILES = [
  "/lib64",
  "/usr/lib64",
  "/lib/ld-linux-aarch64.so.1",
  "/etc/ld.so.cache",
  "/etc/alternatives",
  "/usr/share/zoneinfo",
];

const installationSchema = z.object({
  version: z.array(z.int()),
  executable: z.string(),
  libraries: z.array(z.string()),
  packages: z.array(z.string()),
});

async function describe({ interpreter, searchPath }: PythonOptions): Promise<z.infer<typeof installationSchema>> {
  try {
    const options = { env: { PATH: searchPath }, timeout: TRIAL_MS };
    const { stdout } = await promisify(execFile)(interpreter, ["-I", "-c", DESCRIBE], options);
    return installationSchema.parse(JSON.parse(stdout));
  } catch {
    throw new Error(`STEPLINE_PYTHON is "${interpreter}", which did not run as Python 3.`);
  }
}

/** Rejects, with the reason, unless code really runs inside the sandbox. Nothing ever runs outside it. */
export async function openPython(options: PythonOptions): Promise<Python> {
  if (process.platform !== "linux") throw new Error("bubblewrap needs Linux.");
  const { bubblewrap, searchPath, seconds, megabytes } = options;
  const { version, executable, libraries, packages } = await describe(options);
  const sandbox: Sandbox = {
    bubblewrap,
    searchPath,
    visible: [...new Set([...SYSTEM_FILES, ...libraries, ...packages, executable])],
    command: [executable, "-I", "-S", "-X", "utf8", "-c", RUNNER, String(seconds), String(megabytes), ...packages],
  };
  const trial = await runConfined(sandbox, await jobOf("1", {}), AbortSignal.timeout(TRIAL_MS));
  if (trial.output !== '{"value": 1}')
    throw new Error(trial.complaint.trim() || `it ended with status ${trial.status}.`);

  const inTurn = pLimit(RUNS_AT_ONCE);
  return {
    name: `Python ${version.join(".")} under bubblewrap`,
    run: (code, tables, { signal }) => inTurn(() => runCode(sandbox, options, code, tables, signal)),
  };
}

async function runCode(
  sandbox: Sandbox,
  { seconds, megabytes }: PythonOptions,
  code: string,
  tables: NamedTables,
  signal: AbortSignal,
): Promise<Value> {
  signal.throwIfAborted();
  const job = await jobOf(code, tables);
  const overLimit = (what: string): StepError => new StepError(`The code ${what}.`, { code: "budget_exceeded" });
  const timeout = new AbortController();
  const late = (): void => timeout.abort(overLimit(`ran for more than ${seconds} s (STEPLINE_PYTHON_SECONDS)`));
  const timer = setTimeout(late, seconds * 1000);
  try {
    const { output, status } = await runConfined(sandbox, job, AbortSignal.any([signal, timeout.signal]));
    const reply = replyIn(output);
    if (!reply) throw new StepError(`Python ended with status ${status} and no result that could be read.`);
    if ("outOfMemory" in reply) throw overLimit(`needs more than ${megabytes} MB (STEPLINE_PYTHON_MEMORY_MB)`);
    if ("error" in reply) throw new StepError(reply.error, { code: "invalid_argument" });
    return "table" in reply ? await tableOf(reply.table, tables) : reply.value;
  } finally {
    clearTimeout(timer);
  }
}
