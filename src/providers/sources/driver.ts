import { setMaxListeners } from "node:events";
import type { SourceCall } from "../../runtime/catalogue.ts";
import type { Table } from "../../runtime/values/table.ts";
import type { Statement } from "../../sql/bind.ts";

/** One piece of work for a driver. When `signal` aborts, the work must stop at the server too. */
export interface Job extends Pick<SourceCall, "signal" | "timezone" | "now" | "warn"> {
  /** For the server's own timer, which ends the work if this process dies. */
  readonly timeoutMs: number;
  readonly maxRows: number;
}

/** One column of one table, as a database's catalogue lists it. */
export interface ColumnFacts {
  /** The table's whole name, such as catalog, schema and table. */
  readonly path: readonly string[];
  /** How many of the path's last parts a query has to write. */
  readonly partsNeeded: number;
  readonly tableComment?: string;
  readonly name: string;
  readonly type: string;
  readonly comment?: string;
  readonly isKey?: boolean;
  /** Without `column`, the other table's primary key. */
  readonly references?: { readonly path: readonly string[]; readonly column?: string };
}

interface Describer {
  /** `isWanted` lets a driver that asks about each table in turn skip those that are not allowed. */
  columns(job: Job, isWanted: (path: readonly string[]) => boolean): Promise<ColumnFacts[]>;
}

/** A database, which runs queries itself. */
export interface Driver extends Describer {
  query(statement: Statement, job: Job): Promise<Table>;
  /** A table's first rows, where `select`, which has a LIMIT, may cost too much. */
  head?(path: readonly string[], job: Job, select: string): Promise<Table>;
  close?(): Promise<void>;
}

/** Something that can only hand over whole tables, which the workspace then queries. */
export interface TableReader extends Describer {
  read(path: readonly string[], job: Job): Promise<Table>;
  /** At most `job.maxRows` rows. */
  head(path: readonly string[], job: Job): Promise<Table>;
}

/** The server's own timer is only a backstop, so it goes off later than ours. */
export const BACKSTOP_MS = 1_000;
export const CONNECT_MS = 10_000;
/** How long a cancellation may take before it is left to the server's timer. */
export const CANCEL_MS = 2_000;

/** Waits for work, but not past the signal's abort. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  // A run waits for many tables' samples at once, which Node would report as a leak.
  setMaxListeners(0, signal);
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

/** A catalogue query's rows, with an empty cell as empty text. */
export function textRows({ head }: Table): string[][] {
  return head.map((row) => row.map((cell) => String(cell ?? "")));
}
