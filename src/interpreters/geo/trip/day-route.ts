import type { Day, Network } from "./problem.ts";

/** One day's stops, with the slack at each, so that trying an insertion takes constant time. */
export class DayRoute {
  readonly #network: Network;
  readonly #day: Day;
  readonly #most: number;
  /** The day's start, its stops and its end. */
  readonly #nodes: Int32Array;
  readonly #earliestLeave: Float64Array;
  readonly #latestArrival: Float64Array;
  size = 0;
  travel = 0;
  /** The position that `cheapestInsertion` last chose. */
  gap = 0;

  constructor(network: Network, day: Day, most: number) {
    this.#network = network;
    this.#day = day;
    this.#most = most;
    this.#nodes = new Int32Array(most + 2);
    this.#earliestLeave = new Float64Array(most + 2).fill(day.depart);
    this.#latestArrival = new Float64Array(most + 2);
  }

  /** From setting out to arriving at the day's end. */
  get duration(): number {
    return (this.#earliestLeave[this.size] as number) + this.#leg(this.size) - this.#day.depart;
  }

  stops(): number[] {
    const stops: number[] = [];
    for (let at = 1; at <= this.size; at++) stops.push(this.#nodes[at] as number);
    return stops;
  }

  /** Starts again from those of the stops that are not `removed`, and tells whether they can be visited in time. */
  reset(stops: readonly number[], removed: Uint8Array): boolean {
    this.size = 0;
    this.#nodes[0] = this.#day.from;
    for (const stop of stops) if (!removed[stop]) this.#nodes[++this.size] = stop;
    this.#nodes[this.size + 1] = this.#day.to;
    this.#latestArrival[this.size + 1] = this.#day.returnBy;
    this.travel = 0;
    for (let at = 0; at <= this.size; at++) this.travel += this.#leg(at);
    this.#retime(1, this.size);
    return this.#day.depart + this.#leg(0) <= (this.#latestArrival[1] as number) + 1e-9;
  }

  /**
   * The least that adding the stop costs in travel, plus `waiting` times its wait and stay; `Infinity` if it cannot fit.
   * It goes after `fewest` to `most` of the day's stops.
   */
  cheapestInsertion(stop: number, waiting: number, fewest = 0, most = this.size): number {
    if (this.size >= this.#most) return Infinity;
    const network = this.#network;
    let least = Infinity;
    for (let at = fewest; at <= most; at++) {
      const there = network.travel(this.#nodes[at] as number, stop);
      const arrival = (this.#earliestLeave[at] as number) + there;
      const leave = network.leaveAfter(stop, arrival);
      const onward = network.travel(stop, this.#nodes[at + 1] as number);
      if (leave + onward > (this.#latestArrival[at + 1] as number) + 1e-9) continue;
      const cost = there + onward - this.#leg(at) + waiting * (leave - arrival);
      if (cost < least) {
        least = cost;
        this.gap = at + 1;
      }
    }
    return least;
  }

  insert(stop: number, position: number): void {
    this.travel -= this.#leg(position - 1);
    for (let at = ++this.size; at >= position; at--) {
      this.#nodes[at + 1] = this.#nodes[at] as number;
      this.#latestArrival[at + 1] = this.#latestArrival[at] as number;
    }
    this.#nodes[position] = stop;
    this.travel += this.#leg(position - 1) + this.#leg(position);
    this.#retime(position, position);
  }

  #leg(at: number): number {
    return this.#network.travel(this.#nodes[at] as number, this.#nodes[at + 1] as number);
  }

  #retime(forwardFrom: number, backwardFrom: number): void {
    const [network, nodes, earliest, latest] = [this.#network, this.#nodes, this.#earliestLeave, this.#latestArrival];
    for (let at = forwardFrom; at <= this.size; at++)
      earliest[at] = network.leaveAfter(nodes[at] as number, (earliest[at - 1] as number) + this.#leg(at - 1));
    for (let at = backwardFrom; at >= 1; at--)
      latest[at] = network.arriveBefore(nodes[at] as number, (latest[at + 1] as number) - this.#leg(at));
  }
}
