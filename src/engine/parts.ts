import type { TableInput } from "../options.ts";
import type { ReuseSetup } from "../planners/reuse/reuse.ts";
import type { StreetMap } from "../providers/region/street-map.ts";
import type { Source } from "../providers/sources/source.ts";
import type { Payer } from "../runtime/executing/meter.ts";
import type { Run } from "../runtime/executing/run.ts";
import type { Model } from "../runtime/model/model.ts";
import type { Warning } from "../runtime/results/result.ts";
import type { SqlSession } from "../runtime/sql.ts";
import type { CustomValue } from "../runtime/values/custom-value.ts";
import type { Table } from "../runtime/values/table.ts";
import type { SavedProgram } from "../saved/definition.ts";
import type { ExampleCache } from "../saved/example-cache.ts";
import type { Published } from "../saved/published.ts";

export interface LoadedTables {
  readonly tables: ReadonlyMap<string, Table>;
  readonly warnings: readonly Warning[];
  /** The call's files that a step opened, such as photos. */
  readonly opened?: Readonly<Record<string, CustomValue>>;
  /** Keeps large tables readable until it is closed. */
  readonly session?: SqlSession;
}

/** What an engine is made of, with every setting resolved. */
export interface EngineParts {
  /** The services, with the published programs among their steps. */
  readonly published: Published;
  readonly exampleCache: ExampleCache;
  readonly allowWrites: boolean;
  /** Without it, every question goes to the model. */
  readonly reuse?: ReuseSetup;
  readonly warm?: (run: Run) => () => void;
  /** Reads one call's tables, and adds those that every call sees. */
  readonly loadTables: (
    inputs: Readonly<Record<string, TableInput>>,
    signal?: AbortSignal,
    payer?: Payer,
  ) => Promise<LoadedTables>;
  readonly sources: readonly Source[];
  /** Whether a step of the caller's has replaced the built-in `SQL`. */
  readonly hasCustomSql: boolean;
  readonly model?: Model;
  readonly streetMap?: StreetMap;
  /** Seals the state of suggestions. Without it, a secret kept in the store does. */
  readonly stateSecret?: string;
  /** Triggered programs that are in no store, such as the sample's. A published program takes the place of its namesake. */
  readonly extraTriggered?: (language: string | undefined) => readonly SavedProgram[];
  /** The process ends with its check for suggestions, so what it read ahead would be paid for and lost. */
  readonly isShortLived?: boolean;
  readonly close: () => Promise<void>;
}
