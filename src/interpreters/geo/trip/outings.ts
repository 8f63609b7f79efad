import { DateTime } from "luxon";
import { StepError } from "../../../kit/steps.ts";
import { atClock } from "../time/at-clock.ts";
import type { ResolvedTime } from "../time/read-moment.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";
import { MOST_DAYS, type TripRequest, wasPlanned } from "./trip.ts";

/** One day's time out, in the zone where the trip starts. */
export interface Outing {
  readonly depart: DateTime;
  readonly returnBy: DateTime;
}

export type Outings = readonly [Outing, ...Outing[]];

interface Said {
  readonly day?: DateTime;
  readonly time?: DateTime;
  readonly counts?: ResolvedTime["counts"];
  /** The time is only the usual one for a part of the day. */
  readonly isAssumed?: boolean;
}

const MORNING = 9 * 60;
const EVENING = 18 * 60;
const SHORTEST_OUTING = 4 * 60;

const clockOf = ({ hour, minute }: DateTime): number => 60 * hour + minute;
const daysFrom = (from: DateTime, to: DateTime): number =>
  Math.round(to.startOf("day").diff(from.startOf("day"), "days").days);
const invalid = (message: string): StepError => new StepError(message, { code: "invalid_argument" });

async function read(text: string | undefined, now: DateTime): Promise<Said> {
  if (!text?.trim()) return {};
  const { instant, hasDate, hasTime, counts, isAssumed } = await resolveTime(text, {
    now: now.toJSDate(),
    timezone: now.zone.name,
  });
  const moment = DateTime.fromMillis(Math.ceil(instant.getTime() / 60_000) * 60_000, { zone: now.zone });
  return { ...(hasDate && { day: moment.startOf("day") }), ...(hasTime && { time: moment }), counts, isAssumed };
}

function usualReturn(depart: DateTime): DateTime {
  return DateTime.max(atClock(depart, EVENING), depart.plus({ minutes: SHORTEST_OUTING }));
}

/** The first time after `depart` that the clocks show what they do at `time`. */
function nextAt(time: DateTime, depart: DateTime): DateTime {
  return atClock(depart, clockOf(time) + (clockOf(time) > clockOf(depart) ? 0 : 1440));
}

function firstDeparture(depart: Said, back: Said, days: number, now: DateTime): DateTime {
  if (depart.day && depart.time) return depart.time;
  const namedDay = depart.day ?? back.day?.minus({ days: days - 1 });
  const on = (day: DateTime): DateTime => {
    if (depart.time) return atClock(day, clockOf(depart.time));
    const morning = atClock(day, MORNING);
    return day.hasSame(now, "day") ? DateTime.max(morning, now) : morning;
  };
  // Out at 22:00 and back "tomorrow 02:00" starts on the day before the one named.
  if (namedDay && !depart.day && depart.time && back.time && back.time <= on(namedDay) && clockOf(back.time) <= MORNING)
    return on(namedDay.minus({ days: 1 }));
  if (namedDay) return on(namedDay);
  // With no date it is today, unless today's outing would be over already.
  const today = on(now);
  const over = !depart.time
    ? atClock(now, back.time ? clockOf(back.time) : EVENING - SHORTEST_OUTING)
    : back.time
      ? nextAt(back.time, today)
      : usualReturn(today);
  return now < over ? today : on(now.plus({ days: 1 }));
}

/** The times of a follow-up that names none are those of the plan that it follows. */
async function inherited(request: TripRequest, now: DateTime): Promise<{ depart: Said; back: Said; days?: number }> {
  const { start, must = [], optional = [] } = request;
  const rows = [start, ...must, ...optional].filter((place) => wasPlanned(place, "start", "visit", "end"));
  const first = rows.find((place) => wasPlanned(place, "start"));
  if (typeof first?.leave !== "string") return { depart: {}, back: {} };
  return {
    depart: await read(first.leave, now),
    back: await read(typeof first.return_by === "string" ? first.return_by : undefined, now),
    days: rows.reduce((most, { day }) => Math.max(most, Number(day) || 1), 1),
  };
}

