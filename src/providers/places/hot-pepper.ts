import { z } from "zod";
import { metresBetween } from "../../runtime/values/place.ts";
import { numberOf } from "../../runtime/values/value.ts";
import { foldName } from "../../text/fold.ts";
import { fetchJson } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import { inJapan } from "./in-japan.ts";
import { nearestFirst } from "./nearest-first.ts";
import { japaneseKeywords } from "./place-query.ts";
import type { Restaurant, RestaurantFinder } from "./restaurant-finder.ts";
import { SAME_SITE_M, samePlaceAmong } from "./same-name.ts";
import { radiusUpTo, warnOfMore } from "./warnings.ts";

const NAME = "Hot Pepper";
/** The service takes a radius as its position in this list, from 1. */
const RANGES_M = [300, 500, 1_000, 2_000, 3_000];
const PAGE_SIZE = 100;
const MOST_PAGES = 3;
const SAME_DOOR_M = 50;
const LONGEST_NAME = 100;
const SERVER_ERROR = 1000;

const numeric = z.union([z.number(), z.string().min(1)]).pipe(z.coerce.number());
const shop = z.object({
  name: z.string(),
  address: z.string().nullish(),
  lat: numeric,
  lng: numeric,
  genre: z.object({ name: z.string().nullish() }).nullish(),
  budget: z.object({ name: z.string().nullish() }).nullish(),
  open: z.string().nullish(),
  close: z.string().nullish(),
  capacity: z.union([z.number(), z.string()]).nullish(),
  party_capacity: z.union([z.number(), z.string()]).nullish(),
  urls: z.object({ pc: z.string().nullish() }).nullish(),
});
const answer = z.object({
  results: z.union([
    z.object({ error: z.array(z.object({ code: numeric, message: z.string() })).min(1) }),
    z.object({ results_available: numeric, shop: z.array(shop).default([]) }),
  ]),
});

export function hotPepper({
  key,
  baseUrl,
}: {
  key: string;
  baseUrl: string;
}): Required<Omit<RestaurantFinder, "name">> {
  const service = new Service({
    name: NAME,
    attribution: {
      provider: NAME,
      text: "Powered by ホットペッパーグルメ Webサービス",
      url: "https://webservice.recruit.co.jp/",
    },
    secrets: [key],
    concurrency: 4,
    cacheSeconds: 3_600,
  });

  async function request(parameters: string, signal: AbortSignal): Promise<{ total: number; shops: Restaurant[] }> {
    const url = `${baseUrl}/hotpepper/gourmet/v1/?${new URLSearchParams({ key })}&${parameters}`;
    const { results } = await fetchJson(url, { signal }, answer);
    if (!("error" in results)) return { total: results.results_available, shops: results.shop.map(restaurantOf) };
    // Errors arrive with HTTP 200.
    throw new ServiceError(results.error.map(({ code, message }) => `error ${code}: ${message}`).join("; "), {
      retryable: results.error.every(({ code }) => code === SERVER_ERROR),
    });
  }

  const find: RestaurantFinder["search"] = async (search, context) => {
    const { query, near, max } = search;
    if (!inJapan(near)) return undefined;
    const radiusM = radiusUpTo(Math.max(...RANGES_M), search.radiusM, NAME, context);
    const keyword = query ? japaneseKeywords(query, "restaurant").join(" ") : "";
    const found: Restaurant[] = [];
    // A search by position comes nearest first.
    for (let page = 0; page < MOST_PAGES; page++) {
      const parameters = new URLSearchParams({
        format: "json",
        lat: near.lat.toFixed(6),
        lng: near.lng.toFixed(6),
        range: String(RANGES_M.findIndex((range) => range >= radiusM) + 1),
        start: String(page * PAGE_SIZE + 1),
        count: String(PAGE_SIZE),
        ...(keyword && { keyword }),
      }).toString();
      const { total, shops } = await service.call(parameters, context, (signal) => request(parameters, signal));
      found.push(...shops);
      if (shops.length < PAGE_SIZE || found.length >= Math.min(total, max)) break;
      if (page === MOST_PAGES - 1) warnOfMore(NAME, found.length, context);
    }
    return nearestFirst(found, search);
  };

  return {
    search: find,
    async details(place, _fields, context) {
      const found = await find(
        { query: place.name.slice(0, LONGEST_NAME), near: place, radiusM: SAME_SITE_M, max: PAGE_SIZE },
        context,
      );
      // Its names have the branch, and often a slogan, around the name on the sign.
      const key = foldName(place.name);
      const isAtTheSpot = (shop: Restaurant): boolean =>
        metresBetween(place, shop) <= SAME_DOOR_M && foldName(shop.name).includes(key);
      return samePlaceAmong(place, found ?? []) ?? found?.find(isAtTheSpot);
    },
  };
}

function restaurantOf(found: z.output<typeof shop>): Restaurant {
  const price = found.budget?.name || null;
  // `2001～3000円`, or `～500円` and `30001円～` at the ends.
  const [, from] = /^([\d,]*)円?[~〜]/.exec(price?.normalize("NFKC") ?? "") ?? [];
  return {
    name: found.name,
    lat: found.lat,
    lng: found.lng,
    address: found.address ?? null,
    category: found.genre?.name ?? null,
    price,
    price_from: from === undefined ? null : (numberOf(from) ?? 0),
    max_party: numberOf(found.party_capacity ?? null) || numberOf(found.capacity ?? null) || null,
    opening_hours: found.open || null,
    closed_days: found.close || null,
    url: found.urls?.pc ?? null,
  };
}
