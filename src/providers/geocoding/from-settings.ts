import { once } from "../../runtime/once.ts";
import { baseUrlSetting, type Settings } from "../settings.ts";
import type { Link } from "./chain.ts";
import type { Geocoder } from "./geocoder.ts";
import { type OwnPlaces, resolver } from "./resolver.ts";
import type { ServiceArea } from "./service-area.ts";

interface Given {
  readonly local?: OwnPlaces;
  readonly addresses?: Geocoder;
  readonly provider?: Geocoder;
  readonly area?: ServiceArea;
}

/** The user's places, then `provider` or else the providers that are set up, then the built-in gazetteer. */
export function geocoderFromSettings(settings: Settings, { local, addresses, provider, area }: Given = {}): Geocoder {
  const load = once(async () => (await import("./built-in.ts")).builtInGeocoder);
  const builtIn: Geocoder = {
    ...onFirstUse("the built-in gazetteer", load),
    nearMatches: async (query, context) => (await load()).nearMatches(query, context),
  };
  return resolver(
    local,
    [
      ...(addresses ? [{ geocoder: addresses }] : []),
      ...(provider ? [{ geocoder: provider }] : configured(settings)),
      { geocoder: builtIn },
    ],
    area,
  );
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
