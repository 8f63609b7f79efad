import { around } from "geokdbush";
import KDBush from "kdbush";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import type { PointSearch } from "./place-finder.ts";
import { PointCounter } from "./point-counter.ts";

/** Small leaves suit searches for a few neighbours. */
const LEAF_SIZE = 8;
/** Slightly too few, so that a box drawn with it never cuts its circle. */
const METRES_A_DEGREE = 111_190;
const RADIANS = Math.PI / 180;

/** Finds points by great-circle distance, across the antimeridian and the poles too. */
export class PointIndex<Point extends LatLng> implements PointSearch<Point> {
  readonly #points: readonly Point[];
  readonly #tree: KDBush;
  #counter: PointCounter | undefined;

  constructor(points: readonly Point[]) {
    this.#points = points;
    this.#tree = new KDBush(points.length, LEAF_SIZE);
    for (const { lat, lng } of points) this.#tree.add(lng, lat);
    this.#tree.finish();
  }

  get size(): number {
    return this.#points.length;
  }

  /** Nearest first. */
  nearest(from: LatLng, options: { max: number; radiusM?: number; except?: (point: Point) => boolean }): Point[] {
    const { max, radiusM = Infinity, except } = options;
    const accept = except && ((id: number): boolean => !except(this.#at(id)));
    // The library's Earth is a little smaller than ours, and its limit wraps round past the far side.
    const kilometres = Math.min(radiusM / 1000 + 0.001, Math.PI * 6371);
    const found = around(this.#tree, from.lng, from.lat, max, kilometres, accept).map((id) => this.#at(id));
    return radiusM === Infinity ? found : found.filter((point) => metresBetween(from, point) <= radiusM);
  }

  /** In no order, and much faster than `nearest`. */
  within(from: LatLng, radiusM: number): Point[] {
    const height = radiusM / METRES_A_DEGREE;
    const holdsPole = Math.abs(from.lat) + height >= 90;
    const width = holdsPole ? 180 : Math.asin(Math.sin(height * RADIANS) / Math.cos(from.lat * RADIANS)) / RADIANS;
    const found: Point[] = [];
    for (const middle of holdsPole ? [0] : [from.lng - 360, from.lng, from.lng + 360]) {
      if (Math.abs(middle) - width > 180) continue;
      for (const id of this.#tree.range(middle - width, from.lat - height, middle + width, from.lat + height)) {
        const point = this.#at(id);
        if (metresBetween(from, point) <= radiusM) found.push(point);
      }
    }
    return found;
  }

  /** How many `within` would give. */
  count(from: LatLng, radiusM: number): number {
    this.#counter ??= new PointCounter(Array.from(this.#tree.ids, (id) => this.#at(id)));
    return this.#counter.count(from, radiusM);
  }

  #at(id: number): Point {
    return this.#points[id] as Point;
  }
}
