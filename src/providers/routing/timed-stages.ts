import { DateTime } from "luxon";
import { messages } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import { legsOf } from "./legs.ts";
import type { Leg, RouteRequest } from "./router.ts";

/** Until this hour, "the last train" is still that of the evening before. */
export const DAY_ENDS_AT_HOUR = 4;

export type TimedLeg = Leg & { readonly depart: Date; readonly arrive: Date };

/** One leg to find by a timetable. */
export interface Stage {
  readonly from: LatLng;
  readonly to: LatLng;
  /** `last` leaves as late in the service day of `time` as it can. */
  readonly kind: "depart" | "arrive" | "last";
  /** In seconds since 1970. */
  readonly time: number;
  readonly count: number;
}

export const secondsOf = (date: Date): number => Math.floor(date.getTime() / 1000);

/** The start of the service day that a moment falls in. */
export function serviceDayOf(seconds: number, zone: string): DateTime {
  const local = DateTime.fromSeconds(seconds, { zone });
  const date = local.minus({ days: Number(local.hour < DAY_ENDS_AT_HOUR) });
  return date.startOf("day").set({ hour: DAY_ENDS_AT_HOUR });
}

export function askedTime({ departAt, arriveBy, last }: RouteRequest, now: Date): number {
  return secondsOf((last ? departAt : (arriveBy ?? departAt)) ?? now);
}

/** With stops on the way, each leg follows on from its neighbour's time, and there is only one way. */
export async function waysInStages(
  request: RouteRequest,
  count: number,
  context: CallContext,
  find: (stage: Stage) => Promise<readonly TimedLeg[]>,
): Promise<Leg[][]> {
  const { points, arriveBy, last } = request;
  const isBackward = Boolean(last || arriveBy);
  const stages = isBackward ? legsOf(points).reverse() : legsOf(points);
  const asked = askedTime(request, context.now);
  let ways: Leg[][] = [];
  let time = asked;
  for (const [index, [from, to]] of stages.entries()) {
    const kind = last && index === 0 ? "last" : isBackward ? "arrive" : "depart";
    const legs = await find({ from, to, kind, time, count: stages.length > 1 ? 1 : count });
    const [[best], [sofar = []]] = [legs, ways];
    if (!best) return [];
    ways = legs.map((leg) => (isBackward ? [leg, ...sofar] : [...sofar, leg]));
    time = secondsOf(isBackward ? best.depart : best.arrive);
  }
  const now = secondsOf(context.now);
  if (last && time < now && asked === now) {
    const text = messages(context.language).transit.lastHasLeft;
    context.warn("last_departed", text, { text });
  }
  return ways;
}

export function warnOfEstimatedWalks(context: CallContext): void {
  const text = messages(context.language).transit.walksEstimated;
  context.warn("estimated_walk", text, { text });
}
