import { z } from "zod";
import { tryInTurn } from "../../kit/geo.ts";
import {
  anyValue,
  type CallContext,
  defineStep,
  type StepContext,
  StepError,
  suggest,
  table,
} from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { coordinatesOf, handleOf, single, Table, textOf, type Value } from "../../kit/values.ts";
import { onceALine } from "./early-lookups.ts";
import { GEOCODE_EXAMPLES } from "./geocode-examples.ts";
import { ADDED_COLUMNS, asRows, type Clue, cluesIn, withPlaces } from "./geocode-rows.ts";
import { locateAll, lookUp, nearMatches, notFound, type Surroundings } from "./locate.ts";
import { withoutImpossible } from "./places/placed-rows.ts";

export const geocode = defineStep({
  name: "GEOCODE",
  summary: "Coordinates of a name, a list or a table's rows; `to` is the area to look in.",
  input: z.object({
    query: anyValue()
      .optional()
      .describe("A name or address, a list of them, or a table. By default `to`, else `QUERY`."),
    to: anyValue().optional().describe("The area to look in."),
    column: z
      .string()
      .optional()
      .meta({ default: "address, else name" })
      .describe("The table's column to look up. By default `address`, else `name`."),
  }),
  output: table(),
  columnsHint: "its columns, name, address, lat, lng, precision",
  carriesColumns: true,
  needs: ["geocoding"],
  reads: ["QUERY", "GPS"],
  columns(known) {
    const given = known.literal("query");
    const isNames = given !== undefined && given !== null && [given].flat().every((item) => typeof item === "string");
    const own = isNames ? [] : known.columns("query");
    return own && [...new Set([...own, ...ADDED_COLUMNS])];
  },
  check(known) {
    const [column, handles] = [known.literal("column"), known.columns("query")];
    if (typeof column !== "string" || !handles || handles.includes(handleOf(column))) return [];
    const message = `There is no column \`${column}\`.`;
    return [{ code: "unknown_column", argument: "column", message, hint: suggest(column, handles) }];
  },
  needsColumns: true,
  roles: { query: "place", to: "area" },
  examples: GEOCODE_EXAMPLES,
  async prefetch(input, context) {
    const { names, surroundings } = await readInput(input, context);
    await lookUp(onceALine(context.providers.geocoding), names, surroundings, context);
  },
  async run(input, context) {
    const { rows, clues, surroundings } = await readInput(input, context);
    const geocoder = onceALine(context.providers.geocoding);
    const attempts = clues.map((clue) => clue.attempts ?? []);
    const found = await tryInTurn(attempts, (names) => locateAll(geocoder, names, surroundings, context), context);

    const misses = [...new Set(clues.flatMap(({ query }, row) => (query && !found[row] ? query : [])))];
    const [choices] = (await nearMatches(misses, geocoder, surroundings, context)).values();
    const faults = [
      ...new Set(found.filter((outcome) => outcome instanceof StepError)),
      ...(misses.length > 0 ? [notFound(misses, geocoder, surroundings.within, context.language, choices)] : []),
      ...blankRows(clues, context),
    ];
    const places = found.map((outcome) => (outcome instanceof StepError ? undefined : outcome));
    if (faults[0] && !clues.some((clue, row) => clue.point ?? places[row])) throw faults[0];
    for (const { code, message, text } of faults) context.warn(code, message, { partial: true, text });
    return withPlaces(rows, clues, places);
  },
});

async function readInput(
  { query, to, column }: { query?: Value; to?: Value; column?: string },
  context: StepContext<unknown>,
) {
  const subject = [query, to, context.variables.QUERY].find(isGiven);
  if (subject === undefined) throw new StepError("GEOCODE needs a `query`.", { code: "invalid_argument" });
  const { rows, bare } = await asRows(subject instanceof Table ? await withoutImpossible(subject, context) : subject);
  const clues = await cluesIn(rows, column, bare);
  const surroundings: Surroundings = {
    near: coordinatesOf(context.variables.GPS ?? null),
    company: clues.flatMap(({ point }) => point ?? []),
    ...(isGiven(query) && isGiven(to) && (await areaOf(to))),
  };
  const names = [...new Set(clues.flatMap((clue) => clue.query ?? []))];
  return { rows, clues, names, surroundings };
}

function isGiven(value: Value | undefined): value is NonNullable<Value> {
  return value !== undefined && value !== null && !(typeof value === "string" && value.trim() === "");
}

/** An area is a name. A bare point, as in `to=GPS`, can only say where to look first. */
async function areaOf(to: Value): Promise<Surroundings> {
  const { rows, bare } = await asRows(single(to));
  const [clue] = await cluesIn(rows, undefined, bare);
  if (clue?.point && clue.precision !== "town" && clue.precision !== "region" && clue.precision !== "country")
    return { near: clue.point };
  return { within: (await textOf(clue?.query ?? clue?.address ?? clue?.name ?? null)) || undefined };
}

function blankRows(clues: readonly Clue[], { language }: CallContext): StepError[] {
  const count = clues.filter(({ query, point }) => !query && !point).length;
  const message = messages(language).geocoding.blankRows(count, clues.length);
  return count > 0 ? [new StepError(message, { code: "place_not_found" })] : [];
}
