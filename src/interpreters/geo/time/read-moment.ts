import { DateTime } from "luxon";
import { foldCase } from "../../../kit/text.ts";
import { atClock } from "./at-clock.ts";
import { type Phrase, scan } from "./scan.ts";

export interface ResolvedTime {
  /** Without a time of day, the start of the day; without a date, on the day of `now`. */
  readonly instant: Date;
  readonly hasTime: boolean;
  readonly hasDate: boolean;
  /** Set when the hour is only the usual one for a part of the day, as in "tonight". */
  readonly isAssumed?: boolean;
  /** Set when the words name no fixed day or hour, as "+3h" and a bare weekday do not, and so may count from any moment. */
  readonly counts?: "duration" | "weekday";
}

/** The hour that a part of the day stands for, and the hour at which it ends. */
type Hours = readonly [usual: number, end: number];

type Part =
  | { readonly date: DateTime }
  | { readonly weekday: number; readonly week?: string }
  | { readonly minutes: number }
  | { readonly half: "am" | "pm" | "night"; readonly hours?: Hours }
  | { readonly instant: DateTime };

const MORNING: Part = { half: "am", hours: [9, 12] };
const LUNCH_HOURS: Hours = [12, 14];
const LUNCH: Part = { half: "pm", hours: LUNCH_HOURS };
const AFTERNOON: Part = { half: "pm", hours: [14, 18] };
const EVENING: Part = { half: "pm", hours: [18, 24] };
const NIGHT: Part = { half: "night", hours: [19, 24] };
const LATE_NIGHT: Part = { half: "night", hours: [23, 24] };

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH =
  "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\\b\\.?";
const UNIT = "(weeks?|w|週間|days?|d|日|hours?|hrs?|h|時間|minutes?|mins?|m|分)(?![a-z])";
const WEEKS_AHEAD: Readonly<Record<string, number>> = { next: 1, 来週: 1, 再来週: 2 };
/** Timetables in Japan run past midnight, as in 25:00. */
const LAST_HOUR = 29;

