import type { Result, RunEvent, StepReport, TableJson } from "../runtime/results/result.ts";
import { pipeTable } from "../runtime/values/pipe-table.ts";
import type { Json } from "../runtime/values/table.ts";
import { withCaret } from "./carets.ts";
import { print, printError, StatusLine } from "./terminal.ts";

/** Shows on a terminal which lines have been written and which are still running. */
export class LiveProgress {
  readonly #status = new StatusLine();
  readonly #running = new Map<number, string>();
  readonly #started = Date.now();
  readonly #idle: string;
  readonly #timer = setInterval(() => this.#draw(), 1000);
  #attempt = 1;
  #done = 0;

  constructor(idle: string) {
    this.#idle = idle;
    this.#draw();
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.attempt > this.#attempt) {
      this.#running.clear();
      this.#done = 0;
    }
    this.#attempt = event.attempt;
    if (event.type === "line") this.#running.set(event.line, event.text);
    else if (event.type === "step" && this.#running.delete(event.line)) this.#done++;
    this.#draw();
  };

  #draw(): void {
    const [current = this.#idle] = this.#running.values();
    const done = this.#done > 0 ? `, ${this.#done} done` : "";
    this.#status.show(`${Math.round((Date.now() - this.#started) / 1000)} s${done}: ${current}`);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#status.clear();
  }
}

function isTable(preview: Json): preview is TableJson {
  return typeof preview === "object" && preview !== null && "header" in preview && "rowCount" in preview;
}

function traceOf({ line, variable, name, status, ms, preview }: StepReport): string {
  const heading = `${line}. ${variable}=${name}: ${status}, ${ms} ms`;
  if (status !== "ok") return heading;
  if (!isTable(preview)) return `${heading}\n${JSON.stringify(preview)}`;
  const more = preview.truncated ? `\n(${preview.rowCount - preview.rows.length} more rows)` : "";
  return `${heading}\n${pipeTable(preview.header, preview.rows)}${more}`;
}

/** The answer and the program go to standard output; failures, warnings and credits to standard error. */
export function printResult(result: Result, options: { source: string; trace?: boolean }): void {
  const { answer, program, error, strategy, steps, warnings, attributions } = result;
  if (error?.diagnostics) {
    if (strategy !== null) printError(error.message);
    for (const diagnostic of error.diagnostics) printError(withCaret(diagnostic, program, options.source));
  } else if (error) {
    // Whoever is at a terminal can change a setting, and needs no apology for it.
    const lead = error.code === "missing_setting" || answer === error.message ? "" : `${answer}\n`;
    printError(`${lead}${error.message} [${error.code}${error.line ? `, line ${error.line}` : ""}]`);
  } else {
    const choices = (result.choices ?? []).map((choice) => `- ${choice}`);
    print(
      [answer, ...choices, ...(result.display?.links ?? []).map(({ label, url }) => `${label} <${url}>`)].join("\n"),
    );
  }
  if (strategy !== null && program) print(`\n${program}`);
  if (options.trace) for (const step of steps) print(`\n${traceOf(step)}`);
  const notes = [
    ...warnings.map(({ line, message }) => `warning${line ? ` (line ${line})` : ""}: ${message}`),
    ...attributions.map(({ text, url }) => `source: ${text}${url ? ` <${url}>` : ""}`),
  ];
  if (notes.length > 0) printError(`\n${notes.join("\n")}`);
}
