import { type Leg, NOTABLE_GAP_M, type RouteRequest, type Router } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { distanceText, messages } from "../../../kit/text.ts";
import { metresBetween, type Place } from "../../../kit/values.ts";
import { warnOfCentres } from "../places/warnings.ts";

/** A walk is doubtful when it is both this many times the straight line, and this much longer. */
const DETOUR = { times: 3, metres: 500 };

/** Names each condition of the request that the legs do not meet, or were not checked against. */
export function warnOfConditions(
  request: RouteRequest,
  legs: readonly Leg[],
  router: Router,
  context: CallContext,
): void {
  const { mode, avoid = [], departAt, arriveBy } = request;
  const honoured: readonly string[] = router.honours?.(mode, request.points) ?? [];
  const warn = (message: string, text = message): void =>
    context.warn("unchecked_condition", message, { partial: true, text });
  for (const kind of avoid) {
    if (legs.some((leg) => leg.uses?.includes(kind))) {
      warn(messages(context.language).route.couldNotAvoid(kind));
    } else if (!honoured.includes(kind)) {
      warn(messages(context.language).route.avoidUnchecked(kind));
    }
  }
  // Walking and cycling take as long at any hour.
  if (mode === "walk" || mode === "bike") return;
  if ((departAt && !honoured.includes("departAt")) || (arriveBy && !honoured.includes("arriveBy"))) {
    const argument = arriveBy ? "arrive_by" : "at";
    warn(messages(context.language).route.trafficUnchecked(argument), messages(context.language).route.noTraffic);
  }
}

/** Says where a route does not really start or end at the place that was asked for. */
export function warnOfEnds(points: readonly Place[], legs: readonly Leg[], context: CallContext): void {
  for (const [index, point] of points.entries()) {
    const leg = legs[index] ?? legs[index - 1];
    const [lng = point.lng, lat = point.lat] = leg?.line.coordinates.at(index < legs.length ? 0 : -1) ?? [];
    const gap = Math.round(metresBetween(point, { lat, lng }));
    if (gap > NOTABLE_GAP_M) {
      const offRoad = messages(context.language).route.offRoute(point.name, gap);
      context.warn("off_road", offRoad, { text: offRoad });
    }
    warnOfCentres([point], leg?.metres ?? 0, context);
  }
}

/** Says where a walk goes a long way round, which is as often a gap in the map as a river. */
export function warnOfDetours({ points, mode }: RouteRequest, legs: readonly Leg[], context: CallContext): void {
  if (mode !== "walk") return;
  for (const [index, { metres }] of legs.entries()) {
    const [from, to] = points.slice(index);
    const straight = from && to ? metresBetween(from, to) : metres;
    if (metres <= Math.max(straight * DETOUR.times, straight + DETOUR.metres)) continue;
    const text = messages(context.language).route.longDetour(distanceText(straight, context.language));
    context.warn("long_detour", text, { text });
  }
}
