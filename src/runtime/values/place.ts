import { StepError } from "../errors.ts";
import type { LatLng } from "./distance.ts";
import { fieldOf, isRecord, numberOf, type Value, type ValueRecord } from "./value.ts";

export { type LatLng, metresBetween } from "./distance.ts";

/** What a point stands for, from finest to coarsest. From `town` on it is only the centre of an area. */
export type Precision = "exact" | "street" | "district" | "town" | "region" | "country";

/** A named point. When it came from a row, the row's other columns come with it, keyed by handle. */
export type Place = LatLng & {
  readonly name: string;
  readonly address?: string | null;
  readonly precision?: Precision | null;
  readonly [column: string]: Value | undefined;
};

/** What is wrong with a pair of coordinates, if anything. */
export function coordinateFault({ lat, lng }: LatLng): string | undefined {
  if (Math.abs(lat) <= 90 && Math.abs(lng) <= 180) return undefined;
  const swapped = Math.abs(lng) <= 90 && Math.abs(lat) <= 180;
  return swapped
    ? `Latitude ${lat} is out of range: lat and lng look swapped.`
    : `${lat},${lng} is not on Earth: lat runs from -90 to 90 and lng from -180 to 180.`;
}

/** The point that `"lat,lng"` or a row with `lat` and `lng` stands for. Fails on coordinates that cannot be. */
export function coordinatesOf(value: Value): LatLng | undefined {
  let parts: Value[] = [];
  if (typeof value === "string") parts = value.normalize("NFKC").split(",", 3);
  else if (isRecord(value)) parts = [fieldOf(value, "lat") ?? null, fieldOf(value, "lng") ?? null];
  const [lat, lng] = parts.map(numberOf);
  if (parts.length !== 2 || lat === undefined || lng === undefined) return undefined;
  const fault = coordinateFault({ lat, lng });
  if (fault) throw new StepError(fault, { code: "invalid_argument" });
  return { lat, lng };
}

const COORDINATE_HANDLES = [
  ["lat", "lng"],
  ["lat", "lon"],
  ["latitude", "longitude"],
  ["緯度", "経度"],
] as const;

/**
 * A table's rows with their positions in `lat` and `lng`. A row at 0,0 has none, and nor has one that is off the Earth,
 * unless most are: then the whole table is wrong, and is left to be refused.
 */
export function withPoints(rows: readonly ValueRecord[]): ValueRecord[] {
  const [north, east] = COORDINATE_HANDLES.find((pair) => pair.every((handle) => handle in (rows[0] ?? {}))) ?? [];
  if (!north || !east) return [...rows];
  const points = rows.map((row) => {
    const [lat, lng] = [numberOf(row[north] ?? null), numberOf(row[east] ?? null)];
    return lat === undefined || lng === undefined ? undefined : { lat, lng };
  });
  const faults = points.filter((point) => point && coordinateFault(point)).length;
  const areFew = faults * 2 <= points.filter(Boolean).length;
  return rows.map((row, index) => {
    const point = points[index];
    const isLost = point && ((point.lat === 0 && point.lng === 0) || (areFew && coordinateFault(point)));
    return isLost ? { ...row, lat: null, lng: null } : { ...row, ...point };
  });
}
