import { messages } from "../../../kit/text.ts";
import { Table } from "../../../kit/values.ts";
import { explain } from "./explain.ts";
import { itinerary, type Solution, spokenName } from "./itinerary.ts";
import { type Outings, timesOf } from "./outings.ts";
import { pose, type TripProblem } from "./pose.ts";
import { routesWithin } from "./routes.ts";
import { schedule } from "./schedule.ts";
import { COLUMNS } from "./timeline.ts";
import { corrected, type Measured, type TravelTimes, travelTimes } from "./travel-times.ts";
import {
  refuseTooMany,
  type Trip,
  type TripContext,
  type TripRequest,
  tripOf,
  usualMode,
  warnOfRoughPlaces,
} from "./trip.ts";
import { withTimes } from "./visit-times.ts";

const MOST_ROUNDS = 6;
/** More names than this are of no use in an answer. */
const MOST_TOLD = 6;

/** Solves, routes the legs that the plan takes, and where they prove the travel times wrong, solves again with what they showed. */
async function settle(
  trip: Trip,
  outings: Outings,
  times: TravelTimes,
  mayRunLate: boolean,
  context: TripContext,
): Promise<Solution | { readonly problem: TripProblem }> {
  const { signal } = context;
  const posed = await pose(trip, outings, times.minutes, signal);
  const measured: Measured[] = [];
  let [problem, best]: [TripProblem, Solution?] = [posed];
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const found = await routesWithin(problem, mayRunLate, signal);
    if (!found && (round > 1 || times.source !== "guess")) break;
    // A guess may be too slow, so the required places are routed in any order before they are given up.
    const routes =
      found?.routes ??
      problem.days.map((_, day) => problem.stops.flatMap(({ required }, stop) => (required && day === 0 ? stop : [])));
    const timed = await schedule(trip, found?.problem ?? problem, routes, times, context);
    if (found && timed.fits)
      best = { ...found, trip, entries: timed.entries, isEstimated: times.source === "estimate" };
    // The first plan from guesses may have left room for more.
    if (best && (round > 1 || times.source !== "guess")) break;
    measured.push(...timed.measured);
    // Each round that fails leaves more slack, so that one succeeds.
    const slack = 1 + 0.1 * (round - 1);
    problem = { ...posed, travel: corrected(times, measured).map((row) => row.map((time) => Math.ceil(time * slack))) };
  }
  return best ?? { problem };
}

function report({ trip, problem: { stops }, routes }: Solution, context: TripContext): void {
  const { language } = context;
  const visited = new Set(routes.flat());
  const warn = (
    code: string,
    about: readonly number[],
    message: (names: string[]) => string,
    isTold: boolean,
  ): void => {
    if (about.length === 0) return;
    const places = about.flatMap((index) => trip.visits[index]?.place ?? []);
    const text = isTold && about.length <= MOST_TOLD ? message(places.map((place) => spokenName(place, language))) : "";
    context.warn(code, message(places.map(({ name }) => name)), { partial: visited.size === 0, text });
  };
  const left = [...stops.keys()].filter((index) => !visited.has(index));
  const isClosed = (index: number): boolean => stops[index]?.realWindows.length === 0;
  const say = messages(language).trip;
  // The timeline says whose hours are unknown. Nobody asked for a visitor's candidates by name.
  warn(
    "hours_unknown",
    [...stops.keys()].filter((index) => visited.has(index) && !stops[index]?.hoursKnown),
    say.checkBeforeGoing,
    false,
  );
  warn("left_out", left.filter(isClosed), say.leftOutClosed, !trip.sightseeing || left.length <= MOST_TOLD);
  warn(
    "left_out",
    left.filter((index) => !isClosed(index)),
    say.leftOutUnreached,
    !trip.sightseeing || left.length <= MOST_TOLD,
  );
  warn(
    "outside_hours",
    [...visited].filter((index) => stops[index]?.isBookedWhileClosed),
    say.bookedWhileClosed,
    true,
  );
}

function warnOfTimes(outings: Outings, assumed: readonly string[], context: TripContext): void {
  const [{ depart }] = outings;
  const say = messages(context.language);
  for (const text of assumed.map(say.route.assumedTime)) context.warn("assumed_time", text, { text });
  if (depart.toMillis() >= context.now.getTime() - 60_000) return;
  const text = say.trip.departurePassed(depart.toFormat("yyyy-MM-dd HH:mm"));
  context.warn("past_departure", text, { text });
}

async function fullTrip(request: TripRequest, outings: Outings, context: TripContext): Promise<Trip> {
  const asked = tripOf(request, context);
  if (!asked.sightseeing) refuseTooMany(asked.visits);
  const timed = {
    ...asked,
    visits: await Promise.all(asked.visits.map((visit) => withTimes(visit, outings[0].depart, context))),
  };
  const chosen = asked.sightseeing
    ? await (await import("./sightseeing.ts")).forSightseeing(timed, outings.length)
    : timed;
  refuseTooMany(chosen.visits);
  return { ...chosen, mode: chosen.mode ?? usualMode(chosen) };
}

export async function plan(request: TripRequest, context: TripContext): Promise<Table> {
  const { language } = context;
  const say = messages(language).trip;
  const { outings, limit, assumed } = await timesOf(request, context.now);
  const trip = await fullTrip(request, outings, context);
  warnOfRoughPlaces(trip, context);
  if (trip.visits.length === 0) {
    context.warn("no_place", say.noPlace, { text: say.noPlace });
    return new Table(COLUMNS, []);
  }
  const times = await travelTimes(trip, outings[0].depart.toJSDate(), context);
  // With no limit, nobody asked to be back at the usual time.
  let outcome = await settle(trip, outings, times, !limit, context);
  const withoutLunch = { ...trip, lunchMinutes: 0 };
  if (!("routes" in outcome) && trip.lunchMinutes > 0) {
    outcome = await settle(withoutLunch, outings, times, !limit, context);
    if ("routes" in outcome) context.warn("no_lunch", say.noLunch, { text: say.noLunch });
  }
  if (!("routes" in outcome))
    return context.stop("needs_input", await explain(withoutLunch, outings, outcome.problem, context));
  warnOfTimes(outings, assumed, context);
  report(outcome, context);
  return itinerary({ ...outcome, trip }, limit, language);
}
