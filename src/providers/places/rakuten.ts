import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Place } from "../../runtime/values/place.ts";
import { foldName } from "../../text/fold.ts";
import { httpFault, readJson, send } from "../http.ts";
import { Service } from "../service.ts";
import type { HotelFinder, HotelSearch } from "./hotel-finder.ts";
import { inJapan } from "./in-japan.ts";
import { nearestFirst } from "./nearest-first.ts";
import { japaneseKeywords } from "./place-query.ts";
import { radiusUpTo, warnOfMore, warnQueryDropped } from "./warnings.ts";

export interface RakutenOptions {
  readonly applicationId: string;
  readonly accessKey: string;
  readonly baseUrl: string;
  /** The site that a web-type application was registered with. */
  readonly site?: string;
  readonly searchVersion: string;
  readonly vacancyVersion: string;
}

const NAME = "Rakuten Travel";
const WIDEST_M = 3_000;
const NARROWEST_M = 100;
const MOST_PAGES = 5;
const PAGES_AIMED_AT = 2;

const basics = z.object({
  hotelName: z.string(),
  // The range refuses arcseconds, which is what comes back when `datumType` is not honoured.
  latitude: z.number().min(-90).max(90),
  longitude: z.number().min(-180).max(180),
  address1: z.string().nullish(),
  address2: z.string().nullish(),
  hotelSpecial: z.string().nullish(),
  hotelMinCharge: z.number().nullish(),
  reviewAverage: z.number().nullish(),
  hotelInformationUrl: z.string().nullish(),
});
const room = z.object({ dailyCharge: z.object({ total: z.number().nullish() }).nullish() });
const part = z.object({ hotelBasicInfo: basics.optional(), roomInfo: z.array(room).nullish() });
const answer = z.object({ pagingInfo: z.object({ pageCount: z.number() }), hotels: z.array(z.array(part)) });

type Hotel = Place & { readonly price: number | null; readonly description: string | null };

export function rakuten(options: RakutenOptions): HotelFinder["search"] {
  const { applicationId, accessKey, baseUrl, site } = options;
  const service = new Service({
    name: NAME,
    attribution: { provider: NAME, text: "Supported by Rakuten Developers", url: "https://developers.rakuten.com/" },
    secrets: [applicationId, accessKey],
    intervalMs: 1_000,
  });

  async function request(path: string, signal: AbortSignal): Promise<z.output<typeof answer>> {
    const url = `${baseUrl}/engine/api/Travel/${path}&${new URLSearchParams({ applicationId, accessKey })}`;
    const reply = await send(url, { signal, headers: site ? { referer: site, origin: new URL(site).origin } : {} });
    // Nothing found is a 404, but so is a wrong URL.
    if (reply.status === 404 && /"error"\s*:\s*"not_found"/.test(reply.text))
      return { pagingInfo: { pageCount: 0 }, hotels: [] };
    if (reply.status >= 300) throw httpFault(reply);
    return readJson(reply, answer);
  }

  /** The order is not by distance, so a circle with more hotels than can be read is made smaller. */
  async function readAll(
    search: HotelSearch,
    radiusM: number,
    context: CallContext,
  ): Promise<{ hotels: Hotel[]; isCut: boolean }> {
    const { near, stay, budget } = search;
    const method = stay ? `VacantHotelSearch/${options.vacancyVersion}` : `SimpleHotelSearch/${options.searchVersion}`;
    const parameters = new URLSearchParams({
      format: "json",
      formatVersion: "2",
      datumType: "1",
      latitude: near.lat.toFixed(6),
      longitude: near.lng.toFixed(6),
      searchRadius: (Math.ceil(radiusM / 100) / 10).toFixed(1),
      hits: "30",
      ...(stay && { checkinDate: stay.checkIn, checkoutDate: stay.checkOut, adultNum: String(stay.party) }),
      ...(stay && budget !== undefined && { maxCharge: String(Math.floor(budget)) }),
    });
    // Rooms sell between requests, so a hotel can slip onto a second page.
    const hotels = new Map<string, Hotel>();
    for (let page = 1; ; page++) {
      const path = `${method}?${parameters}&page=${page}`;
      const reply = await service.call(path, context, (signal) => request(path, signal));
      const { pageCount } = reply.pagingInfo;
      if (pageCount > MOST_PAGES && radiusM > NARROWEST_M) {
        const smaller = Math.max(NARROWEST_M, radiusM * Math.sqrt(PAGES_AIMED_AT / pageCount));
        return { ...(await readAll(search, smaller, context)), isCut: true };
      }
      for (const hotel of reply.hotels.flatMap((parts) => hotelOf(parts, stay !== undefined)))
        hotels.set(`${hotel.name} ${hotel.lat},${hotel.lng}`, hotel);
      if (page >= Math.min(pageCount, MOST_PAGES)) return { hotels: [...hotels.values()], isCut: page < pageCount };
    }
  }

  return async (search, context) => {
    const { query, near, budget, max } = search;
    if (!inJapan(near)) return undefined;
    const { hotels, isCut } = await readAll(search, radiusUpTo(WIDEST_M, search.radiusM, NAME, context), context);
    const affordable = hotels.filter(({ price }) => budget === undefined || price === null || price <= budget);
    const words = query ? japaneseKeywords(query, "hotel").map(foldName) : [];
    const described = affordable.filter(({ name, description }) =>
      words.every((word) => foldName(`${name} ${description ?? ""}`).includes(word)),
    );
    if (query && described.length === 0 && affordable.length > 0) warnQueryDropped(query, context);
    const found = nearestFirst(described.length > 0 ? described : affordable, search);
    if (isCut && found.length < max) warnOfMore(NAME, hotels.length, context);
    return found;
  };
}

function hotelOf(parts: readonly z.output<typeof part>[], isStay: boolean): Hotel[] {
  const info = parts.find(({ hotelBasicInfo }) => hotelBasicInfo)?.hotelBasicInfo;
  if (!info) return [];
  const totals = parts.flatMap(({ roomInfo }) => roomInfo ?? []).flatMap(({ dailyCharge }) => dailyCharge?.total || []);
  const firstNight = totals.length > 0 ? Math.min(...totals) : null;
  return [
    {
      name: info.hotelName,
      lat: info.latitude,
      lng: info.longitude,
      address: `${info.address1 ?? ""}${info.address2 ?? ""}` || null,
      price: isStay ? firstNight : info.hotelMinCharge || null,
      price_basis: isStay ? "JPY, whole party, first night" : "JPY, lowest rate for one person",
      rating: info.reviewAverage || null,
      url: info.hotelInformationUrl ?? null,
      description: info.hotelSpecial ?? null,
    },
  ];
}
