import { extname } from "node:path";
import type { Engine } from "../engine/index.ts";
import { EXPORT_FORMATS, type ExportFormat } from "../exports/formats.ts";
import type { RunOptions } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import { readText, replaceFile } from "./files.ts";
import { type Flags, planningOptionsOf, runOptionsOf } from "./flags.ts";
import { keepTurn, readHistory } from "./history-file.ts";
import { withEngine } from "./open-engine.ts";
import { LiveProgress, printResult } from "./report.ts";
import { EXIT, interruption, printError, printJson } from "./terminal.ts";

interface Job {
  readonly question: string;
  /** What diagnostics call the program. */
  readonly source: string;
  readonly waiting: string;
  start(engine: Engine, options: RunOptions): Promise<Result>;
}

export function ask(question: string, flags: Flags): Promise<void> {
  return answer(flags, {
    question,
    source: "program",
    waiting: "the model is writing the program",
    start: (engine, options) => engine.ask(question, { ...options, ...planningOptionsOf(flags) }),
  });
}

export async function run(file: string, flags: Flags): Promise<void> {
  const program = await readText(file);
  await answer(flags, {
    question: "",
    source: file,
    waiting: "running",
    start: (engine, options) => engine.run(program, options),
  });
}

export async function answer(flags: Flags, job: Job): Promise<void> {
  const format = flags.export === undefined ? undefined : formatOf(flags.export);
  const history = flags.history === undefined ? [] : await readHistory(flags.history);
  await withEngine(flags, async (engine) => {
    const progress = new LiveProgress(job.waiting);
    const options = { ...runOptionsOf(flags), history, signal: interruption(), onEvent: progress.onEvent };
    const result = await job.start(engine, options).finally(() => progress.stop());
    if (flags.json) printJson(result);
    else printResult(result, { source: job.source, trace: flags.trace });

    const note = flags.history && (await keepTurn(flags.history, history, job.question, result));
    if (note) printError(note);
    if (result.status === "failed") process.exitCode = EXIT.failed;
    else if (flags.export && format) await exportTo(flags.export, format, { ...result, question: job.question });
  });
}

function formatOf(file: string): ExportFormat {
  const format = EXPORT_FORMATS.find((known) => `.${known}` === extname(file).toLowerCase());
  if (format) return format;
  throw new OptionsError(
    `--export needs a file that ends in ${EXPORT_FORMATS.map((known) => `.${known}`).join(", ")}.`,
  );
}

async function exportTo(file: string, format: ExportFormat, result: Result & { question: string }): Promise<void> {
  const { exportResult } = await import("../exports/export-result.ts");
  const { bytes, notes } = await exportResult(result, format);
  await replaceFile(file, bytes);
  printError([`Wrote ${file}.`, ...notes].join("\n"));
}
