import { setTimeout as sleep } from "node:timers/promises";

/** Keeps to a quota of so many elements in any period, for requests that differ in size. */
export class ElementPace {
  readonly #most: number;
  readonly #periodMs: number;
  #sent: { readonly at: number; readonly elements: number }[] = [];

  constructor(most: number, periodMs: number) {
    this.#most = most;
    this.#periodMs = periodMs;
  }

  /** Waits until a request of this size is within the quota, and counts it. */
  async take(elements: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const now = performance.now();
      this.#sent = this.#sent.filter(({ at }) => at + this.#periodMs > now);
      const [oldest] = this.#sent;
      if (!oldest || this.#sent.reduce((sum, sent) => sum + sent.elements, elements) <= this.#most) {
        this.#sent.push({ at: now, elements });
        return;
      }
      await sleep(oldest.at + this.#periodMs - now, undefined, { signal });
    }
  }
}
