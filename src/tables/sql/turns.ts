/** Whom a job is for: one run's session, and the account that it shares with other runs. */
export interface Party {
  readonly account?: string;
}

interface Job {
  readonly party: Party;
  begin(): void;
}

/**
 * Shares a few places among runs and accounts. Whoever has the fewest goes first. A job cannot be paused once it has
 * begun, so half the places are kept for runs that have none, and an account gets at most three quarters.
 */
export class Turns {
  readonly #places: number;
  readonly #working = new Set<Job>();
  readonly #waiting = new Set<Job>();

  constructor(places: number) {
    this.#places = places;
  }

  async take<T>(party: Party, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    const job: Job = { party, begin: () => {} };
    let giveUp = (): void => {};
    try {
      await new Promise<void>((resolve, reject) => {
        job.begin = resolve;
        giveUp = () => reject(signal?.reason);
        signal?.addEventListener("abort", giveUp);
        this.#waiting.add(job);
        this.#admit();
      });
      return await work();
    } finally {
      signal?.removeEventListener("abort", giveUp);
      this.#waiting.delete(job);
      this.#working.delete(job);
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#working.size < this.#places) {
      let [next, best]: [Job | undefined, number] = [undefined, Infinity];
      for (const job of this.#waiting) {
        const rank = this.#rank(job.party);
        if (rank < best) [next, best] = [job, rank];
        if (best === 0) break;
      }
      if (!next) return;
      this.#waiting.delete(next);
      this.#working.add(next);
      next.begin();
    }
  }

  /** Lower goes first, and `Infinity` must wait. */
  #rank(party: Party): number {
    let [ofRun, ofAccount] = [0, 0];
    for (const { party: other } of this.#working) {
      if (other === party) ofRun++;
      if (other === party || (party.account !== undefined && other.account === party.account)) ofAccount++;
    }
    const free = this.#places - this.#working.size;
    if ((ofRun > 0 && free <= this.#places / 2) || ofAccount >= Math.max(1, Math.floor(this.#places * 0.75)))
      return Infinity;
    return ofAccount * this.#places + ofRun;
  }
}
