import { OptionsError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";
import { isTransitous, publicPace } from "../public-servers.ts";
import { baseUrlSetting, type Settings } from "../settings.ts";
import { estimateRouter } from "./estimate-router.ts";
import { waysBy } from "./legs.ts";
import { AVOIDABLE, type Condition, type Router, type TravelMode } from "./router.ts";

export const ROUTING_SETUP =
  "For routes along real roads, set VALHALLA_BASE_URL, OSRM_BASE_URL or GOOGLE_MAPS_API_KEY, or give --contact.";

const PUBLIC_VALHALLA = "https://valhalla1.openstreetmap.de";
const ROAD_MODES = ["walk", "bike", "drive"] as const;

/** A router that is loaded on first use, with what must be known of it before then. */
interface Offer {
  readonly name: string;
  /** The modes that it has data for, each with the conditions that it honours. */
  readonly modes: Readonly<Partial<Record<TravelMode, readonly Condition[]>>>;
  readonly drawsAreas?: boolean;
  readonly affordableCells?: number;
  load(): Promise<Router>;
}

function valhalla(url: string, contact: string | undefined): Offer {
  return {
    name: "Valhalla",
    modes: { walk: ["ferries", "stairs"], bike: ["ferries"], drive: AVOIDABLE },
    drawsAreas: true,
    // Four requests, at one a second.
    affordableCells: publicPace(url) && 400,
    load: once(async () => {
      const [{ ValhallaRouter }, { limitsOf, overHttp }] = await Promise.all([
        import("./valhalla-router.ts"),
        import("./valhalla-transport.ts"),
      ]);
      return new ValhallaRouter(overHttp(url, contact), limitsOf(url));
    }),
  };
}

function osrm(url: string, settings: Settings): Offer {
  const mode = ROAD_MODES.find((known) => known === (settings.OSRM_MODE ?? "drive"));
  if (!mode) throw new OptionsError(`OSRM_MODE must be one of ${ROAD_MODES.join(", ")}.`);
  return {
    name: "OSRM",
    modes: { [mode]: [] },
    load: once(async () => new (await import("./osrm-router.ts")).OsrmRouter(url, settings.STEPLINE_CONTACT)),
  };
}

function motis(url: string, contact: string | undefined): Offer {
  if (isTransitous(url) && !contact) throw new OptionsError("Transitous asks who is calling: give --contact.");
  return {
    name: "MOTIS",
    modes: { transit: ["departAt", "arriveBy", "last"] },
    drawsAreas: true,
    load: once(async () => new (await import("./motis-router.ts")).MotisRouter(url, contact)),
  };
}

function google(key: string, url = "https://routes.googleapis.com"): Offer {
  return {
    name: "Google Routes",
    modes: { walk: [], bike: [], drive: [...AVOIDABLE, "departAt"], transit: ["departAt", "arriveBy"] },
    affordableCells: 100,
    load: once(async () => new (await import("./google-router.ts")).GoogleRouter(url, key)),
  };
}

/** Each mode goes to the first router that has it: the operator's own, Google, the public Valhalla, an estimate. */
export function routerFromSettings(settings: Settings): Router {
  const { GOOGLE_MAPS_API_KEY: key, STEPLINE_CONTACT: contact } = settings;
  const [osrmUrl, valhallaUrl] = [
    baseUrlSetting(settings, "OSRM_BASE_URL"),
    baseUrlSetting(settings, "VALHALLA_BASE_URL"),
  ];
  const motisUrl = baseUrlSetting(settings, "MOTIS_BASE_URL");
  const offers = [
    ...(motisUrl ? [motis(motisUrl, contact)] : []),
    ...(osrmUrl ? [osrm(osrmUrl, settings)] : []),
    ...(valhallaUrl ? [valhalla(valhallaUrl, contact)] : []),
    ...(key ? [google(key, baseUrlSetting(settings, "GOOGLE_MAPS_BASE_URL"))] : []),
    ...(contact && !valhallaUrl ? [valhalla(PUBLIC_VALHALLA, contact)] : []),
  ];
  if (offers.length === 0) return estimateRouter;

  const offerFor = (mode: TravelMode): Offer | undefined => offers.find(({ modes }) => modes[mode]);
  const routerFor = async (mode: TravelMode): Promise<Router> => offerFor(mode)?.load() ?? estimateRouter;
  return {
    name: offers.map(({ name }) => name).join(", "),
    estimates: (mode) => !offerFor(mode),
    affordableCells: (mode) => offerFor(mode)?.affordableCells,
    honours: (mode) => offerFor(mode)?.modes[mode] ?? [],
    route: async (request, context) => (await routerFor(request.mode)).route(request, context),
    alternatives: async (request, count, context) => waysBy(await routerFor(request.mode), request, count, context),
    matrix: async (from, to, mode, context, departAt) =>
      (await routerFor(mode)).matrix(from, to, mode, context, departAt),
    async area(origin, minutes, mode, context, departAt) {
      const router = await offers.find(({ modes, drawsAreas }) => drawsAreas && modes[mode])?.load();
      return (
        router?.area?.(origin, minutes, mode, context, departAt) ?? estimateRouter.area(origin, minutes, mode, context)
      );
    },
  };
}
