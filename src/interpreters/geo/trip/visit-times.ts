import { DateTime } from "luxon";
import { StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { numberOf } from "../../../kit/values.ts";
import { atClock } from "../time/at-clock.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";
import type { Outing } from "./outings.ts";
import type { Window } from "./problem.ts";
import type { Begins, Bound, TripContext, Visit } from "./trip.ts";

const DAY = 1440;
const minutesOf = (time: DateTime): number => Math.round(time.valueOf() / 60_000);

async function boundOf(
  text: string,
  side: "earliest" | "latest",
  now: Date,
  first: DateTime,
  zone: string,
): Promise<Bound> {
  const plain = await resolveTime(text, { now, timezone: zone });
  // "sunday" is the one during the trip.
  const read = plain.counts === "weekday" ? await resolveTime(text, { now: first.toJSDate(), timezone: zone }) : plain;
  const time = DateTime.fromJSDate(read.instant, { zone });
  if (!read.hasTime) return side === "latest" ? time.endOf("day") : time;
  return read.hasDate ? time : 60 * time.hour + time.minute;
}

/** Reads a visit's `earliest` and `latest` cells. An appointment without a date is on the first day. */
export async function withTimes(visit: Visit, first: DateTime, context: TripContext): Promise<Visit> {
  const { place, fixed } = visit;
  const bounds: { earliest?: Bound; latest?: Bound } = {};
  for (const side of ["earliest", "latest"] as const) {
    const cell = String(place[side] ?? "").trim();
    if (!cell) continue;
    try {
      bounds[side] = await boundOf(cell, side, context.now, first, await timezoneAt(place));
    } catch (error) {
      if (fixed === "time" || !(error instanceof StepError)) throw error;
      const text = messages(context.language).trip.timeUnreadable(place.name, cell);
      context.warn("time_unknown", text, { text });
    }
  }
  if (Object.keys(bounds).length === 0) return visit;
  return {
    ...visit,
    begins: { ...bounds, day: fixed === "time" ? (numberOf(place.day ?? null) ?? 1) - 1 : undefined },
  };
}

export function windowsOf({ earliest, latest, day }: Begins, outings: readonly Outing[], zone: string): Window[] {
  const dated = [earliest, latest].find((bound) => typeof bound === "object");
  if (dated) {
    const on = (bound: Bound): number => minutesOf(typeof bound === "number" ? atClock(dated, bound) : bound);
    return [[earliest === undefined ? 0 : on(earliest), latest === undefined ? Infinity : on(latest)]];
  }
  const [from, until] = [Number(earliest ?? 0), Number(latest ?? DAY - 1)];
  const to = until < from ? until + DAY : until;
  return outings
    .filter((_, index) => day === undefined || index === day)
    .map(({ depart, returnBy }) => {
      const date = depart.setZone(zone);
      // In the small hours of a night out.
      const shift = atClock(date, to) < depart && atClock(date, from + DAY) < returnBy ? DAY : 0;
      return [minutesOf(atClock(date, from + shift)), minutesOf(atClock(date, to + shift))];
    });
}

export function overlaps(some: readonly Window[], others: readonly Window[]): Window[] {
  return some
    .flatMap(([from, to]) => others.map(([start, end]): Window => [Math.max(from, start), Math.min(to, end)]))
    .filter(([from, to]) => from <= to);
}
