// Asking a street router about every stop in reach would cost far more than the search. So the search guesses each walk,
// the walks of its best journey are then measured, and it runs again whenever one turns out to matter.

import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import type { Walk } from "../routing/leg-steps.ts";
import type { Stage } from "../routing/timed-stages.ts";
import type { Network } from "./network.ts";
import { boardedAt, type Hop, hopsTo, type Link, leftAt, raptor } from "./raptor.ts";
import type { Networks } from "./schedule.ts";
import { CHANGE_SECONDS, type Change, guessedSeconds, type StopMap } from "./stop-map.ts";
import { at, type Timetable } from "./timetable.ts";
import { straightWalk, type Walks } from "./walks.ts";

/** A change is worth making only if it saves this long. */
const CHANGE_COST_SECONDS = 180;
/** A minute on foot counts this much more than one on board. */
const WALK_RELUCTANCE = 0.3;
export const MAX_RIDES = 6;
/** In a straight line. Nobody who asks for transit wants a longer walk instead. */
export const LONGEST_WALK_M = 3000;
/** A journey stands if its walks are no more than this over the guess. */
const TOLERATED_SECONDS = 90;
/** After so many wrong guesses at one end its streets are winding, and it is quicker to measure the walks to the nearest stops. */
const GUESSES = 2;
const MEASURED_STOPS = 24;

export interface Parts {
  readonly timetable: Timetable;
  readonly stops: StopMap;
  readonly walks: Walks;
}

export interface Query extends Pick<Stage, "from" | "to" | "kind"> {
  readonly networks: Networks;
}

/** Times are in seconds since 1970. With no hops, it is a walk all the way. */
interface Draft {
  readonly hops: readonly Hop[];
  readonly depart: number;
  readonly arrive: number;
  readonly walking: number;
}

export interface Journey extends Draft {
  /** One before each hop, and one after the last. */
  readonly walks: readonly Walk[];
}

const signatureOf = ({ hops }: Draft): string => hops.map(({ pattern, depart }) => `${pattern.route}@${depart}`).join();

/** The journeys between two points. */
export class JourneySearch {
  readonly #parts: Parts;
  readonly #query: Query;
  readonly #context: CallContext;
  /** The seconds on foot for each stop: from the start, and to the end. */
  readonly #ends: readonly Map<number, number>[];
  /** The changes that measuring has corrected, as `StopMap` keeps them. */
  readonly #changes = [new Map<number, readonly Change[]>(), new Map<number, readonly Change[]>()];
  readonly #given = new Set<string>();
  readonly #wrongGuesses = [0, 0];
  #direct: number;

  constructor(parts: Parts, query: Query, context: CallContext) {
    this.#parts = parts;
    this.#query = query;
    this.#context = context;
    const { from, to, kind } = query;
    // The last train is the one from here, not a later one that stops a kilometre short.
    const near = (point: LatLng): Link[] => parts.stops.near(point, kind === "last" ? 0 : undefined);
    this.#ends = [from, to].map((point) => new Map(near(point).map(({ stop, seconds }) => [stop, seconds])));
    this.#direct = metresBetween(from, to) <= LONGEST_WALK_M ? guessedSeconds(from, to) : Infinity;
  }

