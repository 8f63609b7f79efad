import { DateTime } from "luxon";
import type { Leg, TravelMode } from "../../../kit/geo.ts";
import { endsTheRun, messageOf } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { type Cell, type Place, type RowRecord, Table } from "../../../kit/values.ts";
import { hoursAsText } from "../hours/hours-columns.ts";
import { directionsLinks } from "../maps-link.ts";
import { timezoneAt } from "../time/resolve-time.ts";
import type { TripProblem } from "./pose.ts";
import { Network, type Plan } from "./problem.ts";
import { COLUMNS } from "./timeline.ts";
import type { Trip, TripContext } from "./trip.ts";

/** The lines only decorate a plan, so it stands without them. */
async function legsThrough(
  points: readonly Place[],
  mode: TravelMode,
  departAt: Date,
  context: TripContext,
): Promise<readonly Leg[]> {
  try {
    return (
      (await context.providers.routing.route({ points, mode, ...(mode === "transit" && { departAt }) }, context)) ?? []
    );
  } catch (error) {
    if (endsTheRun(error)) throw error;
    const lead = messages(context.language).trip.noRouteLine;
    context.warn("no_route_line", `${lead} ${messageOf(error)}`);
    return [];
  }
}

async function rowAt(place: Place, arrive: number, leave: number): Promise<RowRecord> {
  const zone = await timezoneAt(place);
  const iso = (minutes: number): string =>
    DateTime.fromMillis(minutes * 60_000, { zone }).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ", { locale: "en" });
  return { name: place.name, lat: place.lat, lng: place.lng, arrive: iso(arrive), leave: iso(leave) };
}

/**
 * Each day's start, visits and end as rows. A visit's `arrive` is when it begins, after any wait for opening time.
 * Start rows keep the `limit` that was asked for, for a follow-up.
 */
export async function itinerary(
  trip: Trip,
  problem: TripProblem,
  routes: Plan["routes"],
  limit: string | undefined,
  context: TripContext,
): Promise<Table> {
  const { visits, start, end, mode } = trip;
  const network = new Network(problem);
  const placeAt = (node: number): Place => visits[node]?.place ?? (node === visits.length ? start : end);
  const rows: RowRecord[] = [];
  for (const [index, day] of problem.days.entries()) {
    const nodes = [...(routes[index] ?? []), day.to];
    const points = [start, ...nodes.map(placeAt)];
    const staysIn = nodes.length === 1 && points[1] === start;
    const legs = staysIn ? [] : await legsThrough(points, mode, new Date(day.depart * 60_000), context);
    const common = { day: index + 1, mode };
    rows.push({ ...(await rowAt(start, day.depart, day.depart)), ...common, kind: "start", return_by: limit ?? null });

    let [at, time] = [day.from, day.depart];
    for (const [position, node] of nodes.entries()) {
      const [place, stop] = [placeAt(node), problem.stops[node]];
      const travel = network.travel(at, node);
      const leave = stop ? network.leaveAfter(node, time + travel) : time + travel;
      const arrive = leave - (stop?.stay ?? 0);
      rows.push({
        ...(await rowAt(place, arrive, leave)),
        ...common,
        kind: stop ? "visit" : "end",
        travel_minutes: travel,
        ...(stop && {
          wait_minutes: arrive - time - travel,
          stay_minutes: stop.stay,
          hours: hoursAsText(place),
          hours_known: stop.hoursKnown,
        }),
        maps_url: staysIn ? null : (directionsLinks([placeAt(at), place], mode)[0] ?? null),
        geometry: (legs[position]?.line ?? null) as Cell,
      });
      [at, time] = [node, leave];
    }
  }
  return Table.fromRecords(rows, COLUMNS);
}
