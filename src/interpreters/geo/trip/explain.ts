import type { DateTime } from "luxon";
import { type Messages, messages } from "../../../kit/text.ts";
import { hoursAsText } from "../hours/hours-columns.ts";
import { readerName } from "../places/reader-name.ts";
import type { Outing, Outings } from "./outings.ts";
import { minutesOf, pose, requiredPart, requiring, type TripProblem } from "./pose.ts";
import { fewestToDrop, isPossible, leastStretch, leastThatWorks } from "./remedies.ts";
import { isSolvedExactly } from "./solve.ts";
import { MOST_DAYS, type Trip, type TripContext } from "./trip.ts";

/** A trip cut down to its required places, for which no plan was found. */
interface Impasse {
  readonly trip: Trip;
  readonly outings: Outings;
  readonly problem: TripProblem;
  readonly signal: AbortSignal;
  readonly say: Messages["noPlan"];
}

const clock = (time: DateTime): string => time.toFormat("HH:mm");

/** Why each place that cannot be visited even on its own cannot; failing that, that they are too many. */
async function obstacles({ trip, problem, signal, say }: Impasse, toDrop: number): Promise<string[]> {
  const [start, end] = [problem.stops.length, problem.stops.length + 1];
  const minutes = (from: number, to: number): number => problem.travel[from]?.[to] ?? Infinity;
  if (!(await isPossible(requiring(problem, []), signal))) {
    const [from, to, needed] = [trip.start.name, trip.end.name, minutes(start, end)];
    return needed === Infinity ? [say.noWay(from, to, trip.mode)] : [say.wayTooLong(from, to, needed)];
  }
  const found: string[] = [];
  for (const [index, { place, stay, begins }] of trip.visits.entries()) {
    const alone = requiring(problem, [index]);
    if (await isPossible(alone, signal)) continue;
    const name = problem.stops[index]?.name ?? place.name;
    const hours = hoursAsText(place)?.replaceAll("\n", " ");
    const travel = minutes(start, index) + minutes(index, end);
    const alwaysOpen = alone.stops.map((stop) => ({ ...stop, windows: [[0, Infinity] as const] }));
    if (travel === Infinity) {
      found.push(say.noWayBack(name, trip.mode));
    } else if (begins && (await isPossible({ ...alone, stops: alwaysOpen }, signal))) {
      found.push(say.timeMissed(name));
    } else if (hours && (await isPossible({ ...alone, stops: alwaysOpen }, signal))) {
      const sure = alone.stops[0]?.hoursKnown === true;
      found.push(say.closed(name, stay, hours, sure));
    } else {
      found.push(say.visitTooLong(name, travel, stay));
    }
  }
  const names = problem.stops.map(({ name }) => name);
  const stays = problem.stops.reduce((sum, { stay }) => sum + stay, 0);
  const together = say.tooMany(names, stays);
  const unordered = { ...problem, stops: problem.stops.map((stop) => ({ ...stop, rank: undefined })) };
  const hasOrder = problem.stops.some(({ rank }) => rank);
  if (found.length === 0) return [hasOrder && (await isPossible(unordered, signal)) ? say.otherOrder : together];
  const rest = say.restDoNotFit;
  return toDrop > found.length ? [...found, rest] : found;
}

