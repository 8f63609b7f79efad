/** After this many cases in a row without an answer, the service is taken to be down. */
const MAX_OUTAGES_IN_A_ROW = 3;

export interface Unanswered {
  readonly id: string;
  readonly reason: string;
}

export interface Pace {
  /** How many cases are under way at once. By default, one. */
  readonly concurrency?: number;
  /** Aborting ends the run with the summary so far. */
  readonly signal?: AbortSignal;
}

/**
 * Starts the cases in order. `work` resolves to the reason when a case met an outage.
 * If it rejects, the cases under way still finish, because they have been paid for.
 */
export async function runAll<Item extends { readonly id: string }>(
  items: readonly Item[],
  { concurrency = 1, signal }: Pace,
  work: (item: Item) => Promise<string | undefined>,
): Promise<Unanswered[]> {
  const reasons = new Map<Item, string>();
  const errors: unknown[] = [];
  const waiting = items.values();
  let outagesInARow = 0;
  async function worker(): Promise<void> {
    while (!signal?.aborted && errors.length === 0 && outagesInARow < MAX_OUTAGES_IN_A_ROW) {
      const { done, value: item } = waiting.next();
      if (done) return;
      const reason = await work(item).catch((error: unknown) => {
        if (!signal?.aborted) errors.push(error);
        return undefined;
      });
      outagesInARow = reason === undefined ? 0 : outagesInARow + 1;
      if (reason !== undefined) reasons.set(item, reason);
    }
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, worker));
  if (errors.length > 0) throw errors[0];
  return items.flatMap((item) => {
    const reason = reasons.get(item);
    return reason === undefined ? [] : { id: item.id, reason };
  });
}
