import type { RunOptions } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Services } from "../runtime/executing/run.ts";
import { type EarlierValue, OWN_PLACES, startVariables, turnVariable } from "../runtime/executing/start-variables.ts";
import { previousPosition } from "../runtime/history.ts";
import type { Warning } from "../runtime/results/result.ts";
import { fromJson } from "../runtime/values/from-json.ts";
import type { Value } from "../runtime/values/value.ts";
import type { LoadedTables } from "./parts.ts";

/** What a call's options and tables amount to when its first line starts. */
export function startOf(
  question: string | undefined,
  { location, timezone = "UTC", variables = {}, history = [], now: given }: RunOptions,
  loaded: LoadedTables,
): { variables: Map<string, Value>; now: Date; warnings: Warning[]; earlier: Map<string, EarlierValue> } {
  const named = Object.entries({ ...variables, ...loaded.opened }).map(
    ([name, value]) => [name.normalize("NFKC"), value as Value] as const,
  );
  const clash = named.find(([name]) => loaded.tables.has(name));
  if (clash) throw new OptionsError(`${clash[0]} names both a table and a variable.`);
  const now = given === undefined ? new Date() : new Date(given);
  const own = new Set([...named.map(([name]) => name), ...loaded.tables.keys()].map((name) => name.toUpperCase()));
  const values = history.map(({ value = null, withheld, attributions = [] }) => ({
    ...fromJson(withheld ? null : value),
    attributions,
  }));
  const previous = values[previousPosition(history)] ?? { value: null, truncated: false, attributions: [] };
  const turns = values.map((each, index) => [turnVariable(index), each] as const).filter(([name]) => !own.has(name));
  const cut = { code: "previous_truncated", message: "PREVIOUS holds only the rows that the last Result carried." };
  return {
    now,
    variables: startVariables({
      question,
      location,
      now,
      timezone,
      previous: previous.value,
      given: [...turns.map(([name, { value }]) => [name, value] as const), ...named, ...loaded.tables],
    }),
    earlier: new Map(own.has("PREVIOUS") ? turns : [...turns, ["PREVIOUS", previous]]),
    warnings: [...loaded.warnings, ...(previous.truncated ? [cut] : [])],
  };
}

/** A caller's variable of that name comes first. */
export function offerPlaces(variables: Map<string, Value>, { placesTable }: Services): void {
  if (placesTable && !variables.has(OWN_PLACES)) variables.set(OWN_PLACES, null);
}
