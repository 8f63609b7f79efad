import type { LineString, MultiPolygon, Polygon } from "geojson";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import type { LegStep } from "./leg-steps.ts";

export const TRAVEL_MODES = ["walk", "bike", "drive", "transit"] as const;
export type TravelMode = (typeof TRAVEL_MODES)[number];

export interface Travel {
  readonly metres: number;
  readonly seconds: number;
}

export interface Leg extends Travel {
  readonly line: LineString;
  /** What the leg is known to pass, out of `AVOIDABLE`. */
  readonly uses?: readonly string[];
  /** The turns of a leg along streets, or the walks and rides of one by transit, in order. */
  readonly steps?: readonly LegStep[];
  /** For a leg by a timetable: the latest time to set out, and the time of arrival. `seconds` lies between them. */
  readonly depart?: Date;
  readonly arrive?: Date;
  /** Whether this leg's figures come from distance alone, although the router has data elsewhere. */
  readonly estimated?: boolean;
}

export interface RouteRequest {
  /** The start, any stops on the way, and the end. */
  readonly points: readonly LatLng[];
  readonly mode: TravelMode;
  readonly departAt?: Date;
  readonly arriveBy?: Date;
  /** Asks for the last connection of the service day that `departAt` falls in. That day runs past midnight. */
  readonly last?: boolean;
  readonly avoid?: readonly string[];
}

export const AVOIDABLE = ["tolls", "highways", "ferries"] as const;

/** A part of a request that not every router can take into account. */
export type Condition = (typeof AVOIDABLE)[number] | "stairs" | "departAt" | "arriveBy" | "last";

/** Travel along a network. */
export interface Router {
  readonly name: string;
  /** Whether figures for this mode come from distance alone, for want of data. By default they do not. */
  estimates?(mode: TravelMode, points?: readonly LatLng[]): boolean;
  /** The conditions that `route` takes into account for this mode. By default, none. */
  honours?(mode: TravelMode, points?: readonly LatLng[]): readonly Condition[];
  /** Where cells are billed or slow: the largest matrix to ask for when routing a few pairs would do. By default, any. */
  affordableCells?(mode: TravelMode, points?: readonly LatLng[]): number | undefined;
  /** One leg between each two points, or `undefined` when there is no way. */
  route(request: RouteRequest, context: CallContext): Promise<readonly Leg[] | undefined>;
  /** Up to `count` different ways, the one that `route` gives first. None when there is no way. */
  alternatives?(request: RouteRequest, count: number, context: CallContext): Promise<readonly (readonly Leg[])[]>;
  /**
   * A row for each origin and a cell for each destination, which is `null` when there is no way.
   * By a timetable, the time counts from `departAt` (by default now), so it includes the wait.
   */
  matrix(
    origins: readonly LatLng[],
    destinations: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
    departAt?: Date,
  ): Promise<(Travel | null)[][]>;
  /** The area that can be reached within the time. */
  area?(
    origin: LatLng,
    minutes: number,
    mode: TravelMode,
    context: CallContext,
    departAt?: Date,
  ): Promise<Polygon | MultiPolygon>;
}
