import { messages } from "../../../kit/text.ts";
import { Table } from "../../../kit/values.ts";
import { explain } from "./explain.ts";
import { itinerary } from "./itinerary.ts";
import { type Outings, timesOf } from "./outings.ts";
import { pose, requiredPart, requiring, type TripProblem, travelMinutes } from "./pose.ts";
import type { Plan } from "./problem.ts";
import { leastStretch, stretched } from "./remedies.ts";
import { solve } from "./solve.ts";
import { COLUMNS } from "./timeline.ts";
import { type TripContext, type TripRequest, tripOf } from "./trip.ts";

type Routes = Plan["routes"];

/** The least travel crowds every stop into one day, so the same stops are shared out evenly where that is possible. */
async function spread(problem: TripProblem, routes: Routes, signal: AbortSignal): Promise<Routes> {
  const visited = routes.flat();
  const mostStopsADay = Math.ceil(visited.length / routes.length);
  if (routes.every((route) => route.length <= mostStopsADay)) return routes;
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

function report({ stops }: TripProblem, routes: Routes, context: TripContext): void {
  const visited = new Set(routes.flat());
  const warn = (code: string, about: TripProblem["stops"], message: (names: string[]) => string): void => {
    const names = about.map(({ name }) => name);
    if (names.length > 0) context.warn(code, message(names), { partial: visited.size === 0 });
  };
  const unsure = stops.filter(({ hoursKnown }, index) => visited.has(index) && !hoursKnown);
  const left = stops.filter((_, index) => !visited.has(index));
  const [closed, unfitted] = [
    left.filter(({ windows }) => windows.length === 0),
    left.filter(({ windows }) => windows.length > 0),
  ];
  const say = messages(context.language).trip;
  warn("hours_unknown", unsure, say.checkBeforeGoing);
  warn("left_out", closed, say.leftOutClosed);
  warn("left_out", unfitted, say.leftOutUnreached);
}

function warnIfPast([{ depart }]: Outings, context: TripContext): void {
  if (depart.toMillis() >= context.now.getTime() - 60_000) return;
  const when = depart.toFormat("yyyy-MM-dd HH:mm");
  context.warn("past_departure", messages(context.language).trip.departurePassed(when));
}

export async function plan(request: TripRequest, context: TripContext): Promise<Table> {
  const { signal, language } = context;
  const trip = tripOf(request, context);
  const { outings, limit } = await timesOf(request, context.now);
  if (trip.visits.length === 0) {
    context.warn("no_place", messages(language).trip.noPlace);
    return new Table(COLUMNS, []);
  }
  const problem = await pose(trip, outings, await travelMinutes(trip, context), signal);
  let [solved, routes] = [problem, await routesFor(problem, signal)];
  if (!routes && !limit) {
    // Nobody asked to be back at the usual time.
    const later = await leastStretch(requiredPart(problem), "later", signal);
    solved = stretched(problem, { later });
    routes = later ? await routesFor(solved, signal) : undefined;
  }
  if (!routes) return context.stop("needs_input", await explain(trip, outings, problem, context));
  warnIfPast(outings, context);
  report(solved, routes, context);
  return itinerary(trip, solved, await spread(solved, routes, signal), limit, context);
}
