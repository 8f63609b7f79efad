import { once } from "../../runtime/once.ts";
import { baseUrlSetting, type Settings } from "../settings.ts";
import { chain, type Link } from "./chain.ts";
import type { Geocoder } from "./geocoder.ts";

/** `lastResort` has the user's places that are only named after the place sought, such as a bus stop. */
type OwnPlaces = Geocoder & { readonly lastResort?: Geocoder };

/** The user's places, then `provider` or else the providers that are set up, then the built-in gazetteer. */
export function geocoderFromSettings(
  settings: Settings,
  {
    local,
    addresses,
    provider,
  }: { readonly local?: OwnPlaces; readonly addresses?: Geocoder; readonly provider?: Geocoder } = {},
): Geocoder {
  const gazetteer = onFirstUse(
    "the built-in gazetteer",
    async () => (await import("./gazetteer/geocoder.ts")).gazetteerGeocoder,
  );
  return chain([
    ...(local ? [{ geocoder: inAreas(local) }] : []),
    ...(addresses ? [{ geocoder: addresses }] : []),
    ...(provider ? [{ geocoder: provider }] : configured(settings)),
    { geocoder: gazetteer },
    ...(local?.lastResort ? [{ geocoder: inAreas(local.lastResort) }] : []),
  ]);
}

/** A places file may have no addresses, or have them in another language than the area's name. */
function inAreas(own: Geocoder): Geocoder {
  return {
    name: own.name,
    reverse: own.reverse?.bind(own),
    async geocode(query, context) {
      const places = await own.geocode(query, context);
      if (!query.within || places.length === 0) return places;
      return (await import("./gazetteer/held-to-area.ts")).heldToArea(places, query.within);
    },
  };
}

function configured(settings: Settings): Link[] {
  const { GOOGLE_MAPS_API_KEY: key, STEPLINE_CONTACT: contact } = settings;
  const [google, nominatim, wikipedia, photon] = ["GOOGLE_MAPS", "NOMINATIM", "WIKIPEDIA", "PHOTON"].map((service) =>
    baseUrlSetting(settings, `${service}_BASE_URL`),
  );
  const links: Link[] = [];
  if (key) {
    const load = async (): Promise<Geocoder> => (await import("./google.ts")).googleGeocoder(key, google);
    links.push({ geocoder: onFirstUse("Google Geocoding", load) });
  }
  if (nominatim) {
    const load = async (): Promise<Geocoder> => (await import("./nominatim.ts")).nominatimGeocoder(nominatim, contact);
    links.push({ geocoder: onFirstUse("Nominatim", load) });
  }
  if (photon || contact) {
    const load = async (): Promise<Geocoder> => (await import("./photon.ts")).photonGeocoder(photon, contact);
    links.push({ geocoder: onFirstUse("Photon", load), dispensable: !photon });
  }
  if (wikipedia || contact) {
    const load = async (): Promise<Geocoder> => (await import("./wikipedia.ts")).wikipediaGeocoder(wikipedia, contact);
    links.push({ geocoder: onFirstUse("Wikipedia", load), dispensable: !wikipedia });
  }
  return links;
}

function onFirstUse(name: string, make: () => Promise<Omit<Geocoder, "name">>): Geocoder {
  const load = once(make);
  return {
    name,
    geocode: async (query, context) => (await load()).geocode(query, context),
    reverse: async (point, context) => (await load()).reverse?.(point, context),
  };
}
