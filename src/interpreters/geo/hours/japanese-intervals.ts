import { DateTime } from "luxon";
import { atClock } from "../time/at-clock.ts";
import type { HoursText } from "./hours-columns.ts";
import type { OpenInterval, Period } from "./intervals.ts";
import type { IsHoliday } from "./japanese-dates.ts";
import { type Closure, readSchedule, type Schedule, type Selector, type Span } from "./japanese-rules.ts";

/** Yes, no, or `undefined` for perhaps. */
type Verdict = boolean | undefined;

const any = (verdicts: readonly Verdict[]): Verdict =>
  verdicts.includes(true) || (verdicts.includes(undefined) ? undefined : false);

function closes({ selector, closedInstead, doubtfulOn }: Closure, day: DateTime, isHoliday: IsHoliday): Verdict {
  const isCovered = selector.covers(day, isHoliday);
  if (isCovered && doubtfulOn?.(day, isHoliday)) return undefined;
  if (!closedInstead || isCovered === undefined) return isCovered;
  if (isCovered) return !isHoliday(day);
  const wasMoved = (from: DateTime): boolean => selector.covers(from, isHoliday) === true && isHoliday(from);
  const isDayOff = (other: DateTime): boolean => other.weekday > 5 || isHoliday(other);
  let earlier = day.minus({ days: 1 });
  if (closedInstead === "never") return false;
  if (closedInstead === "next_day") return wasMoved(earlier) && (isHoliday(day) ? undefined : true);
  if (isDayOff(day)) return false;
  for (; isDayOff(earlier); earlier = earlier.minus({ days: 1 })) if (wasMoved(earlier)) return true;
  return false;
}

function spansOn(day: DateTime, { rules, closures, openDays }: Schedule, isHoliday: IsHoliday): Span[] | undefined {
  const covered = (selectors: readonly Selector[]): Verdict =>
    selectors.length === 0 || any(selectors.map(({ covers }) => covers(day, isHoliday)));
  const closed = any(closures.map((closure) => closes(closure, day, isHoliday)));
  const listed = covered(openDays);
  if (closed || listed === false) return [];
  const inSeason = rules.filter(({ seasons }) => covered(seasons));
  if (rules.some(({ seasons }) => covered(seasons) === undefined)) return undefined;
  if (closed === undefined || listed === undefined || inSeason.length === 0) return undefined;
  // Hours for a date or a holiday beat those for its weekday; otherwise the later ones are the exception.
  const special = inSeason.findLast(({ days }) =>
    days.some(({ kind, covers }) => kind !== "weekdays" && covers(day, isHoliday)),
  );
  const rule = special ?? inSeason.findLast(({ days }) => covered(days) !== false);
  if (!rule) return [];
  return covered(rule.days) ? rule.spans : undefined;
}

/** Evaluates hours in plain Japanese on each day that touches the period. */
export async function japaneseIntervals(text: HoursText, period: Period): Promise<OpenInterval[] | undefined> {
  const schedule = readSchedule(text);
  const intervals = schedule && (await scheduleIntervals(schedule, text.hours + text.closed + text.days, period));
  // With 不定休, only the times at which it is closed are certain.
  const mayBeOpen = intervals?.some(({ start, end }) => start <= period.to && end > period.from);
  return schedule?.irregular && mayBeOpen ? undefined : intervals;
}

/** A day that the schedule leaves in doubt has the hours `inDoubt`. Without those, the whole answer is `undefined`. */
export async function scheduleIntervals(
  schedule: Schedule,
  source: string,
  period: Period,
  inDoubt?: Span[],
): Promise<OpenInterval[] | undefined> {
  const needsHolidays = /祝|平日|休日(?![:：])/.test(source);
  const isHoliday = needsHolidays ? (await import("./osm-intervals.ts")).japaneseHolidays() : (): boolean => false;
  const first = DateTime.fromJSDate(period.from, { zone: period.timezone }).startOf("day");
  const runsPastMidnight = schedule.rules.some(({ spans }) => spans.some(({ end }) => end > 1440));
  const intervals: OpenInterval[] = [];
  for (let offset = runsPastMidnight ? -1 : 0; ; offset++) {
    const day = first.plus({ days: offset }).startOf("day");
    if (offset > 0 && day.toJSDate() >= period.to) return intervals;
    const spans = spansOn(day, schedule, isHoliday) ?? inDoubt;
    if (!spans) return undefined;
    const at = (minutes: number): Date => atClock(day, minutes).toJSDate();
    for (const { start, end, lastEntry } of spans)
      intervals.push({ start: at(start), end: at(end), ...(lastEntry !== undefined && { lastEntry: at(lastEntry) }) });
  }
}
