import { hoursTextOf } from "./hours-columns.ts";
import { type OpenInterval, type Period, within } from "./intervals.ts";

export const LONGEST_TEXT = 2_000;
/** Japanese, or its wave dash, anywhere but in the quoted comments that OpenStreetMap's syntax allows. */
const isJapanese = (text: string): boolean =>
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}~〜]/u.test(text.replace(/"[^"]*"/g, ""));

/**
 * When a row's place is open within a period, in order and cut to the period. Gives `undefined` when the row has no
 * hours, when any of their text is not understood, or when they leave part of this period open to doubt.
 */
export async function openIntervals(
  row: Readonly<Record<string, unknown>>,
  period: Period,
): Promise<OpenInterval[] | undefined> {
  const { hours, closed, days } = hoursTextOf(row);
  if (hours + closed + days === "" || (hours + closed + days).length > LONGEST_TEXT) return undefined;
  const plain = hours.normalize("NFKC");
  const intervals =
    closed || days || isJapanese(plain)
      ? await (await import("./japanese-intervals.ts")).japaneseIntervals({ hours, closed, days }, period)
      : (await import("./osm-intervals.ts")).osmIntervals(plain, period);
  return intervals && within(period, intervals);
}
