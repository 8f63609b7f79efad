import type { MultiPolygon, Polygon } from "geojson";
import { z } from "zod";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import { joinStages, stagesOf } from "./legs.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import { decodeLine } from "./polyline.ts";
import type { Leg, RouteRequest, Router, TravelMode } from "./router.ts";
import { offRoadError, SNAP_LIMIT_M, warnOffRoad, warnOfGaps } from "./snapping.ts";

const COSTING = { walk: "pedestrian", bike: "bicycle", drive: "auto", transit: "multimodal" } as const;
const PREFERENCES = new Map([
  ["tolls", "use_tolls"],
  ["highways", "use_highways"],
  ["ferries", "use_ferry"],
]);
const STAGE_POINTS = 20;
const BLOCK = { cells: 2500, points: 200 };

/** The errors that are answers: there is no way, or a point has no road near it. */
type Refusal = "no_path" | "no_road";
const REFUSALS: Readonly<Record<number, Refusal>> = { 170: "no_path", 442: "no_path", 171: "no_road" };

const errorReply = z.object({ error_code: z.number() });
const leg = z.object({
  shape: z.string().min(1),
  summary: z.looseObject({ time: z.number(), length: z.number() }),
});
const cell = z.object({ time: z.number().nullish(), distance: z.number().nullish() });
/** Where the points of a matrix met the road. Older servers give these in other forms, or not at all. */
const snapped = z.array(z.object({ lat: z.number(), lon: z.number() })).catch([]);
const rings = z.array(z.array(z.array(z.number())));
const outline = z.discriminatedUnion("type", [
  z.object({ type: z.literal("Polygon"), coordinates: rings }),
  z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(rings) }),
]);
const isochroneReply = z.object({ features: z.tuple([z.object({ geometry: outline })], z.unknown()) });

function locationsOf(points: readonly LatLng[]): object[] {
  return points.map(({ lat, lng }) => ({ lat, lon: lng, search_cutoff: SNAP_LIMIT_M }));
}

function gapsOf(points: readonly LatLng[], onRoad: z.infer<typeof snapped>): number[] {
  return points.map((point, index) => {
    const met = onRoad[index];
    return met ? metresBetween(point, { lat: met.lat, lng: met.lon }) : 0;
  });
}

export class ValhallaRouter implements Router {
  readonly name = "Valhalla";
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #service: Service;

