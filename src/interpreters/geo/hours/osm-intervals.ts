import { DateTime } from "luxon";
import OpeningHours from "opening_hours";
import type { OpenInterval, Period } from "./intervals.ts";

/** The library corrects sloppy text. These corrections are guesses. */
const GUESSES = new Set(["ambiguous_word", "interpreted_as_year", "nothing_useful", "vague"]);
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const DAY_MS = 86_400_000;

type ZonedLocale = Intl.Locale & { timeZones?: string[]; getTimeZones?(): string[] | undefined };

/** The country whose public holidays apply in a zone. */
function countryOf(timezone: string): string {
  if (timezone === "Asia/Tokyo") return "jp";
  const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: timezone }).resolvedOptions();
  const locales = LETTERS.flatMap((first) =>
    LETTERS.map((second): ZonedLocale => new Intl.Locale(`und-${first}${second}`)),
  );
  const found = locales.find((locale) => (locale.getTimeZones?.() ?? locale.timeZones)?.includes(timeZone));
  return found?.region?.toLowerCase() ?? "";
}

/** `9:00-5:30` more likely ends in the afternoon than at dawn, but it does not say. `09:00-05:30` does. */
function lacksPm(text: string): boolean {
  const ranges = text.matchAll(
    /(?<![\d:.])(\d\d?)(?:[:.]\d\d)? ?(?:am)? ?(?:[-–]|to) ?([1-9]|1[01])(?:[:.]\d\d)?(?![\d:.]| ?[ap]\.?m)/gi,
  );
  return [...ranges].some(
    ([range, from, to]) =>
      /[:.]|am/i.test(range) &&
      Number(from) <= 12 &&
      Number(to) <= Number(from) &&
      (Number(from) < 10 || Number(to) > 3) &&
      from !== to,
  );
}

/** The library passes over a stray colon or dot, but two after a word such as `closed` send it into an endless loop. */
function withoutRepeatedMarks(text: string): string {
  return text.replace(/(?<![a-z])([ap])\.m\./gi, "$1m").replace(/[:.](?<=[:.][^\d;,-]*.)/g, " ");
}

/** Evaluates OpenStreetMap's `opening_hours` syntax, from a day before the period to a day after it. */
export function osmIntervals(text: string, { from, to, timezone }: Period): OpenInterval[] | undefined {
  // The library reckons in the process's zone, so it is given the place's clock times and cannot place the sun.
  if (/sunrise|sunset|dawn|dusk/i.test(text)) return undefined;
  if (lacksPm(text)) return undefined;
  const toClock = (ms: number): Date =>
    DateTime.fromMillis(ms, { zone: timezone }).setZone("system", { keepLocalTime: true }).toJSDate();
  const toInstant = (clock: Date): Date =>
    DateTime.fromJSDate(clock).setZone(timezone, { keepLocalTime: true }).toJSDate();
  try {
    const address = { country_code: /PH|SH|holiday/i.test(text) ? countryOf(timezone) : "", state: "" };
    const hours = new OpeningHours(
      withoutRepeatedMarks(text).replace(/;\s*$/, ""),
      address.country_code ? ({ address } as never) : null,
    );
    if (hours.getStructuredWarnings().some(({ type }) => GUESSES.has(type))) return undefined;
    const intervals = hours
      .getOpenIntervals(toClock(from.getTime() - DAY_MS), toClock(to.getTime() + DAY_MS))
      .map(([start, end, doubtful]) => ({ start: toInstant(start), end: toInstant(end), doubtful }));
    if (intervals.some(({ start, end, doubtful }) => doubtful && start <= to && end > from)) return undefined;
    return intervals.flatMap(({ start, end, doubtful }) => (doubtful ? [] : { start, end }));
  } catch {
    // Text that it cannot parse, or holidays that it does not know.
    return undefined;
  }
}

/** Tells whether a day is a public holiday in Japan. */
export function japaneseHolidays(): (day: DateTime) => boolean {
  const holidays = new OpeningHours("PH", { address: { country_code: "jp", state: "" } } as never);
  return ({ year, month, day }) => {
    const listed = (offset: number): boolean => holidays.getState(new Date(year, month - 1, day + offset, 12));
    // By law a day between two holidays is one too, which the library's list leaves out.
    return listed(0) || (listed(-1) && listed(1));
  };
}
