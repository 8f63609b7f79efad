import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import { metresBetween, type Place } from "../../runtime/values/place.ts";
import { GOOGLE_ATTRIBUTION } from "../google.ts";
import { fetchJson } from "../http.ts";
import { Service } from "../service.ts";
import { isKindOf } from "./categories.ts";
import { googlePeriods, hoursText } from "./google-hours.ts";
import { nearestFirst } from "./nearest-first.ts";
import type { PlaceField, PlaceFinder, PlaceSearch } from "./place-finder.ts";
import { onlyCategories, readQuery, type Wanted } from "./place-query.ts";
import { SAME_SITE_M, samePlaceAmong } from "./same-name.ts";
import { radiusUpTo, warnOfMore, warnOfReach } from "./warnings.ts";

const NAME = "Google Places";
const WIDEST_M = 50_000;
const PAGE_SIZE = 20;
const MOST_PAGES = 3;
const CANDIDATES = 5;

const listed = z.object({
  displayName: z.object({ text: z.string() }).optional(),
  formattedAddress: z.string().optional(),
  location: z.object({ latitude: z.number().default(0), longitude: z.number().default(0) }),
  businessStatus: z.string().optional(),
  rating: z.number().optional(),
  userRatingCount: z.number().optional(),
  priceLevel: z.string().optional(),
  googleMapsUri: z.string().optional(),
  regularOpeningHours: z.object({ periods: googlePeriods.optional() }).optional(),
  attributions: z.array(z.object({ provider: z.string().optional(), providerUri: z.string().optional() })).optional(),
});
const text = z.object({ text: z.string() }).optional();
const found = listed.extend({
  primaryTypeDisplayName: text,
  nationalPhoneNumber: z.string().optional(),
  websiteUri: z.string().optional(),
  editorialSummary: text,
});
// Nothing found is `{}`, so only a strict schema can tell it from some other JSON.
const page = z.union([
  z.object({ places: z.array(found), nextPageToken: z.string().optional() }),
  z.strictObject({ places: z.undefined().optional(), nextPageToken: z.string().optional() }),
]);
type Field = keyof typeof found.shape;
const LISTED = Object.keys(listed.shape);
/** The dearest field in a request sets its price. These are all at the Pro rate. */
const BASIC: readonly Field[] = [
  "displayName",
  "formattedAddress",
  "location",
  "businessStatus",
  "googleMapsUri",
  "attributions",
  "primaryTypeDisplayName",
];
const DEAR: Partial<Record<PlaceField, Field>> = {
  hours: "regularOpeningHours",
  price: "priceLevel",
  phone: "nationalPhoneNumber",
  url: "websiteUri",
  description: "editorialSummary",
};
/** A name that Google spells another way is believed only this close to where the place was thought to be. */
const SAME_PIN_M = 30;

