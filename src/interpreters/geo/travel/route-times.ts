import { DateTime } from "luxon";
import { type Leg, legsOf, type RouteRequest } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { LatLng } from "../../../kit/values.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";

const SERVICE_DAY_ENDS = 4;

/** A time as the clocks at `point` show it. A day alone means the present time of day on it, not its midnight. */
export async function momentAt(text: string, point: LatLng, context: CallContext): Promise<Date> {
  const zone = await timezoneAt(point);
  const { instant, hasTime, isAssumed } = await resolveTime(text, { now: context.now, timezone: zone });
  if (hasTime && !isAssumed) return instant;
  const { hour, minute, second, millisecond } = DateTime.fromJSDate(context.now, { zone });
  const moment = DateTime.fromJSDate(instant, { zone }).set(hasTime ? {} : { hour, minute, second, millisecond });
  const clock = moment.toFormat("HH:mm");
  const assumed = messages(context.language).route.assumedTime(clock);
  context.warn("assumed_time", assumed, { text: assumed });
  return moment.toJSDate();
}

/** The day of the last connection: the one that `day` names, or now. `honoured` says that the router can search for it. */
export async function lastConnection(
  day: string,
  point: LatLng,
  honoured: boolean,
  context: CallContext,
): Promise<Pick<RouteRequest, "last" | "departAt" | "arriveBy">> {
  const zone = await timezoneAt(point);
  const named = day ? (await resolveTime(day, { now: context.now, timezone: zone })).instant : undefined;
  const moment = named
    ? DateTime.fromJSDate(named, { zone }).set({ hour: 12 })
    : DateTime.fromJSDate(context.now, { zone });
  if (honoured) return { last: true, departAt: moment.toJSDate() };
  // The latest way to arrive before the next day's service begins.
  const end = moment
    .minus({ hours: SERVICE_DAY_ENDS })
    .plus({ days: 1 })
    .startOf("day")
    .set({ hour: SERVICE_DAY_ENDS });
  return { last: true, arriveBy: end.toJSDate() };
}

/** On the clocks at `point`. */
export async function isoAt(time: Date, point: LatLng): Promise<string | null> {
  const zone = await timezoneAt(point);
  return DateTime.fromSeconds(Math.floor(time.getTime() / 1000), { zone }).toISO({ suppressMilliseconds: true });
}

/** When each leg begins and ends: by its timetable, or else counted from the time asked for, with no stay at the stops. */
export function legTimes(
  points: readonly LatLng[],
  legs: readonly Leg[],
  { departAt, arriveBy }: RouteRequest,
): Promise<{ depart: string | null; arrive: string | null }[]> {
  const lengths = legs.map(({ seconds }) => 1000 * Math.round(seconds));
  const timed = arriveBy ? -1 : legs.findIndex(({ depart }) => depart);
  const anchor = arriveBy ?? departAt ?? legs[timed]?.depart;
  const before = arriveBy ? lengths : departAt ? [] : lengths.slice(0, timed);
  let time = Number(anchor) - before.reduce((sum, length) => sum + length, 0);
  return Promise.all(
    legsOf(points).map(async ([from, to], index) => {
      const depart = legs[index]?.depart ?? new Date(time);
      const arrive = legs[index]?.arrive ?? new Date(depart.getTime() + (lengths[index] ?? 0));
      time = arrive.getTime();
      return { depart: await isoAt(depart, from), arrive: await isoAt(arrive, to) };
    }),
  );
}
