import { PLACES_SETUP, type PlaceFinder, placeColumnsIn } from "../../../kit/geo.ts";
import { type ArgumentFault, type KnownArguments, StepError } from "../../../kit/steps.ts";
import type { Table } from "../../../kit/values.ts";

const ONE_SOURCE = "Give either `query` (a kind of place, or a name) or `among` (a table of places).";

/** Faults in where a line takes its places from. `tables` are the arguments that need coordinates. */
export function checkSources(known: KnownArguments, tables: readonly string[]): ArgumentFault[] {
  const faults: ArgumentFault[] = tables.flatMap((argument) => {
    const handles = known.columns(argument);
    const { lat = 0, lng = 0 } = handles ? placeColumnsIn(handles) : {};
    if (lat >= 0 && lng >= 0) return [];
    const message = `\`${argument}\` has no \`lat\` and \`lng\`.`;
    return { code: "unknown_column", argument, message, hint: "GEOCODE it first." };
  });
  if (!known.has("query") && !known.has("among")) faults.push({ code: "missing_argument", message: ONE_SOURCE });
  if (known.literal("query") && known.has("among"))
    faults.push({ code: "wrong_type", argument: "query", message: ONE_SOURCE });
  return faults;
}

export type Source = { readonly among: Table } | { readonly query: string; readonly finder: PlaceFinder };

export function sourceOf({ query, among }: { query?: string; among?: Table }, finder?: PlaceFinder): Source {
  if (among && !query) return { among };
  if (among || !query) throw new StepError(ONE_SOURCE, { code: "invalid_argument" });
  if (finder) return { query, finder };
  throw new StepError(`No source of places is set up to search for "${query}". ${PLACES_SETUP}`, {
    code: "missing_setting",
  });
}

/** For a finder that knows only some countries: outside them, an empty list would be a false "there are none". */
export function notCovered(finder: { name: string }, near: { name: string }, setup: string): never {
  throw new StepError(`${finder.name} does not cover ${near.name}. ${setup}`, { code: "missing_setting" });
}
