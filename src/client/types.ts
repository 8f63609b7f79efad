import type { AskOptions as EngineAskOptions, RunOptions as EngineRunOptions } from "../options.ts";
import type { Warning } from "../runtime/results/result.ts";
import type { Column, Json, Row } from "../runtime/values/table.ts";
import type { ReadOptions } from "../tables/files/read-options.ts";

export interface ClientOptions {
  /** Where `createApp` is mounted, such as `/stepline` or `https://example.com/stepline`. */
  readonly url: string;
  /** Sent as a bearer token. */
  readonly apiKey?: string;
  /** In place of the global one: for cookies, headers of your own, or a `fetch` that streams. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** What takes the place of the engine's options that cannot travel. */
interface Tables {
  readonly tables?: Readonly<
    Record<string, { readonly header: readonly string[]; readonly rows: readonly (readonly Json[])[] }>
  >;
  /** Table files, by the name that programs know each one by. */
  readonly files?: Readonly<Record<string, Blob>>;
  /** How to read `files`. */
  readonly reading?: ReadOptions;
  /** How to read single ones, by name, where that differs. */
  readonly readings?: Readonly<Record<string, ReadOptions>>;
}

export type RunOptions = Omit<EngineRunOptions, "tables" | "access"> & Tables;
export type AskOptions = Omit<EngineAskOptions, "tables" | "access"> & Tables;

/** One sheet of a file, as it was read. */
export interface SheetReport {
  readonly name: string;
  readonly format: string;
  readonly encoding?: string;
  readonly delimiter?: string;
  readonly headerRows?: readonly number[];
  readonly rowCount: number;
  readonly columns: readonly (Column & { readonly unit?: string })[];
  /** The first rows. */
  readonly rows: readonly Row[];
  /** Rows that are no data, such as titles and totals. */
  readonly setAside: readonly { readonly row: number; readonly reason: string; readonly text: string }[];
  readonly warnings: readonly Warning[];
}
