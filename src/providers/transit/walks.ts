import { LRUCache } from "lru-cache";
import { endsTheRun } from "../../runtime/errors.ts";
import type { Attribution, CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { estimateTravel } from "../routing/estimate-router.ts";
import type { Walk } from "../routing/leg-steps.ts";
import { pointOf, positionOf } from "../routing/polyline.ts";
import type { Router, Travel } from "../routing/router.ts";
import { NOTABLE_GAP_M } from "../routing/snapping.ts";
import { guessedSeconds, SAME_SPOT_M } from "./stop-map.ts";

/** A stop often lies on a platform that the map joins to no street. So near, the map is wrong rather than the way shut. */
const SURELY_WALKABLE_M = 100;

export interface Paced extends Travel {
  readonly estimated: boolean;
}

export function straightWalk(from: LatLng, to: LatLng): Walk & Paced {
  const seconds = guessedSeconds(from, to);
  const geometry = { type: "LineString" as const, coordinates: [from, to].map(positionOf) };
  return {
    kind: "walk",
    metres: seconds && estimateTravel(from, to, "walk").metres,
    seconds,
    geometry,
    estimated: seconds > 0,
  };
}

/** Walks along the streets where there are any, and marked estimates elsewhere. */
export class Walks {
  readonly #streets: Router;
  readonly #known = new LRUCache<string, { walk: Walk | undefined; credits: Attribution[] }>({ max: 2000 });

  constructor(streets: Router) {
    this.#streets = streets;
  }

  /** Nothing when the streets have no way. */
  async between(from: LatLng, to: LatLng, context: CallContext): Promise<Walk | undefined> {
    const key = [context.language, from.lat, from.lng, to.lat, to.lng].join();
    let known = this.#known.get(key);
    if (!known) {
      const credits: Attribution[] = [];
      const walk = await this.#route(from, to, { ...quiet(context), attribute: (credit) => credits.push(credit) });
      known = { walk, credits };
      if (!walk?.estimated) this.#known.set(key, known);
    }
    for (const credit of known.credits) context.attribute(credit);
    return known.walk;
  }

  /** The walk from one point to each of many, or `null` where there is none. */
  async from(point: LatLng, others: readonly LatLng[], context: CallContext): Promise<(Paced | null)[]> {
    const mapped = others.filter((other) => this.#isMapped(point, other));
    const [row = []] = mapped.length
      ? await this.#streets.matrix([point], mapped, "walk", quiet(context)).catch(orElse([]))
      : [];
    const isOffStreets = row.every((cell) => !cell);
    const cells = new Map(isOffStreets ? [] : mapped.map((other, index) => [other, row[index]]));
    return others.map((other) => {
      const cell = cells.get(other);
      if (!cell)
        return cell === null && metresBetween(point, other) > SURELY_WALKABLE_M ? null : straightWalk(point, other);
      // A router measures between the nearest points of the streets, which may lie closer together than these do.
      const isShort = cell.metres < metresBetween(point, other);
      const { metres, seconds } = isShort ? straightWalk(point, other) : cell;
      return { metres, seconds: Math.ceil(seconds), estimated: false };
    });
  }

  #isMapped(from: LatLng, to: LatLng): boolean {
    return metresBetween(from, to) >= SAME_SPOT_M && !this.#streets.estimates?.("walk", [from, to]);
  }

  async #route(from: LatLng, to: LatLng, context: CallContext): Promise<Walk | undefined> {
    if (!this.#isMapped(from, to)) return straightWalk(from, to);
    const legs = await this.#streets.route({ points: [from, to], mode: "walk" }, context).catch(orElse([]));
    if (!legs && metresBetween(from, to) > SURELY_WALKABLE_M) return undefined;
    const leg = legs?.[0];
    if (!leg || leg.estimated) return straightWalk(from, to);
    const { coordinates } = leg.line;
    const gaps = [straightWalk(from, pointOf(coordinates[0])), straightWalk(pointOf(coordinates.at(-1)), to)];
    if (gaps.some(({ metres }) => metres > NOTABLE_GAP_M)) return straightWalk(from, to);
    return {
      kind: "walk",
      metres: gaps.reduce((sum, { metres }) => sum + metres, leg.metres),
      seconds: gaps.reduce((sum, { seconds }) => sum + seconds, Math.ceil(leg.seconds)),
      geometry: { type: "LineString", coordinates: [positionOf(from), ...coordinates, positionOf(to)] },
      turns: leg.steps?.filter((step) => step.kind === "turn"),
    };
  }
}

/** Most walks that are measured are not taken, so their warnings are not the user's concern. */
function quiet(context: CallContext): CallContext {
  const { signal, language, now, timezone, limits } = context;
  const [attribute, countProviderCall] = [context.attribute.bind(context), context.countProviderCall.bind(context)];
  return { signal, language, now, timezone, limits, attribute, countProviderCall, warn() {} };
}

/** A street router refuses a point that is off its map. The walk is then estimated. */
function orElse<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (endsTheRun(error)) throw error;
    return fallback;
  };
}
