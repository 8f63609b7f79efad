import { OptionsError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { baseUrlSetting, type Settings } from "../settings.ts";
import type { HotelFinder } from "./hotel-finder.ts";
import type { LocalPlaces } from "./local-places.ts";
import type { PlaceDetails, PlaceFinder } from "./place-finder.ts";
import type { RestaurantFinder } from "./restaurant-finder.ts";

export const PLACES_SETUP =
  "Give a places file with --places, or use OpenStreetMap with --contact (or OVERPASS_BASE_URL), or set GOOGLE_MAPS_API_KEY.";
export const RESTAURANTS_SETUP = `In Japan, set HOTPEPPER_API_KEY. Anywhere: ${PLACES_SETUP}`;
export const HOTELS_SETUP = `In Japan, set RAKUTEN_APPLICATION_ID and RAKUTEN_ACCESS_KEY. Anywhere: ${PLACES_SETUP}`;

/** The user's places, then `provider` or else the provider that is set up. */
export function placesFromSettings(
  settings: Settings,
  { local, provider }: { local?: LocalPlaces; provider?: PlaceFinder } = {},
): { places?: PlaceFinder; restaurants?: RestaurantFinder; hotels?: HotelFinder } {
  const remote = provider ?? google(settings) ?? overpass(settings);
  const places = local && remote ? local.before(remote) : (local ?? remote);
  const dining = hotPepper(settings);
  const listings = (): Promise<typeof import("./plain-listings.ts")> => import("./plain-listings.ts");
  const restaurants = orElse(dining, places && lazy(places.name, async () => (await listings()).restaurantsIn(places)));
  return {
    places,
    restaurants: restaurants && { ...restaurants, details: dining?.details },
    hotels: orElse(rakuten(settings), places && lazy(places.name, async () => (await listings()).hotelsIn(places))),
  };
}

/** The first finder, and the second where the first has no coverage. */
function orElse<Request, Reply>(
  first: Finder<Request, Reply | undefined> | undefined,
  second: Finder<Request, Reply | undefined> | undefined,
): Finder<Request, Reply | undefined> | undefined {
  if (!first || !second) return first ?? second;
  return {
    name: `${first.name}, then ${second.name}`,
    search: async (request, context) => (await first.search(request, context)) ?? second.search(request, context),
  };
}

function google(settings: Settings): PlaceFinder | undefined {
  const key = settings.GOOGLE_MAPS_API_KEY;
  if (!key) return undefined;
  const baseUrl = baseUrlSetting(settings, "GOOGLE_MAPS_BASE_URL") ?? "https://places.googleapis.com";
  return lazyFinder("Google Places", async () => (await import("./google-places.ts")).googlePlaces({ key, baseUrl }));
}

function overpass(settings: Settings): PlaceFinder | undefined {
  const [ownUrl, contact] = [baseUrlSetting(settings, "OVERPASS_BASE_URL"), settings.STEPLINE_CONTACT];
  if (!ownUrl && !contact) return undefined;
  const baseUrl = ownUrl ?? "https://overpass-api.de";
  return lazyFinder("Overpass", async () => (await import("./overpass.ts")).overpass({ baseUrl, contact }));
}

function hotPepper(settings: Settings): RestaurantFinder | undefined {
  const key = settings.HOTPEPPER_API_KEY;
  if (!key) return undefined;
  const baseUrl = baseUrlSetting(settings, "HOTPEPPER_BASE_URL") ?? "https://webservice.recruit.co.jp";
  return lazyFinder("Hot Pepper", async () => (await import("./hot-pepper.ts")).hotPepper({ key, baseUrl }));
}

function rakuten(settings: Settings): HotelFinder | undefined {
  const { RAKUTEN_APPLICATION_ID: applicationId, RAKUTEN_ACCESS_KEY: accessKey } = settings;
  if (!applicationId && !accessKey) return undefined;
  if (!applicationId || !accessKey)
    throw new OptionsError("Rakuten Travel needs both RAKUTEN_APPLICATION_ID and RAKUTEN_ACCESS_KEY.");
  const options = {
    applicationId,
    accessKey,
    baseUrl: baseUrlSetting(settings, "RAKUTEN_BASE_URL") ?? "https://openapi.rakuten.co.jp",
    site: baseUrlSetting(settings, "RAKUTEN_SITE_URL"),
    searchVersion: settings.RAKUTEN_SEARCH_VERSION ?? "20260731",
    vacancyVersion: settings.RAKUTEN_VACANCY_VERSION ?? "20170426",
  };
  return lazy("Rakuten Travel", async () => (await import("./rakuten.ts")).rakuten(options));
}

type Search<Request, Reply> = (request: Request, context: CallContext) => Promise<Reply>;
type Finder<Request, Reply> = { readonly name: string; readonly search: Search<Request, Reply> };

/** A finder whose code is loaded by its first search. */
function lazy<Request, Reply>(name: string, load: () => Promise<Search<Request, Reply>>): Finder<Request, Reply> {
  const loaded = once(load);
  return { name, search: async (request, context) => (await loaded())(request, context) };
}

/** The same, for a finder that also tells of one place. */
function lazyFinder<Request, Reply>(
  name: string,
  load: () => Promise<{ search: Search<Request, Reply>; details: PlaceDetails }>,
): Finder<Request, Reply> & { readonly details: PlaceDetails } {
  const loaded = once(load);
  return {
    ...lazy(name, async () => (await loaded()).search),
    details: async (place, fields, context) => (await loaded()).details(place, fields, context),
  };
}
