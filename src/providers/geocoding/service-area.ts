import { OptionsError } from "../../runtime/errors.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { type Entry, type Gazetteer, isInside } from "./gazetteer/gazetteer.ts";
import { isSettlement, liesIn } from "./gazetteer/read-name.ts";
import type { Candidate } from "./geocoder.ts";
import { loadLandmarks } from "./landmarks/landmarks.ts";
import { search } from "./landmarks/search.ts";

/** The name of a town, a region or a country, or a box as west, south, east and north in degrees. */
type AreaInput = string | readonly [west: number, south: number, east: number, north: number];

/** Where an app's users mean, unless they say otherwise. */
export interface ServiceArea {
  /** It is missing for a box. */
  readonly name?: { readonly en: string; readonly ja: string };
  /** It is missing for a country or a region, whose centre is near nothing in particular. */
  readonly centre?: LatLng;
  holds(place: Candidate): boolean;
}

const FARTHEST_TOWN_M = 100_000;
/** A box that is wider than this has no centre worth searching around. */
const LOCAL_M = 150_000;

/** Throws `OptionsError` for a name that the gazetteer lacks, or a box that is not on Earth. */
export async function readServiceArea(input: AreaInput): Promise<ServiceArea> {
  if (typeof input !== "string") return boxArea(input);
  if (/^[-+\d\s.,]+$/.test(input)) return boxArea(input.split(",").map((part) => Number.parseFloat(part)));
  const landmarks = await loadLandmarks();
  const { entries, weak, townOnly } = search(landmarks, input);
  // Of Kyoto the prefecture and Kyoto the city, the likelier comes first.
  const [area] = entries;
  if (!area || weak || townOnly) {
    const hint = area ? ` Did you mean ${area.name}?` : "";
    throw new OptionsError(`The area "${input}" is not known.${hint} Give a town, a region, a country or W,S,E,N.`);
  }
  return {
    name: { en: area.name, ja: area.ja ?? area.name },
    centre: isSettlement(area) ? { lat: area.lat, lng: area.lng } : undefined,
    holds: (place) => holds(landmarks.gazetteer, area, place),
  };
}

function holds(gazetteer: Gazetteer, area: Entry, place: Candidate): boolean {
  const id = place.$match?.region ?? place.$match?.country;
  const around = id === undefined ? undefined : gazetteer.entry(Number(id));
  // Japan is not outside Kyoto.
  if (around && isVast(place) && isInside(area, around)) return true;
  if (isSettlement(area)) return liesIn({ ...area, id: -1, parent: undefined, lat: place.lat, lng: place.lng }, area);
  const known = around ?? gazetteer.nearestTown(place, FARTHEST_TOWN_M);
  return known !== undefined && isInside(known, area);
}

function isVast({ precision }: Candidate): boolean {
  return precision === "region" || precision === "country";
}

function boxArea(edges: readonly number[]): ServiceArea {
  const [west = 0, south = 0, east = 0, north = 0] = edges;
  const isOnEarth = Math.abs(west) <= 180 && Math.abs(east) <= 180 && south >= -90 && north <= 90;
  if (edges.length !== 4 || !isOnEarth || !(south < north) || west === east)
    throw new OptionsError("Give the area as W,S,E,N, longitudes first, such as 135.6,34.9,135.9,35.2.");
  // A box whose west edge is east of its east edge crosses the date line.
  const eastOf = (lng: number): number => (lng < west ? lng + 360 : lng) - west;
  const centre = { lat: (south + north) / 2, lng: ((west + eastOf(east) / 2 + 540) % 360) - 180 };
  return {
    centre: metresBetween(centre, { lat: north, lng: west }) <= LOCAL_M ? centre : undefined,
    holds: ({ lat, lng }) => lat >= south && lat <= north && eastOf(lng) <= eastOf(east),
  };
}
