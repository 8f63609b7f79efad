import polyline from "@mapbox/polyline";
import type { LineString, Position } from "geojson";

/** GeoJSON wants two positions even of a leg that goes nowhere. */
export function lineThrough(positions: readonly Position[]): LineString {
  return { type: "LineString", coordinates: positions.length === 1 ? [...positions, ...positions] : [...positions] };
}

export function decodeLine(encoded: string, precision: 5 | 6): LineString {
  return lineThrough(polyline.toGeoJSON(encoded, precision).coordinates);
}
