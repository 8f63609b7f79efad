// RAPTOR (Delling, Pajor and Werneck, 2012): round k finds the earliest arrival at every stop with k rides.

import { arrivalOf, departureOf, type Lane, type Network, type Run } from "./network.ts";
import { at, type Call, type Pattern } from "./timetable.ts";

/** A way on foot to a stop. `seconds` is infinite where there turns out to be none. */
export interface Link {
  readonly stop: number;
  readonly seconds: number;
}

/** For each stop, the stops where one can board after getting off there. It includes the stop itself. */
export type Changes = (stop: number, isBackward: boolean) => readonly Link[];

export interface Search {
  readonly network: Network;
  readonly changes: Changes;
  /** When to leave or, on a backward network, when to arrive. */
  readonly time: number;
  /** The walks at the end where the search begins, and at the other. */
  readonly sources: readonly Link[];
  readonly targets?: readonly Link[];
  readonly maxRides?: number;
  readonly maxSeconds?: number;
}

/** A ride, between two calls of a pattern. Times are in seconds since 1970. */
export interface Hop {
  readonly pattern: Pattern;
  readonly board: number;
  readonly alight: number;
  readonly depart: number;
  readonly arrive: number;
  readonly headway: number | undefined;
}

/** Getting off at a stop, and how one came to be there. */
export interface Label {
  readonly time: number;
  readonly lane: Lane;
  readonly run: Run;
  readonly board: number;
  readonly alight: number;
  readonly previous: Label | undefined;
}

export interface Found {
  /** The earliest arrival at each stop that was reached. With targets, those too late to matter are missing. */
  readonly labels: readonly (Label | undefined)[];
  /** The last ride to a target, for each number of rides that is quicker than any fewer. */
  readonly best: readonly Label[];
}

export function raptor(search: Search): Found {
  const { network, changes, sources, targets = [], maxRides = Infinity, maxSeconds = Infinity } = search;
  const { lanes, boardings, isBackward } = network;
  const start = isBackward ? -search.time : search.time;
  const ready = new Float64Array(boardings.length).fill(Infinity);
  const cameBy = new Array<Label | undefined>(boardings.length);
  const labels = new Array<Label | undefined>(boardings.length);
  const best: Label[] = [];
  let bound = start + maxSeconds + 1;
  let marked = new Set<number>();
  const walk = (links: readonly Link[], time: number, label?: Label): void => {
    for (const { stop, seconds } of links) {
      if (time + seconds >= Math.min(ready[stop] ?? Infinity, bound)) continue;
      ready[stop] = time + seconds;
      cameBy[stop] = label;
      marked.add(stop);
    }
  };

  walk(sources, start);
  for (let rides = 1; rides <= maxRides && marked.size > 0; rides++) {
    const firstCalls = new Map<number, number>();
    for (const stop of marked)
      for (const [lane, call] of at(boardings, stop))
        firstCalls.set(lane, Math.min(call, firstCalls.get(lane) ?? call));

    const improved = new Set<number>();
    for (const [index, first] of firstCalls) {
      const lane = at(lanes, index);
      const { calls, runs } = lane;
      let [riding, board, walked] = [runs.length, 0, Infinity];
      let previous: Label | undefined;
      for (let call = first; call < calls.length; call++) {
        const { stop, boards, alights } = calls[call] as Call;
        const run = riding < runs.length ? runs[riding] : undefined;
        const time = run && alights ? arrivalOf(run, call) : Infinity;
        if (run && time < bound && time < (labels[stop]?.time ?? Infinity)) {
          labels[stop] = { time, lane, run, board, alight: call, previous };
          improved.add(stop);
        }
        if (!boards || !marked.has(stop)) continue;
        const readyAt = ready[stop] ?? Infinity;
        if (run && departureOf(run, call) < readyAt) continue;
        const earliest = firstRunFrom(runs, call, readyAt, riding);
        const onFoot = readyAt - (cameBy[stop]?.time ?? start);
        // Of two stops for the same run, board at the one with the shorter walk.
        if (earliest === riding && !(run && onFoot < walked)) continue;
        riding = earliest;
        board = call;
        walked = onFoot;
        previous = cameBy[stop];
      }
    }

    let arrival: Label | undefined;
    for (const { stop, seconds } of targets) {
      const label = labels[stop];
      if (label && label.time + seconds < bound) [arrival, bound] = [label, label.time + seconds];
    }
    if (arrival) best.push(arrival);
    marked = new Set();
    for (const stop of improved) walk(changes(stop, isBackward), labels[stop]?.time ?? Infinity, labels[stop]);
  }
  return { labels, best };
}

/** The first run before `end` that leaves the call at `time` or later, or else `end`. */
function firstRunFrom(runs: readonly Run[], call: number, time: number, end: number): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (departureOf(runs[middle] as Run, call) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The rides that lead to a label, as and in the order that they are ridden. */
export function hopsTo(last: Label, isBackward: boolean): Hop[] {
  const hops: Hop[] = [];
  for (let label: Label | undefined = last; label; label = label.previous) {
    const { lane, run, board, alight, time } = label;
    const [end, left] = [lane.calls.length - 1, departureOf(run, board)];
    const ride = isBackward
      ? { board: end - alight, alight: end - board, depart: -time, arrive: -left }
      : { board, alight, depart: left, arrive: time };
    hops.push({ ...ride, pattern: lane.pattern, headway: run.headway });
  }
  return isBackward ? hops : hops.reverse();
}

export const boardedAt = ({ pattern, board }: Hop): number => at(pattern.calls, board).stop;
export const leftAt = ({ pattern, alight }: Hop): number => at(pattern.calls, alight).stop;
