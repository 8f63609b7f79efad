import { readNumber, withoutNoise } from "../../text/amount.ts";

/** Differences that never change what is asked. Anything not listed here makes a question another question. */
const SAME_MEANING: readonly (readonly [RegExp, string])[] = [
  [/\s+/g, " "],
  [/^ |[ ?!.。]+$/g, ""],
  [/’/g, "'"],
  [/^please,? |,? please$/gi, ""],
  [/^(where|what)'s /i, "$1 is "],
  [/^(where is .+) located$/i, "$1"],
  [/(?<= )nearest(?= )/gi, "closest"],
  [/(?<= )furthest(?= )/gi, "farthest"],
  [/ on the map$/i, " on a map"],
  [/(?:ですか|でしょうか)$|(?<=て)(?:ください|下さい)$/, ""],
  [/ありますか$/, "ある"],
  [/(?:は|って)、?(?:どこ|何処)(?:にある)?$/, "はどこ"],
];

/** A question without its politeness, its closing punctuation and its differences of width. Case is kept. */
export function plainWording(question: string): string {
  return SAME_MEANING.reduce((text, [pattern, plain]) => text.replace(pattern, plain), question.normalize("NFKC"));
}

/** Lower case of the same length, so that a position in it is a position in the text. */
export function lower(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text.replace(/[A-ZÀ-Þ]/g, (letter) => letter.toLowerCase());
}

const NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const DIGITS = String.raw`(?:[1-9]\d{0,2}(?:,\d{3}){1,3}|[1-9]\d{0,11}|0)(?:\.\d{1,8})?[万千]?`;
const NUMBER = `(${DIGITS}|${NUMBER_WORDS.join("|")})`;
const UNIT = "(km|kilomet(?:er|re)s?|キロメートル|キロ|m|met(?:er|re)s?|メートル)";
const QUANTITY = `${NUMBER}(?: ?${UNIT})?`;
const ONE_QUANTITY = new RegExp(`^${QUANTITY}$`);
const QUANTITIES = new RegExp(String.raw`(?<![a-z\d.:-]|\d,)${QUANTITY}(?![a-z\d:]|[.,]\d)`, "g");

export interface Quantity {
  readonly start: number;
  /** The number as written, without its unit. */
  readonly digits: string;
  readonly value: number;
  /** The number with its unit, when that is one of length. */
  readonly length?: { readonly text: string; readonly metres: number };
}

function quantityOf([text, digits = "", unit]: readonly string[], start: number): Quantity {
  const value = readNumber(digits) ?? NUMBER_WORDS.indexOf(digits) + 2;
  const length = unit && text ? { text, metres: withoutNoise(value * (/^[kキ]/.test(unit) ? 1000 : 1)) } : undefined;
  return { start, digits, value, length };
}

export function quantitiesIn(text: string): Quantity[] {
  return [...lower(text).matchAll(QUANTITIES)].map((match) => quantityOf(match, match.index));
}

/** The quantity that the whole text is, if it is one. */
export function readQuantity(text: string): Quantity | undefined {
  const match = ONE_QUANTITY.exec(lower(text));
  return match ? quantityOf(match, 0) : undefined;
}

export type Conjunction = "and" | "or";

/** What may stand between the items of a list. "A or B" asks something else than "A and B". */
export const SEPARATORS: Readonly<Record<Conjunction, RegExp>> = {
  and: /,? and |, ?|、 ?|と/,
  or: /,? or |, ?|、 ?/,
};

export const POINT = /^-?\d{1,2}\.\d+, ?-?\d{1,3}\.\d+$/;
