import { StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";
import { coordinatesOf, type LatLng, type Place, withPoints } from "../values/place.ts";
import { Table } from "../values/table.ts";
import { fieldOf, isList, isRecord, type Value, type ValueRecord } from "../values/value.ts";
import { exceeded } from "./budget.ts";
import { describeValue, invalid } from "./operators.ts";
import type { Locate } from "./run.ts";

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

/** A place, the name to look it up by, or why it has no position. */
function read(mention: Mention): Place | string | StepError {
  const point = coordinatesOf(mention);
  if (typeof mention === "string") return point ? { name: mention, ...point } : mention;
  const values = Object.values(mention);
  const name =
    textField(mention, "name", "名称", "名前") ??
    (values.length === 1 ? textField({ only: values[0] ?? null }, "only") : undefined);
  if (point) return { ...mention, name: name ?? `${point.lat},${point.lng}`, ...point };
  // A row that has a `lat` column has been looked up already.
  const query = fieldOf(mention, "lat") === undefined ? (textField(mention, "address", "住所") ?? name) : undefined;
  return query ?? new StepError(`${name ?? "A row"} has no coordinates.`, { code: "place_not_found" });
}

/** Gives each mention its coordinates, looking up all the names in one go. */
export async function resolvePlaces(
  mentions: readonly Mention[],
  locate: Locate,
  context: CallContext,
  here: LatLng | undefined,
): Promise<(Place | StepError)[]> {
  const readings = mentions.map(read);
  const names = [...new Set(readings.filter((reading) => typeof reading === "string"))];
  if (names.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const near = readings.find(
    (reading): reading is Place => typeof reading === "object" && !(reading instanceof StepError),
  );
  const found = names.length > 0 ? await locate(names, context, near ?? here) : [];
  const byName = new Map(names.map((name, index) => [name, found[index]]));
  return readings.map((reading, index) => {
    if (typeof reading !== "string") return reading;
    const place = byName.get(reading) ?? new StepError(`${reading} was not found.`, { code: "place_not_found" });
    const row = mentions[index];
    if (place instanceof StepError || !isRecord(row)) return place;
    return { ...place, ...row, name: textField(row, "name") ?? place.name, lat: place.lat, lng: place.lng } as Place;
  });
}
