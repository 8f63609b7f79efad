import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween, type Place } from "../../runtime/values/place.ts";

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
  /** Its name is only like the one asked for. With `mistyped`, it differs by a letter or two. */
  readonly weak?: boolean;
  readonly mistyped?: boolean;
  /** It is little known and its name is common, so it is only likely to be meant by someone near it. */
  readonly minor?: boolean;
  /** It lies outside the service area, which may have a name. */
  readonly outside?: { readonly area?: string };
  /** It is the right place, but its point is that of something a few kilometres off. */
  readonly rough?: boolean;
  /** It is one of the user's places. */
  readonly own?: boolean;
  /** A built-in landmark's names, by which the user's places may know it. */
  readonly names?: readonly string[];
};

/** `$match` cannot collide with a column, as no handle has a `$`. It never reaches a step. */
export type Candidate = Place & { readonly $match?: Match };

export function matched(place: Candidate, $match: Match): Candidate {
  return { ...place, $match: { ...place.$match, ...$match } };
}

/** How much speaks against a candidate: 0 when nothing does. */
export function doubtsAbout({ $match = {} }: Candidate): number {
  const { inexact, weak, areaUnchecked, namesake, outside } = $match;
  return (inexact || weak ? 2 : 0) + (areaUnchecked || namesake ? 1 : 0) + (outside ? 1 : 0);
}

/** How much likelier a place is to be meant for being near a point, in powers of ten. */
export function nearness(place: LatLng, near: LatLng | undefined): number {
  const km = near ? metresBetween(near, place) / 1000 : Number.POSITIVE_INFINITY;
  return 2 / (1 + (km / 30) ** 2) + 0.5 / (1 + (km / 500) ** 2);
}

/** Names to coordinates and back. */
export interface Geocoder {
  readonly name: string;
  /** The places that the name may mean, likeliest first; none when it is unknown. */
  geocode(query: GeocodeQuery, context: CallContext): Promise<readonly Candidate[]>;
  reverse?(point: LatLng, context: CallContext): Promise<Place | undefined>;
  /** Names that are like one which `geocode` did not find, the likest first. */
  nearMatches?(query: GeocodeQuery, context: CallContext): Promise<readonly string[]>;
}
