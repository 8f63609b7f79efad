import type { Position } from "geojson";
import { messages } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { legsOf } from "./legs.ts";
import type { Router, Travel, TravelMode } from "./router.ts";

/** How much longer a way along streets is than the straight line. */
const DETOUR = 1.3;

/** Each mode's stretches in turn: a longer journey spends more of its length on fast roads and lines. */
const STRETCHES: Readonly<Record<TravelMode, readonly (readonly [km: number, kmPerHour: number])[]>> = {
  walk: [[Infinity, 4.8]],
  bike: [[Infinity, 15]],
  drive: [
    [5, 22],
    [25, 40],
    [Infinity, 75],
  ],
  transit: [
    [0.8, 4.8],
    [10, 22],
    [40, 45],
    [Infinity, 100],
  ],
};

const EARTH_RADIUS_M = 6_371_008.8;
const CIRCLE_SIDES = 64;

export function estimateTravel(from: LatLng, to: LatLng, mode: TravelMode): Travel {
  const metres = metresBetween(from, to) * DETOUR;
  let [left, hours] = [metres / 1000, 0];
  for (const [km, speed] of STRETCHES[mode]) {
    const covered = Math.min(left, km);
    hours += covered / speed;
    left -= covered;
  }
  return { metres, seconds: hours * 3600 };
}

export function straightMetresWithin(minutes: number, mode: TravelMode): number {
  let [left, total] = [minutes / 60, 0];
  for (const [km, speed] of STRETCHES[mode]) {
    const spent = Math.min(left, km / speed);
    total += spent * speed;
    left -= spent;
  }
  return (total * 1000) / DETOUR;
}

/** Anticlockwise, as GeoJSON asks of an outer ring. */
function circle(centre: LatLng, metres: number): Position[] {
  const radians = Math.PI / 180;
  const [lat, arc] = [centre.lat * radians, metres / EARTH_RADIUS_M];
  return Array.from({ length: CIRCLE_SIDES + 1 }, (_, side) => {
    const bearing = (-2 * Math.PI * (side % CIRCLE_SIDES)) / CIRCLE_SIDES;
    const north = Math.sin(lat) * Math.cos(arc) + Math.cos(lat) * Math.sin(arc) * Math.cos(bearing);
    const east = Math.atan2(Math.sin(bearing) * Math.sin(arc) * Math.cos(lat), Math.cos(arc) - Math.sin(lat) * north);
    return [centre.lng + east / radians, Math.asin(north) / radians].map((degrees) => Number(degrees.toFixed(6)));
  });
}

function warnEstimated(mode: TravelMode, context: CallContext): void {
  if (mode === "transit") {
    const noData = messages(context.language).route.noTimetable;
    context.warn("no_transit", noData, { partial: true, text: noData });
  }
  const estimated = messages(context.language).route.estimatedWarning;
  context.warn("estimated", estimated);
}

/** Travel worked out from distance alone. Every answer comes with the warning `estimated`. */
export const estimateRouter: Required<Omit<Router, "alternatives" | "affordableCells">> = {
  name: "estimate",
  estimates: () => true,
  honours: () => [],
  async route({ points, mode }, context) {
    warnEstimated(mode, context);
    return legsOf(points).map(([from, to]) => ({
      ...estimateTravel(from, to, mode),
      line: { type: "LineString", coordinates: [from, to].map(({ lat, lng }) => [lng, lat]) },
    }));
  },
  async matrix(origins, destinations, mode, context) {
    warnEstimated(mode, context);
    return origins.map((from) => destinations.map((to) => estimateTravel(from, to, mode)));
  },
  async area(origin, minutes, mode, context) {
    warnEstimated(mode, context);
    return { type: "Polygon", coordinates: [circle(origin, straightMetresWithin(minutes, mode))] };
  },
};
