import { StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";
import { coordinatesOf, type LatLng, type Place, withPoints } from "../values/place.ts";
import { ADDRESS_PARTS, type Attempt, attemptsFor } from "../values/row-address.ts";
import { Table } from "../values/table.ts";
import { fieldOf, isList, isRecord, type Value, type ValueRecord } from "../values/value.ts";
import { exceeded } from "./budget.ts";
import { describeValue, invalid } from "./operators.ts";
import type { Locate } from "./run.ts";
import { tryInTurn } from "./try-in-turn.ts";

/** A name or a row that stands for one place. */
export type Mention = string | ValueRecord;

/** The places that a value mentions, up to `limit` rows of each table. */
export async function mentionsIn(value: Value, limit?: number): Promise<Mention[]> {
  if (value === null) return [];
  if (value instanceof Table) return withPoints(await value.records({ limit }));
  if (typeof value === "string" || isRecord(value)) return [value];
  if (!isList(value)) throw invalid(`${describeValue(value)} is not a place.`);
  if (value.length === 2 && value.every((item) => typeof item === "number")) return [value.join(",")];
  return (await Promise.all(value.map((item) => mentionsIn(item, limit)))).flat();
}

function textField(row: ValueRecord, ...names: string[]): string | undefined {
  return names
    .map((name) => fieldOf(row, name))
    .find((value): value is string => typeof value === "string" && value !== "");
}

/** A place, the ways to look it up, or why it has no position. */
function read(mention: Mention): Place | Attempt[] | StepError {
  const point = coordinatesOf(mention);
  if (typeof mention === "string") return point ? { name: mention, ...point } : [{ query: mention }];
  const values = Object.values(mention);
  const name =
    textField(mention, "name", "名称", "名前") ??
    (values.length === 1 ? textField({ only: values[0] ?? null }, "only") : undefined);
  if (point) return { ...mention, name: name ?? `${point.lat},${point.lng}`, ...point };
  const [street = [], town = []] = [ADDRESS_PARTS.street, ADDRESS_PARTS.town].map((handles) => handles.split(" "));
  // A row that has a `lat` column has been looked up already.
  const query =
    fieldOf(mention, "lat") === undefined
      ? (textField(mention, ...street) ?? name ?? textField(mention, ...town))
      : undefined;
  if (query) return attemptsFor(query, (handle) => textField(mention, handle));
  return new StepError(`${name ?? "A row"} has no coordinates.`, { code: "place_not_found" });
}

/** Gives each mention its coordinates, looking up all the names in one go. */
export async function resolvePlaces(
  mentions: readonly Mention[],
  locate: Locate,
  context: CallContext,
  here: LatLng | undefined,
): Promise<(Place | StepError)[]> {
  const readings = mentions.map(read);
  const near = readings.find((reading): reading is Place => !Array.isArray(reading) && !(reading instanceof StepError));
  const lookUp = async (names: readonly string[]): Promise<Map<string, Place | StepError | undefined>> => {
    if (names.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
    const places = await locate(names, context, near ?? here);
    return new Map(names.map((name, index) => [name, places[index]]));
  };
  const found = await tryInTurn(
    readings.map((reading) => (Array.isArray(reading) ? reading : [])),
    lookUp,
    context,
  );
  return readings.map((reading, index) => {
    if (!Array.isArray(reading)) return reading;
    const place = found[index] ?? new StepError(`${reading[0]?.query} was not found.`, { code: "place_not_found" });
    const row = mentions[index];
    if (place instanceof StepError || !isRecord(row)) return place;
    return { ...place, ...row, name: textField(row, "name") ?? place.name, lat: place.lat, lng: place.lng } as Place;
  });
}
