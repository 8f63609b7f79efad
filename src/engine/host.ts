import { OptionsError } from "../runtime/errors.ts";
import type { UsageRow } from "../store/usage-rows.ts";
import type { Engine } from "./index.ts";

export type { UsageRow };

/** What a server needs of an engine beyond its public face. */
export interface Host {
  readonly sourceNames: readonly string[];
  /** The engine for a caller who may use only these sources, and to whom the others do not exist. */
  withSources(names: readonly string[]): Promise<Engine>;
  /** Resolves to the total of all servers that share the store. */
  addUsage(row: UsageRow, amount: number): Promise<number>;
  /** Rejects with a `StoreError` when the store is away. */
  reachStore(): Promise<void>;
}

const HOST: unique symbol = Symbol.for("stepline.host");

export function withHost(engine: Engine, host: Host | undefined): Engine {
  return Object.assign(engine, { [HOST]: host });
}

export function hostOf(engine: Engine): Host {
  const host = (engine as { [HOST]?: Host })[HOST];
  if (!host) throw new OptionsError("A key with rights or limits of its own needs an engine from createEngine.");
  return host;
}