/** An earlier plan's `return_by`, moved with its date. It lapses if the new departure or length leaves it no sense. */
function carriedOver({ depart, back }: { depart: Said; back: Said }, first: DateTime, days: number | undefined): Said {
  if (!depart.time || !back.time) return {};
  const moved = daysFrom(depart.time, first);
  if (back.day) {
    const time = back.time.plus({ days: moved });
    return days === undefined && time > first ? { day: time.startOf("day"), time } : {};
  }
  return nextAt(back.time, depart.time).plus({ days: moved }) > first ? back : {};
}

/** The first departure, and what was said of the return. */
async function ends(request: TripRequest, now: DateTime): Promise<{ first: DateTime; back: Said; days?: number }> {
  const earlier = await inherited(request, now);
  const [asked, back] = [await read(request.depart, now), await read(request.return_by, now)];
  const booked = await Promise.all((request.appointments ?? []).map(([, time]) => read(time, now)));
  const [bookedDay] = back.day ? [] : booked.flatMap(({ day }) => day ?? []).sort((a, b) => a.valueOf() - b.valueOf());
  const day = asked.day ?? earlier.depart.day ?? bookedDay;
  const time = asked.time ?? earlier.depart.time;
  const depart = { day, time: day && time && !time.hasSame(day, "day") ? atClock(day, clockOf(time)) : time };
  // "+3h" is the length of the outing, and "sunday" the one after a dated departure.
  if (back.counts === "duration" || (back.counts && day)) {
    const first = day || time ? firstDeparture(depart, {}, 1, now) : now;
    return { first, back: await read(request.return_by, first), days: earlier.days };
  }
  const first = firstDeparture(depart, back, request.days ?? (request.nights?.length ?? 0) + 1, now);
  return { first, back: back.day || back.time ? back : carriedOver(earlier, first, request.days), days: earlier.days };
}

/**
 * Each day's times, and the `return_by` that they keep to, if any was asked for, in words that need no `now`.
 * `assumed` has the times that stand for words such as "tonight".
 */
export async function timesOf(
  request: TripRequest,
  at: Date,
): Promise<{ outings: Outings; limit?: string; assumed: string[] }> {
  const zone = await timezoneAt(request.start);
  const now = DateTime.fromMillis(Math.ceil(at.getTime() / 60_000) * 60_000, { zone });
  const { first, back, days: earlierDays } = await ends(request, now);
  const end = back.day && (back.time ?? usualReturn(atClock(back.day, MORNING)));
  if (end && end <= first) throw invalid(`\`return_by\` (${end.toISO()}) is not after \`depart\` (${first.toISO()}).`);
  const nights = back.day ? daysFrom(first, back.day) : 0;
  // An end in the small hours belongs to the evening before.
  const spanned = end && (nights > 0 && clockOf(end) <= MORNING ? nights : nights + 1);
  const toured = request.nights?.length ? request.nights.length + 1 : undefined;
  const days = request.days ?? spanned ?? toured ?? earlierDays ?? 1;
  if (toured && toured > days)
    throw invalid(`\`nights\` has ${toured - 1} places, which is too many for ${days} days.`);
  if (days > MOST_DAYS) throw invalid(`A plan covers at most ${MOST_DAYS} days, and this one would cover ${days}.`);
  if (spanned && spanned > 1 && spanned !== days)
    throw invalid(`\`depart\` to \`return_by\` is ${spanned} days, but \`days\` is ${days}.`);

  // A dated `return_by` on a later day ends the whole trip. Otherwise every day keeps the first one's hours.
  const endsTrip = end && spanned === days;
  const outing = (index: number): Outing => {
    const sameTime = first.plus({ days: index });
    const leave = endsTrip && index > 0 ? atClock(sameTime, MORNING) : sameTime;
    if (endsTrip) return { depart: leave, returnBy: index === days - 1 ? end : usualReturn(leave) };
    return { depart: leave, returnBy: back.time ? nextAt(back.time, leave) : usualReturn(leave) };
  };
  const texts = [request.depart, request.return_by, ...(request.appointments ?? []).map(([, time]) => time)];
  const said = await Promise.all(texts.map((text) => read(text, now)));
  return {
    assumed: said.flatMap(({ time, isAssumed }) => (time && isAssumed ? time.toFormat("HH:mm") : [])),
    outings: [outing(0), ...Array.from({ length: days - 1 }, (_, index) => outing(index + 1))],
    limit: endsTrip && days > 1 ? end.toFormat("yyyy-MM-dd'T'HH:mm") : (back.time ?? end)?.toFormat("HH:mm"),
  };
}
