import { at } from "../timetable.ts";

const DAY = 86_400;

export interface StopTime {
  readonly arrival: number | undefined;
  readonly departure: number | undefined;
  /** How far along its shape the trip has come, in the feed's own unit. */
  readonly travelled: number | undefined;
}

/**
 * The arrival and departure at each call, with blank times interpolated.
 * Gives nothing when an end has no time, or the times run backwards.
 */
export function timesOf(calls: readonly StopTime[]): number[] | undefined {
  const times = new Array<number>(calls.length * 2);
  let [timed, latest] = [-1, 0];
  for (const [index, { arrival, departure }] of calls.entries()) {
    const given = arrival ?? departure;
    if (given === undefined) {
      if (index === 0) return undefined;
      continue;
    }
    for (const [side, time] of [given, departure ?? given].entries()) {
      // Some feeds write 00:05 for 24:05.
      const unwrapped = time < latest - DAY / 2 ? time + DAY : time;
      if (unwrapped < latest) return undefined;
      latest = unwrapped;
      times[index * 2 + side] = latest;
    }
    if (index > timed + 1) {
      const along = distancesAlong(calls.slice(timed, index + 1));
      const [from, to, length] = [at(times, timed * 2 + 1), at(times, index * 2), at(along, index - timed)];
      for (let call = timed + 1; call < index; call++)
        times.fill(Math.round(from + ((to - from) * at(along, call - timed)) / length), call * 2, call * 2 + 2);
    }
    timed = index;
  }
  return timed === calls.length - 1 ? times : undefined;
}

/** Without the feed's own distances, stops are spaced evenly: where they lie close together, traffic is slow too. */
function distancesAlong(calls: readonly StopTime[]): number[] {
  const given = calls.map(({ travelled = Number.NaN }) => travelled - (calls[0]?.travelled ?? 0));
  const isUsable = given.every((distance, index) => index === 0 || distance > at(given, index - 1));
  return isUsable ? given : calls.map((_, index) => index);
}
