import { type Day, isBetter, Network, type Plan, type Problem, precedes, type Sliced } from "./problem.ts";

/** The cheapest way to have visited a set of stops by the end of a day. */
interface Evening {
  readonly cost: number;
  readonly route: readonly number[];
  readonly before: Evening | undefined;
}

/** Indexed by the set of stops, a bit for each. */
type Evenings = readonly (Evening | undefined)[];

const SETS_A_SLICE = 512;
/** A way's fields: where it is, when it leaves there, its cost, its stops today, and the way that it continues. */
const [AT, TIME, COST, TODAY, BEFORE, WIDTH] = [0, 1, 2, 3, 4, 5];

/** A day's unbeaten ways to each set of stops. They lie in one flat array, set after set, since there are so many. */
class Ways {
  readonly #network: Network;
  readonly #day: Day;
  readonly #most: number;
  readonly #timeCost: number;
  /** For each stop, the set of those that have to come after it. */
  readonly #followers: Int32Array;
  /** Where each set's ways begin. */
  readonly #offsets: Int32Array;
  #ways = new Float64Array(WIDTH * 4096);
  #end = 0;

  constructor(problem: Problem, network: Network, day: Day) {
    this.#network = network;
    this.#day = day;
    this.#most = problem.mostStopsADay ?? Infinity;
    this.#timeCost = problem.timeCost ?? 0;
    this.#followers = Int32Array.from(problem.stops, (stop) =>
      problem.stops.reduce((set, other, index) => (precedes(stop, other) ? set | (1 << index) : set), 0),
    );
    this.#offsets = new Int32Array(2 ** problem.stops.length + 1);
  }

  /** Finds the ways to a set, after those to every smaller one. `rested` is the cost of having visited it all before today. */
  reach(set: number, rested: number | undefined): void {
    if (rested !== undefined) this.#offer(this.#end, this.#day.from, this.#day.depart, rested, 0, -1);
    // The first of equal ways wins, so going backwards keeps stops in the order given, as a follow-up expects.
    for (let last = 31 - Math.clz32(set); last >= 0; last--)
      if (set & (1 << last) && !(set & (this.#followers[last] as number))) this.#extend(set ^ (1 << last), last);
    this.#offsets[set + 1] = this.#end;
  }

  /** The cheapest way to end the day with this set visited. */
  finish(set: number, mornings: Evenings): Evening | undefined {
    const [ways, { to, depart, returnBy }] = [this.#ways, this.#day];
    let best = -1;
    let least = Infinity;
    for (let way = this.#offsets[set] as number; way < (this.#offsets[set + 1] as number); way += WIDTH) {
      const home = this.#network.travel(ways[way + AT] as number, to);
      const back = (ways[way + TIME] as number) + home;
      const cost = (ways[way + COST] as number) + home + this.#timeCost * (back - depart);
      if (back > returnBy || cost >= least) continue;
      best = way;
      least = cost;
    }
    if (best < 0) return undefined;
    const route: number[] = [];
    let earlier = set;
    for (let way = best; (ways[way + BEFORE] as number) >= 0; way = ways[way + BEFORE] as number) {
      route.push((ways[way + AT] as number) | 0);
      earlier ^= 1 << (ways[way + AT] as number);
    }
    return { cost: least, route: route.reverse(), before: mornings[earlier] };
  }

  #extend(set: number, next: number): void {
    const rivals = this.#end;
    const ways = this.#ways;
    const end = this.#offsets[set + 1] as number;
    for (let way = this.#offsets[set] as number; way < end; way += WIDTH) {
      const leg = this.#network.travel(ways[way + AT] as number, next);
      const time = this.#network.leaveAfter(next, (ways[way + TIME] as number) + leg);
      // Stops are counted only when they are limited, because the count keeps more ways unbeaten.
      const today = this.#most === Infinity ? 0 : (ways[way + TODAY] as number) + 1;
      if (time <= this.#day.returnBy && today <= this.#most)
        this.#offer(rivals, next, time, (ways[way + COST] as number) + leg, today, way);
    }
  }

  /** Adds a way unless one from `rivals` on is as early and as cheap, dropping those that the new one beats. */
  #offer(rivals: number, at: number, time: number, cost: number, today: number, before: number): void {
    let ways = this.#ways;
    let end = this.#end;
    for (let way = end - WIDTH; way >= rivals; way -= WIDTH) {
      const later = time - (ways[way + TIME] as number);
      const dearer = cost - (ways[way + COST] as number);
      const busier = today - (ways[way + TODAY] as number);
      if (later >= 0 && dearer >= 0 && busier >= 0) return;
      if (later > 0 || dearer > 0 || busier > 0) continue;
      end -= WIDTH;
      for (let field = 0; field < WIDTH; field++) ways[way + field] = ways[end + field] as number;
    }
    if (end === ways.length) {
      this.#ways = new Float64Array(4 * end);
      this.#ways.set(ways);
      ways = this.#ways;
    }
    ways[end + AT] = at;
    ways[end + TIME] = time;
    ways[end + COST] = cost;
    ways[end + TODAY] = today;
    ways[end + BEFORE] = before;
    this.#end = end + WIDTH;
  }
}

/** The best plan, or proof that there is none, by dynamic programming over sets of stops. */
export function* solveExactly(problem: Problem): Sliced<Plan | undefined> {
  const { stops, days } = problem;
  const network = new Network(problem);
  const required = stops.reduce((set, stop, index) => (stop.required ? set | (1 << index) : set), 0);
  let mornings: Evenings = [{ cost: 0, route: [], before: undefined }];
  for (const [index, day] of days.entries()) {
    const ways = new Ways(problem, network, day);
    const needed = index === days.length - 1 ? required : 0;
    const evenings: (Evening | undefined)[] = [];
    for (let set = 0; set < 1 << stops.length; set++) {
      if (set % SETS_A_SLICE === SETS_A_SLICE - 1) yield;
      ways.reach(set, mornings[set]?.cost);
      evenings.push((set & needed) === needed ? ways.finish(set, mornings) : undefined);
    }
    mornings = evenings;
  }

  let best: { score: number; cost: number; last: Evening } | undefined;
  mornings.forEach((last, set) => {
    if (!last) return;
    const score = stops.reduce((sum, stop, index) => (set & ~required & (1 << index) ? sum + stop.score : sum), 0);
    if (isBetter({ score, cost: last.cost }, best)) best = { score, cost: last.cost, last };
  });
  if (!best) return undefined;
  const routes: (readonly number[])[] = [];
  for (let evening = best.last; evening.before; evening = evening.before) routes.unshift(evening.route);
  return { routes, score: best.score, cost: best.cost };
}
