import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Feature, MultiPolygon, Polygon, Position } from "geojson";

type Facts = Record<"iso_3166_2" | "iso_a2" | "name" | "name_en" | "name_ja" | "region" | "region_cod", string>;
export type Province = Feature<Polygon | MultiPolygon, Facts>;

/** Natural Earth's states and provinces. */
export function readProvinces(folder: string): Province[] {
  return JSON.parse(gunzipSync(readFileSync(join(folder, "admin1.geojson.gz"))).toString()).features;
}

export function polygonsOf(geometry: Polygon | MultiPolygon): Position[][][] {
  return geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
}
