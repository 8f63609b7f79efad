import type { MultiPolygon, Position } from "geojson";
import { difference, type Geom, intersection } from "polyclip-ts";
import { type Bounds, boundsOf, cornersOf, union } from "../bounds.ts";

type Point = [lng: number, lat: number];

/** A broken coastline turns land to sea. If more of the streets than this would be flooded, no sea is drawn. */
const FLOODED_SHARE = 0.25;

/**
 * The sea within a box. OpenStreetMap has only the coastline, in pieces, drawn with the sea on its right.
 * `streets` are sample points that should be dry.
 */
export function seaWithin(
  box: Bounds,
  coast: readonly Position[][],
  streets: readonly Position[],
): MultiPolygon | undefined {
  const chains = joined(coast as Point[][]);
  const islands = chains.filter(isRing);
  const shores = bridged(
    chains.filter((chain) => !isRing(chain)),
    box,
  );
  if (chains.length === 0) return undefined;
  const frame = shores.map(boundsOf).reduce(union, box);
  const waters = shores.length > 0 ? closedAlong(frame, shores) : [cornersOf(box)];
  const inBox = intersection(
    waters.map((ring) => [ring]),
    [cornersOf(box)],
  );
  const coordinates = difference(inBox, islands.map((ring) => [ring]) as Geom);
  const flooded = streets.filter((point) => isInside(point, coordinates.flat()));
  return coordinates.length === 0 || flooded.length > streets.length * FLOODED_SHARE
    ? undefined
    : { type: "MultiPolygon", coordinates };
}

const first = (chain: readonly Point[]): Point => chain[0] as Point;
const last = (chain: readonly Point[]): Point => chain.at(-1) as Point;
const isRing = (chain: readonly Point[]): boolean => String(first(chain)) === String(last(chain));
const gap = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Joins pieces that meet end to start. */
function joined(pieces: readonly Point[][]): Point[][] {
  const byStart = new Map(pieces.map((piece) => [String(first(piece)), piece]));
  const ends = new Set(pieces.map((piece) => String(last(piece))));
  const heads = [...byStart.keys()].filter((start) => !ends.has(start));
  return [...heads, ...byStart.keys()].flatMap((start) => {
    const run: Point[][] = [];
    for (let piece = byStart.get(start); piece; piece = byStart.get(String(last(piece)))) {
      byStart.delete(String(first(piece)));
      run.push(piece);
    }
    return run.length > 0 ? [run.flat()] : [];
  });
}

/** Joins shores across the gaps that clipping left inside the box, where that is shorter than going to its edge. */
function bridged(shores: Point[][], box: Bounds): Point[][] {
  const toEdge = (point: Point): number => Math.max(0, Math.min(...depthsIn(box, point)));
  const left = new Set(shores);
  for (const shore of left) {
    for (;;) {
      const end = last(shore);
      const [next] = [...left]
        .filter((other) => other !== shore && gap(end, first(other)) < toEdge(end) + toEdge(first(other)))
        .sort((a, b) => gap(end, first(a)) - gap(end, first(b)));
      if (!next) break;
      left.delete(next);
      for (const point of next) shore.push(point);
    }
  }
  return [...left];
}

/** How far inside each side a point is, clockwise from the west side. */
function depthsIn([west, south, east, north]: Bounds, [lng, lat]: Point): number[] {
  return [lng - west, north - lat, east - lng, lat - south];
}

/** The nearest point of the frame, and how many sides clockwise from the south-west corner it lies. */
function landing(frame: Bounds, point: Point): { point: Point; turn: number } {
  const [[west, south, east, north], [lng, lat], depths] = [frame, point, depthsIn(frame, point)];
  const [across, up] = [(lng - west) / (east - west), (lat - south) / (north - south)];
  const sides: { point: Point; turn: number }[] = [
    { point: [west, lat], turn: up },
    { point: [lng, north], turn: 1 + across },
    { point: [east, lat], turn: 3 - up },
    { point: [lng, south], turn: 4 - across },
  ];
  return sides[depths.indexOf(Math.min(...depths))] as (typeof sides)[number];
}

/** With the sea on the right, its outline runs clockwise along the frame from each shore's end to the next start. */
function closedAlong(frame: Bounds, shores: readonly Point[][]): Point[][] {
  const corners = cornersOf(frame);
  const all = shores.map((line) => ({ line, start: landing(frame, first(line)), end: landing(frame, last(line)) }));
  const left = new Set(all);
  const rings: Point[][] = [];
  for (let shore of left) {
    const parts: Point[][] = [];
    while (left.delete(shore)) {
      const { line, start, end } = shore;
      const ahead = (other: typeof shore): number => (other.start.turn - end.turn + 4) % 4;
      shore = all.reduce((nearest, other) => (ahead(other) < ahead(nearest) ? other : nearest));
      parts.push([start.point], line, [end.point]);
      for (let turn = Math.ceil(end.turn); turn < end.turn + ahead(shore); turn++)
        parts.push([corners[turn % 4] as Point]);
    }
    rings.push(parts.flat());
  }
  return rings;
}

/** By the even-odd rule. */
function isInside([x = 0, y = 0]: Position, rings: readonly Point[][]): boolean {
  let inside = false;
  for (const ring of rings) {
    for (let at = 1; at < ring.length; at++) {
      const [a, b] = [ring[at - 1] as Point, ring[at] as Point];
      if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0])) inside = !inside;
    }
  }
  return inside;
}
