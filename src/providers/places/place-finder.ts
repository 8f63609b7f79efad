import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";

export interface PlaceSearch {
  /** A kind of place or a name: `cafe`, `カフェ`, `amenity=cafe`, `Starbucks`. */
  readonly query: string;
  readonly near: LatLng;
  /** Without it, the finder looks as far as it reasonably can. */
  readonly radiusM?: number;
  /** `Infinity` asks for all. A finder that has to stop short warns with `more_places`. */
  readonly max: number;
}

/** Points in memory, by great-circle distance. */
export interface PointSearch<Point> {
  readonly size: number;
  /** Nearest first. */
  nearest(from: LatLng, options: { max: number; radiusM?: number; except?: (point: Point) => boolean }): Point[];
  /** In any order. */
  within(from: LatLng, radiusM: number): Point[];
}

/** The matches of a query that a finder has in memory, so that many points can be answered without a request each. */
export interface HeldPlaces {
  readonly index: PointSearch<Place>;
  /** Whether the index is the answer around this point. Elsewhere, ask `search`. */
  covers(point: LatLng): boolean;
}

/** What may be asked about one place. Some sources charge by the fact. */
export const PLACE_FIELDS = ["address", "kind", "hours", "price", "phone", "url", "description"] as const;
export type PlaceField = (typeof PLACE_FIELDS)[number];

/** A finder's own record of a place that is known by name and position, with at least `fields` where it has them. */
export type PlaceDetails = (
  place: Place,
  fields: readonly PlaceField[],
  context: CallContext,
) => Promise<Place | undefined>;

/** Places of a kind around a point. */
export interface PlaceFinder {
  readonly name: string;
  /** Nearest first, and none outside the radius. Hours, where known, are text in `opening_hours`. */
  search(search: PlaceSearch, context: CallContext): Promise<readonly Place[]>;
  readonly details?: PlaceDetails;
  held?(query: string, context: CallContext): Promise<HeldPlaces>;
}
