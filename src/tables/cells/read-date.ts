import { MAX_VALUE_CHARACTERS, plainText, withoutFootnote } from "../../text/plain-text.ts";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH =
  "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";
const DAY = "(\\d\\d?)(?:st|nd|rd|th|\\.)?";
/** The year before each era's first. */
const ERAS: Readonly<Record<string, number>> = {
  ...{ 令和: 2018, 平成: 1988, 昭和: 1925, 大正: 1911, 明治: 1867 },
  ...{ R: 2018, H: 1988, S: 1925 },
};
const KANJI_YEAR = "(令和|平成|昭和|大正|明治|[RHS])? ?(\\d{1,4}|元) ?年";
const WEEKDAY =
  /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\((?:[月火水木金土日](?:曜日?)?|mon|tue|wed|thu|fri|sat|sun)\)| ?[月火水木金土日]曜日/i;
const CLOCK = /(?:T|,? )(\d\d?):([0-5]\d)(?::([0-5]\d)(\.\d{1,6})?)?(?: ?([ap])\.?m\.?)?$/i;
const MAX_SEARCHED_CHARACTERS = 2_000;

type Part = string | number | undefined;
type Form = readonly [
  pattern: string,
  read: (parts: readonly (string | undefined)[], order?: DateOrder) => string | undefined,
];

const twoDigits = (value: Part): string => String(value).padStart(2, "0");
const monthOf = (name = ""): number => MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;

