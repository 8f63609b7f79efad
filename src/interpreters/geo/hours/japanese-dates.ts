import type { DateTime } from "luxon";

export type IsHoliday = (day: DateTime) => boolean;
/** Whether words such as 月曜日 cover a day; `undefined` when they may, as 年末年始 may cover 28 December. */
export type Covers = (day: DateTime, isHoliday: IsHoliday) => boolean | undefined;

export const within = (value: number, first: number, last: number): boolean =>
  first <= last ? value >= first && value <= last : value >= first || value <= last;
/** Dates within a year are compared as numbers: 1229 is 29 December. */
export const between =
  (first: number, last: number): Covers =>
  (day) =>
    within(day.month * 100 + day.day, first, last);
export const date = (month?: string, day?: string): number => Number(month) * 100 + Number(day);

/** The first and last day that the start or the end of a season may fall on. */
export function edge(month = "", day: string | undefined, part: string | undefined, usual: string): [number, number] {
  const [first, last] = THIRDS[part ?? ""] ?? (part === "末" ? ["31", "31"] : [day ?? usual, day ?? usual]);
  return [date(month, first), date(month, last)];
}
const THIRDS: Readonly<Record<string, [string, string]>> = {
  初旬: ["1", "10"],
  上旬: ["1", "10"],
  中旬: ["11", "20"],
  下旬: ["21", "31"],
};

/** The widest dates of the times of year at which places give up their closing day. */
export const BUSY_TIMES: Readonly<Record<string, Covers>> = {
  祝日: (day, isHoliday) => isHoliday(day),
  春休み: between(315, 410),
  夏休み: between(715, 831),
  冬休み: between(1220, 110),
  年末年始: between(1225, 107),
  お盆: between(808, 818),
  ゴールデンウィーク: between(427, 507),
  GW: between(427, 507),
};
export const BUSY = `(?:${Object.keys(BUSY_TIMES).join("|")}|\\d\\d?月?~\\d\\d?月|\\d\\d?月)`;
