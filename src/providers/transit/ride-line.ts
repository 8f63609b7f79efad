import type { Position } from "geojson";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { decodeLine, pointOf, positionOf } from "../routing/polyline.ts";
import type { Hop } from "./raptor.ts";
import { at, type Timetable } from "./timetable.ts";

/** A shape that passes farther than this from a stop is another trip's. */
const OFF_SHAPE_M = 200;

/** The ride's part of its trip's shape or, failing that, straight lines from stop to stop. */
export function rideLine({ pattern, board, alight }: Hop, { stops, shapes }: Timetable): Position[] {
  const points = pattern.calls.map(({ stop }) => at(stops, stop));
  const straight = points.slice(board, alight + 1).map(positionOf);
  const shape = pattern.shape === undefined ? [] : decodeLine(at(shapes, pattern.shape), 5).coordinates;
  if (shape.length < 2) return straight;
  const segments = matchInOrder(points, shape);
  const [start, end] = [board, alight].map((call) => footOn(shape, at(segments, call), at(points, call)));
  const isOff = (foot: Position | undefined, call: number): boolean =>
    metresBetween(pointOf(foot), at(points, call)) > OFF_SHAPE_M;
  if (!start || !end || isOff(start, board) || isOff(end, alight)) return straight;
  return [start, ...shape.slice(at(segments, board) + 1, at(segments, alight) + 1), end];
}

/** The point of a segment that is nearest to a stop. */
function footOn(shape: readonly Position[], segment: number, { lat, lng }: LatLng): Position {
  const [from, to] = [pointOf(shape[segment]), pointOf(shape[segment + 1])];
  const squeeze = Math.cos((lat * Math.PI) / 180) ** 2;
  const [east, north] = [to.lng - from.lng, to.lat - from.lat];
  const along =
    ((lng - from.lng) * east * squeeze + (lat - from.lat) * north) / (east * east * squeeze + north * north);
  const share = Math.min(1, Math.max(0, along || 0));
  return [from.lng + east * share, from.lat + north * share];
}

/** A segment for each stop, never going back, by least total distance. The nearest alone may be a loop's other pass. */
function matchInOrder(points: readonly LatLng[], shape: readonly Position[]): number[] {
  const totals = new Float64Array(shape.length - 1);
  const choices = points.map((point) => {
    const previous = new Int32Array(totals.length);
    const squeeze = Math.cos((point.lat * Math.PI) / 180);
    let [least, chosen] = [Infinity, 0];
    for (let segment = 0; segment < totals.length; segment++) {
      if (at(totals, segment) < least) [least, chosen] = [at(totals, segment), segment];
      const foot = footOn(shape, segment, point);
      previous[segment] = chosen;
      totals[segment] = least + Math.sqrt(((at(foot, 0) - point.lng) * squeeze) ** 2 + (at(foot, 1) - point.lat) ** 2);
    }
    return previous;
  });
  const segments = [totals.indexOf(totals.reduce((least, total) => Math.min(least, total)))];
  for (const previous of choices.slice(1).reverse()) segments.unshift(at(previous, at(segments, 0)));
  return segments;
}
