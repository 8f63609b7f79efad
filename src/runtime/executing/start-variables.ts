import type { Attribution } from "../steps/context.ts";
import type { LatLng } from "../values/place.ts";
import { Table } from "../values/table.ts";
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

/** The variable that holds the value of the turn at this position in the history. */
export const turnVariable = (position: number): string => `TURN${position + 1}`;

/** What is known of a value that came from the history. */
export interface EarlierValue {
  readonly truncated: boolean;
  readonly attributions: readonly Attribution[];
}

interface Variables {
  readonly variables: ReadonlyMap<string, Value>;
  readonly earlier?: ReadonlyMap<string, EarlierValue>;
}

/** The caller's own tables and variables, apart from the conversation and the other starting ones. */
export function givenVariables({ variables, earlier }: Variables): [string, Value][] {
  return [...variables].filter(
    ([name, value]) => !START_VARIABLES.has(name) && !earlier?.has(name) && !isUnreadPlaces([name, value]),
  );
}

/** The caller's own tables, which a question may be about without saying so. */
export function givenTables({ variables, earlier }: Variables): Map<string, Table> {
  const tables = [...variables].filter((entry): entry is [string, Table] => entry[1] instanceof Table);
  return new Map(tables.filter(([name]) => name !== "PREVIOUS" && !earlier?.has(name)));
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
