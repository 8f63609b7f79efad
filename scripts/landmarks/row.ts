import type { Entry } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import type { PlaceType } from "../../src/providers/geocoding/kind-words.ts";
import type { CREDITS } from "../../src/providers/geocoding/landmarks/format.ts";
import { type LatLng, metresBetween } from "../../src/runtime/values/place.ts";

type Source = keyof typeof CREDITS;

/** What one source says of a place. */
export interface Row extends LatLng {
  /** The first in Latin letters and the first in Japanese are shown. */
  readonly names: readonly string[];
  /** Readings and codes, which are sought and never shown. */
  readonly hidden?: readonly string[];
  /** Names that may be a namesake's. */
  readonly guesses?: readonly string[];
  readonly type: PlaceType | "town";
  readonly prominence: number;
  readonly source: Source;
  /** The town itself for the type `town`, or else the area, if the source knows it. */
  readonly parent?: Entry;
  /** The names are from our own lists, and the point is borrowed from the neighbourhood or from another row. */
  readonly isListed?: boolean;
}

export function isShareAlike({ source }: Row): boolean {
  return ["stations", "sights", "wikipedia", "dictionary"].includes(source);
}

/** Points by cell, for finding those around one. */
export class Grid<Point extends LatLng> {
  readonly #cells = new Map<number, Point[]>();
  readonly #degrees: number;

  constructor(points: Iterable<Point>, degrees: number) {
    this.#degrees = degrees;
    for (const point of points) {
      const cell = this.#cell(point, 0, 0);
      (this.#cells.get(cell) ?? this.#cells.set(cell, []).get(cell))?.push(point);
    }
  }

  /** The point with the least cost in this cell and the eight around it. */
  best(around: LatLng, cost = (point: Point): number => metresBetween(point, around)): Point | undefined {
    let best: Point | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (const north of [-1, 0, 1]) {
      for (const point of [-1, 0, 1].flatMap((east) => this.#cells.get(this.#cell(around, north, east)) ?? [])) {
        const own = cost(point);
        if (own < least) [best, least] = [point, own];
      }
    }
    return best;
  }

  #cell({ lat, lng }: LatLng, north: number, east: number): number {
    return (Math.floor(lat / this.#degrees) + north) * 100_000 + Math.floor(lng / this.#degrees) + east;
  }
}
