import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { StepError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { metresBetween } from "../../runtime/values/place.ts";
import type { Table } from "../../runtime/values/table.ts";
import type { Geocoder } from "../geocoding/geocoder.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { estimateRouter } from "../routing/estimate-router.ts";
import { AVOIDABLE, type Router } from "../routing/router.ts";
import { BlockReader } from "./blocks.ts";
import { around, overlap } from "./bounds.ts";
import { Coverage } from "./coverage.ts";
import { type Manifest, PARTS, readManifest } from "./manifest.ts";
import { MAX_ZOOM, MIN_ZOOM } from "./osm/layers.ts";
import { type Network, overNetworks } from "./router.ts";
import type { StreetMap } from "./street-map.ts";
import { hasValhalla, inProcess, VALHALLA_SETUP } from "./valhalla.ts";

/** How far beyond its outermost stops a timetable is of use. */
const TIMETABLE_REACH_M = 3000;
/** A place this near is what a point is "at". In a city, something is always within the 100 m that a places file allows. */
const AT_PLACE_M = 25;

/** A built region. Opening it reads little: each part is loaded on first use. */
export class Region {
  readonly manifest: Manifest;
  readonly #data: string;
  readonly #coverage: Coverage;
  readonly #blocks = once(() => BlockReader.open(this.#data));

  private constructor(data: string, manifest: Manifest, coverage: Coverage) {
    this.manifest = manifest;
    this.#data = data;
    this.#coverage = coverage;
  }

  static async open(folder: string): Promise<Region> {
    const manifest = await readManifest(folder);
    const data = resolve(folder, manifest.data);
    const cells = manifest.osm ? JSON.parse(await readFile(join(data, PARTS.coverage), "utf8")) : [];
    return new Region(data, manifest, new Coverage(cells));
  }

  /** What to do, if the region has streets and cannot route along them. */
  get routingFault(): string | undefined {
    const { osm } = this.manifest;
    if (!osm?.streets) return undefined;
    if (!hasValhalla()) return `${VALHALLA_SETUP}${osm.routable ? "" : ", and build the region again"}.`;
    return osm.routable ? undefined : "The region was built without Valhalla. Build it again for street routes.";
  }

  /** Its places and stops, as tables of own places. */
  async sheets(): Promise<{ name: string; table: Table }[]> {
    const { osm, timetable } = this.manifest;
    const { readPlaces, stopsTable } = await import("./places.ts");
    const places = osm && (await readPlaces(await this.#blocks()));
    const stops =
      timetable && (await (await import("../transit/index.ts")).readStops(join(this.#data, PARTS.timetable)));
    return [
      { name: osm?.file ?? "", table: places },
      { name: "the timetable", table: stops && stopsTable(stops, places) },
    ].flatMap(({ name, table }) => (table?.rowCount ? [{ name, table }] : []));
  }

  /** Its houses, streets and districts. */
  get addresses(): Geocoder | undefined {
    if (!this.manifest.osm) return undefined;
    const credited = <T>(found: T, isFound: boolean, context: CallContext): T => {
      if (isFound) context.attribute(OSM_ATTRIBUTION);
      return found;
    };
    return {
      name: "the region's addresses",
      geocode: async (query, context) => {
        const found = await (await import("./addresses.ts")).findAddress(await this.#blocks(), query);
        return credited(found, found.length > 0, context);
      },
      reverse: async (point, context) => {
        const found = await (await import("./addresses.ts")).addressAt(await this.#blocks(), point);
        return credited(found, found !== undefined, context);
      },
    };
  }

  /** The same geocoder, whose answer for a point in the region has a street address. */
  withAddresses(geocoder: Geocoder): Geocoder {
    return {
      ...geocoder,
      reverse: async (point, context) => {
        const [place, house] = await Promise.all([
          geocoder.reverse?.(point, context),
          this.addresses?.reverse?.(point, context),
        ]);
        if (!place || !house) return place;
        const isAtPlace = metresBetween(point, place) <= AT_PLACE_M && place.name !== place.category;
        return isAtPlace ? { ...place, address: place.address ?? house.address } : house;
      },
    };
  }

  /** Its streets and timetable, and `beyond` for what they do not cover. */
  router(beyond: Router): Router {
    const { osm, timetable } = this.manifest;
    let isUsable: boolean | undefined;
    const streets: Network = {
      name: "the region's streets",
      modes: osm?.streets ? { walk: ["ferries", "stairs"], bike: ["ferries"], drive: AVOIDABLE } : {},
      covers: (point) => this.#coverage.has(point),
      load: once(async () => {
        if (this.routingFault) throw new StepError(this.routingFault, { code: "missing_setting" });
        const { ValhallaRouter } = await import("../routing/valhalla-router.ts");
        return new ValhallaRouter(inProcess(join(this.#data, PARTS.graph)));
      }),
    };
    const usableStreets: Network = {
      ...streets,
      covers: (point) => {
        if (!streets.covers(point)) return false;
        isUsable ??= this.routingFault === undefined;
        return isUsable;
      },
    };
    // Without Valhalla another router takes over. With none, an error that says what to install beats an estimate.
    const networks = osm?.streets ? [beyond.estimates?.("walk") ? streets : usableStreets] : [];
    if (timetable) {
      networks.push({
        name: "the region's timetable",
        modes: { transit: ["departAt", "arriveBy", "last"] },
        covers: (point) => overlap(timetable.bounds, around(point, TIMETABLE_REACH_M)),
        load: once(async () => {
          const { openTimetable } = await import("../transit/index.ts");
          return openTimetable(join(this.#data, PARTS.timetable), overNetworks([usableStreets], estimateRouter));
        }),
      });
    }
    return overNetworks(networks, beyond);
  }

  streetMap(): StreetMap | undefined {
    const { osm, data } = this.manifest;
    const cutter = once(async () => (await import("./tiles.ts")).tileCutter(await this.#blocks()));
    return (
      osm && {
        bounds: osm.bounds,
        minZoom: MIN_ZOOM,
        maxZoom: MAX_ZOOM,
        version: data.slice(-12),
        tile: async (z, x, y) => (await cutter())(z, x, y),
      }
    );
  }
}