  constructor({ url, contact }: { url: string; contact: string | undefined }) {
    this.#url = url;
    this.#headers = { "content-type": "application/json", "user-agent": userAgent(contact), "x-client-id": "stepline" };
    this.#service = new Service({
      name: this.name,
      attribution: OSM_ATTRIBUTION,
      timeoutMs: 30_000,
      cacheSeconds: 3600,
      concurrency: 4,
      ...publicPace(url),
    });
  }

  async route(request: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const stages = stagesOf(request.points, STAGE_POINTS);
    return joinStages(await Promise.all(stages.map((points) => this.#stage({ ...request, points }, context))));
  }

  matrix(from: readonly LatLng[], to: readonly LatLng[], mode: TravelMode, context: CallContext): Promise<Matrix> {
    return inBlocks(from, to, BLOCK, (sources, targets) => this.#block(sources, targets, mode, context));
  }

  async area(origin: LatLng, minutes: number, mode: TravelMode, context: CallContext): Promise<Polygon | MultiPolygon> {
    // Around a point with no road, Valhalla draws a speck instead of refusing.
    if ((await this.#offRoad([origin], mode, context)).length > 0) throw offRoadError([origin], context);
    const contours = [{ time: minutes }];
    const body = { locations: locationsOf([origin]), costing: COSTING[mode], contours, polygons: true };
    const reply = await this.#post("isochrone", body, isochroneReply, context);
    if (typeof reply === "string") throw offRoadError([origin], context);
    return reply.features[0].geometry;
  }

  async #stage({ points, mode, avoid = [] }: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const costing = COSTING[mode];
    const preferences = Object.fromEntries(avoid.flatMap((kind) => PREFERENCES.get(kind) ?? []).map((key) => [key, 0]));
    const body = {
      locations: locationsOf(points),
      costing,
      costing_options: { [costing]: preferences },
      directions_type: "none",
    };
    const shape = z.object({ trip: z.object({ legs: z.array(leg).length(points.length - 1) }) });
    const reply = await this.#post("route", body, shape, context);
    if (reply === "no_path") return undefined;
    if (reply === "no_road") {
      const stray = await this.#offRoad(points, mode, context);
      throw stray.length > 0 ? offRoadError(stray, context) : this.#unusableRoad();
    }
    return reply.trip.legs.map(({ shape, summary }) => ({
      metres: summary.length * 1000,
      seconds: summary.time,
      line: decodeLine(shape, 6),
      // Valhalla takes `avoid` as a preference, and uses such a road where there is no other.
      uses: Object.entries({ tolls: summary.has_toll, highways: summary.has_highway, ferries: summary.has_ferry })
        .filter(([, used]) => used === true)
        .map(([kind]) => kind),
    }));
  }

  async #block(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<Matrix> {
    if (from.length === 0 || to.length === 0) return from.map(() => []);
    const body = { sources: locationsOf(from), targets: locationsOf(to), costing: COSTING[mode], verbose: true };
    const cells = z.array(z.array(cell).length(to.length)).length(from.length);
    const shape = z.object({ sources_to_targets: cells, sources: snapped, targets: snapped });
    const reply = await this.#post("sources_to_targets", body, shape, context);
    if (typeof reply === "string") return this.#refusedBlock(reply, from, to, mode, context);
    warnOfGaps([...from, ...to], [...gapsOf(from, reply.sources), ...gapsOf(to, reply.targets)], context);
    return reply.sources_to_targets.map((row) =>
      row.map(({ time, distance }) =>
        typeof time === "number" && typeof distance === "number" ? { metres: distance * 1000, seconds: time } : null,
      ),
    );
  }

  /**
   * One point makes Valhalla refuse a whole matrix, and with the same code whether it is off the map or on an island.
   * The rest is asked for again without the points off the map, or else in halves.
   */
  async #refusedBlock(
    refusal: Refusal,
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<Matrix> {
    const stray = await this.#offRoad([...from, ...to], mode, context);
    if (stray.length > 0) {
      warnOffRoad(stray, context);
      const onRoad = (point: LatLng): boolean => !stray.includes(point);
      const [sources, targets] = [from.filter(onRoad), to.filter(onRoad)];
      const rest = await this.#block(sources, targets, mode, context);
      const columns = to.map((target) => targets.indexOf(target));
      return from.map((source) => rest[sources.indexOf(source)]).map((row) => columns.map((at) => row?.[at] ?? null));
    }
    if (refusal === "no_road") throw this.#unusableRoad();
    if (from.length === 1 && to.length === 1) return [[null]];
    const half = { cells: Math.ceil((from.length * to.length) / 2), points: BLOCK.points };
    return inBlocks(from, to, half, (sources, targets) => this.#block(sources, targets, mode, context));
  }

  /** The points that have no road near them. */
  async #offRoad(points: readonly LatLng[], mode: TravelMode, context: CallContext): Promise<LatLng[]> {
    const shape = z.array(z.object({ edges: z.array(z.unknown()).nullish() })).length(points.length);
    const reply = await this.#post(
      "locate",
      { locations: locationsOf(points), costing: COSTING[mode] },
      shape,
      context,
    );
    return points.filter((_, index) => typeof reply === "string" || !reply[index]?.edges?.length);
  }

  #unusableRoad(): StepError {
    return new StepError(`${this.name}: there is no usable road near one of the places.`, { code: "provider_failed" });
  }

  #post<T>(action: string, request: object, shape: z.ZodType<T>, context: CallContext): Promise<T | Refusal> {
    const body = JSON.stringify(request);
    return this.#service.call(`${action} ${body}`, context, async (signal) => {
      const reply = await send(`${this.#url}/${action}`, { method: "POST", headers: this.#headers, body, signal });
      if (reply.status < 300) return readJson(reply, shape);
      const refusal = reply.status === 400 && REFUSALS[readJson(reply, errorReply).error_code];
      if (!refusal) throw httpFault(reply);
      return refusal;
    });
  }
}
