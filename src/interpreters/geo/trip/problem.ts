/** The earliest and the latest time at which a visit may begin. */
export type Window = readonly [earliest: number, latest: number];

/** Where a stop may lie in an order. It comes before any stop whose lowest rank is above its highest. */
export type Rank = readonly [lowest: number, highest: number];

export interface Stop {
  readonly stay: number;
  /** In order, and apart from each other. */
  readonly windows: readonly Window[];
  readonly required: boolean;
  /** What visiting an optional stop is worth. */
  readonly score: number;
  readonly rank?: Rank;
}

/** Whether one stop has to come before another, when both are visited. */
export function precedes(stop: Stop | undefined, other: Stop | undefined): boolean {
  return stop?.rank !== undefined && other?.rank !== undefined && stop.rank[1] < other.rank[0];
}

export interface Day {
  /** Positions in `travel`. */
  readonly from: number;
  readonly to: number;
  readonly depart: number;
  readonly returnBy: number;
}

/** Orienteering with time windows over several days. Times are in any one unit, on one axis for all days. */
export interface Problem {
  readonly stops: readonly Stop[];
  readonly days: readonly Day[];
  /** Between the stops, then the places where days begin and end; `Infinity` where there is no way. */
  readonly travel: readonly (readonly number[])[];
  readonly mostStopsADay?: number;
  /** What each unit of time out adds to the cost. With none, the default, waiting is free. */
  readonly timeCost?: number;
}

/** Visits every required stop. Of two plans the better has the higher score, then the lower cost. */
export interface Plan {
  /** Each day's stops, in order. */
  readonly routes: readonly (readonly number[])[];
  readonly score: number;
  /** The travel, plus `timeCost` for the length of each day. */
  readonly cost: number;
}

/** Work that pauses every few milliseconds. */
export type Sliced<Result> = Generator<void, Result, void>;

const ROUNDING = 1e-9;

export function isBetter(plan: Omit<Plan, "routes">, other: Omit<Plan, "routes"> | undefined): boolean {
  if (!other) return true;
  const gain = plan.score - other.score;
  return Math.abs(gain) > ROUNDING ? gain > 0 : plan.cost < other.cost - ROUNDING;
}

/** A problem in flat arrays, for the solvers' inner loops. */
export class Network {
  readonly #size: number;
  readonly #travel: Float64Array;
  readonly #stays: Float64Array;
  /** Every stop's windows end to end, and where each stop's begin. */
  readonly #windows: Float64Array;
  readonly #offsets: Int32Array;

  constructor({ stops, travel }: Problem) {
    this.#size = travel.length;
    this.#travel = Float64Array.from(travel.flat());
    this.#stays = Float64Array.from(stops, ({ stay }) => stay);
    this.#windows = Float64Array.from(stops.flatMap(({ windows }) => windows.flat()));
    this.#offsets = new Int32Array(stops.length + 1);
    for (const [stop, { windows }] of stops.entries())
      this.#offsets[stop + 1] = (this.#offsets[stop] as number) + 2 * windows.length;
  }

  travel(from: number, to: number): number {
    return this.#travel[from * this.#size + to] as number;
  }

  /** The earliest end of a visit after arriving at this time, or `Infinity` when that is too late. */
  leaveAfter(stop: number, arrival: number): number {
    const windows = this.#windows;
    for (let at = this.#offsets[stop] as number; at < (this.#offsets[stop + 1] as number); at += 2) {
      if (arrival <= (windows[at + 1] as number) + ROUNDING)
        return Math.max(arrival, windows[at] as number) + (this.#stays[stop] as number);
    }
    return Infinity;
  }

  /** The latest arrival that lets a visit end by this time, or `-Infinity` when there is none. */
  arriveBefore(stop: number, leave: number): number {
    const windows = this.#windows;
    const begin = leave - (this.#stays[stop] as number);
    for (let at = (this.#offsets[stop + 1] as number) - 2; at >= (this.#offsets[stop] as number); at -= 2) {
      if (begin >= (windows[at] as number) - ROUNDING) return Math.min(begin, windows[at + 1] as number);
    }
    return -Infinity;
  }
}
