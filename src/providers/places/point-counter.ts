import { type LatLng, metresBetween } from "../../runtime/values/place.ts";

type Vector = readonly [x: number, y: number, z: number];

/** The points from `start` up to `end`, and the box around their unit vectors. */
interface Node {
  readonly start: number;
  readonly end: number;
  readonly low: readonly number[];
  readonly high: readonly number[];
  readonly children: readonly Node[];
}

const LEAF_SIZE = 16;
const RADIANS = Math.PI / 180;
const AXES = [0, 1, 2] as const;
const EARTH_M = metresBetween({ lat: 0, lng: 0 }, { lat: 0, lng: 90 }) / (Math.PI / 2);
/** Points this near the circle's edge are measured one by one, so that rounding decides nothing. */
const MARGIN = 0.001 / EARTH_M;

function vectorOf({ lat, lng }: LatLng): Vector {
  const ring = Math.cos(lat * RADIANS);
  return [ring * Math.cos(lng * RADIANS), ring * Math.sin(lng * RADIANS), Math.sin(lat * RADIANS)];
}

/** Counts the points in a circle without visiting them: a box that lies wholly inside counts at once. */
export class PointCounter {
  readonly #points: readonly LatLng[];
  readonly #root: Node;

  /** `points` are in the order of a k-d tree: the middle one, with each half on its own side of it. */
  constructor(points: readonly LatLng[]) {
    this.#points = points;
    this.#root = this.#build(0, points.length);
  }

  count(from: LatLng, radiusM: number): number {
    const centre = vectorOf(from);
    const chord = 2 * Math.sin(Math.min(Math.PI, radiusM / EARTH_M) / 2);
    const visit = ({ start, end, low, high, children }: Node): number => {
      let [nearest, farthest, count] = [0, 0, 0];
      for (const axis of AXES) {
        const below = (low[axis] ?? 0) - centre[axis];
        const above = centre[axis] - (high[axis] ?? 0);
        nearest += Math.max(below, above, 0) ** 2;
        farthest += Math.min(below, above) ** 2;
      }
      if (Math.sqrt(nearest) > chord + MARGIN) return 0;
      if (Math.sqrt(farthest) < chord - MARGIN) return end - start;
      for (const child of children) count += visit(child);
      if (children.length > 0) return count;
      for (let at = start; at < end; at++) if (metresBetween(from, this.#points[at] as LatLng) <= radiusM) count++;
      return count;
    };
    return visit(this.#root);
  }

  #build(start: number, end: number): Node {
    const middle = (start + end - 1) >> 1;
    const isLeaf = end - start <= LEAF_SIZE;
    const children = isLeaf
      ? []
      : [this.#build(start, middle), this.#build(middle, middle + 1), this.#build(middle + 1, end)];
    const corners = isLeaf
      ? this.#points.slice(start, end).map(vectorOf)
      : children.flatMap(({ low, high }) => [low, high]);
    const bound = (pick: typeof Math.min): number[] =>
      AXES.map((axis) => pick(...corners.map((corner) => corner[axis] ?? 0)));
    return { start, end, low: bound(Math.min), high: bound(Math.max), children };
  }
}
