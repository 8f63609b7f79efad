import { setImmediate } from "node:timers/promises";
import type { DateTime } from "luxon";
import { openIntervals } from "../hours/opening-hours.ts";
import { outerIntervals } from "../hours/outer-hours.ts";
import { timezoneAt } from "../time/resolve-time.ts";
import { aroundLunch, type Lunch, lunchesOf } from "./lunch.ts";
import type { Outing } from "./outings.ts";
import type { Day, Problem, Stop, Window } from "./problem.ts";
import type { Trip } from "./trip.ts";
import { overlaps, windowsOf } from "./visit-times.ts";

interface TripStop extends Stop {
  readonly name: string;
  readonly hoursKnown: boolean;
  /** `windows` are on the solver's clock, which stops for lunch. */
  readonly realWindows: readonly Window[];
  readonly isBookedWhileClosed: boolean;
}

/** A trip as the solver takes it: times are minutes since 1970, and places are in the order of `placesOf`. */
export interface TripProblem extends Problem {
  readonly stops: readonly TripStop[];
  readonly days: readonly (Day & { readonly lunch?: Lunch })[];
}

/** A visitor tires of more than one sight in this many minutes. */
const MINUTES_A_SIGHT = 65;

/** A minute of waiting counts as half a minute of travel, so no plan idles for hours to save a short walk. */
const TIME_COST = 1;

export const minutesOf = (time: Date | DateTime): number => Math.round(time.valueOf() / 60_000);

export async function pose(
  trip: Trip,
  outings: readonly Outing[],
  travel: Problem["travel"],
  signal: AbortSignal,
): Promise<TripProblem> {
  // Whole days, so that the same windows serve to try an earlier start or a later return.
  const bounds = outings.flatMap(({ depart, returnBy }) => [
    depart.startOf("day"),
    depart.plus({ days: 1 }).startOf("day"),
    returnBy,
  ]);
  const [from, to] = [new Date(Math.min(...bounds.map(Number))), new Date(Math.max(...bounds.map(Number)))];
  const stops = [];
  for (const { place, stay, required, score, rank, begins, fixed, usualHours } of trip.visits) {
    await setImmediate();
    signal.throwIfAborted();
    const period = { from, to, timezone: await timezoneAt(place) };
    const open = await openIntervals(place, period);
    let windows = (open ?? (await outerIntervals(place, period)))
      .map(
        ({ start, end, lastEntry = end }): Window => [
          minutesOf(start),
          Math.min(minutesOf(end) - stay, minutesOf(lastEntry)),
        ],
      )
      .filter(([earliest, latest]) => earliest <= latest);
    if (!open && usualHours) {
      const usual = windowsOf(
        { earliest: usualHours[0], latest: Math.max(usualHours[0], usualHours[1] - stay) },
        outings,
        period.timezone,
      );
      // A guess at the hours must not rule out a place that was asked for.
      const isOut =
        overlaps(
          usual,
          outings.map(({ depart, returnBy }) => [minutesOf(depart) + 60, minutesOf(returnBy)]),
        ).length > 0;
      if (isOut || !required) windows = overlaps(windows, usual);
    }
    const asked = begins && windowsOf(begins, outings, period.timezone);
    if (asked) windows = overlaps(windows, asked);
    // A booking is better evidence than listed hours.
    const isBookedWhileClosed = fixed === "time" && windows.length === 0;
    if (isBookedWhileClosed) windows = asked ?? [];
    stops.push({
      name: place.name,
      stay,
      required,
      score,
      rank,
      realWindows: windows,
      hoursKnown: open !== undefined,
      isBookedWhileClosed,
    });
  }
  const lunches = lunchesOf(
    trip,
    outings,
    stops.map(({ realWindows }) => realWindows),
  );
  const [start, end] = [stops.length, stops.length + 1];
  const night = (index: number): number =>
    index < 0 || trip.nights.length === 0 ? start : end + Math.min(index + 1, trip.nights.length);
  const days = outings.map(({ depart, returnBy }, index) => ({
    from: night(index - 1),
    to: index === outings.length - 1 ? end : night(index),
    depart: minutesOf(depart),
    returnBy: minutesOf(returnBy) - (lunches[index]?.minutes ?? 0),
    lunch: lunches[index],
  }));
  const longest = Math.max(...days.map(({ depart, returnBy }) => returnBy - depart));
  const mostSights = Math.max(Math.ceil(longest / MINUTES_A_SIGHT), stops.filter(({ required }) => required).length);
  return {
    stops: stops.map((stop) => ({
      ...stop,
      windows: lunches.reduce(
        (windows, lunch) => (lunch ? aroundLunch(windows, stop.stay, lunch) : windows),
        stop.realWindows,
      ),
    })),
    days,
    travel,
    timeCost: TIME_COST,
    ...(trip.sightseeing && { mostStopsADay: mostSights }),
  };
}

/** The problem with only these stops, all of them required. */
export function requiring(problem: TripProblem, kept: readonly number[]): TripProblem {
  const nodes = [...kept, ...[...problem.travel.keys()].slice(problem.stops.length)];
  return {
    ...problem,
    stops: kept.flatMap((index) => problem.stops[index] ?? []).map((stop) => ({ ...stop, required: true })),
    days: problem.days.map((day) => ({ ...day, from: nodes.indexOf(day.from), to: nodes.indexOf(day.to) })),
    travel: nodes.map((from) => nodes.map((to) => problem.travel[from]?.[to] ?? Infinity)),
  };
}

export function requiredPart(problem: TripProblem): TripProblem {
  return requiring(
    problem,
    problem.stops.flatMap(({ required }, index) => (required ? index : [])),
  );
}
