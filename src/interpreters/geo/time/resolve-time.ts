import { StepError } from "../../../kit/steps.ts";
import type { LatLng } from "../../../kit/values.ts";
import type { ResolvedTime } from "./read-moment.ts";

const LONGEST_TEXT = 100;

/** The IANA time zone at a point. */
export async function timezoneAt({ lat, lng }: LatLng): Promise<string> {
  const { default: lookUp } = await import("@photostructure/tz-lookup");
  return lookUp(lat, lng);
}

/** The moment that some words stand for, seen from `now` in `timezone`. Fails unless every word is understood. */
export async function resolveTime(text: string, from: { now: Date; timezone: string }): Promise<ResolvedTime> {
  const { readMoment } = await import("./read-moment.ts");
  const moment = text.length <= LONGEST_TEXT ? readMoment(text, from.now, from.timezone) : undefined;
  if (moment) return moment;
  throw new StepError(
    `${JSON.stringify(text.slice(0, LONGEST_TEXT))} is not a time. Write one like "18:00", "tomorrow", "saturday 18:00", "+2d" or "2027-04-02T18:00".`,
    { code: "invalid_argument" },
  );
}
