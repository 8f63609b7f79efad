import type { LatLng } from "../values/place.ts";
import type { Value } from "../values/value.ts";

/** The conditions of a request, which are `None` until a step sets them. */
export const SLOTS = ["QUERY", "TO", "FROM", "WHEN", "PARTY", "BUDGET"] as const;

/** What surrounds a request. A saved program takes these from its caller. */
export const CONTEXT_VARIABLES = ["QUESTION", "GPS", "NOW", "PREVIOUS"] as const;

export const START_VARIABLES: ReadonlySet<string> = new Set([...SLOTS, ...CONTEXT_VARIABLES]);

/** The caller's own places. It starts as `None` when there are any, and becomes their table for a line that names it. */
export const OWN_PLACES = "PLACES";

export function isUnreadPlaces([name, value]: readonly [string, Value]): boolean {
  return name === OWN_PLACES && value === null;
}

export interface Start {
  readonly question?: string;
  readonly location?: LatLng;
  readonly now: Date;
  readonly timezone: string;
  readonly previous?: Value;
  /** The caller's tables and variables. */
  readonly given?: Iterable<readonly [string, Value]>;
}

/** The variables that a program finds already set. */
export function startVariables({ question, location, now, timezone, previous, given = [] }: Start): Map<string, Value> {
  const context: Record<(typeof CONTEXT_VARIABLES)[number], Value> = {
    QUESTION: question ?? null,
    GPS: location ? { lat: location.lat, lng: location.lng } : null,
    NOW: localIso(now, timezone),
    PREVIOUS: previous ?? null,
  };
  return new Map<string, Value>([...SLOTS.map((slot) => [slot, null] as const), ...Object.entries(context), ...given]);
}

// Making a formatter takes far longer than a short run does.
let lastFormatter: { timezone: string; format: Intl.DateTimeFormat } | undefined;

/** ISO text with the zone's own clock time and offset, so that its date is the caller's date. */
export function localIso(instant: Date, timezone: string): string {
  if (timezone === "UTC") return `${instant.toISOString().slice(0, 19)}+00:00`;
  if (lastFormatter?.timezone !== timezone) {
    lastFormatter = {
      timezone,
      format: new Intl.DateTimeFormat("en-US", { timeZone: timezone, timeZoneName: "longOffset" }),
    };
  }
  const [, sign = "+", hours = "00", minutes = "00"] =
    /GMT([+-])(\d\d):(\d\d)/.exec(lastFormatter.format.format(instant)) ?? [];
  const offsetMs = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  return `${new Date(instant.getTime() + offsetMs).toISOString().slice(0, 19)}${sign}${hours}:${minutes}`;
}
