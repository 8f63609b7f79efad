import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Place } from "../../runtime/values/place.ts";
import { fetchJson, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import { doubtsAbout, type Geocoder, matched } from "./geocoder.ts";
import { isJapanese, nameKey } from "./name-key.ts";
import { osmPrecision } from "./osm-precision.ts";
import { qualified } from "./qualified.ts";

/** Photon rejects any other language, Japanese included. `default` gives each place's local name. */
const LANGUAGES = ["en", "de", "fr"];

const text = z.string().optional();
const featureSchema = z.object({
  geometry: z.object({ coordinates: z.tuple([z.number(), z.number()]) }),
  properties: z.object({
    name: text,
    type: text,
    osm_key: text,
    osm_value: text,
    housenumber: text,
    street: text,
    locality: text,
    district: text,
    city: text,
    state: text,
    country: text,
    countrycode: text,
    postcode: text,
  }),
});
type Feature = z.infer<typeof featureSchema>;

export function photonGeocoder(baseUrl: string | undefined, contact: string | undefined): Geocoder {
  const origin = baseUrl ?? "https://photon.komoot.io";
  const service = new Service({
    name: "Photon",
    attribution: OSM_ATTRIBUTION,
    cacheSeconds: 86_400,
    ...publicPace(origin),
  });

  async function ask(path: string, params: Record<string, string>, context: CallContext): Promise<Feature[]> {
    const url = `${origin}/${path}?${new URLSearchParams(params)}`;
    const headers = { "user-agent": userAgent(contact) };
    const schema = z.object({ features: z.array(featureSchema) });
    return (await service.call(url, context, (signal) => fetchJson(url, { signal, headers }, schema))).features;
  }

  return {
    name: "Photon",
    async geocode(query, context) {
      const { name, near, within } = query;
      // Results are compared with the name, so they must be in its script.
      const lang = isJapanese(name) ? "default" : (LANGUAGES.find((known) => known === context.language) ?? "en");
      const params: Record<string, string> = { q: qualified(query), limit: "5", lang };
      if (near && !within) Object.assign(params, { lat: near.lat.toFixed(2), lon: near.lng.toFixed(2) });
      const candidates = (await ask("api", params, context)).map((feature) => {
        const areaUnchecked = within !== undefined && !mentions(feature, within);
        return matched(placeOf(feature), { inexact: !mentions(feature, name), areaUnchecked });
      });
      // Photon's search is fuzzy: it ranks a near miss first as readily as the place itself.
      const fewest = Math.min(...candidates.map(doubtsAbout));
      return candidates.filter((candidate) => doubtsAbout(candidate) === fewest);
    },
    async reverse({ lat, lng }, context) {
      const lang = LANGUAGES.find((known) => known === context.language) ?? "default";
      const [feature] = await ask("reverse", { lat: String(lat), lon: String(lng), lang }, context);
      return feature && placeOf(feature);
    },
  };
}

/** Whether every word of a name is somewhere in the feature's name, kind or address. */
function mentions(feature: Feature, name: string): boolean {
  const { address } = placeOf(feature);
  const kind = feature.properties.osm_key === "railway" ? "駅" : "";
  const known = [`${feature.properties.name ?? ""}${kind}`, address, ...Object.values(feature.properties)];
  const keys = known.map((part) => nameKey(part ?? ""));
  return name.split(/[\s,、]+/).every((word) => keys.some((key) => key.includes(nameKey(word))));
}

function placeOf({ geometry, properties }: Feature): Place {
  const { name, housenumber, street, locality, district, city, state, country } = properties;
  const precision = osmPrecision(
    properties.type ?? (properties.osm_key === "place" ? properties.osm_value : undefined),
  );
  const area = precision === "exact" ? undefined : name;
  const joined = (parts: (string | undefined)[], separator: string): string =>
    [...new Set(parts.filter(Boolean))].join(separator);
  const address =
    properties.countrycode === "JP" && isJapanese(city ?? state ?? "")
      ? joined([state, city, district, locality, street, area, housenumber], "")
      : joined([area, joined([housenumber, street], " "), district, city, state, country], ", ");
  const [lng, lat] = geometry.coordinates;
  return { name: name ?? address, address: address || null, lat, lng, precision };
}
