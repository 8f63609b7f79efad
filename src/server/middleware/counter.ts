import type { Host } from "../../engine/engine.ts";
import type { UsageRow } from "../../store/usage-rows.ts";

export const PERIODS = ["minute", "hour", "day", "month"] as const;
export type Period = (typeof PERIODS)[number];

const LENGTH_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

/** The period of the UTC calendar that holds a moment. */
export function periodAround(period: Period, now: number): Pick<UsageRow, "period" | "expiresAt"> {
  const date = new Date(now);
  const label = date.toISOString().slice(0, { minute: 16, hour: 13, day: 10, month: 7 }[period]);
  if (period === "month") return { period: label, expiresAt: Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1) };
  return { period: label, expiresAt: (Math.floor(now / LENGTH_MS[period]) + 1) * LENGTH_MS[period] };
}

/** One row of the store's usage, with what this server has yet to add to it. */
export class Counter {
  readonly row: UsageRow;
  readonly #host: Pick<Host, "addUsage">;
  #stored = 0;
  #unsaved = 0;
  #saving: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(row: UsageRow, host: Pick<Host, "addUsage">) {
    this.row = row;
    this.#host = host;
  }

  /** As far as this server knows. A period's total only rises. */
  get total(): number {
    return this.#stored + this.#unsaved;
  }

  /** Adds one in the store itself, and resolves to the total that this made. */
  async increment(): Promise<number> {
    const total = await this.#host.addUsage(this.row, 1);
    this.#stored = Math.max(this.#stored, total);
    return total;
  }

  /** Counts at once, and saves in the background. What cannot be saved goes with the next `sync`. */
  add(amount: number): Promise<void> {
    this.#unsaved += amount;
    return this.sync().catch(() => {});
  }

  /** Saves what is unsaved, and learns what other servers have added. Callers that wait together share one statement. */
  sync(): Promise<void> {
    this.#next ??= this.#saving.then(async () => {
      this.#next = undefined;
      const amount = this.#unsaved;
      this.#stored = await this.#host.addUsage(this.row, amount);
      this.#unsaved -= amount;
    });
    this.#saving = this.#next.catch(() => {});
    return this.#next;
  }
}