/** Kinds that Google has types for go to Nearby Search, and everything else to Text Search. Its terms allow no cache. */
export function googlePlaces({
  key,
  baseUrl,
}: {
  key: string;
  baseUrl: string;
}): Required<Pick<PlaceFinder, "search" | "details">> {
  const service = new Service({ name: NAME, attribution: GOOGLE_ATTRIBUTION, secrets: [key] });

  async function post(
    method: "searchText" | "searchNearby",
    request: object,
    context: CallContext,
    fields: readonly string[] = LISTED,
  ): Promise<z.output<typeof page>> {
    const body = JSON.stringify({ ...request, languageCode: context.language });
    const mask = [...fields.map((field) => `places.${field}`), ...(method === "searchText" ? ["nextPageToken"] : [])];
    const headers = { "content-type": "application/json", "x-goog-api-key": key, "x-goog-fieldmask": mask.join(",") };
    const reply = await service.call(mask + body, context, (signal) =>
      fetchJson(`${baseUrl}/v1/places:${method}`, { method: "POST", headers, body, signal, redirect: "manual" }, page),
    );
    for (const { provider, providerUri } of (reply.places ?? []).flatMap(({ attributions = [] }) => attributions)) {
      const url = providerUri && /^https?:\/\//.test(providerUri) ? providerUri : GOOGLE_ATTRIBUTION.url;
      if (provider) context.attribute({ ...GOOGLE_ATTRIBUTION, provider, text: provider, url });
    }
    return reply;
  }

  const find: PlaceFinder["search"] = async (search, context) => {
    const { query, near, max } = search;
    const readings = readQuery(query);
    const kinds = onlyCategories(readings);
    const rankPreference = rankingFor(readings, search);
    const radius = radiusUpTo(WIDEST_M, search.radiusM ?? WIDEST_M, NAME, context);
    const circle = { center: { latitude: near.lat, longitude: near.lng }, radius };
    const types = kinds?.every(({ google }) => google.length > 0) ? kinds.flatMap(({ google }) => google) : undefined;
    const textQuery = readings[0]?.tag?.value.replaceAll("_", " ") ?? (query.includes("=") ? kinds?.[0]?.id : query);

    const places: Place[] = [];
    let received = 0;
    let pageToken: string | undefined;
    for (let pages = 1; ; pages++) {
      const reply = await (types
        ? post(
            "searchNearby",
            { includedTypes: types, maxResultCount: PAGE_SIZE, locationRestriction: { circle }, rankPreference },
            context,
          )
        : post(
            "searchText",
            {
              textQuery,
              pageSize: PAGE_SIZE,
              pageToken,
              locationBias: { circle },
              rankPreference: rankPreference === "DISTANCE" ? rankPreference : undefined,
            },
            context,
          ));
      const given = reply.places ?? [];
      received += given.length;
      places.push(...given.filter(({ businessStatus }) => !businessStatus?.startsWith("CLOSED")).map(placeOf));
      pageToken = reply.nextPageToken;
      const isPastRadius = rankPreference === "DISTANCE" && places.some((place) => metresBetween(near, place) > radius);
      if (places.length >= max || isPastRadius) break;
      if (pageToken && pages < MOST_PAGES) continue;
      if (pageToken || received === PAGE_SIZE * (types ? 1 : MOST_PAGES)) warnOfMore(NAME, received, context);
      break;
    }
    if (places.length === 0 && search.radiusM === undefined) warnOfReach(NAME, radius, context);
    return nearestFirst(places, search);
  };

  return {
    search: find,
    async details(place, fields, context) {
      const circle = { center: { latitude: place.lat, longitude: place.lng }, radius: SAME_SITE_M };
      const request = { textQuery: place.name, pageSize: CANDIDATES, locationBias: { circle } };
      const reply = await post("searchText", request, context, [
        ...BASIC,
        ...fields.flatMap((field) => DEAR[field] ?? []),
      ]);
      const places = (reply.places ?? []).map(detailsOf);
      return (
        samePlaceAmong(place, places) ?? places.slice(0, 1).find((best) => metresBetween(place, best) <= SAME_PIN_M)
      );
    },
  };
}

/**
 * A name is ranked by how well it matches. Of the sights in an area only 20 are given, so those are the best known ones.
 * Whoever asks for one place, or gives no radius, wants the nearest.
 */
function rankingFor(readings: readonly Wanted[], { radiusM, max }: PlaceSearch): "DISTANCE" | "POPULARITY" | undefined {
  const isChain = readings.some(({ words }) => words.some((spellings) => spellings.length > 1));
  if (!isChain && readings.some(({ words }) => words.length > 0)) return undefined;
  const areSights = onlyCategories(readings)?.every((kind) => isKindOf(kind, "sight"));
  return areSights && radiusM !== undefined && max > 2 ? "POPULARITY" : "DISTANCE";
}

function detailsOf(place: z.output<typeof found>): Place {
  return {
    ...placeOf(place),
    // Its usual hours are still listed after it has shut for good.
    ...(place.businessStatus?.startsWith("CLOSED") && { opening_hours: "off" }),
    category: place.primaryTypeDisplayName?.text ?? null,
    phone: place.nationalPhoneNumber ?? null,
    url: place.websiteUri ?? place.googleMapsUri ?? null,
    description: place.editorialSummary?.text ?? null,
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
