import { DateTime } from "luxon";
import { at, type Calendar, type Call, type Pattern, type Timetable } from "./timetable.ts";

/** A trip on one date. `start` is in seconds since 1970. */
export interface Run {
  readonly start: number;
  readonly timing: readonly number[];
  readonly headway: number | undefined;
}

/** Runs of one pattern of which none overtakes another, so that they can be bisected at any call. */
export interface Lane {
  readonly pattern: Pattern;
  readonly calls: readonly Call[];
  readonly runs: readonly Run[];
}

interface Boarding {
  readonly lane: number;
  readonly call: number;
}

/** What runs on some dates. A backward one is mirrored: its calls are reversed and its times negated. */
export interface Network {
  readonly isBackward: boolean;
  readonly lanes: readonly Lane[];
  /** For each stop, where it can be boarded. */
  readonly boardings: readonly (readonly Boarding[])[];
}

export interface ServiceDay {
  readonly date: string;
  /** Leaves out the trips that start later, in seconds from the start of the day. */
  readonly until?: number;
}

export const arrivalOf = ({ start, timing }: Run, call: number): number => start + (timing[call * 2] ?? 0);
export const departureOf = ({ start, timing }: Run, call: number): number => start + (timing[call * 2 + 1] ?? 0);

function runsOn({ weekly, exceptions }: Calendar, date: string, weekday: number): boolean {
  return exceptions[date] ?? Boolean(weekly?.days[weekday - 1] && weekly.from <= date && date <= weekly.to);
}

/** Both directions of the network of these days. */
export function networksOf(timetable: Timetable, days: readonly ServiceDay[]): { forward: Network; backward: Network } {
  const dated = days.map(({ date, until = Infinity }) => {
    // GTFS counts from twelve hours before noon, which is not midnight on a day when the clocks change.
    const noons = timetable.feeds.map(({ timezone }) => DateTime.fromISO(`${date}T12:00`, { zone: timezone }));
    const origins = timetable.calendars.map((calendar) => {
      const noon = at(noons, calendar.feed);
      return runsOn(calendar, date, noon.weekday) ? noon.toSeconds() - 12 * 3600 : undefined;
    });
    return { origins, until };
  });
  const lanes = timetable.patterns.flatMap((pattern) => {
    const runs: Run[] = [];
    const calls = pattern.calls.map(({ stop, boards, alights }) => ({ stop, boards, alights }));
    for (const { origins, until } of dated)
      for (const [start, timing, calendar, headway] of pattern.trips) {
        const origin = origins[calendar];
        if (origin !== undefined && start < until)
          runs.push({ start: origin + start, timing: at(pattern.timings, timing), headway });
      }
    return withoutOvertaking(runs).map((runs) => ({ pattern, calls, runs }));
  });
  const { length } = timetable.stops;
  return { forward: indexed(lanes, length, false), backward: indexed(lanes.map(mirrored), length, true) };
}

function withoutOvertaking(runs: Run[]): Run[][] {
  const lanes: Run[][] = [];
  const follows = (run: Run, ahead: Run): boolean =>
    run.timing === ahead.timing ||
    run.timing.every((time, index) => run.start + time >= ahead.start + at(ahead.timing, index));
  for (const run of runs.sort((one, other) => one.start - other.start)) {
    const lane = lanes.find((lane) => follows(run, at(lane, lane.length - 1)));
    if (lane) lane.push(run);
    else lanes.push([run]);
  }
  return lanes;
}

function mirrored({ pattern, calls, runs }: Lane): Lane {
  const timings = new Map<readonly number[], number[]>();
  return {
    pattern,
    calls: calls.map(({ stop, boards, alights }) => ({ stop, boards: alights, alights: boards })).reverse(),
    runs: runs.toReversed().map(({ start, timing, headway }) => {
      const reversed = timings.get(timing) ?? timing.map((time) => 0 - time).reverse();
      timings.set(timing, reversed);
      return { start: -start, timing: reversed, headway };
    }),
  };
}

function indexed(lanes: readonly Lane[], stops: number, isBackward: boolean): Network {
  const boardings = Array.from({ length: stops }, (): Boarding[] => []);
  for (const [lane, { calls }] of lanes.entries())
    for (const [call, { stop, boards }] of calls.entries()) if (boards) at(boardings, stop).push({ lane, call });
  return { isBackward, lanes, boardings };
}
