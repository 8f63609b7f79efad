import type { CallContext } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { Place } from "../../../kit/values.ts";

const NAMED = 5;
/** Up to this distance, it matters that a point is only the middle of such an area. */
const MATTERS_WITHIN_M: ReadonlyMap<unknown, number> = new Map([
  ["district", 2_000],
  ["town", 20_000],
  ["region", 200_000],
  ["country", Infinity],
]);

export function someOf(names: readonly string[]): string {
  return names.slice(0, NAMED).join(", ") + (names.length > NAMED ? `, … (${names.length})` : "");
}

/** Names the points that are too rough for a question about this distance. Without one, the question is "nearest". */
export function warnOfCentres(
  points: readonly { readonly name: string; readonly precision?: Place[string] }[],
  radiusM: number | undefined,
  context: CallContext,
): void {
  const rough = points.filter(({ precision }) => (radiusM ?? 1) <= (MATTERS_WITHIN_M.get(precision) ?? 0));
  if (rough.length === 0) return;
  const names = someOf(rough.map(({ name }) => name));
  const message = messages(context.language).places.onlyCentres(names);
  context.warn("coarse_place", message);
}
