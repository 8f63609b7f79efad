import polyline from "@mapbox/polyline";
import type { LineString, Position } from "geojson";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";

/** GeoJSON wants two positions even of a leg that goes nowhere. */
export function lineThrough(positions: readonly Position[]): LineString {
  return { type: "LineString", coordinates: positions.length === 1 ? [...positions, ...positions] : [...positions] };
}

export function decodeLine(encoded: string, precision: 5 | 6): LineString {
  return lineThrough(polyline.toGeoJSON(encoded, precision).coordinates);
}

export const pointOf = ([lng = 0, lat = 0]: readonly number[] = []): LatLng => ({ lat, lng });
export const positionOf = ({ lat, lng }: LatLng): Position => [lng, lat];

export function lengthOf(line: readonly Position[]): number {
  return line.reduce(
    (sum, position, index) => sum + metresBetween(pointOf(line[index - 1] ?? position), pointOf(position)),
    0,
  );
}
