import timezoneAt from "@photostructure/tz-lookup";
import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import { OptionsError } from "../../runtime/errors.ts";
import type { Trigger } from "../../saved/triggers.ts";

/** The openings that touch one local day. It has none at all when the hours cannot be read for it. */
interface Day {
  readonly from: number;
  readonly to: number;
  readonly openings?: readonly (readonly [start: number, end: number])[];
}

const days = new LRUCache<string, Day>({ max: 2_000 });

async function readDay(hours: string, now: number, timezone: string): Promise<Day> {
  const { osmIntervals } = await import("../../interpreters/geo/hours/osm-intervals.ts");
  const start = DateTime.fromMillis(now, { zone: timezone }).startOf("day");
  const [from, to] = [start.toMillis(), start.plus({ days: 1 }).toMillis()];
  const tomorrowNoon = start.plus({ days: 1, hours: 12 }).toMillis();
  const intervals = osmIntervals(hours.normalize("NFKC"), { from: new Date(from), to: new Date(to), timezone });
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

/** Refuses hours that would never fire because they cannot be read. */
export async function checkHours(triggers: readonly Trigger[]): Promise<void> {
  for (const [index, { hours, near }] of triggers.entries()) {
    // Without a place, any zone whose public holidays are known will do.
    const timezone = near ? timezoneAt(near.lat, near.lng) : "Asia/Tokyo";
    if (hours === undefined || (await endOfOpening(hours, Date.now(), timezone)) !== undefined) continue;
    throw new OptionsError(
      `triggers.${index}.hours: cannot read ${JSON.stringify(hours)}. Write clock times in OpenStreetMap's syntax, as in "Mo-Fr 11:30-13:30".`,
    );
  }
}
