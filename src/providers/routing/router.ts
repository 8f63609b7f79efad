import type { LineString, MultiPolygon, Polygon } from "geojson";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";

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
}

export interface RouteRequest {
  /** The start, any stops on the way, and the end. */
  readonly points: readonly LatLng[];
  readonly mode: TravelMode;
  readonly departAt?: Date;
  readonly arriveBy?: Date;
  readonly avoid?: readonly string[];
}

export const AVOIDABLE = ["tolls", "highways", "ferries"] as const;

/** A part of a request that not every router can take into account. */
export type Condition = (typeof AVOIDABLE)[number] | "departAt" | "arriveBy";

/** Travel along a network. */
export interface Router {
  readonly name: string;
  /** Whether figures for this mode come from distance alone, for want of data. By default they do not. */
  estimates?(mode: TravelMode): boolean;
  /** The conditions that `route` takes into account for this mode. By default, none. */
  honours?(mode: TravelMode): readonly Condition[];
  /** One leg between each two points, or `undefined` when there is no way. */
  route(request: RouteRequest, context: CallContext): Promise<readonly Leg[] | undefined>;
  /** A row for each origin and a cell for each destination, which is `null` when there is no way. */
  matrix(
    origins: readonly LatLng[],
    destinations: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<(Travel | null)[][]>;
  /** The area that can be reached within the time. */
  area?(origin: LatLng, minutes: number, mode: TravelMode, context: CallContext): Promise<Polygon | MultiPolygon>;
}
