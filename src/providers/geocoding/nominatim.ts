import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Place } from "../../runtime/values/place.ts";
import { fetchJson, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import { type Geocoder, matched } from "./geocoder.ts";
import { osmPrecision } from "./osm-precision.ts";
import { qualified } from "./qualified.ts";

const BIAS_DEGREES = 0.5;
/** Nominatim's importance runs from 0 to 1, over about this many powers of ten. */
const IMPORTANCE_SCALE = 10;

const degrees = z.string().min(1).pipe(z.coerce.number<string>());
const resultSchema = z.object({
  lat: degrees,
  lon: degrees,
  name: z.string().nullish(),
  display_name: z.string(),
  type: z.string().optional(),
  addresstype: z.string().optional(),
  importance: z.number().nullish(),
});
const nothingThere = z.object({ error: z.literal("Unable to geocode") });

export function nominatimGeocoder(baseUrl: string, contact: string | undefined): Geocoder {
  const service = new Service({
    name: "Nominatim",
    attribution: OSM_ATTRIBUTION,
    cacheSeconds: 86_400,
    ...publicPace(baseUrl),
  });

  function ask<T>(
    path: string,
    params: Record<string, string>,
    schema: z.ZodType<T>,
    context: CallContext,
  ): Promise<T> {
    const url = `${baseUrl}/${path}?${new URLSearchParams({ ...params, format: "jsonv2", "accept-language": context.language })}`;
    const headers = { "user-agent": userAgent(contact) };
    return service.call(url, context, (signal) => fetchJson(url, { signal, headers }, schema));
  }

  return {
    name: "Nominatim",
    async geocode(query, context) {
      const { near } = query;
      const corner = (side: number): string | undefined =>
        near && `${(near.lng + side).toFixed(2)},${(near.lat + side).toFixed(2)}`;
      const params: Record<string, string> = { q: qualified(query), limit: "5" };
      if (near && !query.within) params.viewbox = `${corner(-BIAS_DEGREES)},${corner(BIAS_DEGREES)}`;
      const results = await ask("search", params, z.array(resultSchema), context);
      return results.map((result) =>
        matched(placeOf(result), { prominence: result.importance ? result.importance * IMPORTANCE_SCALE : undefined }),
      );
    },
    async reverse({ lat, lng }, context) {
      const params = { lat: String(lat), lon: String(lng) };
      const result = await ask("reverse", params, z.union([resultSchema, nothingThere]), context);
      return "error" in result ? undefined : placeOf(result);
    },
  };
}

function placeOf({ name, display_name, lat, lon, type, addresstype }: z.infer<typeof resultSchema>): Place {
  return {
    name: name || display_name,
    address: display_name,
    lat,
    lng: lon,
    precision: osmPrecision(addresstype ?? type),
  };
}
