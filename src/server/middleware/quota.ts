import { EventEmitter, once } from "node:events";
import { z } from "zod";
import type { Host } from "../../engine/engine.ts";
import { StepError } from "../../runtime/errors.ts";
import type { Cost } from "../../runtime/executing/meter.ts";
import { Counter, PERIODS, type Period, periodAround } from "./counter.ts";
import { HttpError, retryAfter } from "./http-error.ts";

type Metric = "requests" | Cost;

/** The most that a key may use in each minute, hour, day or month of the UTC calendar. */
export type KeyLimits = { readonly [M in Metric]?: { readonly [P in Period]?: number } };

const UNITS: Readonly<Record<Metric, string>> = {
  requests: "requests",
  modelCalls: "model calls",
  tokens: "tokens",
  providerCalls: "calls to outside services",
};
const COSTS: readonly Cost[] = ["modelCalls", "tokens", "providerCalls"];

export const keyLimitsSchema: z.ZodType<KeyLimits> = z.partialRecord(
  z.enum(["requests", ...COSTS]),
  z.partialRecord(z.enum(PERIODS), z.int().min(0)),
);

interface Cap {
  readonly most: number;
  readonly counter: Counter;
  readonly message: string;
}

/** Holds one key to its rate limits and spending caps. */
export class Quota {
  readonly #name: string;
  readonly #limits: KeyLimits;
  readonly #host: Pick<Host, "addUsage">;
  readonly #counters = new Map<string, Counter>();
  readonly #calls = new EventEmitter().setMaxListeners(0);
  #reserved = 0;

  constructor(name: string, limits: KeyLimits, host: Pick<Host, "addUsage">) {
    this.#name = name;
    this.#limits = limits;
    this.#host = host;
  }

  /** Shorter periods come first, so that a burst which is refused does not use up the day. */
  async countRequest(): Promise<void> {
    const caps = this.#caps("requests");
    // A flood that is known to be over its limit never reaches the store.
    const full = caps.findLast(({ counter, most }) => counter.total >= most);
    if (full) throw tooMany("rate_limited", full);
    for (const cap of caps) if ((await cap.counter.increment()) > cap.most) throw tooMany("rate_limited", cap);
  }

  /** Refuses a run when a cap is spent. A cap of 0 only forbids that kind of call, and other runs still start. */
  async admitRun(): Promise<void> {
    const caps = COSTS.flatMap((cost) => this.#caps(cost)).filter(({ most }) => most > 0);
    const spent = (): Cap | undefined =>
      caps
        .filter(({ counter, most }) => counter.total >= most)
        .sort((a, b) => b.counter.row.expiresAt - a.counter.row.expiresAt)[0];
    if (!spent()) await Promise.all(caps.map(({ counter }) => counter.sync()));
    const cap = spent();
    if (cap) throw tooMany("spending_cap", cap);
  }

  allow(cost: Cost): void {
    const cap = this.#caps(cost).find(({ counter, most }) => counter.total >= most);
    if (cap) throw new StepError(cap.message, { code: "budget_exceeded" });
  }

  /** Waits while the calls under way may use up a cap on tokens, so that calls at once spend no more than calls in turn. */
  async reserve(tokens: number, signal?: AbortSignal): Promise<() => void> {
    const mayBeSpent = ({ counter, most }: Cap): boolean => counter.total + this.#reserved >= most;
    while (this.#reserved > 0 && this.#caps("tokens").some(mayBeSpent))
      await once(this.#calls, "end", { signal }).catch(() => signal?.throwIfAborted());
    this.#reserved += tokens;
    return () => {
      this.#reserved -= tokens;
      this.#calls.emit("end");
    };
  }

  /** Never rejects. */
  charge(cost: Cost, amount: number): Promise<unknown> {
    return Promise.all(this.#caps(cost).map(({ counter }) => counter.add(Math.ceil(amount) || 0)));
  }

  #caps(metric: Metric): Cap[] {
    return PERIODS.flatMap((period) => {
      const most = this.#limits[metric]?.[period];
      if (most === undefined) return [];
      const row = { keyId: this.#name, metric, ...periodAround(period, Date.now()) };
      const kept = this.#counters.get(metric + period);
      const counter = kept?.row.period === row.period ? kept : new Counter(row, this.#host);
      this.#counters.set(metric + period, counter);
      return { most, counter, message: `This key may use ${most} ${UNITS[metric]} each ${period}, and has none left.` };
    });
  }
}

function tooMany(code: string, { message, counter }: Cap): HttpError {
  return new HttpError(429, code, message, retryAfter(counter.row.expiresAt - Date.now()));
}