/** A two-digit year is from 1930 to 2029, as in spreadsheets. */
function iso(yearPart: Part, monthPart: Part, dayPart: Part): string | undefined {
  const [given, month, day] = [Number(yearPart), Number(monthPart), Number(dayPart)];
  const year = String(yearPart).length === 2 ? given + (given < 30 ? 2000 : 1900) : given;
  const isReal =
    year >= 1000 &&
    year <= 9999 &&
    month >= 1 &&
    month <= 12 &&
    new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day;
  return isReal ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

function eraYear(era: string | undefined, year = ""): number {
  if (!era) return year.length === 4 ? Number(year) : Number.NaN;
  return (ERAS[era.toUpperCase()] ?? Number.NaN) + (year === "元" ? 1 : Number(year));
}

/** Without an order, only a date that every order which fits agrees on. */
function inOrder(
  [first, mark, second, third = ""]: readonly (string | undefined)[],
  order?: DateOrder,
): string | undefined {
  // 1.2.10 is a version.
  if (mark !== "/" && third.length === 2 && `${first}${second}`.length < 4) return undefined;
  const readings = {
    dmy: iso(third, second, first),
    mdy: iso(third, first, second),
    ymd: third.length === 2 ? iso(first, second, third) : undefined,
  };
  if (order) return readings[order];
  const possible = new Set(Object.values(readings).filter(Boolean));
  return possible.size === 1 ? [...possible][0] : undefined;
}

const FORMS: readonly Form[] = [
  ["(\\d{4})([-/.]) ?(\\d\\d?)\\2 ?(\\d\\d?)", ([year, , month, day]) => iso(year, month, day)],
  ["(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d)", inOrder],
  [`${DAY}(?: of)?[ /-]?${MONTH},?[ /-]?(\\d{4})`, ([day, month, year]) => iso(year, monthOf(month), day)],
  [`(\\d\\d?)[ -]${MONTH}[ -](\\d\\d)`, ([day, month, year]) => iso(year, monthOf(month), day)],
  [`${MONTH}[ -]${DAY}(?: ?, ?|[ -])(\\d{4})`, ([month, day, year]) => iso(year, monthOf(month), day)],
  [`(\\d{4})[ -]${MONTH}[ -](\\d\\d?)`, ([year, month, day]) => iso(year, monthOf(month), day)],
  [`${KANJI_YEAR} ?(\\d\\d?) ?月 ?(\\d\\d?) ?日`, ([era, year, month, day]) => iso(eraYear(era, year), month, day)],
  ["([RHS])(\\d\\d?)[./](\\d\\d?)[./](\\d\\d?)", ([era, year, month, day]) => iso(eraYear(era, year), month, day)],
];
/** The start of a range of days, and the first day of a month or a year. */
const LOOSE_FORMS: readonly Form[] = [
  [`${DAY} ?- ?\\d\\d? ${MONTH},? (\\d{4})`, ([day, month, year]) => iso(year, monthOf(month), day)],
  [`${DAY} ${MONTH} ?- ?\\d\\d? ${MONTH},? (\\d{4})`, ([day, month, last, year]) => rangeStart(year, month, day, last)],
  [
    `${MONTH} ${DAY} ?- ?(?:${MONTH} )?\\d\\d? ?,? (\\d{4})`,
    ([month, day, last, year]) => rangeStart(year, month, day, last),
  ],
  [`${MONTH} ?,? (\\d{4})`, ([month, year]) => iso(year, monthOf(month), 1)],
  [`${KANJI_YEAR}(?: ?(\\d\\d?) ?月)?`, ([era, year, month = "1"]) => iso(eraYear(era, year), month, 1)],
  ["(?<![-/.])(\\d{4})[-/](0[1-9]|1[0-2])(?![-/])", ([year, month]) => iso(year, month, 1)],
  ["([12]\\d{3})(\\d\\d)(\\d\\d)", ([year, month, day]) => iso(year, month, day)],
  ["(?<!\\d[-/.,])(1\\d{3}|20\\d\\d)(?![-/.]\\d\\d?[-/.]\\d)", ([year]) => iso(year, 1, 1)],
];

function rangeStart(year: Part, month: string | undefined, day: Part, lastMonth = month): string | undefined {
  return iso(Number(year) - (monthOf(lastMonth) < monthOf(month) ? 1 : 0), monthOf(month), day);
}

const WHOLE = FORMS.map(([pattern, read]) => [new RegExp(`^${pattern}$`, "i"), read] as const);
const ANYWHERE = [...FORMS, ...LOOSE_FORMS].map(
  ([pattern, read]) => [new RegExp(`(?<!\\d)${pattern}(?!\\d)`, "i"), read] as const,
);

/** A cell that is one date, as `2026-04-01`, or a date and a local time, as `2026-04-01T09:30:00`. */
export function readMoment(cell: string, order?: DateOrder): string | undefined {
  if (cell.length > MAX_VALUE_CHARACTERS) return undefined;
  const text = withoutFootnote(plainText(cell)).replace(WEEKDAY, "");
  const [clock = "", hour, minute, second = "00", fraction = "", half] = CLOCK.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  if (hours > 23 || (half && Number(hour) > 12)) return undefined;
  const time = clock && `T${twoDigits(hours)}:${minute}:${second}${fraction.replace(/\.?0*$/, "")}`;
  const day = text.slice(0, text.length - clock.length);
  for (const [pattern, read] of WHOLE) {
    const parts = pattern.exec(day);
    const date = parts && read(parts.slice(1), order);
    if (date) return date + time;
  }
  return undefined;
}

/** The ISO date that a whole cell spells. `01/02/2024` spells none without an order. */
export function readDate(text: string, order?: DateOrder): string | undefined {
  return readMoment(text, order)?.slice(0, 10);
}

/** The cell's date, or else the first date in it. A month or a year gives its first day. */
export function findDate(text: string): string | undefined {
  const whole = readDate(text);
  if (whole) return whole;
  const plain = plainText(text.slice(0, MAX_SEARCHED_CHARACTERS));
  const found = ANYWHERE.flatMap(([pattern, read], rank) => {
    const parts = pattern.exec(plain);
    // A bare year is the last resort, wherever it stands.
    const at = rank === ANYWHERE.length - 1 ? plain.length : parts?.index;
    return parts ? [{ at: at ?? 0, date: read(parts.slice(1)) }] : [];
  });
  return found.sort((one, other) => one.at - other.at)[0]?.date;
}
