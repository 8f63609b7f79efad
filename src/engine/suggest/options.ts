import { z } from "zod";
import { type RunOptions, runFields, runOptionsSchema } from "../../options.ts";
import type { Result, Warning } from "../../runtime/results/result.ts";

export interface SuggestOptions extends Pick<RunOptions, "location" | "now" | "language" | "signal" | "access"> {
  /** Used only without a `location`, whose own time zone comes first. */
  readonly timezone?: string;
  /** The last reply's `state`. Without it, everything that holds is due. */
  readonly state?: string;
  /** Where the user is going next, soonest first. Programs with an `ahead` trigger read up on each. */
  readonly stops?: readonly Stop[];
}

export interface Stop {
  readonly name: string;
  readonly lat: number;
  readonly lng: number;
}

export interface Suggestion {
  /** The saved program's. */
  readonly name: string;
  /** Its summary, as a title. */
  readonly summary: string;
  readonly result: Result;
}

export interface Suggestions {
  /** A program that found nothing is left out. One that failed is here, with its `error`. */
  readonly suggestions: readonly Suggestion[];
  /** What has fired, sealed. Send it with the next check. */
  readonly state: string;
  /** For the developer: a trigger or a look-ahead that did not work. */
  readonly warnings?: readonly Warning[];
}

const MAX_STATE_CHARACTERS = 65_536;
const MAX_STOPS = 10;

const { location, now, language, timezone } = runFields;
const stop = z.object({
  name: z.string().trim().min(1).max(200),
  lat: z.number().min(-90).max(90),
  lng: z.number().min(-180).max(180),
});

export const suggestBody = z.strictObject({
  location,
  now,
  language,
  timezone,
  state: z.string().max(MAX_STATE_CHARACTERS, `is longer than ${MAX_STATE_CHARACTERS} characters`).optional(),
  stops: z.array(stop).max(MAX_STOPS).optional(),
});

/** A call made under a key's rights always carries `onEvent`, though a check has no events. */
export const suggestOptionsSchema = suggestBody.extend(
  runOptionsSchema.pick({ now: true, signal: true, access: true, onEvent: true }).shape,
);
