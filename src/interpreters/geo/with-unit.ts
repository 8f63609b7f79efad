import type { z } from "zod";
import { numberOf } from "../../kit/values.ts";

/** Only a unit that the argument is in anyway. Dropping any other, as in `2時間` for minutes, would change the amount. */
const UNITS = {
  people: /\s*(?:人|名様?|people|persons?|adults?|guests?)\s*$/i,
  nights: /\s*(?:泊|nights?)\s*$/i,
  days: /\s*(?:日間|days?)\s*$/i,
  minutes: /\s*(?:分間?|min(?:ute)?s?)\s*$/i,
  metres: /\s*(?:[mｍ]|メートル|met(?:er|re)s?)\s*$/,
};

/**
 * A number that may also be written with its unit, as `"4人"` is. Models still see a plain number.
 * For optional arguments only: Zod counts whatever has a `catch` as optional.
 */
export function withUnit(unit: keyof typeof UNITS, number: z.ZodNumber): z.ZodType<number> {
  const bare = (given: unknown): unknown =>
    (typeof given === "string" ? numberOf(given.replace(UNITS[unit], "")) : undefined) ?? given;
  return number.catch(({ value }) => bare(value) as number).pipe(number);
}
