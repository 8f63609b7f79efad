import { DateTime } from "luxon";
import { messages } from "../../../kit/text.ts";
import type { Place, RowRecord, Table } from "../../../kit/values.ts";
import { hoursAsText } from "../hours/hours-columns.ts";
import { directionsLinks } from "../maps-link.ts";
import { timezoneAt } from "../time/resolve-time.ts";
import { lineOf } from "../travel/known-legs.ts";
import { rideCells } from "../travel/leg-details.ts";
import { tableOfLegs } from "../travel/leg-table.ts";
import type { TripProblem } from "./pose.ts";
import type { Plan } from "./problem.ts";
import type { Entry } from "./schedule.ts";
import { COLUMNS } from "./timeline.ts";
import type { Trip } from "./trip.ts";
import { reasonsFor } from "./why.ts";

/** A plan that works, with the problem that it solves. */
export interface Solution {
  readonly trip: Trip;
  readonly problem: TripProblem;
  readonly routes: Plan["routes"];
  readonly entries: readonly Entry[];
  readonly isEstimated: boolean;
}

/** In the reader's language, where the place has a name in it. */
export function spokenName(place: Place, language: string): string {
  const local = place[`name_${language}`];
  return typeof local === "string" && local ? local : place.name;
}

async function wayCells({ way, place }: Entry, isEstimated: boolean, language: string): Promise<RowRecord> {
  if (!way) return {};
  const { from, mode, minutes, leg } = way;
  // A ride's `fare` would be taken for the place's own.
  const { instruction } = leg && mode === "transit" ? await rideCells(leg, language) : { instruction: null };
  return {
    mode,
    travel_minutes: minutes,
    maps_url: from === place ? null : (directionsLinks([from, place], mode)[0] ?? null),
    geometry: lineOf(leg),
    travel_m: leg ? Math.round(leg.metres) : null,
    estimated: isEstimated || leg?.estimated === true,
    ...(instruction && { instruction }),
  };
}

/**
 * Each day's start, visits, lunch and end as rows. A visit's `arrive` is when it begins, after any wait for opening time.
 * For a follow-up, start rows keep the `limit` and the other settings, and visits keep what was fixed about them.
 */
export async function itinerary(
  { trip, problem, routes, entries, isEstimated }: Solution,
  limit: string | undefined,
  language: string,
): Promise<Table> {
  const { visits, mode, sightseeing, lunchMinutes } = trip;
  const reasons = reasonsFor(
    trip,
    problem,
    routes,
    (stop) => spokenName(visits[stop]?.place ?? trip.start, language),
    language,
  );
  const rows = entries.map(async (entry) => {
    const { kind, day, node, place, arrive, leave, wait = 0 } = entry;
    const zone = await timezoneAt(place);
    const at = (minutes: number): DateTime => DateTime.fromMillis(minutes * 60_000, { zone, locale: "en" });
    const iso = (minutes: number): string => at(minutes).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ");
    const fixed = visits[node]?.fixed;
    const stay = { wait_minutes: wait, stay_minutes: leave - arrive };
    const byKind = {
      start: () => ({
        return_by: limit ?? null,
        why: reasons.days[day] || null,
        ...(sightseeing && { sightseeing }),
        ...((sightseeing || lunchMinutes > 0) && { lunch_minutes: lunchMinutes }),
      }),
      visit: () => ({
        ...stay,
        hours: hoursAsText(place),
        hours_known: problem.stops[node]?.hoursKnown ?? false,
        why: reasons.visits.get(node) || null,
        ...(fixed && { fixed }),
        ...(fixed === "time" && { earliest: at(arrive).toFormat("HH:mm"), latest: at(arrive).toFormat("HH:mm") }),
      }),
      lunch: () => ({ ...stay, name: messages(language).trip.lunchNear(spokenName(place, language)) }),
      end: () => ({}),
    };
    const { name, lat, lng } = place;
    const common = { name, lat, lng, arrive: iso(arrive), leave: iso(leave), day: day + 1, kind, mode };
    const cells: RowRecord = { ...common, ...(await wayCells(entry, isEstimated, language)), ...byKind[kind]() };
    return { cells, place: kind === "lunch" ? { name, lat, lng } : place };
  });
  return tableOfLegs(await Promise.all(rows), COLUMNS);
}
