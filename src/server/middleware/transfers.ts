const CHECK_MS = 250;
/** A transfer must move a step within the patience, so that a trickle does not keep it alive. */
const STEP_BYTES = 2 ** 16;
const PATIENCE_MS = 30_000;
/** While others wait for what it holds. */
const SHORT_PATIENCE_MS = 2_000;
const LONGEST_MS = 300_000;
const MAX_UNSENT_BYTES = 128 * 2 ** 20;

/** A large body on its way in or out. */
export interface Transfer {
  moved(bytes: number): void;
  end(): void;
}

interface Terms {
  /** The memory that it holds until it ends. */
  held?(): number;
  /** Whether another request waits for its place. */
  isInTheWay(): boolean;
  cut(): void;
}

/** Cuts off the callers who send or read too slowly, and sooner when they keep others waiting or fill the memory. */
export class Transfers {
  readonly #open = new Set<Terms & { readonly began: number; stalledMs: number }>();
  #timer: NodeJS.Timeout | undefined;

  begin(terms: Terms): Transfer {
    const entry = { ...terms, began: performance.now(), stalledMs: 0 };
    let pending = 0;
    this.#open.add(entry);
    this.#timer ??= setInterval(() => this.#check(), CHECK_MS).unref();
    return {
      moved(bytes) {
        pending += bytes;
        if (pending >= STEP_BYTES) [pending, entry.stalledMs] = [0, 0];
      },
      end: () => void this.#open.delete(entry),
    };
  }

  /** Time is counted in checks, so that a pause of the server's own is not held against a caller. */
  #check(): void {
    let unsent = [...this.#open].reduce((sum, { held }) => sum + (held?.() ?? 0), 0);
    for (const entry of this.#open) {
      const bytes = entry.held?.() ?? 0;
      entry.stalledMs += CHECK_MS;
      const isPressed = entry.isInTheWay() || (bytes > 0 && unsent > Math.max(bytes, MAX_UNSENT_BYTES));
      const patience = isPressed ? SHORT_PATIENCE_MS : PATIENCE_MS;
      if (entry.stalledMs <= patience && performance.now() - entry.began <= LONGEST_MS) continue;
      this.#open.delete(entry);
      unsent -= bytes;
      entry.cut();
    }
    if (this.#open.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
