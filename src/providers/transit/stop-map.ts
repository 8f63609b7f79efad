import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { PointIndex } from "../places/point-index.ts";
import { estimateTravel } from "../routing/estimate-router.ts";
import type { Link } from "./raptor.ts";
import { at, type Timetable } from "./timetable.ts";

/** How far people walk to a stop, in a straight line. Where there is none so near, they walk farther. */
export const ACCESS_M = 1200;
const FARTHEST_ACCESS_M = 3000;
/** Stops this much farther than the nearest are still worth a look. */
const BEYOND_NEAREST_M = 400;
const STOPS_A_PATTERN = 3;
const CHANGE_M = 400;
/** To spare at each change, unless the feed says how long it takes. */
export const CHANGE_SECONDS = 60;
/** Nearer than this, one is already there. */
export const SAME_SPOT_M = 15;

export interface Change extends Link {
  /** Whether it is a walk along streets, and not one inside a station or one that the feed has timed. */
  readonly isOnStreets: boolean;
}

interface Served extends LatLng {
  readonly stop: number;
  readonly patterns: number[];
}

export function guessedSeconds(from: LatLng, to: LatLng): number {
  return metresBetween(from, to) < SAME_SPOT_M ? 0 : Math.ceil(estimateTravel(from, to, "walk").seconds);
}

/** Which stops lie near a point and near each other. Walks are guessed from distance. */
export class StopMap {
  readonly #timetable: Timetable;
  readonly #index: PointIndex<Served>;
  readonly #feeds = new Map<number, number>();
  /** The feed's rules and the changes, by stop: first for leaving it, then for coming to it. */
  readonly #rules = [new Map<number, Map<number, number | null>>(), new Map<number, Map<number, number | null>>()];
  readonly #changes: (readonly Change[])[][] = [[], []];

  constructor(timetable: Timetable) {
    this.#timetable = timetable;
    const served = new Map<number, Served>();
    for (const [pattern, { calls, route }] of timetable.patterns.entries())
      for (const { stop } of calls.filter(({ boards, alights }) => boards || alights)) {
        const { lat, lng } = at(timetable.stops, stop);
        const entry = served.get(stop) ?? { lat, lng, stop, patterns: [] };
        entry.patterns.push(pattern);
        served.set(stop, entry);
        this.#feeds.set(stop, at(timetable.routes, route).feed);
      }
    this.#index = new PointIndex([...served.values()]);
    for (const [from, to, seconds] of timetable.transfers) {
      const [leaving, coming] = [at(this.#rules, 0), at(this.#rules, 1)];
      leaving.set(from, (leaving.get(from) ?? new Map()).set(to, seconds));
      coming.set(to, (coming.get(to) ?? new Map()).set(from, seconds));
    }
  }

  /** The stops to walk to, nearest first. A pattern's farther stops add little to its nearest few, and are left out. */
  near(point: LatLng, radiusM: number = ACCESS_M): Link[] {
    const [nearest] = this.#index.nearest(point, { max: 1, radiusM: FARTHEST_ACCESS_M });
    if (!nearest) return [];
    const seen = new Map<number, number>();
    return this.#index
      .within(point, Math.max(radiusM, metresBetween(point, nearest) + BEYOND_NEAREST_M))
      .map((served) => ({ served, seconds: guessedSeconds(point, served) }))
      .sort((one, other) => one.seconds - other.seconds)
      .filter(({ served: { patterns } }) => {
        for (const pattern of patterns) seen.set(pattern, (seen.get(pattern) ?? 0) + 1);
        return patterns.some((pattern) => (seen.get(pattern) ?? 0) <= STOPS_A_PATTERN);
      })
      .map(({ served: { stop }, seconds }) => ({ stop, seconds }));
  }

  feedsNear(points: readonly LatLng[]): Set<number> {
    const stops = points.flatMap((point) => {
      const near = this.#index.within(point, ACCESS_M);
      return near.length > 0 ? near : this.#index.nearest(point, { max: 1, radiusM: FARTHEST_ACCESS_M });
    });
    return new Set(stops.flatMap(({ stop }) => this.#feeds.get(stop) ?? []));
  }

  changes(stop: number, isBackward: boolean): readonly Change[] {
    const known = at(this.#changes, Number(isBackward));
    known[stop] ??= this.#findChanges(stop, at(this.#rules, Number(isBackward)).get(stop) ?? new Map());
    return known[stop];
  }

  #findChanges(from: number, rules: ReadonlyMap<number, number | null>): Change[] {
    const { stops } = this.#timetable;
    const here = at(stops, from);
    const walks = this.#index
      .within(here, CHANGE_M)
      .filter(({ stop }) => !rules.has(stop))
      .map(({ stop }) => {
        const there = at(stops, stop);
        const isInside = stop === from || (here.station !== undefined && here.station === there.station);
        return { stop, seconds: guessedSeconds(here, there) + CHANGE_SECONDS, isOnStreets: !isInside };
      });
    const ruled = [...rules].flatMap(([stop, seconds]) =>
      seconds === null ? [] : { stop, seconds, isOnStreets: false },
    );
    return [...walks, ...ruled];
  }
}