  /** The best journey that has not been given yet, leaving at `time` or arriving by it. */
  async next(time: number): Promise<Journey | undefined> {
    for (;;) {
      this.#context.signal.throwIfAborted();
      const draft = this.#choose(time);
      if (!draft) return undefined;
      const walks = await this.#measure(draft.hops);
      const measured = this.#timed(draft.hops, time);
      if (walks && this.#holds(measured, time) && measured.walking <= draft.walking + TOLERATED_SECONDS) {
        this.#given.add(signatureOf(measured));
        return { ...measured, walks };
      }
      await Promise.all([0, 1].map((end) => at(this.#wrongGuesses, end) >= GUESSES && this.#measureEnd(end)));
    }
  }

  #choose(time: number): Draft | undefined {
    const { networks, kind } = this.#query;
    const { forward, backward } = networks;
    const [first, second] = kind === "depart" ? [forward, backward] : [backward, forward];
    const cost = ({ hops, depart, arrive, walking }: Draft): number =>
      kind === "last"
        ? -depart
        : (kind === "depart" ? arrive : -depart) +
          Math.max(0, hops.length - 1) * CHANGE_COST_SECONDS +
          walking * WALK_RELUCTANCE;
    const isOffered = (draft: Draft): boolean => this.#holds(draft, time) && !this.#given.has(signatureOf(draft));
    const onFoot = kind === "last" ? [] : [this.#timed([], time)];
    const [best] = [...this.#scan(first, time, MAX_RIDES), ...onFoot]
      .filter(isOffered)
      .sort((a, b) => cost(a) - cost(b));
    if (!best || best.hops.length === 0) return best;

    // The earliest arrival may begin with a needless wait. Searching back from it finds the latest start, and vice versa.
    const effort = ({ hops, depart, arrive, walking }: Draft): number =>
      arrive - depart + hops.length * CHANGE_COST_SECONDS + walking * WALK_RELUCTANCE;
    const tightened = this.#scan(second, kind === "depart" ? best.arrive : best.depart, best.hops.length, effort(best));
    return [best, ...tightened.filter(isOffered)].sort((a, b) => effort(a) - effort(b))[0];
  }

  #scan(network: Network, time: number, maxRides: number, maxSeconds?: number): Draft[] {
    const { isBackward } = network;
    const links = (end: number, weight: number): Link[] =>
      [...at(this.#ends, end)].map(([stop, seconds]) => ({ stop, seconds: seconds * weight }));
    const { best } = raptor({
      network,
      time,
      maxRides,
      maxSeconds,
      changes: (stop) => this.#changesAt(stop, isBackward),
      sources: links(Number(isBackward), 1),
      targets: links(Number(!isBackward), this.#query.kind === "last" ? 1 : 1 + WALK_RELUCTANCE),
    });
    return best.map((label) => this.#timed(hopsTo(label, isBackward), time));
  }

  #changesAt(stop: number, isBackward: boolean): readonly Change[] {
    return at(this.#changes, Number(isBackward)).get(stop) ?? this.#parts.stops.changes(stop, isBackward);
  }

  /** The change before each hop but the first. */
  #changesOf(hops: readonly Hop[]): (Change | undefined)[] {
    return hops
      .slice(1)
      .map((hop, index) => this.#changesAt(leftAt(at(hops, index)), false).find(({ stop }) => stop === boardedAt(hop)));
  }

  #timed(hops: readonly Hop[], time: number): Draft {
    const [first, last] = [hops[0], hops.at(-1)];
    if (!first || !last) {
      const [depart, arrive] =
        this.#query.kind === "depart" ? [time, time + this.#direct] : [time - this.#direct, time];
      return { hops, depart, arrive, walking: this.#direct };
    }
    const access = at(this.#ends, 0).get(boardedAt(first)) ?? Infinity;
    const egress = at(this.#ends, 1).get(leftAt(last)) ?? Infinity;
    const changing = this.#changesOf(hops).reduce(
      (sum, change) => sum + (change?.isOnStreets ? change.seconds - CHANGE_SECONDS : 0),
      0,
    );
    return { hops, depart: first.depart - access, arrive: last.arrive + egress, walking: access + changing + egress };
  }

  /** Whether it can be made, and saves any walking. */
  #holds({ hops, depart, arrive, walking }: Draft, time: number): boolean {
    return (
      (hops.length === 0 ? walking < Infinity : walking < this.#direct) &&
      (this.#query.kind === "depart" ? depart >= time : arrive <= time) &&
      this.#changesOf(hops).every(
        (change, index) => change && at(hops, index).arrive + change.seconds <= at(hops, index + 1).depart,
      )
    );
  }

  /** Measures the walks round these hops, and corrects the guesses. Gives nothing if one cannot be walked. */
  async #measure(hops: readonly Hop[]): Promise<Walk[] | undefined> {
    const { timetable, walks } = this.#parts;
    const changes = this.#changesOf(hops);
    const measured = await Promise.all(
      [...hops, undefined].map(async (next, index) => {
        const previous = hops[index - 1];
        const [left, boarded] = [previous && leftAt(previous), next && boardedAt(next)];
        const from = left === undefined ? this.#query.from : at(timetable.stops, left);
        const to = boarded === undefined ? this.#query.to : at(timetable.stops, boarded);
        const change = changes[index - 1];
        if (change && !change.isOnStreets) {
          const inside = straightWalk(from, to);
          return { ...inside, seconds: Math.min(inside.seconds, change.seconds), estimated: false };
        }
        const walk = await walks.between(from, to, this.#context);
        this.#correct(left, boarded, walk?.seconds ?? Infinity);
        return walk;
      }),
    );
    return measured.every((walk) => walk !== undefined) ? measured : undefined;
  }

  #correct(left: number | undefined, boarded: number | undefined, seconds: number): void {
    if (left !== undefined && boarded !== undefined) {
      for (const [side, here, there] of [
        [0, left, boarded],
        [1, boarded, left],
      ] as const) {
        const corrected = this.#changesAt(here, side === 1).map((change) =>
          change.stop === there ? { ...change, seconds: seconds + CHANGE_SECONDS } : change,
        );
        at(this.#changes, side).set(here, corrected);
      }
    } else if (boarded !== undefined) this.#correctEnd(0, boarded, seconds);
    else if (left !== undefined) this.#correctEnd(1, left, seconds);
    else this.#direct = seconds;
  }

  #correctEnd(end: number, stop: number, seconds: number): void {
    const known = at(this.#ends, end);
    if (seconds > (known.get(stop) ?? 0) + TOLERATED_SECONDS) this.#wrongGuesses[end] = at(this.#wrongGuesses, end) + 1;
    known.set(stop, seconds);
  }

  async #measureEnd(end: number): Promise<void> {
    const { timetable, walks } = this.#parts;
    this.#wrongGuesses[end] = -Infinity;
    const known = at(this.#ends, end);
    const stops = [...known.keys()].slice(0, MEASURED_STOPS);
    const points = stops.map((stop) => at(timetable.stops, stop));
    const measured = await walks.from(end === 0 ? this.#query.from : this.#query.to, points, this.#context);
    for (const [index, stop] of stops.entries()) known.set(stop, measured[index]?.seconds ?? Infinity);
  }
}
