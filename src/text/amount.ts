import { MAX_VALUE_CHARACTERS, plainText, withoutFootnote } from "./plain-text.ts";

export type DecimalMark = "." | ",";

/** A cell that is one number, and what was written around it. */
export interface Amount {
  readonly value: number;
  /** A currency, `%`, a counter such as 人, or nothing. */
  readonly unit: string;
  readonly hasFootnote: boolean;
}

const CURRENCY = "(?:US|AU|CA|NZ|HK|[ACRS])?\\$|[€£¥₩₹₽₺₱฿\\\\]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN";
const UNIT_AFTER = `${CURRENCY}|%|円|ドル|ユーロ|yen|kr\\.?|zł|Kč|[人名個件台本枚冊回点位歳]`;
const SAME_UNIT: Readonly<Record<string, string>> = {
  円: "¥",
  yen: "¥",
  JPY: "¥",
  "\\": "¥",
  EUR: "€",
  GBP: "£",
  USD: "$",
  US$: "$",
};
const SIGN = "[-+▲△]";
const AMOUNT = new RegExp(`^(${SIGN})? ?(?:(${CURRENCY}) ?)?(${SIGN})?([\\d.,].*?) ?(${UNIT_AFTER})?$`);
/** How a spreadsheet's accounting format writes zero. */
const ACCOUNTING_ZERO = new RegExp(`^(?:(${CURRENCY}) ?-|- ?(${CURRENCY}))$`);
const NUMERALS = {
  ".": /^(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:['’]\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  ",": /^(\d+|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?: \d{3})+|(?:['’]\d{3})+))(?:,(\d+))?$/,
};
const SCALE_WORDS: Readonly<Record<string, number>> = {
  thousand: 3,
  million: 6,
  mn: 6,
  billion: 9,
  bn: 9,
  trillion: 12,
};
/** Only after a currency: on its own, 5m is a length and 4B a room. */
const SCALE_LETTERS: Readonly<Record<string, number>> = { k: 3, m: 6, b: 9 };
const KANJI_POWERS: Readonly<Record<string, number>> = { 百: 2, 千: 3, 万: 4, 億: 8, 兆: 12 };
const NUMERIC = /^[+-]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const PLAIN = /^-?\d{1,15}$/;
const DURATION = /^([-+])? ?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:\.\d+)?)$/;

/** Scales in the text, because 1.1 * 1e6 is not 1100000. */
function numeral(text: string, mark: DecimalMark, power = 0): number | undefined {
  const [, whole, fraction = ""] = NUMERALS[mark].exec(text) ?? [];
  return whole || fraction ? Number(`${whole?.replace(/\D/g, "")}.${fraction}0e${power}`) : undefined;
}

/** 3万, 1億2,000万, 2万5千, 1,200百万. */
function kanjiNumeral(text: string, mark: DecimalMark): number | undefined {
  let total = 0;
  let lastPower = Number.POSITIVE_INFINITY;
  for (const group of text.split(/(?<=[万億兆])/)) {
    const power = /[万億兆]$/.test(group) ? (KANJI_POWERS[group.slice(-1)] ?? 0) : 0;
    if (power >= lastPower) return undefined;
    lastPower = power;
    for (const part of (power ? group.slice(0, -1) : group).split(/(?<=[百千])/)) {
      const small = KANJI_POWERS[part.slice(-1)] ?? 0;
      const value = numeral((small ? part.slice(0, -1) : part).trim(), mark, power + small);
      if (value === undefined) return undefined;
      total += value;
    }
  }
  return total;
}

function magnitude(text: string, mark: DecimalMark, isMoney: boolean): number | undefined {
  if (/[百千万億兆]/.test(text)) return kanjiNumeral(text, mark);
  // 12E3 is more often a code.
  const [, mantissa, exponent] = /^(\d+(?:[.,]\d+)?(?=e|E[-+])|\d[.,]\d+)[eE]([-+]?\d{1,3})$/.exec(text) ?? [];
  if (mantissa) return numeral(mantissa, mark, Number(exponent));
  const [, digits, letters] = /^(.*\d) ?([a-z]+)$/i.exec(text) ?? [];
  if (!digits || !letters) return numeral(text, mark);
  const word = letters.toLowerCase();
  if (/^(st|nd|rd|th)$/.test(word)) return /^\d+$/.test(digits) ? Number(digits) : undefined;
  const scales = isMoney && word.length === 1 ? SCALE_LETTERS : SCALE_WORDS;
  return Object.hasOwn(scales, word) ? numeral(digits, mark, scales[word]) : undefined;
}

