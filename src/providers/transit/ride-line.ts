import type { Position } from "geojson";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { decodeLine, pointOf, positionOf } from "../routing/polyline.ts";
import type { Hop } from "./raptor.ts";
import { at, type Pattern, type Timetable } from "./timetable.ts";

/** A shape that passes farther than this from a stop is another trip's. */
const OFF_SHAPE_M = 200;

const matched = new WeakMap<Pattern, number[]>();

/** The ride's part of its trip's shape or, failing that, straight lines from stop to stop. */
export function rideLine({ pattern, board, alight }: Hop, { stops, shapes }: Timetable): Position[] {
  const points = pattern.calls.map(({ stop }) => at(stops, stop));
  const straight = points.slice(board, alight + 1).map(positionOf);
  const shape = pattern.shape === undefined ? [] : decodeLine(at(shapes, pattern.shape), 5).coordinates.map(pointOf);
  if (shape.length < 2) return straight;
  const segments = matched.get(pattern) ?? matchInOrder(points, shape);
  matched.set(pattern, segments);
  const [start, end] = [board, alight].map((call) => {
    const stop = at(points, call);
    const foot = footOn(shape, at(segments, call), stop, squeezeAt(stop));
    return metresBetween(foot, stop) <= OFF_SHAPE_M ? foot : undefined;
  });
  if (!start || !end) return straight;
  return [start, ...shape.slice(at(segments, board) + 1, at(segments, alight) + 1), end].map(positionOf);
}

/** The point of a segment that is nearest to a stop. */
function footOn(
  shape: readonly LatLng[],
  segment: number,
  { lat, lng }: LatLng,
  squeeze: number,
): LatLng & { share: number } {
  const from = shape[segment] as LatLng;
  const to = shape[segment + 1] as LatLng;
  const east = to.lng - from.lng;
  const north = to.lat - from.lat;
  const along =
    ((lng - from.lng) * east * squeeze + (lat - from.lat) * north) / (east * east * squeeze + north * north);
  const share = Math.min(1, Math.max(0, along || 0));
  return { lng: from.lng + east * share, lat: from.lat + north * share, share };
}

/** The square of how much shorter a degree of longitude is than one of latitude. */
const squeezeAt = ({ lat }: LatLng): number => Math.cos((lat * Math.PI) / 180) ** 2;

/** A segment for each stop, never going back, by least total distance. The nearest alone may be a loop's other pass. */
function matchInOrder(points: readonly LatLng[], shape: readonly LatLng[]): number[] {
  const totals = new Float64Array(shape.length - 1);
  const shares = new Float64Array(totals.length);
  const choices = points.map((point) => {
    const previous = new Int32Array(totals.length);
    const squeeze = squeezeAt(point);
    let least = Infinity;
    let chosen = 0;
    for (let segment = 0; segment < totals.length; segment++) {
      const total = totals[segment] ?? 0;
      const { lat, lng, share } = footOn(shape, segment, point, squeeze);
      const staysOn = total <= least && share >= (shares[segment] ?? 0);
      previous[segment] = staysOn ? segment : chosen;
      totals[segment] =
        (staysOn ? total : least) + Math.sqrt((lng - point.lng) ** 2 * squeeze + (lat - point.lat) ** 2);
      shares[segment] = share;
      if (total < least) chosen = segment;
      least = Math.min(least, total);
    }
    return previous;
  });
  const segments = [totals.indexOf(totals.reduce((least, total) => Math.min(least, total)))];
  for (const previous of choices.slice(1).reverse()) segments.unshift(at(previous, at(segments, 0)));
  return segments;
}
