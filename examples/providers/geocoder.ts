// A geocoder for a Pelias server: createEngine({ providers: { geocoding: pelias({ url }) } })
import { fetchJson, type Geocoder, type Place, Service, z } from "stepline/kit";

const reply = z.object({
  features: z.array(
    z.object({
      geometry: z.object({ coordinates: z.tuple([z.number(), z.number()]) }),
      properties: z.object({
        name: z.string(),
        label: z.string(),
        layer: z.string(),
        match_type: z.string().optional(),
      }),
    }),
  ),
});

const PRECISIONS: Record<string, Place["precision"]> = {
  venue: "exact",
  address: "exact",
  street: "street",
  neighbourhood: "district",
  locality: "town",
  region: "region",
  country: "country",
};

export function pelias({ url, key }: { url: string; key?: string }): Geocoder {
  const service = new Service({
    name: "Pelias",
    attribution: { provider: "Pelias", text: "© OpenStreetMap contributors, and Pelias's other sources" },
    secrets: key ? [key] : [],
    intervalMs: 100,
    cacheSeconds: 3600,
  });
  return {
    name: "Pelias",
    async geocode({ name, within, near }, context) {
      const query = new URLSearchParams({
        text: within ? `${name}, ${within}` : name,
        lang: context.language,
        ...(near && { "focus.point.lat": String(near.lat), "focus.point.lon": String(near.lng) }),
        ...(key && { api_key: key }),
      });
      const request = `${url}/v1/search?${query}`;
      const { features } = await service.call(request, context, (signal) => fetchJson(request, { signal }, reply));
      // A fallback is only the town or the street around what was asked for.
      return features
        .filter(({ properties }) => properties.match_type !== "fallback")
        .map(({ geometry: { coordinates }, properties }) => ({
          name: properties.name,
          address: properties.label,
          lat: coordinates[1],
          lng: coordinates[0],
          precision: PRECISIONS[properties.layer],
        }));
    },
  };
}
