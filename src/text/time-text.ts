import { intl } from "./format.ts";

/** Who is reading, and when. */
export interface Reader {
  readonly language: string;
  readonly timezone: string;
  readonly now: Date;
}

const ISO = /^(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d)(?:[T ](\d\d:\d\d)(?::[\d.]+)?(Z|[+-]\d\d(?::?\d\d)?)?)?)?$/;
const DAY_MS = 86_400_000;

function format(date: Date, language: string, options: Intl.DateTimeFormatOptions): string {
  return intl<Intl.DateTimeFormatOptions, Intl.DateTimeFormat>(Intl.DateTimeFormat, language, options).format(date);
}

/** `2027-01-16 10:30`, on a zone's clocks. */
function wallClock(instant: Date, timeZone: string): string {
  return format(instant, "sv", { dateStyle: "short", timeStyle: "short", timeZone });
}

/** Whether a text names an ISO day, as in "13 Oct", "Wednesday" or "tomorrow". */
export function namesDay(day: string, text: string, { language, now, timezone }: Reader): boolean {
  const date = new Date(day);
  if (Number.isNaN(date.getTime())) return false;
  const days = (date.getTime() - Date.parse(wallClock(now, timezone).slice(0, 10))) / DAY_MS;
  const written = (options: Intl.DateTimeFormatOptions): string =>
    format(date, language, { timeZone: "UTC", ...options });
  const names = [
    written({ day: "numeric", month: "short" }),
    written({ day: "numeric", month: "long" }),
    // 水曜 is as usual as 水曜日.
    ...(days >= 0 && days < 7 ? [written({ weekday: "long" }).replace(/日$/, "")] : []),
    ...(days === 1 ? [new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(1, "day")] : []),
  ];
  const pieces = (name: string): string[] => text.toLowerCase().split(name.toLowerCase());
  return names.some((name) =>
    pieces(name)
      .slice(0, -1)
      .some((before) => !/\d$/.test(before)),
  );
}

/**
 * An ISO month, date or time for a person: `Mar 2026`, `1 Apr 2012`, `Sat 16 Jan, 10:30`, or only `10:30` today.
 * UTC is moved to the reader's zone. A time with an offset is a place's own, and stays on its clocks.
 */
export function timeText(iso: string, reader: Reader, only?: "clock" | "date" | "month"): string | undefined {
  if (/^\d\d:\d\d:00$/.test(iso)) return iso.slice(0, 5);
  const [, year, month, day, clock, offset] = ISO.exec(iso) ?? [];
  const date = new Date(`${year}-${month}-${day ?? "01"}T${clock ?? "00:00"}Z`);
  if (Number.isNaN(date.getTime())) return undefined;
  if (offset === "Z") return timeText(wallClock(date, reader.timezone), reader, only);

  const { language } = reader;
  const monthAndYear = { timeZone: "UTC", month: "short", year: "numeric" } as const;
  if (!day || only === "month") return format(date, language, monthAndYear);
  const today = wallClock(reader.now, reader.timezone).slice(0, 10);
  if (clock && (only === "clock" || (!only && iso.startsWith(today)))) return clock;
  const dayText = today.startsWith(`${year}`)
    ? format(date, language, { timeZone: "UTC", weekday: "short", day: "numeric", month: "short" })
    : format(date, language, { ...monthAndYear, day: "numeric" });
  return clock && only !== "date" ? `${dayText}${/^(ja|zh|ko)$/.test(language) ? " " : ", "}${clock}` : dayText;
}
