import { requiredPart, requiring, type TripProblem } from "./pose.ts";
import type { Plan } from "./problem.ts";
import { leastStretch, stretched } from "./remedies.ts";
import { solve } from "./solve.ts";

type Routes = Plan["routes"];

/** The least travel crowds every stop into one day, so the same stops are shared out evenly where that is possible. */
async function spread(problem: TripProblem, routes: Routes, signal: AbortSignal): Promise<Routes> {
  const visited = routes.flat();
  const mostStopsADay = Math.ceil(visited.length / routes.length);
  // On a tour, each stop belongs to the day that passes it.
  const isTour = new Set(problem.days.map(({ from }) => from)).size > 1;
  if (isTour || routes.every((route) => route.length <= mostStopsADay)) return routes;
  const even = await solve({ ...requiring(problem, visited), mostStopsADay }, { signal });
  return even?.routes.map((route) => route.flatMap((index) => visited[index] ?? [])) ?? routes;
}

/** Solves, and failing that solves for the required stops alone, which a search among many optional ones can miss. */
async function routesFor(problem: TripProblem, signal: AbortSignal): Promise<Routes | undefined> {
  const whole = await solve(problem, { signal });
  const required = problem.stops.flatMap((stop, index) => (stop.required ? index : []));
  if (whole || required.length === problem.stops.length) return whole?.routes;
  const bare = await solve(requiredPart(problem), { signal });
  return bare?.routes.map((route) => route.flatMap((index) => required[index] ?? []));
}

/** Each day's stops, and the problem that they solve, whose days end later if the required stops need that and may. */
export async function routesWithin(
  posed: TripProblem,
  mayRunLate: boolean,
  signal: AbortSignal,
): Promise<{ problem: TripProblem; routes: Routes } | undefined> {
  let [problem, routes] = [posed, await routesFor(posed, signal)];
  if (!routes && mayRunLate) {
    const later = await leastStretch(requiredPart(posed), "later", signal);
    problem = stretched(posed, { later });
    routes = later ? await routesFor(problem, signal) : undefined;
  }
  return routes && { problem, routes: await spread(problem, routes, signal) };
}
