// RAPTOR (Delling, Pajor and Werneck, 2012): round k finds the earliest arrival at every stop with k rides.

import { arrivalOf, departureOf, type Lane, type Network, type Run } from "./network.ts";
import { at, type Call, type Pattern } from "./timetable.ts";

/** A way on foot to a stop. `seconds` is infinite where there turns out to be none. */
export interface Link {
  readonly stop: number;
  readonly seconds: number;
}

/** For each stop, the stops where one can board after getting off there. It includes the stop itself. */
type Changes = (stop: number, isBackward: boolean) => readonly Link[];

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

interface State {
  /** For each stop: when one can first board there, by which ride, and whether that improved in the last round. */
  readonly ready: Float64Array;
  readonly cameBy: (Label | undefined)[];
  readonly isMarked: Uint8Array;
  /** For each stop: when one can first get off there, and from which ride. */
  readonly arrivals: Float64Array;
  readonly labels: (Label | undefined)[];
  readonly start: number;
  /** Nothing from this time on can lead to a better journey. */
  bound: number;
}

export function raptor(search: Search): Found {
  const { network, changes, sources, targets = [], maxRides = Infinity, maxSeconds = Infinity } = search;
  const { lanes, boardings, isBackward } = network;
  const { length } = boardings;
  const start = isBackward ? -search.time : search.time;
  const state: State = {
    ready: new Float64Array(length).fill(Infinity),
    cameBy: new Array(length),
    isMarked: new Uint8Array(length),
    arrivals: new Float64Array(length).fill(Infinity),
    labels: new Array(length),
    start,
    bound: start + maxSeconds + 1,
  };
  const { labels, isMarked } = state;
  const best: Label[] = [];

  walk(sources, undefined, state);
  for (let rides = 1; rides <= maxRides && isMarked.includes(1); rides++) {
    const improved = new Set<number>();
    for (const [lane, call] of firstMarkedCalls(network, isMarked).entries())
      if (call < Infinity) ride(at(lanes, lane), call, state, improved);

    let arrival: Label | undefined;
    for (const { stop, seconds } of targets) {
      const label = labels[stop];
      if (!label || label.time + seconds >= state.bound) continue;
      arrival = label;
      state.bound = label.time + seconds;
    }
    if (arrival) best.push(arrival);
    isMarked.fill(0);
    for (const stop of improved)
      if (rides < maxRides && (state.arrivals[stop] as number) < state.bound)
        walk(changes(stop, isBackward), labels[stop], state);
  }
  return { labels, best };
}

function firstMarkedCalls({ lanes, boardings }: Network, isMarked: Uint8Array): Float64Array {
  const firsts = new Float64Array(lanes.length).fill(Infinity);
  for (let stop = isMarked.indexOf(1); stop >= 0; stop = isMarked.indexOf(1, stop + 1))
    for (const { lane, call } of boardings[stop] ?? []) firsts[lane] = Math.min(call, firsts[lane] as number);
  return firsts;
}

function walk(links: readonly Link[], label: Label | undefined, state: State): void {
  const { ready, cameBy, isMarked, bound } = state;
  const from = label?.time ?? state.start;
  for (const { stop, seconds } of links) {
    if (from + seconds >= Math.min(ready[stop] as number, bound)) continue;
    ready[stop] = from + seconds;
    cameBy[stop] = label;
    isMarked[stop] = 1;
  }
}

/** Follows a lane from a call, on the earliest run that can be caught so far. */
function ride(lane: Lane, first: number, state: State, improved: Set<number>): void {
  const { ready, cameBy, isMarked, arrivals, labels, start, bound } = state;
  const { calls, runs } = lane;
  let riding = runs.length;
  let run: Run | undefined;
  let previous: Label | undefined;
  let board = 0;
  let walked = Infinity;
  for (let call = first; call < calls.length; call++) {
    const { stop, boards, alights } = calls[call] as Call;
    if (run && alights) {
      const time = arrivalOf(run, call);
      if (time < bound && time < (arrivals[stop] as number)) {
        arrivals[stop] = time;
        labels[stop] = { time, lane, run, board, alight: call, previous };
        improved.add(stop);
      }
    }
    const readyAt = ready[stop] as number;
    if (!isMarked[stop] || !boards || readyAt >= bound || (run && departureOf(run, call) < readyAt)) continue;
    const earliest = firstRunFrom(runs, call, readyAt, riding);
    const onFoot = readyAt - (cameBy[stop]?.time ?? start);
    // Of two stops for the same run, board at the one with the shorter walk.
    if (earliest === riding && !(run && onFoot < walked)) continue;
    riding = earliest;
    run = runs[riding];
    previous = cameBy[stop];
    board = call;
    walked = onFoot;
  }
}

/** The first run before `end` that leaves the call at `time` or later, or else `end`. */
function firstRunFrom(runs: readonly Run[], call: number, time: number, end: number): number {
  // The run ahead has usually gone, which saves the bisection.
  if (end === 0 || departureOf(runs[end - 1] as Run, call) < time) return end;
  let low = 0;
  let high = end;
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
