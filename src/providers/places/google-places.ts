import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import { metresBetween, type Place } from "../../runtime/values/place.ts";
import { GOOGLE_ATTRIBUTION } from "../google.ts";
import { fetchJson } from "../http.ts";
import { Service } from "../service.ts";
import { googlePeriods, hoursText } from "./google-hours.ts";
import { nearestFirst } from "./nearest-first.ts";
import type { PlaceFinder } from "./place-finder.ts";
import { onlyCategories, readQuery } from "./place-query.ts";
import { radiusUpTo, warnOfMore, warnOfReach } from "./warnings.ts";

const NAME = "Google Places";
const WIDEST_M = 50_000;
const PAGE_SIZE = 20;
const MOST_PAGES = 3;

const found = z.object({
  displayName: z.object({ text: z.string() }).optional(),
  formattedAddress: z.string().optional(),
  location: z.object({ latitude: z.number().default(0), longitude: z.number().default(0) }),
  businessStatus: z.string().optional(),
  rating: z.number().optional(),
  userRatingCount: z.number().optional(),
  priceLevel: z.string().optional(),
  googleMapsUri: z.string().optional(),
  regularOpeningHours: z.object({ periods: googlePeriods.optional() }).optional(),
});
// Nothing found is `{}`, so only a strict schema can tell it from some other JSON.
const page = z.union([
  z.object({ places: z.array(found), nextPageToken: z.string().optional() }),
  z.strictObject({ places: z.undefined().optional(), nextPageToken: z.string().optional() }),
]);
const FIELDS = Object.keys(found.shape).map((field) => `places.${field}`);

/** Kinds that Google has types for go to Nearby Search, and everything else to Text Search. Its terms allow no cache. */
export function googlePlaces({ key, baseUrl }: { key: string; baseUrl: string }): PlaceFinder["search"] {
  const service = new Service({ name: NAME, attribution: GOOGLE_ATTRIBUTION, secrets: [key] });

  function post(
    method: "searchText" | "searchNearby",
    request: object,
    context: CallContext,
  ): Promise<z.output<typeof page>> {
    const body = JSON.stringify({ ...request, languageCode: context.language, rankPreference: "DISTANCE" });
    const mask = method === "searchText" ? [...FIELDS, "nextPageToken"] : FIELDS;
    const headers = { "content-type": "application/json", "x-goog-api-key": key, "x-goog-fieldmask": mask.join(",") };
    return service.call(body, context, (signal) =>
      fetchJson(`${baseUrl}/v1/places:${method}`, { method: "POST", headers, body, signal, redirect: "manual" }, page),
    );
  }

  return async (search, context) => {
    const { query, near, max } = search;
    const radius = radiusUpTo(WIDEST_M, search.radiusM ?? WIDEST_M, NAME, context);
    const circle = { center: { latitude: near.lat, longitude: near.lng }, radius };
    const readings = readQuery(query);
    const kinds = onlyCategories(readings);
    const types = kinds?.every(({ google }) => google.length > 0) ? kinds.flatMap(({ google }) => google) : undefined;
    const textQuery = readings[0]?.tag?.value.replaceAll("_", " ") ?? (query.includes("=") ? kinds?.[0]?.id : query);

    const places: Place[] = [];
    let received = 0;
    let pageToken: string | undefined;
    for (let pages = 1; ; pages++) {
      const reply = await (types
        ? post(
            "searchNearby",
            { includedTypes: types, maxResultCount: PAGE_SIZE, locationRestriction: { circle } },
            context,
          )
        : post("searchText", { textQuery, pageSize: PAGE_SIZE, pageToken, locationBias: { circle } }, context));
      const given = reply.places ?? [];
      received += given.length;
      places.push(...given.filter(({ businessStatus }) => !businessStatus?.startsWith("CLOSED")).map(placeOf));
      pageToken = reply.nextPageToken;
      const isPastRadius = places.some((place) => metresBetween(near, place) > radius);
      if (places.length >= max || isPastRadius) break;
      if (pageToken && pages < MOST_PAGES) continue;
      if (pageToken || received === PAGE_SIZE * (types ? 1 : MOST_PAGES)) warnOfMore(NAME, received, context);
      break;
    }
    if (places.length === 0 && search.radiusM === undefined) warnOfReach(NAME, radius, context);
    return nearestFirst(places, search);
  };
}

function placeOf(place: z.output<typeof found>): Place {
  const { latitude: lat, longitude: lng } = place.location;
  const periods = place.regularOpeningHours?.periods;
  return {
    name: place.displayName?.text ?? place.formattedAddress ?? `${lat},${lng}`,
    lat,
    lng,
    address: place.formattedAddress ?? null,
    rating: place.rating ?? null,
    reviews: place.userRatingCount ?? null,
    price_level: place.priceLevel?.replace("PRICE_LEVEL_", "").toLowerCase() ?? null,
    opening_hours: periods ? hoursText(periods) : null,
    url: place.googleMapsUri ?? null,
  };
}