function phrases(now: DateTime): Phrase<Part>[] {
  const today = now.startOf("day");
  const inDays = (days: number): Part[] => [{ date: today.plus({ days }).startOf("day") }];
  const on = (year: string | undefined, month: number, day: number): Part[] | undefined => {
    const years = year ? [Number(year)] : [0, 1, 2, 3, 4].map((ahead) => now.year + ahead);
    const date = years
      .map((candidate) => DateTime.fromObject({ year: candidate, month, day }, { zone: now.zone }))
      .find((candidate) => candidate.isValid && (year !== undefined || candidate >= today));
    return date && [{ date }];
  };
  const month = (name = ""): number => MONTHS.indexOf(name.slice(0, 3)) + 1;
  const later = (count: number, unit = ""): Part[] => {
    if (/^[w週]/.test(unit)) return inDays(7 * count);
    if (/^[d日]/.test(unit)) return inDays(count);
    return [{ instant: now.plus({ minutes: /^[h時]/.test(unit) ? 60 * count : count }) }];
  };
  const weekend = (week = "this"): Part[] => [{ weekday: now.weekday === 7 && !WEEKS_AHEAD[week] ? 7 : 6, week }];
  const clock = (hour = "", minute = "0"): Part[] | undefined =>
    Number(hour) <= LAST_HOUR && Number(minute) < 60 ? [{ minutes: Number(hour) * 60 + Number(minute) }] : undefined;
  return [
    [/(\d{4})[-/年](\d\d?)[-/月](\d\d?)(?:日|t(?=\d))?/y, ([, y, m, d]) => on(y, Number(m), Number(d))],
    [/(\d\d?)月(\d\d?)日/y, ([, m, d]) => on(undefined, Number(m), Number(d))],
    [
      new RegExp(`${MONTH} ?(\\d\\d?)(?:st|nd|rd|th)?(?![\\d:])(?:,? (\\d{4}))?`, "y"),
      ([, m, d, y]) => on(y, month(m), Number(d)),
    ],
    [
      new RegExp(`(\\d\\d?)(?:st|nd|rd|th)? ${MONTH}(?:,? (\\d{4}))?`, "y"),
      ([, d, m, y]) => on(y, month(m), Number(d)),
    ],
    [new RegExp(`(?:\\+|in ) ?(\\d{1,4}) ?${UNIT}`, "y"), ([, count, unit]) => later(Number(count), unit)],
    [new RegExp(`(\\d{1,4}) ?${UNIT}(?:後| later| from now)`, "y"), ([, count, unit]) => later(Number(count), unit)],
    [/(?:the )?day after tomorrow|明後日|あさって/y, () => inDays(2)],
    [/tomorrow|明日|あした|あす/y, () => inDays(1)],
    [/today|今日|本日|きょう/y, () => inDays(0)],
    [/yesterday|昨日/y, () => inDays(-1)],
    [/tonight|今夜|今晩/y, () => [...inDays(0), NIGHT]],
    [/this morning|今朝/y, () => [...inDays(0), MORNING]],
    [/this (afternoon|evening)/y, ([, part]) => [...inDays(0), part === "evening" ? EVENING : AFTERNOON]],
    [
      /(?:(this|next|coming) )?(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b/y,
      ([, week, name = ""]) => [{ weekday: WEEKDAYS.indexOf(name.slice(0, 3)) + 1, week }],
    ],
    [
      /(?:(今週|再来週|来週|今度|次)の? ?)?(?:([月火水木金土日])曜日?|\(([月火水木金土日])\))/y,
      ([, week, name, short]) => [{ weekday: "月火水木金土日".indexOf(name ?? short ?? "") + 1, week }],
    ],
    [/(?:(this|next) )?weekend|(今週|来週|週)末/y, ([, en, ja]) => weekend(en ?? ja)],
    [/(?:right )?now|今すぐ|現在|いま|今/y, () => [{ instant: now }]],
    [/noon|midday|正午/y, () => clock("12")],
    [/midnight/y, () => clock("24")],
    [/(\d\d?):(\d\d)(?::[0-5]\d)?/y, ([, hour, minute]) => clock(hour, minute)],
    [/(\d\d?)時(?:(半)|(\d\d?)分?)?/y, ([, hour, half, minute]) => clock(hour, half ? "30" : minute)],
    [/(\d\d?)(?: ?o'clock|(?= ?[ap]\.?m))/y, ([, hour]) => clock(hour)],
    [/a\.?m\b\.?/y, () => [{ half: "am" }]],
    [/p\.?m\b\.?/y, () => [{ half: "pm" }]],
    [/(?:in the )?morning|午前中?|朝/y, () => [MORNING]],
    [/lunch ?(?:time)?|お?昼(?!間)|ランチ/y, () => [LUNCH]],
    [/(?:in the )?afternoon|午後/y, () => [AFTERNOON]],
    [/(?:in the )?evening|dinner ?(?:time)?|夕方/y, () => [EVENING]],
    [/late (?:at )?night|深夜/y, () => [LATE_NIGHT]],
    [/night|夜|晩/y, () => [NIGHT]],
    [/[\s,、]+|(?:at|on|from|by|around)\b|の|から|まで|に|頃|ごろ/y, () => []],
  ];
}

function withDigits(text: string): string {
  const digit = (kanji: string | undefined, absent: number): number =>
    kanji ? "一二三四五六七八九".indexOf(kanji) + 1 : absent;
  return text.replace(/([二三四五])?十([一二三四五六七八九])?|[一二三四五六七八九]/g, (whole, tens, ones) =>
    String(whole.includes("十") ? 10 * digit(tens, 1) + digit(ones, 0) : digit(whole, 0)),
  );
}

function dayOfWeek(today: DateTime, weekday: number, week = ""): DateTime {
  const weeks = WEEKS_AHEAD[week];
  if (weeks) return today.plus({ days: 7 * weeks + weekday - today.weekday });
  const ahead = (weekday - today.weekday + 7) % 7;
  return today.plus({ days: ahead === 0 && (week === "次" || week === "今度") ? 7 : ahead });
}

function inHalf(minutes: number, half: string | undefined): number | undefined {
  const hour = Math.floor(minutes / 60);
  if (half === "am") return hour > 12 ? undefined : minutes % 720;
  // 夜12時 and "tonight at 1:00" belong to the night that begins on the day named.
  if (half === "night" && (hour < 5 || hour === 12)) return 1440 + (minutes % 720);
  return half && hour < 12 ? minutes + 720 : minutes;
}

/** Reads a date, a time of day or both. Gives `undefined` for anything left over, repeated or contradictory. */
export function readMoment(text: string, at: Date, zone: string): ResolvedTime | undefined {
  const plain = withDigits(foldCase(text).trim().replace(/\s+/g, " "));
  const exactly = (moment: DateTime): ResolvedTime | undefined =>
    moment.isValid ? { instant: moment.toJSDate(), hasTime: true, hasDate: true } : undefined;
  if (/^\d{4}-\d\d-\d\d[t ]\d\d:\d\d[\d:.]*(?:z|[+-][\d:]+)?$/.test(plain))
    return exactly(DateTime.fromISO(plain.replace(" ", "t").toUpperCase(), { zone }));

  const now = DateTime.fromJSDate(at, { zone });
  const parts = scan(plain, phrases(now));
  if (!parts?.length || new Set(parts.map((part) => Object.keys(part)[0])).size < parts.length) return undefined;
  const said: Partial<{
    date: DateTime;
    weekday: number;
    week: string;
    minutes: number;
    half: string;
    hours: Hours;
    instant: DateTime;
  }> = Object.assign({}, ...parts);
  if (said.instant) {
    const moment = parts.length === 1 ? exactly(said.instant) : undefined;
    return moment && said.instant > now ? { ...moment, counts: "duration" } : moment;
  }

  const named = said.date ?? (said.weekday ? dayOfWeek(now, said.weekday, said.week) : undefined);
  if (said.weekday && named?.weekday !== said.weekday) return undefined;
  const day = (named ?? now).startOf("day");
  const counts = said.weekday && !said.date && !said.week ? ({ counts: "weekday" } as const) : {};
  if (said.minutes === undefined && said.hours) {
    const [usual, end] = [atClock(day, 60 * said.hours[0]), atClock(day, 60 * said.hours[1])];
    // "Tonight", said at 21:00, is not two hours ago.
    const moment = usual < now && now < end ? now : usual;
    return { instant: moment.toJSDate(), hasTime: true, hasDate: named !== undefined, isAssumed: true, ...counts };
  }
  if (said.minutes === undefined)
    return said.half ? undefined : { instant: day.toJSDate(), hasTime: false, hasDate: true, ...counts };
  const isLunch = said.hours === LUNCH_HOURS && said.minutes >= 600;
  const minutes = isLunch ? said.minutes : inHalf(said.minutes, said.half);
  if (minutes === undefined) return undefined;
  return { instant: atClock(day, minutes).toJSDate(), hasTime: true, hasDate: named !== undefined, ...counts };
}
