import timezoneAt from "@photostructure/tz-lookup";
import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import type { OpenInterval, Period } from "../../interpreters/geo/hours/intervals.ts";
import { OptionsError } from "../../runtime/errors.ts";
import type { Trigger } from "../../saved/triggers.ts";

/** The openings that touch one local day. It has none at all when the hours cannot be read for it. */
interface Day {
  readonly from: number;
  readonly to: number;
  readonly openings?: readonly (readonly [start: number, end: number])[];
}

const YEAR_MS = 366 * 86_400_000;
const days = new LRUCache<string, Day>({ max: 2_000 });

async function openingsOf(hours: string, period: Period): Promise<OpenInterval[] | undefined> {
  return (await import("../../interpreters/geo/hours/osm-intervals.ts")).osmIntervals(hours.normalize("NFKC"), period);
}

async function readDay(hours: string, now: number, timezone: string): Promise<Day> {
  const start = DateTime.fromMillis(now, { zone: timezone }).startOf("day");
  const [from, to] = [start.toMillis(), start.plus({ days: 1 }).toMillis()];
  const tomorrowNoon = start.plus({ days: 1, hours: 12 }).toMillis();
  const intervals = await openingsOf(hours, { from: new Date(from), to: new Date(to), timezone });
  // A night is one opening. What runs on for longer, as `24/7` does, is a new one each day.
  return { from, to, openings: intervals?.map(({ start, end }) => [+start, +end > tomorrowNoon ? to : +end]) };
}

/** When the opening that is under way ends: `null` outside the hours, and `undefined` if they cannot be read. */
export async function endOfOpening(hours: string, now: number, timezone: string): Promise<number | null | undefined> {
  const key = `${timezone} ${hours}`;
  let day = days.get(key);
  if (!day || now < day.from || now >= day.to) {
    day = await readDay(hours, now, timezone);
    days.set(key, day);
  }
  return day.openings && (day.openings.find(([start, end]) => start <= now && now < end)?.[1] ?? null);
}

/** Refuses hours that would not fire. A whole year is read, since a faulty rule may be for only some days. */
export async function checkHours(triggers: readonly Trigger[]): Promise<void> {
  const [from, to] = [new Date(), new Date(Date.now() + YEAR_MS)];
  for (const [index, { hours, near }] of triggers.entries()) {
    if (hours === undefined) continue;
    // Without a place, any zone whose public holidays are known will do.
    const timezone = near ? timezoneAt(near.lat, near.lng) : "Asia/Tokyo";
    const openings = await openingsOf(hours, { from, to, timezone });
    if (openings?.some(({ end }) => end > from)) continue;
    const quoted = JSON.stringify(hours);
    const fault = openings ? `${quoted} has no opening in the next year` : `cannot read ${quoted}`;
    throw new OptionsError(
      `triggers.${index}.hours: ${fault}. Write clock times in OpenStreetMap's syntax, as in "Mo-Fr 11:30-13:30".`,
    );
  }
}
