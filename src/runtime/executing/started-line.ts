import type { CheckedLine } from "../checking/checker.ts";
import type { Value } from "../values/value.ts";
import type { LineHooks } from "./line-context.ts";
import type { FinishedLine, Outcome } from "./outcome.ts";

/** One version of a variable. */
export interface Binding {
  readonly value: Value;
  /** The line that set it; none for a variable that was there at the start. */
  readonly source?: FinishedLine;
}

/** What an execution keeps of each line that it was given. */
export interface Started extends LineHooks {
  readonly line: CheckedLine;
  readonly pending: readonly [string, Pending][];
  readonly turn: Promise<unknown> | undefined;
  /** The line's own variable, as later lines wait for it. */
  result?: Pending;
  prefetched?: boolean;
  /** Set once the line's inputs are there and its step has begun. */
  began?: { readonly at: number; readonly inputs: ReadonlyMap<string, Binding> };
  outcome?: Outcome;
}

export type Pending = Binding | Promise<Binding>;
