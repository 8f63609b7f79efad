import type { EngineParts, LoadedTables } from "../engine/parts.ts";
import type { TableInput } from "../options.ts";
import type { LocalPlaces } from "../providers/places/local-places.ts";
import type { Region } from "../providers/region/region.ts";
import type { Warning } from "../runtime/results/result.ts";
import type { OwnedSession, Workspace } from "../tables/sql/workspace.ts";
import type { EngineOptions } from "./engine-options.ts";
import { loadTables, readInput } from "./table-inputs.ts";
import { untilAborted } from "./until-aborted.ts";

const PLACE_USERS = ["PLACES", "places", "geocoding", "restaurants", "hotels"];

/** Reads the tables and places that every call sees, so that a faulty file is refused before any question. */
export async function loadShared(
  options: EngineOptions,
  workspace: Workspace,
  region?: Region,
): Promise<{ shared: LoadedTables; local?: LocalPlaces }> {
  const session = workspace.open();
  const { tables, warnings } = await loadTables(options.tables ?? {}, session);
  const places = await loadPlaces(options.places ?? [], session, region);
  return { shared: { tables, warnings: [...warnings, ...places.warnings] }, local: places.local };
}

/** Gives each call's own tables a session, which the call closes. */
export function callTableLoader(shared: LoadedTables, workspace: Workspace): EngineParts["loadTables"] {
  return async (inputs, signal, payer) => {
    if (Object.keys(inputs).length === 0) return shared;
    const own = workspace.open(payer?.account);
    return untilAborted(own, signal, () => loadTables(inputs, own, shared, payer !== undefined)).catch(
      async (error: unknown) => {
        await own.close();
        throw error;
      },
    );
  };
}

async function loadPlaces(
  inputs: readonly TableInput[],
  session: OwnedSession,
  region: Region | undefined,
): Promise<{ local?: LocalPlaces; warnings: Warning[] }> {
  if (inputs.length === 0 && !region) return { warnings: [] };
  const sheets = (await Promise.all(inputs.map((input) => readInput(input, session)))).flatMap((tables, index) =>
    tables.map(({ name, table, title, setAside }) => ({
      name,
      table,
      title: inputs[index]?.caption ?? title ?? setAside.find(({ reason }) => reason === "title")?.text,
    })),
  );
  const local = new (await import("../providers/places/local-places.ts")).LocalPlaces(async () => [
    ...sheets,
    ...((await region?.sheets()) ?? []),
  ]);
  // A region was checked when it was built, so its places can wait for the first question about them.
  if (inputs.length === 0) return { local, warnings: [] };
  const { warnings } = await local.ready();
  return { local, warnings: warnings.map((message) => ({ code: "places_file", message, concerns: PLACE_USERS })) };
}
