import { at, type Calendar, type Timetable } from "../timetable.ts";
import type { Archive } from "./archive.ts";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const ADDED = 1;

/** Adds the days on which each service runs, and gives the index for each id. */
export async function readCalendars(archive: Archive, { calendars, feeds }: Timetable): Promise<Map<string, number>> {
  const indexes = new Map<string, number>();
  const calendarOf = (id: string): Calendar => {
    const index = indexes.get(id) ?? calendars.push({ feed: feeds.length, exceptions: {} }) - 1;
    indexes.set(id, index);
    return at(calendars, index);
  };
  await archive.read("calendar", ["service_id", ...WEEKDAYS, "start_date", "end_date"], (row) => {
    const calendar = calendarOf(row.text("service_id"));
    const days = WEEKDAYS.map((day) => row.number(day) > 0);
    const weekly = { days, from: row.date("start_date"), to: row.date("end_date") };
    if (calendar.weekly && JSON.stringify(calendar.weekly) !== JSON.stringify(weekly))
      throw row.fault(`service_id "${row.text("service_id")}" already has other days.`);
    calendar.weekly = weekly;
  });
  await archive.read("calendar_dates", ["service_id", "date", "exception_type"], (row) => {
    calendarOf(row.text("service_id")).exceptions[row.date("date")] = row.number("exception_type") === ADDED;
  });
  return indexes;
}

/** The ends of the calendars' periods and the dates that they add, in order. */
export function datesOf(calendars: readonly Calendar[]): string[] {
  return calendars
    .flatMap(({ weekly, exceptions }) => [
      ...(weekly?.days.includes(true) ? [weekly.from, weekly.to] : []),
      ...Object.keys(exceptions).filter((date) => exceptions[date]),
    ])
    .sort();
}
