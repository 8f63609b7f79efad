import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";
import type { PlaceDetails } from "./place-finder.ts";

export interface RestaurantSearch {
  /** A cuisine, a dish or a name. Without it, any restaurant. */
  readonly query?: string;
  readonly near: LatLng;
  readonly radiusM: number;
  readonly max: number;
}

/** A restaurant, with whatever its finder knows of the fields that a request's conditions are checked against. */
export type Restaurant = Place & {
  readonly opening_hours?: string | null;
  /** The largest party that it takes. This says nothing of free tables. */
  readonly max_party?: number | null;
  /** The least that one person usually spends, in the local currency. */
  readonly price_from?: number | null;
};

/** Restaurants with prices and links. */
export interface RestaurantFinder {
  readonly name: string;
  /** Nearest first, or `undefined` where the finder has no coverage. */
  search(search: RestaurantSearch, context: CallContext): Promise<readonly Restaurant[] | undefined>;
  readonly details?: PlaceDetails;
}
