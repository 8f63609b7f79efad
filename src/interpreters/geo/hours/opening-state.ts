import { DateTime } from "luxon";
import { hoursAsText } from "./hours-columns.ts";
import type { OpenInterval } from "./intervals.ts";
import { openIntervals } from "./opening-hours.ts";

export interface When {
  readonly instant: Date;
  /** Without a time, the question is about the whole day. */
  readonly hasTime: boolean;
}

type Row = Readonly<Record<string, unknown>>;

const MINUTE_MS = 60_000;
/** How many days ahead the next opening, or the end of the present one, is sought. A doubtful day ends the search. */
const HORIZONS = [7, 2, 1];

function periodOf({ instant, hasTime }: When, timezone: string) {
  const endOfDay = DateTime.fromJSDate(instant, { zone: timezone }).endOf("day").toJSDate();
  return { from: instant, to: hasTime ? new Date(instant.getTime() + MINUTE_MS) : endOfDay, timezone };
}

/** Whether one can go in. Hours that are only partly understood can still say no, but never yes. */
export async function isOpen(row: Row, when: When, timezone: string): Promise<boolean | undefined> {
  const period = periodOf(when, timezone);
  const admits = ({ start, lastEntry }: OpenInterval): boolean =>
    !when.hasTime || (start <= when.instant && when.instant <= (lastEntry ?? when.instant));
  const intervals = await openIntervals(row, period);
  if (intervals) return intervals.some(admits);
  if (hoursAsText(row) === null) return undefined;
  const { outerIntervals } = await import("./outer-hours.ts");
  return (await outerIntervals(row, period)).some(admits) ? undefined : false;
}

/** The opening that is under way, or else the next. One that outlasts what was looked at has no `end`. */
export async function currentOrNext(
  row: Row,
  when: When,
  timezone: string,
): Promise<Partial<OpenInterval> | undefined> {
  const day = DateTime.fromJSDate(when.instant, { zone: timezone }).startOf("day");
  for (const days of HORIZONS) {
    const to = day.plus({ days }).minus(1).toJSDate();
    const intervals = await openIntervals(row, { from: day.toJSDate(), to, timezone });
    if (!intervals) continue;
    // What runs on from the night before is not that day's opening.
    const isLeftover = ({ start, end }: OpenInterval): boolean =>
      !when.hasTime && +start === +day && end < day.plus({ hours: 6 }).toJSDate();
    const found = intervals.find(
      (interval) => (interval.lastEntry ?? interval.end) > when.instant && !isLeftover(interval),
    );
    return found && { ...found, end: found.end < to ? found.end : undefined };
  }
  return undefined;
}

/** An instant on the place's own clocks. */
export function localTime(instant: Date | undefined, timezone: string): string | null {
  return instant ? DateTime.fromJSDate(instant, { zone: timezone }).toISO({ suppressMilliseconds: true }) : null;
}
