import { type ColumnSpec, type LatLng, metresBetween, type Place, type RowRecord, Table } from "../../../kit/values.ts";

export const DEFAULT_PLACES = 20;
export const OFFER_RADIUS_M = 3_000;

export const DISTANCE = { header: "distance_m", type: "integer" } as const;
export const OPEN = { header: "open", type: "boolean" } as const;
/** What restaurants and hotels have, whichever source lists them. */
export const OFFER_COLUMNS = [
  { header: "price", type: "number" },
  { header: "rating", type: "number" },
  { header: "url", type: "text" },
] as const;
const ALWAYS = [
  { header: "name", type: "text" },
  DISTANCE,
  { header: "address", type: "text" },
  { header: "lat", type: "number" },
  { header: "lng", type: "number" },
] as const;

export function wholeMetres(from: LatLng, to: LatLng): number {
  return Math.round(metresBetween(from, to));
}

/** Found places as rows. The `promised` columns are there whatever the source knows, so later lines can count on them. */
export function placeList(
  places: readonly Place[],
  near: LatLng,
  promised: readonly Exclude<ColumnSpec, string>[] = [],
): Table {
  const fixed = [...ALWAYS, ...promised];
  const others = new Set(places.flatMap(Object.keys));
  // A source's own cells decide the type of a promised column: a price may be `2001～3000円`.
  const columns = fixed.map((column) =>
    promised.includes(column) && places.some((place) => (place[column.header] ?? null) !== null)
      ? column.header
      : column,
  );
  for (const { header } of fixed) others.delete(header);
  const records = places.map((place) => ({ ...place, distance_m: wholeMetres(near, place) }) as RowRecord);
  return Table.fromRecords(records, [...columns, ...others]);
}
