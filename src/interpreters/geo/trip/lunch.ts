import { atClock } from "../time/at-clock.ts";
import { isEatery, isSight } from "./kinds.ts";
import type { Outing } from "./outings.ts";
import type { Window } from "./problem.ts";
import type { Trip } from "./trip.ts";

/**
 * Lunch has no place, so the solver never sees it. It comes before the first visit that begins at `at` or later, and
 * from then `until` the next day the solver's clock runs behind by its length.
 */
export interface Lunch {
  readonly at: number;
  readonly minutes: number;
  readonly until: number;
}

const LUNCHTIME = 11 * 60 + 45;
/** Minutes from lunchtime. A visit must end by the last of them, or else follow lunch. */
const [EARLIEST_MEAL, LATEST_DEPARTURE, LATEST_LUNCH] = [-45, 45, 105];
/** Nobody puts off a visit this long until the afternoon. */
const LONG_STAY = 150;

/** Each day's lunch, unless the day does not span midday or has a meal then. `windows` are each visit's real ones. */
export function lunchesOf(
  { visits, lunchMinutes: minutes }: Trip,
  outings: readonly Outing[],
  windows: readonly (readonly Window[])[],
): (Lunch | undefined)[] {
  return outings.map(({ depart, returnBy }, day) => {
    const noon = atClock(depart, LUNCHTIME).valueOf() / 60_000;
    const [from, to] = [depart.valueOf() / 60_000, returnBy.valueOf() / 60_000];
    if (minutes === 0 || from >= noon + LATEST_DEPARTURE || to <= noon + LATEST_LUNCH) return undefined;
    let at = Math.max(noon, from);
    for (const [index, { place, stay, required, begins, fixed }] of visits.entries()) {
      const midday = windows[index]?.find(
        ([start, end]) => start >= noon + EARLIEST_MEAL && end <= noon + LATEST_LUNCH + 30,
      );
      if (!required || !begins || !midday) continue;
      if (isEatery(place) || (fixed === "time" && !isSight(place))) return undefined;
      if (midday[1] < at + minutes) at = Math.max(at, midday[0] + stay);
    }
    return { at, minutes, until: (outings[day + 1]?.depart.valueOf() ?? Infinity) / 60_000 };
  });
}

/** A visit's windows on the solver's clock. */
export function aroundLunch(windows: readonly Window[], stay: number, { at, minutes, until }: Lunch): Window[] {
  const lastBefore = Math.min(at - 1, stay > LONG_STAY ? Infinity : at + LATEST_LUNCH - stay);
  return [
    ...windows.map(([from, to]): Window => [from, Math.min(to, lastBefore)]),
    ...windows.map(([from, to]): Window => [Math.max(from - minutes, at), Math.min(to, until) - minutes]),
    ...windows.map(([from, to]): Window => [Math.max(from, until), to]),
  ].filter(([from, to]) => from <= to && from < Infinity);
}
