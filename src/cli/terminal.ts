import { setMaxListeners } from "node:events";
import { styleText } from "node:util";

export const EXIT = { answered: 0, failed: 1, usage: 2, interrupted: 130 } as const;

/** Cells and pages may hold control characters, which a terminal would take as commands. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** One line at the foot of the terminal that is rewritten in place. Elsewhere than on a terminal it shows nothing. */
export class StatusLine {
  #shown = false;

  show(text: string): void {
    if (!process.stderr.isTTY) return;
    this.#shown = true;
    // With wrapping off, a long line is cut at the edge and can still be erased.
    process.stderr.write(`\r\x1b[K\x1b[?7l${styleText("dim", printable(text).replaceAll("\n", " "))}\x1b[?7h`);
  }

  clear(): void {
    if (this.#shown) process.stderr.write("\r\x1b[K");
    this.#shown = false;
  }
}

const BAR_WIDTH = 24;

/** A bar on a terminal. In a log, a line for each tenth. */
export class ProgressBar {
  readonly #line = new StatusLine();
  #tenth = -1;

  update(done: number, total: number, label: string): void {
    const share = total > 0 ? Math.min(1, done / total) : 0;
    const text = `[${"#".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-")}] ${Math.floor(share * 100)}% ${label}`;
    if (share === 1) this.#line.clear();
    else this.#line.show(text);
    const tenth = Math.floor(share * 10);
    if (!process.stderr.isTTY && tenth > this.#tenth) printError(text);
    this.#tenth = tenth;
  }

  clear(): void {
    this.#line.clear();
  }
}

/** Aborts on Ctrl-C, so that work is cancelled and files are closed. A second Ctrl-C ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  process.once("SIGINT", () => controller.abort());
  // Every request of a concurrent run listens to it.
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
