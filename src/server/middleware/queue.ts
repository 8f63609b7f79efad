import { HttpError, retryAfter } from "./http-error.ts";

export const DEFAULT_CONCURRENCY = 64;
export const DEFAULT_QUEUE_SIZE = 200;
export const LONGEST_WAIT_MS = 60_000;

interface Waiter {
  readonly key: string | undefined;
  begin(): void;
  giveUp(): void;
}

/** Limits how many requests work at once. The rest wait in order, but the key with the fewest at work goes first. */
export class Queue {
  readonly #concurrency: number;
  readonly #mostForOne: number;
  readonly #size: number;
  readonly #waiting = new Set<Waiter>();
  readonly #workingFor = new Map<string | undefined, number>();
  #working = 0;
  /** How long recent requests worked, which says when there will be room. */
  #typicalMs = 0;

  /** Work cannot be paused, so where `isShared` among keys, a quarter of the places are kept from any one. */
  constructor(concurrency: number, size: number, isShared = false) {
    this.#mostForOne = isShared ? Math.ceil(concurrency * 0.75) : concurrency;
    this.#concurrency = concurrency;
    this.#size = size;
  }

  get isCrowded(): boolean {
    return this.#waiting.size > 0;
  }

  /** Resolves to a function that releases the slot. A caller that hangs up while it waits leaves the queue. */
  async enter(signal: AbortSignal, key?: string): Promise<() => void> {
    signal.throwIfAborted();
    if (this.#working < this.#concurrency && this.#load(key) < this.#mostForOne) this.#count(key, 1);
    else if (this.#waiting.size < this.#size || this.#makeRoomFor(key)) await this.#turn(signal, key);
    else throw this.#busy();
    const start = performance.now();
    return () => {
      this.#typicalMs += (performance.now() - start - this.#typicalMs) / 8;
      this.#count(key, -1);
      let next: Waiter | undefined;
      for (const waiter of this.#waiting) if (!next || this.#load(waiter.key) < this.#load(next.key)) next = waiter;
      if (next && this.#load(next.key) < this.#mostForOne) next.begin();
    };
  }

  #load(key: string | undefined): number {
    return this.#workingFor.get(key) ?? 0;
  }

  #count(key: string | undefined, change: number): void {
    this.#working += change;
    this.#workingFor.set(key, this.#load(key) + change);
  }

  /** Turns away the newest request of the key with the most waiting, so that one key cannot fill the queue. */
  #makeRoomFor(key: string | undefined): boolean {
    const counts = new Map<string | undefined, number>();
    let [most, newest]: [number, Waiter | undefined] = [0, undefined];
    for (const waiter of this.#waiting) {
      const count = (counts.get(waiter.key) ?? 0) + 1;
      counts.set(waiter.key, count);
      if (count >= most) [most, newest] = [count, waiter];
    }
    if (most <= (counts.get(key) ?? 0) + 1) return false;
    newest?.giveUp();
    return true;
  }

  #turn(signal: AbortSignal, key: string | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(waiter);
        clearTimeout(timer);
        signal.removeEventListener("abort", waiter.giveUp);
      };
      const waiter: Waiter = {
        key,
        begin: () => {
          leave();
          this.#count(key, 1);
          resolve();
        },
        giveUp: () => {
          leave();
          reject(signal.reason ?? this.#busy());
        },
      };
      const timer = setTimeout(waiter.giveUp, LONGEST_WAIT_MS);
      signal.addEventListener("abort", waiter.giveUp);
      this.#waiting.add(waiter);
    });
  }

  #busy(): HttpError {
    const ms = Math.min(LONGEST_WAIT_MS, (this.#typicalMs * (this.#waiting.size + 1)) / this.#concurrency);
    return new HttpError(429, "overloaded", "The server is busy. Try again shortly.", retryAfter(ms));
  }
}
