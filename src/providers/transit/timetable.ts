// A timetable as it is stored: plain JSON, in which a number that names another record is its index.

import type { LatLng } from "../../runtime/values/place.ts";
import type { Fare, Vehicle } from "../routing/leg-steps.ts";

export interface Name {
  readonly text: string;
  /** By lower-case language tag. `ja-hrkt` is the reading in kana. */
  readonly translations?: Readonly<Record<string, string>>;
}

export interface Feed {
  /** Who runs its services. */
  readonly name: string;
  readonly url?: string;
  readonly timezone: string;
  /** Dates are `YYYY-MM-DD` throughout. */
  readonly firstDate: string;
  readonly lastDate: string;
  readonly tickets: readonly Ticket[];
  /** The tickets for each `fareKey`. */
  readonly fareRules: Readonly<Record<string, readonly number[]>>;
}

export interface Ticket extends Fare {
  readonly agency?: string;
  /** How many changes it allows, and for how long. Absent means no limit. */
  readonly changes?: number;
  readonly validSeconds?: number;
  /** The zones that a journey must pass, no more and no fewer. */
  readonly zones?: readonly string[];
}

export interface Stop extends LatLng {
  readonly id: string;
  readonly name: Name;
  readonly station?: number;
  readonly platform?: string;
  readonly zone?: string;
}

interface Route {
  readonly id: string;
  readonly feed: number;
  readonly agency?: string;
  readonly name: Name;
  readonly vehicle: Vehicle;
}

export interface Calendar {
  readonly feed: number;
  /** `days` starts with Monday. */
  weekly?: { readonly days: readonly boolean[]; readonly from: string; readonly to: string };
  readonly exceptions: Record<string, boolean>;
}

export interface Call {
  readonly stop: number;
  readonly boards: boolean;
  readonly alights: boolean;
  readonly headsign?: Name;
}

/** `start` is in seconds from the start of the service day. `headway` is set when the times are only typical. */
type Trip = readonly [start: number, timing: number, calendar: number, headway?: number];

/** The trips of a route that make the same calls. */
export interface Pattern {
  readonly route: number;
  readonly calls: readonly Call[];
  readonly headsign?: Name;
  readonly shape?: number;
  /** Each has the arrival and the departure at every call, in seconds from a trip's start. */
  readonly timings: number[][];
  readonly trips: Trip[];
}

/** The time that a change needs, walk included, or `null` where it is not possible. */
type Transfer = readonly [from: number, to: number, seconds: number | null];

export interface Timetable {
  readonly feeds: Feed[];
  readonly stops: Stop[];
  readonly routes: Route[];
  readonly calendars: Calendar[];
  readonly patterns: Pattern[];
  /** Encoded polylines. */
  readonly shapes: string[];
  readonly transfers: Transfer[];
}

/** The record that another one names. */
export function at<T>(records: ArrayLike<T>, index: number): T {
  return records[index] as T;
}

export function nameIn({ text, translations }: Name, language: string): string {
  return translations?.[language] ?? text;
}

/** An empty part stands for any. */
export function fareKey(route: string, origin: string, destination: string): string {
  return `${route}\t${origin}\t${destination}`;
}
