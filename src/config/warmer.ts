import type { Run } from "../runtime/executing/run.ts";
import { givenTables } from "../runtime/executing/start-variables.ts";
import type { Workspace } from "../tables/sql/workspace.ts";

/** If the model answers sooner than this, preloading would only delay its program. */
const THINKING_MS = 50;

/** Loads DuckDB, and for a question without tables the gazetteer too, while the model writes a run's program. */
export function warmer(workspace: Workspace): (run: Run) => () => void {
  const loadGazetteer = async (): Promise<unknown> =>
    (await import("../providers/geocoding/gazetteer/gazetteer.ts")).loadGazetteer();
  return ({ input, services }) => {
    const timer = setTimeout(() => {
      const hasTables = givenTables(input).size > 0;
      // A failure here comes up again in the step that needs the part, which reports it.
      void Promise.allSettled([workspace.warm(), !hasTables && services.registry.has("GEOCODE") && loadGazetteer()]);
    }, THINKING_MS);
    return () => clearTimeout(timer);
  };
}
