import type { Feature, Geometry } from "geojson";
import { pacer } from "../pacer.ts";
import { coordinateFault } from "../values/place.ts";
import { type Json, Table } from "../values/table.ts";
import { isList, isRecord, numberOf, type Value } from "../values/value.ts";
import type { ResultGeoJson } from "./result.ts";

function pointAt(lat: Value | undefined, lng: Value | undefined): Geometry | undefined {
  const [north, east] = [numberOf(lat ?? null), numberOf(lng ?? null)];
  if (north === undefined || east === undefined || coordinateFault({ lat: north, lng: east })) return undefined;
  return { type: "Point", coordinates: [east, north] };
}

function geometryColumn(table: Table): number {
  return table.columns.findIndex(({ type }) => type === "geometry");
}

/** Whether a value is of a kind that goes on a map, even if it has no rows. */
export function isMappable(value: Value): boolean {
  if (value instanceof Table)
    return geometryColumn(value) >= 0 || (value.indexOf("lat") >= 0 && value.indexOf("lng") >= 0);
  return isList(value)
    ? value.some(isMappable)
    : isRecord(value) && ("geometry" in value || ("lat" in value && "lng" in value));
}

async function addFeatures(features: Feature[], value: Value, maxRows: number, pause = pacer()): Promise<void> {
  if (!isMappable(value)) return;
  if (isList(value)) {
    for (const item of value) await addFeatures(features, item, maxRows, pause);
    return;
  }
  const table = value instanceof Table ? value : Table.fromRecords([value as Record<string, Json>]);
  const [shape, lat, lng] = [geometryColumn(table), table.indexOf("lat"), table.indexOf("lng")];
  const headers = table.columns.map(({ header }) => header);
  const keys = table.columns.map(({ header, handle }, index) =>
    header && headers.indexOf(header) === index ? header : handle,
  );
  for (const row of await table.rows({ limit: maxRows })) {
    const drawn = row[shape] as Geometry | null | undefined;
    const point = pointAt(row[lat], row[lng]);
    const properties = Object.fromEntries(keys.flatMap((key, index) => (index === shape ? [] : [[key, row[index]]])));
    // A stop of a trip is both a pin and the line that leads to it; an area needs no pin.
    const geometries = drawn
      ? point && drawn.type.endsWith("LineString")
        ? [point, drawn]
        : [drawn]
      : point
        ? [point]
        : [];
    for (const geometry of geometries) features.push({ type: "Feature", geometry, properties });
    const paused = pause();
    if (paused) await paused;
  }
}

/** How many rows the tables among some values have past the limit of a map. */
export function rowsLeftOff(value: Value, maxRows: number): number {
  if (isList(value)) return value.reduce((sum: number, item) => sum + rowsLeftOff(item, maxRows), 0);
  return value instanceof Table && isMappable(value) ? Math.max(0, value.rowCount - maxRows) : 0;
}

/** The places and routes in some values, or `null` when there are none. */
export async function toGeoJson(values: readonly Value[], maxRows: number): Promise<ResultGeoJson | null> {
  const features: Feature[] = [];
  await addFeatures(features, values, maxRows);
  if (features.length === 0) return null;
  const style = values.find((value) => value instanceof Table)?.style;
  return { type: "FeatureCollection", features, ...(style && { style }) };
}
