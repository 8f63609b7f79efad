import type { Access, AskOptions, RunOptions } from "../options.ts";
import type { Diagnostic } from "../parser/diagnostic.ts";
import type { StreetMap } from "../providers/region/street-map.ts";
import type { Model } from "../runtime/model/model.ts";
import type { Result } from "../runtime/results/result.ts";
import type { FileOpener } from "../runtime/steps/step.ts";
import type { StepInfo } from "../runtime/steps/step-info.ts";
import type { Examples } from "../saved/examples.ts";
import type { Programs } from "../saved/programs.ts";
import type { WholeStore } from "../saved/whole-store.ts";
import type { UsageRow } from "../store/usage-rows.ts";
import type { Suggestions, SuggestOptions } from "./suggest/options.ts";

/** `ask` and `run` reject only for invalid options or the caller's abort. Every other end is a Result. */
export interface Engine {
  /** Has the model write a program for the question, and runs it. */
  ask(question: string, options?: AskOptions): Promise<Result>;
  /** Checks a program, then runs it. */
  run(program: string, options?: RunOptions): Promise<Result>;
  /** Finds every fault in a program without running any of it. */
  check(program: string, options?: RunOptions): Promise<{ diagnostics: readonly Diagnostic[] }>;
  /** Runs the published programs whose triggers are due. Keep the reply's `state`, and send it with the next check. */
  suggest(options?: SuggestOptions): Promise<Suggestions>;
  /** Published programs are among them, as of the last call that read the store. */
  steps(): readonly StepInfo[];
  readonly examples: Examples;
  readonly programs: Programs;
  readonly store: WholeStore;
  /** For `createApp`. A wrapper must keep it, as `{...engine}` does, to serve keys with rights or limits. */
  readonly host?: Host;
  /** Frees the model, the SQL processes and open connections. */
  close(): Promise<void>;
}

/** What a server needs of an engine to enforce its keys' rights and limits, and to serve its map. */
export interface Host {
  readonly sourceNames: readonly string[];
  /** The headers of the tables that every call sees. */
  readonly tables?: Readonly<Record<string, readonly string[]>>;
  /** The tiles of the region, if there is one with a map. */
  readonly streetMap?: StreetMap;
  readonly hasModel: boolean;
  /** The kinds of file, besides tables, that its steps open. */
  readonly opens: readonly Omit<FileOpener, "open">[];
  modelDownload(): Model["download"];
  /** Makes `access` the default of every call to the engine from within `work`, even through a wrapper. */
  withAccess<T>(access: Access, work: () => Promise<T>): Promise<T>;
  /** Puts a check around a wrapper of this engine: no caller gets a Result that was made under other rights. */
  guard(wrapper: Engine): Engine;
  /** Resolves to the total of all servers that share the store. */
  addUsage(row: UsageRow, amount: number): Promise<number>;
  /** Rejects with a `StoreError` when the store is unavailable. */
  pingStore(): Promise<void>;
}
