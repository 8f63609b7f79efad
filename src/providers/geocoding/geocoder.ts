import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";

export interface GeocodeQuery {
  readonly name: string;
  /** The name of the area to look in. */
  readonly within?: string;
  /** Among places of the same name, prefer one near here. */
  readonly near?: LatLng;
}

/** How well a place answers a query. */
type Match = {
  /** How often the name means this place, in powers of ten. Without it, the order of the places counts. */
  readonly prominence?: number;
  /** Ids for the country and the region, which tie together the places that share them. */
  readonly country?: string;
  readonly region?: string;
  /** The place is only like the one asked for, or only the town around it. */
  readonly inexact?: boolean;
  /** The area to look in was not recognised, so the place may lie outside it. */
  readonly areaUnchecked?: boolean;
  /** The name sounds like a landmark's, and the place is only called the same. */
  readonly namesake?: boolean;
};

/** `$match` cannot collide with a column, as no handle has a `$`. It never reaches a step. */
export type Candidate = Place & { readonly $match?: Match };

export function matched(place: Place, $match: Match): Candidate {
  return { ...place, $match };
}

/** How much speaks against a candidate: 0 when nothing does. */
export function doubtsAbout({ $match = {} }: Candidate): number {
  return ($match.inexact ? 2 : 0) + ($match.areaUnchecked || $match.namesake ? 1 : 0);
}

/** Names to coordinates and back. */
export interface Geocoder {
  readonly name: string;
  /** The places that the name may mean, likeliest first; none when it is unknown. */
  geocode(query: GeocodeQuery, context: CallContext): Promise<readonly Candidate[]>;
  reverse?(point: LatLng, context: CallContext): Promise<Place | undefined>;
}
