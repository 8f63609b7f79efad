import { estimateTravel, type Travel, type TravelMode } from "../../../kit/geo.ts";
import type { Place } from "../../../kit/values.ts";
import type { Trip, TripContext } from "./trip.ts";

/** The travel between a trip's places, in the order of `placesOf`. */
export interface TravelTimes {
  readonly minutes: readonly (readonly number[])[];
  /**
   * Where the minutes come from. A `guess` is from distance, to spare a router's matrix, and a `timetable`'s are for the
   * start of the day: both must be checked on the legs that a plan takes. An `estimate` has no better data behind it.
   */
  readonly source: "matrix" | "estimate" | "guess" | "timetable";
  modeBetween(from: Place, to: Place): TravelMode;
}

/** Walking to a stop and waiting there, which an estimate leaves out. */
const WAIT_SECONDS = 10 * 60;
const EASY_WALK_SECONDS = 25 * 60;

/** The visits, the start, the end, then the nights. */
export function placesOf({ visits, start, end, nights }: Trip): Place[] {
  return [...visits.map(({ place }) => place), start, end, ...nights];
}

export const wholeMinutes = (travel: Travel | null | undefined): number =>
  Math.ceil((travel?.seconds ?? Infinity) / 60);

/** With no timetable, a visitor walks the short stretches and allows for a wait on the rest. */
function walkOrRide(places: readonly Place[]): TravelTimes {
  const modeBetween = (from: Place, to: Place): TravelMode =>
    estimateTravel(from, to, "walk").seconds <= EASY_WALK_SECONDS ? "walk" : "transit";
  const between = (from: Place, to: Place): number => {
    const mode = modeBetween(from, to);
    const { seconds } = estimateTravel(from, to, mode);
    return mode === "walk" ? Math.ceil(seconds / 60) : 5 * Math.ceil((seconds + WAIT_SECONDS) / 300);
  };
  return { minutes: places.map((from) => places.map((to) => between(from, to))), source: "estimate", modeBetween };
}

export async function travelTimes(trip: Trip, departAt: Date, context: TripContext): Promise<TravelTimes> {
  const { mode, sightseeing } = trip;
  const router = context.providers.routing;
  const places = placesOf(trip);
  const points = [...new Set(places)];
  const modeBetween = (): TravelMode => mode;
  const isSpared = points.length ** 2 > (router.affordableCells?.(mode, points) ?? Infinity);
  // For a large trip, a corner of the matrix tells whether the router has data here at all.
  const asked = isSpared ? [points.slice(-1), points.slice(0, 3)] : [points, points];

  let isEstimated = false;
  const warn: TripContext["warn"] = (code, message, options) => {
    isEstimated ||= code === "estimated";
    // Nobody asked a visitor's plan for particular trains, so it is whole without them.
    context.warn(code, message, sightseeing && code === "no_transit" ? { ...options, partial: false } : options);
  };
  const matrix = await router.matrix(asked[0] ?? [], asked[1] ?? [], mode, { ...context, warn }, departAt);
  if (isEstimated && mode === "transit" && sightseeing) return walkOrRide(places);

  const between = (from: Place, to: Place): Travel | null | undefined =>
    isSpared ? estimateTravel(from, to, mode) : matrix[points.indexOf(from)]?.[points.indexOf(to)];
  const minutes = places.map((from) => places.map((to) => (from === to ? 0 : wholeMinutes(between(from, to)))));
  if (isEstimated && (mode === "transit" || !isSpared)) return { minutes, source: "estimate", modeBetween };
  if (mode === "transit" && router.honours?.(mode, points).includes("departAt"))
    return { minutes, source: "timetable", modeBetween };
  return { minutes, source: isSpared ? "guess" : "matrix", modeBetween };
}

/** A leg that was routed, between positions in `minutes`. */
export type Measured = readonly [from: number, to: number, minutes: number];

/** The first times, corrected by the legs routed so far. Guesses for the rest are scaled as those legs turned out. */
export function corrected({ minutes, source }: TravelTimes, measured: readonly Measured[]): number[][] {
  const finite = measured.filter(([, , real]) => real < Infinity);
  const [real, guessed] = [
    finite.reduce((sum, [, , time]) => sum + time, 0),
    finite.reduce((sum, [from, to]) => sum + (minutes[from]?.[to] ?? 0), 0),
  ];
  const scale = guessed > 0 ? real / guessed : 1;
  const times = minutes.map((row) =>
    row.map((time) => Math.ceil(time * (source === "guess" ? scale : Math.max(scale, 1)))),
  );
  for (const [from, to, time] of measured) {
    const row = times[from];
    // A connection that was quick at one hour may be missed at another.
    if (row) row[to] = source === "guess" ? time : Math.max(time, row[to] ?? 0);
  }
  return times;
}
