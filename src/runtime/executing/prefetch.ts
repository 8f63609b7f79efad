import type { CheckedLine } from "../checking/checker.ts";
import type { Value } from "../values/value.ts";
import { createContext, type LineHooks } from "./line-context.ts";
import { LineNotes } from "./outcome.ts";
import { evaluateInput } from "./prepare-input.ts";
import type { Run } from "./run.ts";

/** Calls a line's `prefetch` on part of its input. Nothing that comes of it counts: the line itself will meet any fault. */
export async function prefetch(
  waiting: LineHooks & { readonly line: CheckedLine },
  scope: ReadonlyMap<string, Value>,
  run: Run,
): Promise<void> {
  const { line } = waiting;
  const { step } = line.signature;
  try {
    const { plain, places } = await evaluateInput(line, scope, run);
    if (places.size > 0) return;
    const variables = Object.fromEntries(line.reads.map((name) => [name, scope.get(name) ?? null]));
    await step.prefetch?.(step.input.parse(plain), createContext(run, step, variables, new LineNotes(), waiting));
  } catch {}
}
