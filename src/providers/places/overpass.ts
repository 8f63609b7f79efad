import { z } from "zod";
import type { Place } from "../../runtime/values/place.ts";
import { Table } from "../../runtime/values/table.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service, ServiceError } from "../service.ts";
import { nearestFirst } from "./nearest-first.ts";
import { overpassQuery } from "./overpass-query.ts";
import type { PlaceFinder } from "./place-finder.ts";
import { readQuery } from "./place-query.ts";
import { isOsmDetail, PlaceSheet } from "./place-sheet.ts";
import { SAME_SITE_M, samePlaceAmong } from "./same-name.ts";
import { radiusUpTo, warnOfMore, warnOfReach } from "./warnings.ts";

const NAME = "Overpass";
/** Overpass does not sort by distance, so the circle grows until it holds enough. */
const RADII_M = [1_000, 5_000, 25_000];
const WIDEST_M = 300_000;
const MOST_ELEMENTS = 2_000;
const BUSY_WAIT_MS = 5_000;
const SLOT_WAIT_MS = 30_000;

const point = z.object({ lat: z.number(), lon: z.number() });
const element = point
  .partial()
  .extend({ center: point.optional(), tags: z.record(z.string(), z.string()).default({}) });
const answer = z.object({ elements: z.array(element), remark: z.string().optional() });

export function overpass({
  baseUrl,
  contact,
}: {
  baseUrl: string;
  contact?: string;
}): Required<Pick<PlaceFinder, "search" | "details">> {
  const url = baseUrl.endsWith("/interpreter") ? baseUrl : `${baseUrl.replace(/\/api$/, "")}/api/interpreter`;
  const service = new Service({
    name: NAME,
    attribution: OSM_ATTRIBUTION,
    // A request may queue for 15 s before its own 25 s begin.
    timeoutMs: 45_000,
    retries: 1,
    concurrency: 4,
    ...publicPace(baseUrl),
    cacheSeconds: 3_600,
  });

  async function request(data: string, signal: AbortSignal): Promise<{ places: Place[]; isCut: boolean }> {
    const headers = { "user-agent": userAgent(contact) };
    const reply = await send(url, { method: "POST", headers, body: new URLSearchParams({ data }), signal });
    if (reply.status === 429) {
      const retryAfterMs = httpFault(reply).retryAfterMs ?? SLOT_WAIT_MS;
      throw new ServiceError("HTTP 429: no free slot", { retryable: true, retryAfterMs });
    }
    // Its error pages are HTML that opens with the data's licence, so their text says nothing.
    if (reply.status === 504) {
      const retryAfterMs = httpFault(reply).retryAfterMs ?? BUSY_WAIT_MS;
      throw new ServiceError("HTTP 504: the server is too busy. Try again in a minute.", {
        retryable: true,
        retryAfterMs,
      });
    }
    if (reply.status >= 300) throw httpFault(reply);
    const { elements, remark } = readJson(reply, answer);
    // A query that ran out of time or memory still gets HTTP 200, with whatever was found by then.
    if (remark) throw new ServiceError(remark.slice(0, 300));
    return { places: await placesOf(elements), isCut: elements.length >= MOST_ELEMENTS };
  }

  const find: PlaceFinder["search"] = async (search, context) => {
    const readings = readQuery(search.query);
    const widest = radiusUpTo(WIDEST_M, search.radiusM ?? Math.max(...RADII_M), NAME, context);
    const smaller = search.max === Infinity ? [] : RADII_M.filter((radius) => radius < widest);
    let found: Place[] = [];
    for (const radiusM of [...smaller, widest]) {
      const data = overpassQuery(readings, search.near, radiusM, MOST_ELEMENTS);
      const { places, isCut } = await service.call(data, context, (signal) => request(data, signal));
      found = nearestFirst(places, { ...search, radiusM });
      if (isCut) warnOfMore(NAME, MOST_ELEMENTS, context);
      if (isCut || found.length >= search.max) break;
    }
    if (found.length === 0 && search.radiusM === undefined) warnOfReach(NAME, widest, context);
    return found;
  };

  return {
    search: find,
    async details(place, _fields, context) {
      const names = [place.name, place.name_en, place.name_ja].filter((name) => typeof name === "string");
      const data = overpassQuery([{ categories: [], words: [names] }], place, SAME_SITE_M, MOST_ELEMENTS);
      const { places } = await service.call(data, context, (signal) => request(data, signal));
      const sites = places.filter(({ category }) => category !== "bus stop");
      // A temple's gate and its grounds may share its name, and only one of them has the hours.
      return (
        samePlaceAmong(
          place,
          sites.filter(({ opening_hours }) => opening_hours),
        ) ?? samePlaceAmong(place, sites)
      );
    },
  };
}

/** Elements become places the way the rows of an OpenStreetMap file do. */
async function placesOf(elements: readonly z.output<typeof element>[]): Promise<Place[]> {
  const records = elements.map(({ center, lat, lon, tags }) => ({
    name: null,
    ...Object.fromEntries(Object.entries(tags).filter(([key]) => key === "name" || isOsmDetail(key))),
    lat: center?.lat ?? lat,
    lng: center?.lon ?? lon,
  }));
  if (records.length === 0) return [];
  const sheet = new PlaceSheet(NAME, Table.fromRecords(records));
  return (await sheet.read()).entries.map((entry) => sheet.placeOf(entry));
}
