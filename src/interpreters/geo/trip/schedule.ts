import type { Leg, RouteRequest, TravelMode } from "../../../kit/geo.ts";
import { endsTheRun, messageOf, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { Place } from "../../../kit/values.ts";
import type { TripProblem } from "./pose.ts";
import { Network, type Plan } from "./problem.ts";
import { type Measured, placesOf, type TravelTimes, wholeMinutes } from "./travel-times.ts";
import type { Trip, TripContext } from "./trip.ts";

/** How a place is reached. */
interface Way {
  readonly from: Place;
  readonly mode: TravelMode;
  readonly minutes: number;
  readonly leg?: Leg;
}

/** A line of a day's plan, on the real clock. `node` is a position among the trip's places. */
export interface Entry {
  readonly kind: "start" | "visit" | "lunch" | "end";
  readonly day: number;
  readonly node: number;
  readonly place: Place;
  readonly arrive: number;
  readonly leave: number;
  readonly wait?: number;
  readonly way?: Way;
}

export interface Schedule {
  readonly entries: readonly Entry[];
  readonly measured: readonly Measured[];
  /** Whether every visit and return is still in time, with the legs as they were routed. */
  readonly fits: boolean;
}

/** A visit that ends this shortly before lunchtime is followed by lunch. */
const EARLY_LUNCH = 15;

/** Where the times are known already, the lines only decorate a plan, so it stands without them. */
async function legsThrough(
  request: RouteRequest,
  { source }: TravelTimes,
  context: TripContext,
): Promise<readonly Leg[] | undefined> {
  // The plan has said what it needs to about estimates.
  const warn: TripContext["warn"] = (code, ...rest) =>
    code === "no_transit" ? undefined : context.warn(code, ...rest);
  try {
    return await context.providers.routing.route(request, { ...context, warn });
  } catch (error) {
    if (source === "guess" && error instanceof StepError && error.code === "place_not_found") return undefined;
    if (endsTheRun(error) || source === "guess" || source === "timetable") throw error;
    context.warn("no_route_line", `${messages(context.language).trip.noRouteLine} ${messageOf(error)}`);
    return undefined;
  }
}

/** Routes the legs of a plan, and works out when everything happens. */
export async function schedule(
  trip: Trip,
  problem: TripProblem,
  routes: Plan["routes"],
  times: TravelTimes,
  context: TripContext,
): Promise<Schedule> {
  const { source } = times;
  const places = placesOf(trip);
  const placeAt = (node: number): Place => places[node] ?? trip.start;
  const solved = new Network(problem);
  const real = new Network({
    ...problem,
    stops: problem.stops.map((stop) => ({ ...stop, windows: stop.realWindows })),
  });
  const entries: Entry[] = [];
  const measured: Measured[] = [];
  let fits = true;

  for (const [day, { from, to, depart, returnBy, lunch }] of problem.days.entries()) {
    const nodes = [...(routes[day] ?? []), to];
    const points = [from, ...nodes].map(placeAt);
    const staysIn = nodes.length === 1 && points[0] === points[1];
    const legs =
      staysIn || trip.mode === "transit" ? undefined : await legsThrough({ points, mode: trip.mode }, times, context);

    const wayTo = async (before: number, node: number, time: number): Promise<Way> => {
      const ends = [placeAt(before), placeAt(node)] as const;
      const mode = times.modeBetween(...ends);
      let [leg, minutes] = [legs?.[nodes.indexOf(node)], solved.travel(before, node)];
      if (staysIn) return { from: ends[0], mode, minutes };
      if (trip.mode === "transit")
        [leg] = (await legsThrough({ points: ends, mode, departAt: new Date(time * 60_000) }, times, context)) ?? [];
      if (source === "guess" || source === "timetable") {
        // One place with no way leaves the whole day without legs, and a matrix tells which it is.
        const travel =
          leg ??
          (source === "guess"
            ? (await context.providers.routing.matrix([ends[0]], [ends[1]], mode, context))[0]?.[0]
            : undefined);
        minutes = leg?.arrive ? Math.ceil(leg.arrive.getTime() / 60_000) - time : wholeMinutes(travel);
        measured.push([before, node, minutes]);
      }
      return { from: ends[0], mode, minutes, leg };
    };

    entries.push({ kind: "start", day, node: from, place: placeAt(from), arrive: depart, leave: depart });
    let [at, time, solverTime, hunger] = [from, depart, depart, lunch];
    const eat = (node: number, begin: number, way?: Way): void => {
      const wait = begin - time;
      time = begin + (hunger?.minutes ?? 0);
      entries.push({ kind: "lunch", day, node, place: placeAt(node), arrive: begin, leave: time, wait, way });
      hunger = undefined;
    };
    for (const node of nodes) {
      const stop = problem.stops[node];
      if (stop) solverTime = solved.leaveAfter(node, solverTime + solved.travel(at, node));
      const lunchtime = hunger && solverTime - (stop?.stay ?? 0) >= hunger.at ? hunger.at : undefined;
      if (lunchtime && time >= lunchtime - EARLY_LUNCH && at !== from) eat(at, time);
      let way: Way | undefined = await wayTo(at, node, time);
      const reached = time + way.minutes;
      if (reached < Infinity) time = reached;
      if (lunchtime && hunger && stop) {
        eat(node, Math.max(time, lunchtime), way);
        way = undefined;
      }
      const leave = stop ? real.leaveAfter(node, time) : time;
      fits &&= reached < Infinity && leave <= returnBy + (lunch?.minutes ?? 0);
      const arrive = leave < Infinity ? leave - (stop?.stay ?? 0) : time;
      entries.push({
        kind: stop ? "visit" : "end",
        day,
        node,
        place: placeAt(node),
        arrive,
        leave,
        wait: arrive - time,
        way,
      });
      [at, time] = [node, arrive + (stop?.stay ?? 0)];
    }
  }
  return { entries, measured, fits };
}
