import { DayRoute } from "./day-route.ts";
import { Network, type Plan, type Problem, precedes } from "./problem.ts";

/** A plan that may still lack some required stops. */
export interface Draft extends Plan {
  readonly missing: readonly number[];
}

const MOST_REMOVED = 14;

/** Makes a draft's neighbours: takes a few stops out, then puts back whatever fits. The same calls give the same drafts. */
export class Rebuilder {
  /** Insertions tried and stops retimed so far. Searches are bounded by this, so no result depends on the machine. */
  work = 0;
  readonly #problem: Problem;
  readonly #routes: DayRoute[];
  /** For each stop, all stops from the nearest. */
  readonly #nearest: number[][];
  /** Marks the stops that are in no route. */
  readonly #out: Uint8Array;
  #seed = 0x2545f491;
  #cheapestRoute: DayRoute | undefined;

  constructor(problem: Problem) {
    const { stops, days, mostStopsADay = stops.length } = problem;
    const network = new Network(problem);
    const apart = (a: number, b: number): number =>
      Math.min(network.travel(a, b), network.travel(b, a), Number.MAX_VALUE);
    this.#problem = problem;
    this.#routes = days.map((day) => new DayRoute(network, day, mostStopsADay));
    this.#nearest = stops.map((_, from) => [...stops.keys()].sort((a, b) => apart(from, a) - apart(from, b)));
    this.#out = new Uint8Array(stops.length);
  }

  /** From 0 up to 1, by xorshift. */
  random(): number {
    this.#seed ^= this.#seed << 13;
    this.#seed ^= this.#seed >>> 17;
    this.#seed ^= this.#seed << 5;
    return (this.#seed >>> 0) / 2 ** 32;
  }

  /** Gives `undefined` when what is left after the removal cannot be travelled in time. */
  rebuild(routes: Plan["routes"]): Draft | undefined {
    const { stops, timeCost = 0 } = this.#problem;
    this.work += 4 * stops.length;
    this.#remove(routes);
    if (!this.#routes.every((route, day) => route.reset(routes[day] ?? [], this.#out))) return undefined;
    const required: number[] = [];
    const optional: number[] = [];
    for (let stop = 0; stop < stops.length; stop++)
      if (this.#out[stop]) (stops[stop]?.required ? required : optional).push(stop);
    const missing = this.#insertRequired(required);
    this.#insertOptional(optional);
    return {
      routes: this.#routes.map((route) => route.stops()),
      missing,
      score: stops.reduce((sum, { required, score }, stop) => (required || this.#out[stop] ? sum : sum + score), 0),
      cost: this.#routes.reduce((sum, route) => sum + route.travel + timeCost * route.duration, 0),
    };
  }

  #below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  /** Removes a run of consecutive stops, a cluster on the map, or a scattering. */
  #remove(routes: Plan["routes"]): void {
    const out = this.#out.fill(1);
    const visited = routes.length === 1 ? (routes[0] ?? []) : ([] as number[]).concat(...routes);
    for (const stop of visited) out[stop] = 0;
    if (visited.length === 0) return;
    let count = 1 + this.#below(Math.min(MOST_REMOVED, Math.ceil(visited.length * 0.7)));
    const kind = this.random();
    if (kind < 0.5) {
      for (let at = this.#below(visited.length); count > 0; count--) out[visited[at++ % visited.length] as number] = 1;
    } else if (kind < 0.8) {
      for (const stop of this.#nearest[this.#below(out.length)] ?? []) {
        if (!out[stop] && count-- === 0) break;
        out[stop] = 1;
      }
    } else {
      for (; count > 0; count--) out[visited[this.#below(visited.length)] as number] = 1;
    }
  }

  /** The fewest and the most of the plan's stops, over all its days, that may come before a ranked one. */
  #rangeFor(stop: number): [number, number] {
    const { stops } = this.#problem;
    const planned = this.#routes.flatMap((route) => route.stops());
    this.work += 4 * planned.length;
    const follower = planned.findIndex((other) => precedes(stops[stop], stops[other]));
    return [
      planned.findLastIndex((other) => precedes(stops[other], stops[stop])) + 1,
      follower < 0 ? planned.length : follower,
    ];
  }

  #cheapest(stop: number, waiting: number): number {
    let least = Infinity;
    const range = this.#problem.stops[stop]?.rank && this.#rangeFor(stop);
    let passed = 0;
    for (const route of this.#routes) {
      this.work += route.size + 3;
      const cost = range
        ? route.cheapestInsertion(
            stop,
            waiting,
            Math.max(0, range[0] - passed),
            Math.min(route.size, range[1] - passed),
          )
        : route.cheapestInsertion(stop, waiting);
      passed += route.size;
      if (cost < least) {
        least = cost;
        this.#cheapestRoute = route;
      }
    }
    return least;
  }

  #insert(stop: number, waiting: number): boolean {
    if (this.#cheapest(stop, waiting) === Infinity || !this.#cheapestRoute) return false;
    this.#cheapestRoute.insert(stop, this.#cheapestRoute.gap);
    this.work += this.#cheapestRoute.size;
    this.#out[stop] = 0;
    return true;
  }

  /** Inserts in random order, and gives those that did not fit. */
  #insertRequired(stops: number[]): number[] {
    const waiting = this.random() < 0.8 ? 0 : this.random();
    const missing: number[] = [];
    while (stops.length > 0) {
      const stop = takeAt(stops, this.#below(stops.length));
      if (!this.#insert(stop, waiting)) missing.push(stop);
    }
    return missing;
  }

  /** Keeps inserting the stop that gives about the most score for its time. */
  #insertOptional(stops: number[]): void {
    const [waiting, noise, favoursScore] = [this.random(), this.random(), this.random() < 0.5];
    while (stops.length > 0) {
      let [chosen, highest] = [-1, -1];
      for (let at = 0; at < stops.length; ) {
        const stop = stops[at] as number;
        const cost = this.#cheapest(stop, waiting);
        if (cost === Infinity) {
          takeAt(stops, at);
          continue;
        }
        const score = this.#problem.stops[stop]?.score ?? 0;
        const luck = 1 - noise * this.random();
        const worth = ((favoursScore ? score * score : score) * luck * luck) / (Math.max(cost, 0) + 1);
        if (worth > highest) {
          chosen = at;
          highest = worth;
        }
        at++;
      }
      if (chosen >= 0) this.#insert(takeAt(stops, chosen), waiting);
    }
  }
}

/** Removes an item in constant time, by moving the last one into its place. */
function takeAt(items: number[], index: number): number {
  const item = items[index] as number;
  items[index] = items[items.length - 1] as number;
  items.pop();
  return item;
}
