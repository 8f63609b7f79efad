import { createLocate } from "../interpreters/geo/locate.ts";
import { ENDPOINT_SETUP } from "../interpreters/outside/index.ts";
import { messages } from "../messages/index.ts";
import { geocoderFromSettings } from "../providers/geocoding/from-settings.ts";
import { MODEL_SETUP } from "../providers/model/from-settings.ts";
import { pagesFromSettings } from "../providers/pages/from-settings.ts";
import {
  HOTELS_SETUP,
  PLACES_SETUP,
  placesFromSettings,
  RESTAURANTS_SETUP,
} from "../providers/places/from-settings.ts";
import type { LocalPlaces } from "../providers/places/local-places.ts";
import type { Providers } from "../providers/providers.ts";
import { pythonFromSettings } from "../providers/python/from-settings.ts";
import type { Region } from "../providers/region/region.ts";
import { ROUTING_SETUP, routerFromSettings } from "../providers/routing/from-settings.ts";
import { SEARCH_SETUP, searchFromSettings } from "../providers/search/from-settings.ts";
import type { Settings } from "../providers/settings.ts";
import type { Services } from "../runtime/executing/run.ts";
import { type EngineOptions, withoutUndefined } from "./engine-options.ts";
import type { Resources } from "./resources.ts";

const SETUP = {
  model: MODEL_SETUP,
  search: SEARCH_SETUP,
  geocoding: messages("en").geocoding.setup,
  places: PLACES_SETUP,
  restaurants: RESTAURANTS_SETUP,
  hotels: HOTELS_SETUP,
  routing: ROUTING_SETUP,
  ...ENDPOINT_SETUP,
};

/** The providers that the settings describe, except where the caller has given its own. */
export async function openProviders(
  { providers: given, area: areaInput }: Pick<EngineOptions, "providers" | "area">,
  settings: Settings,
  { local, region }: { readonly local?: LocalPlaces; readonly region?: Region },
  resources: Resources,
): Promise<Pick<Services, "providers" | "setup" | "locate" | "ownPlaces" | "placesTable" | "townAt">> {
  const area =
    areaInput === undefined
      ? undefined
      : await (await import("../providers/geocoding/service-area.ts")).readServiceArea(areaInput);
  const geocoder = geocoderFromSettings(settings, {
    local,
    addresses: region?.addresses,
    provider: given?.geocoding,
    area,
  });
  const geocoding = region?.withAddresses(geocoder) ?? geocoder;
  const router = given?.routing ?? routerFromSettings(settings);
  const finders = placesFromSettings(settings, { local, provider: given?.places });
  const { python, setup: pythonSetup } = await pythonFromSettings(settings);
  const providers: Partial<Providers> = {
    search: searchFromSettings(settings),
    pages: resources.add(pagesFromSettings(settings)),
    python,
    ...finders,
    ...withoutUndefined(given),
    places: finders.places,
    routing: region?.router(router) ?? router,
    geocoding,
  };
  return {
    providers,
    setup: { ...SETUP, python: pythonSetup },
    locate: createLocate(geocoding),
    ownPlaces: local?.summary,
    placesTable: local?.table,
    townAt: async (point) => (await import("../providers/geocoding/gazetteer/town-at.ts")).townAt(point),
  };
}
