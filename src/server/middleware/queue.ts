import { HttpError, retryAfter } from "./http-error.ts";

export const DEFAULT_CONCURRENCY = 64;
export const DEFAULT_QUEUE_SIZE = 200;
export const LONGEST_WAIT_MS = 60_000;

/** Limits how many requests work at once, with a bounded first-in, first-out queue for the rest. */
export class Queue {
  readonly #concurrency: number;
  readonly #size: number;
  readonly #waiting = new Set<() => void>();
  #working = 0;
  /** How long recent requests worked, which says when there will be room. */
  #typicalMs = 0;

  constructor(concurrency: number, size: number) {
    this.#concurrency = concurrency;
    this.#size = size;
  }

  /** Resolves to a function that releases the slot. A caller that hangs up while it waits leaves the queue. */
  async enter(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.#working < this.#concurrency) this.#working++;
    else if (this.#waiting.size < this.#size) await this.#turn(signal);
    else throw this.#busy();
    const start = performance.now();
    return () => {
      this.#typicalMs += (performance.now() - start - this.#typicalMs) / 8;
      const [next] = this.#waiting;
      if (next) next();
      else this.#working--;
    };
  }

  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(begin);
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
      };
      const begin = (): void => {
        leave();
        resolve();
      };
      const giveUp = (): void => {
        leave();
        reject(signal.reason ?? this.#busy());
      };
      const timer = setTimeout(giveUp, LONGEST_WAIT_MS);
      signal.addEventListener("abort", giveUp);
      this.#waiting.add(begin);
    });
  }

  #busy(): HttpError {
    const ms = Math.min(LONGEST_WAIT_MS, (this.#typicalMs * (this.#waiting.size + 1)) / this.#concurrency);
    return new HttpError(429, "overloaded", "The server is busy. Try again shortly.", retryAfter(ms));
  }
}
