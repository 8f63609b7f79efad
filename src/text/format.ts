import { messages } from "../messages/index.ts";
import { withoutNoise } from "./amount.ts";

/** To twelve digits, since sums gather more noise than one operation does. */
export function numberText(value: number): string {
  return String(withoutNoise(value, 12));
}

/**
 * `1 h 5 min`, to the minute. Any time at all is at least one minute.
 *
 * @example
 * durationText(65, context.language);
 */
export function durationText(minutes: number, language: string): string {
  const whole = minutes > 0 ? Math.max(1, Math.round(minutes)) : 0;
  return messages(language).units.duration(Math.floor(whole / 60), whole % 60);
}

/**
 * `850 m` or `1.2 km`.
 *
 * @example
 * distanceText(1234); // "1.2 km"
 */
export function distanceText(metres: number): string {
  return metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;
}
