import type { LineString } from "geojson";
import type { LatLng } from "../../runtime/values/place.ts";

interface Stretch {
  readonly metres: number;
  readonly seconds: number;
  readonly geometry: LineString;
}

export type Maneuver =
  | "depart"
  | "arrive"
  | "straight"
  | `${"slight_" | "" | "sharp_" | "keep_" | "ramp_" | "exit_"}${"left" | "right"}`
  | "u_turn"
  | "merge"
  | "roundabout"
  | "ferry"
  | "stairs"
  | "escalator"
  | "elevator";

/** A maneuver, and the stretch of street from it to the next one. */
export interface Turn extends Stretch {
  readonly kind: "turn";
  readonly maneuver: Maneuver;
  readonly street?: string;
  /** Which exit of a roundabout to take, counting from 1. */
  readonly exit?: number;
  /** The provider's own wording, in the caller's language. */
  readonly instruction?: string;
}

export interface TransitStop extends LatLng {
  /** In the caller's language, where the timetable has it. */
  readonly name: string;
  readonly platform?: string;
}

/** A walk to, from or between stops. */
export interface Walk extends Stretch {
  readonly kind: "walk";
  /** Absent on the walk to the leg's end. */
  readonly to?: TransitStop;
  /** Whether it is a straight line, for want of streets. */
  readonly estimated?: boolean;
  readonly turns?: readonly Turn[];
}

export type Vehicle = "bus" | "tram" | "subway" | "train" | "ferry" | "cable_car" | "monorail" | "other";

export interface Fare {
  readonly amount: number;
  /** An ISO 4217 code. */
  readonly currency: string;
}

/** One vehicle, from boarding to getting off. */
export interface Ride extends Stretch {
  readonly kind: "ride";
  readonly vehicle: Vehicle;
  /** The line's number or name, as its signs show it. */
  readonly line: string;
  readonly headsign?: string;
  readonly from: TransitStop;
  readonly to: TransitStop;
  readonly depart: Date;
  readonly arrive: Date;
  /** How many stops later to get off. */
  readonly stops: number;
  /** What is paid on boarding: nothing when an earlier ride's ticket covers this one. Absent when unknown. */
  readonly fare?: Fare;
  /** For a line that runs at intervals rather than at set times: the interval. Its times are then approximate. */
  readonly headwaySeconds?: number;
}

export type LegStep = Turn | Walk | Ride;
