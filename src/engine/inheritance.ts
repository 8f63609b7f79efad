import type { EarlierValue } from "../runtime/executing/start-variables.ts";
import { mergeAttributions } from "../runtime/results/attributions.ts";
import type { Result } from "../runtime/results/result.ts";

/** A Result that used an earlier turn's value takes on its credits and restrictions, and says if it was cut. */
export function withInheritance(result: Result, earlier: ReadonlyMap<string, EarlierValue>): Result {
  const read = new Set(result.steps.flatMap(({ inputs = [] }) => inputs.map(({ name }) => name)));
  const used = [...earlier].filter(([name]) => read.has(name));
  if (used.length === 0) return result;
  // That PREVIOUS was cut is said at the start, whether or not it is used.
  const cut = used.filter(([name, { truncated }]) => truncated && name !== "PREVIOUS");
  return {
    ...result,
    attributions: mergeAttributions(...used.map(([, { attributions }]) => attributions), result.attributions),
    warnings: [
      ...result.warnings,
      ...cut.map(([name]) => ({
        code: "previous_truncated",
        message: `${name} holds only the rows that its Result carried.`,
      })),
    ],
  };
}
