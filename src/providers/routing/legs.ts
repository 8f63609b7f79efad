import type { CallContext } from "../../runtime/steps/context.ts";
import type { Leg, RouteRequest, Router } from "./router.ts";

/** Each point with the one after it. */
export function legsOf<T>(points: readonly T[]): [T, T][] {
  return points.slice(1).map((to, index) => [points[index] as T, to]);
}

/** Cuts a journey into stages of at most `size` points. Each stage starts where the one before it ended. */
export function stagesOf<T>(points: readonly T[], size: number): T[][] {
  const count = Math.ceil((points.length - 1) / (size - 1));
  return Array.from({ length: count }, (_, stage) => points.slice(stage * (size - 1), stage * (size - 1) + size));
}

/** A journey's legs from its stages'. One stage without a way leaves the whole without one. */
export function joinStages(stages: readonly (readonly Leg[] | undefined)[]): Leg[] | undefined {
  return stages.includes(undefined) ? undefined : stages.flatMap((legs) => legs ?? []);
}

/** Up to `count` ways, best first, from any router. One that knows no alternatives gives its only way. */
export async function waysBy(
  router: Router,
  request: RouteRequest,
  count: number,
  context: CallContext,
): Promise<readonly (readonly Leg[])[]> {
  if (count > 1 && router.alternatives) return (await router.alternatives(request, count, context)).slice(0, count);
  const only = await router.route(request, context);
  return only ? [only] : [];
}
