import { once } from "../runtime/once.ts";
import { addUsage, removeUsageBefore } from "../store/usage-rows.ts";
import type { Host } from "./host.ts";
import type { Engine, EngineParts } from "./index.ts";
import type { Makings } from "./restricted-engine.ts";

/** Ended periods are kept this long, as another server's clock may run behind. */
const KEPT_MS = 3_600_000;

export type MakeHost = (whole: Engine, parts: EngineParts, assemble: (parts: EngineParts) => Engine) => Host;

export function createHost(makings: Makings): MakeHost {
  return (whole, parts, assemble) => {
    const { store } = parts.published;
    const sourceNames = makings.sources.map(({ name }) => name);
    const engines = new Map<string, () => Promise<Engine>>();
    let nextSweep = 0;
    return {
      sourceNames,
      async withSources(names) {
        const allowed = sourceNames.filter((name) => names.includes(name));
        if (allowed.length === sourceNames.length) return whole;
        const key = JSON.stringify(allowed);
        const engine =
          engines.get(key) ??
          once(async () => {
            const { restrictedEngine } = await import("./restricted-engine.ts");
            return restrictedEngine(whole, allowed, { ...makings, parts, assemble });
          });
        engines.set(key, engine);
        return engine();
      },
      async addUsage(row, amount) {
        const { query } = await store.database();
        if (Date.now() >= nextSweep) {
          nextSweep = Date.now() + KEPT_MS;
          await removeUsageBefore(query, Date.now() - KEPT_MS);
        }
        return addUsage(query, row, amount);
      },
      reachStore: () => store.read(async () => {}),
    };
  };
}
