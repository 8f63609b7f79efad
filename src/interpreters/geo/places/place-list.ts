import { DERIVED, type OwnPlace } from "../../../kit/geo.ts";
import { type ColumnSpec, type LatLng, metresBetween, type RowRecord, Table } from "../../../kit/values.ts";
import { withCarried } from "./carried.ts";

export const DEFAULT_PLACES = 20;
export const OFFER_RADIUS_M = 3_000;

export const DISTANCE = { header: "distance_m", type: "integer" } as const;
export const OPEN = { header: "open", type: "boolean" } as const;
const CLOSES = { header: "closes", type: "text", carried: true } as const;
export const ALONG = { header: "along_m", type: "integer" } as const;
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

/** A caller's own column of that name is never replaced. */
export function closesFor({ columns }: Table): (typeof CLOSES)[] {
  return columns.some(({ handle, carried }) => handle === CLOSES.header && !carried) ? [] : [CLOSES];
}

export function wholeMetres(from: LatLng, to: LatLng): number {
  return Math.round(metresBetween(from, to));
}

/** Found places as rows. The `promised` columns are there whatever the source knows, so later lines can count on them.
 * Without `near`, the places have their `distance_m` already. */
export async function placeList(
  places: readonly OwnPlace[],
  near: LatLng | undefined,
  promised: readonly Exclude<ColumnSpec, string>[] = [],
): Promise<Table> {
  const fixed = [...ALWAYS, ...promised];
  const others = new Set(places.flatMap(Object.keys));
  // A source's own cells decide the type of a promised column: a price may be `2001～3000円`.
  const columns = fixed.map((column) =>
    promised.includes(column) && places.some((place) => (place[column.header] ?? null) !== null)
      ? column.header
      : column,
  );
  for (const { header } of fixed) others.delete(header);
  const stated = (key: string): boolean => places.some((place) => key in place && !place[DERIVED]?.includes(key));
  const records = places.map(
    (place) => ({ ...place, distance_m: near ? wholeMetres(near, place) : place.distance_m }) as RowRecord,
  );
  const own = [...others].filter((key) => key !== CLOSES.header && stated(key));
  const listed = await withCarried(Table.fromRecords(records, [...columns, ...own]), places);
  return others.has(CLOSES.header) ? listed.beside(Table.fromRecords(records, [CLOSES])) : listed;
}
