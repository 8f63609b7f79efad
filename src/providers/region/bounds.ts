import type { Position } from "geojson";
import type { LatLng } from "../../runtime/values/place.ts";

export type Bounds = readonly [west: number, south: number, east: number, north: number];

export const NOWHERE: Bounds = [Infinity, Infinity, -Infinity, -Infinity];
export const METRES_A_DEGREE = 111_195;

export const isEmpty = ([west, south, east, north]: Bounds): boolean => west > east || south > north;

export function boundsOf(positions: Iterable<Position>): Bounds {
  let [west, south, east, north] = NOWHERE;
  for (const position of positions) {
    const lng = position[0] as number;
    const lat = position[1] as number;
    west = Math.min(west, lng);
    south = Math.min(south, lat);
    east = Math.max(east, lng);
    north = Math.max(north, lat);
  }
  return [west, south, east, north];
}

export function union(a: Bounds, b: Bounds): Bounds {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export function intersection(a: Bounds, b: Bounds): Bounds {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

export function overlap(a: Bounds, b: Bounds): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/** The box that reaches this far from a point. */
export function around({ lat, lng }: LatLng, metres: number): Bounds {
  const height = metres / METRES_A_DEGREE;
  const width = height / Math.cos((lat * Math.PI) / 180);
  return [lng - width, lat - height, lng + width, lat + height];
}

/** Clockwise from the south-west. */
export function cornersOf([west, south, east, north]: Bounds): [number, number][] {
  return [
    [west, south],
    [west, north],
    [east, north],
    [east, south],
  ];
}