export function readAmount(cell: string, mark: DecimalMark): Amount | undefined {
  if (PLAIN.test(cell)) return { value: Number(cell) || 0, unit: "", hasFootnote: false };
  if (cell.length > MAX_VALUE_CHARACTERS) return undefined;
  const marked = plainText(cell);
  const text = withoutFootnote(marked);
  // Ledgers write a loss as (1,200), $(1,200) or 1,200-. But 1990- is a range.
  const signed = text
    .replace(/^([^\d(]{0,4})\((.+)\)$/, "-$1$2")
    .replace(/^(?!\d{4}-)([\d.,]+)-$/, "-$1")
    .replace(ACCOUNTING_ZERO, (_, before = "", after = "") => `${before}0${after}`);
  const [, outerSign, before, innerSign, body, after] = AMOUNT.exec(signed) ?? [];
  if (!body || (outerSign && innerSign) || (before && after)) return undefined;
  const size = magnitude(body, mark, before !== undefined);
  if (size === undefined || !Number.isFinite(size)) return undefined;
  const unit = before ?? after ?? "";
  const isNegative = (outerSign ?? innerSign ?? "+") !== "+";
  return { value: isNegative && size ? -size : size, unit: SAME_UNIT[unit] ?? unit, hasFootnote: text !== marked };
}

/** A number as a program may write it, with no unit or scale: `1,200` and `1e3`, but not `¥1,200` or `3万`. */
export function readPlainNumber(text: string): number | undefined {
  const plain = text.normalize("NFKC").trim().replace("−", "-");
  return NUMERIC.test(plain) ? Number(plain.replaceAll(",", "")) : undefined;
}

/** Drops the noise of binary fractions, as in 0.1 + 0.2. */
export function withoutNoise(value: number, digits = 15): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(digits));
}

function seconds(text: string): number | undefined {
  const [, sign, hours = "0", minutes, rest] = DURATION.exec(text) ?? [];
  if (!minutes || !rest) return undefined;
  const whole = Number(hours) * 3600 + Number(minutes) * 60 + Number(rest.slice(0, 2));
  return Number.isSafeInteger(whole) ? Number(`${sign ?? ""}${whole}${rest.slice(2)}`) : undefined;
}

/** The number that a whole cell spells. `2.9%` is 2.9, and `3:52.27` is seconds. A comma is decimal only where it must be. */
export function readNumber(text: string): number | undefined {
  if (text.length > MAX_VALUE_CHARACTERS) return undefined;
  return (readAmount(text, ".") ?? readAmount(text, ","))?.value ?? seconds(withoutFootnote(plainText(text)));
}

const DIGITS = "\\d+(?:,\\d{3}(?!\\d))*(?:\\.\\d+)?";
/** 1.234,5 and 1.234.567, and India's 1,23,456. */
const OTHER_GROUPING = String.raw`[1-9]\d{0,2}(?:(?:[. ]\d{3})+,\d+|(?:\.\d{3}){2,}|(?:,\d\d)+,\d{3}(?:\.\d+)?)(?![.,]?\d)`;
/** A dash after a letter or digit is a hyphen, as in U-21. */
const FIRST_NUMBER = new RegExp(
  `(?:(?<![\\p{L}\\d])[-▲△])?(?:\\d+(?::[0-5]\\d){1,2}(?:\\.\\d+)?(?!\\d)|(?:${DIGITS}[百千万億兆]+)+(?:${DIGITS})?|` +
    `[$€£¥]${DIGITS}(?:[kmb]|bn)\\b|[$€£¥]?(?:${OTHER_GROUPING}|[1-9]\\d{0,2}(?: \\d{3})+(?![\\d,.])|\\d+,\\d\\d?(?![\\d,])|${DIGITS}|(?<![\\p{L}.])\\.\\d+)` +
    "(?: ?(?:thousand|million|billion|trillion)\\b)?)",
  "iu",
);
const FRACTIONS: Readonly<Record<string, number>> = { "¼": 0.25, "½": 0.5, "¾": 0.75 };
const MAX_SEARCHED_CHARACTERS = 2_000;

/** The cell's number, or else the first number in it: `12 (3 pens)` gives 12, and `W 24–17` gives 24. */
export function findNumber(text: string): number | undefined {
  const whole = readNumber(text);
  if (whole !== undefined) return whole;
  const plain = plainText(text.slice(0, MAX_SEARCHED_CHARACTERS)).replace(/\[\w{1,3}\]/g, " ");
  const [, units = "0", fraction] = /^(\d+)? ?([¼½¾])/.exec(plain) ?? [];
  if (fraction) return Number(units) + (FRACTIONS[fraction] ?? 0);
  const [, ones, above, below] = /^(\d+) (\d)[/⁄]([2-9]|16)(?![\d/])/.exec(plain) ?? [];
  if (Number(above) < Number(below)) return Number(ones) + Number(above) / Number(below);
  const [found] = FIRST_NUMBER.exec(plain) ?? [];
  return found === undefined ? undefined : (readNumber(found) ?? readNumber(/\d+/.exec(found)?.[0] ?? ""));
}