/** The changes to the times that work, from the one that moves the fewest minutes. */
async function retimings({ trip, outings, problem, signal, say }: Impasse, now: Date): Promise<string[]> {
  const [{ depart }] = outings;
  const { returnBy } = outings.at(-1) ?? outings[0];
  const daily = outings.length > 1;
  const changes: { minutes: number; text: string }[] = [];

  const later = await leastStretch(problem, "later", signal);
  if (later) {
    const time = clock(returnBy.plus({ minutes: later }));
    changes.push({ minutes: later, text: say.returnLater(later, time, daily) });
  }
  const notBefore = Math.max(minutesOf(depart.startOf("day")), minutesOf(now));
  const earlier = await leastStretch(problem, "earlier", signal, minutesOf(depart) - notBefore);
  if (earlier) {
    const time = clock(depart.minus({ minutes: earlier }));
    changes.push({ minutes: earlier, text: say.leaveEarlier(earlier, time, daily) });
  }
  // A visit of less than half its length is no longer the visit that was asked for.
  const longest = Math.max(0, ...trip.visits.map(({ stay }) => stay));
  const cut = await leastThatWorks(Math.floor(longest / 2), async (minutes) => {
    const visits = trip.visits.map((visit) => ({ ...visit, stay: Math.min(visit.stay, longest - minutes) }));
    return isPossible(await pose({ ...trip, visits }, outings, problem.travel, signal), signal);
  });
  if (cut) {
    const most = longest - cut;
    const minutes = trip.visits.reduce((sum, { stay }) => sum + Math.max(0, stay - most), 0);
    changes.push({ minutes, text: say.stayLess(most) });
  }
  return changes.sort((a, b) => a.minutes - b.minutes).map(({ text }) => text);
}

/** Another date within a week, or else the fewest more days. */
async function otherDays({ trip, outings, problem, signal, say }: Impasse): Promise<string[]> {
  const works = async (changed: readonly Outing[]): Promise<boolean> => {
    const posed = await pose(trip, changed, problem.travel, signal);
    // A day on which the hours are merely unknown solves nothing.
    const isAsSure = posed.stops.every(({ hoursKnown }, index) => hoursKnown || !problem.stops[index]?.hoursKnown);
    return isAsSure && isPossible(posed, signal);
  };
  const moved = ({ depart, returnBy }: Outing, days: number): Outing => ({
    depart: depart.plus({ days }),
    returnBy: returnBy.plus({ days }),
  });
  for (let days = 1; days <= 7; days++) {
    if (!(await works(outings.map((outing) => moved(outing, days))))) continue;
    const date = outings[0].depart.plus({ days }).toISODate();
    return [say.otherDate(String(date))];
  }
  const last = outings.at(-1) ?? outings[0];
  const more = await leastThatWorks(MOST_DAYS - outings.length, (count) =>
    works([...outings, ...Array.from({ length: count }, (_, index) => moved(last, index + 1))]),
  );
  return more ? [say.moreDays(outings.length + more)] : [];
}

/** Says what stands in the way of a trip, and the changes with which the solver did find a plan, smallest first. */
export async function explain(trip: Trip, outings: Outings, whole: TripProblem, context: TripContext): Promise<string> {
  const { signal, language } = context;
  const spoken = new Map(trip.visits.map(({ place }) => [place.name, readerName(place, language)]));
  const required = requiredPart(whole);
  const problem = {
    ...required,
    stops: required.stops.map((stop) => ({ ...stop, name: spoken.get(stop.name) ?? stop.name })),
  };
  const say = messages(language).noPlan;
  const impasse = {
    trip: { ...trip, visits: trip.visits.filter(({ required }) => required) },
    outings,
    problem,
    signal,
    say,
  };
  const dropped = (await fewestToDrop(problem, signal)) ?? [];
  const [smallest, ...others] = [
    ...(await retimings(impasse, context.now)),
    ...(await otherDays(impasse)),
    ...(dropped.length > 0 ? [say.leaveOut(dropped)] : []),
  ];

  const [{ depart, returnBy }] = outings;
  const when = `${depart.toISODate()} ${clock(depart)}–${clock(returnBy)}`;
  const days = outings.length;
  return [
    isSolvedExactly(problem) ? say.noneFits(when, days) : say.noneFound(when, days),
    ...(await obstacles(impasse, dropped.length)),
    smallest ? say.smallestChange(smallest) : say.changeEnds,
    ...(others.length > 0 ? [say.otherChanges(others)] : []),
  ].join("\n");
}
