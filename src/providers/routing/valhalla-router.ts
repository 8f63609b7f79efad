import type { MultiPolygon, Polygon } from "geojson";
import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { joinStages, stagesOf } from "./legs.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import type { Leg, RouteRequest, Router, Travel, TravelMode } from "./router.ts";
import { namesOf, offRoadError, SNAP_LIMIT_M, warnOffRoad, warnOfGaps } from "./snapping.ts";
import { legOf, valhallaLeg } from "./valhalla-legs.ts";
import { DEFAULT_LIMITS, type Refusal, type ValhallaLimits, type ValhallaTransport } from "./valhalla-transport.ts";

const COSTING = { walk: "pedestrian", bike: "bicycle", drive: "auto", transit: "multimodal" } as const;
const PREFERENCES = new Map<string, object>([
  ["tolls", { use_tolls: 0 }],
  ["highways", { use_highways: 0 }],
  ["ferries", { use_ferry: 0 }],
  ["stairs", { step_penalty: 3600 }],
]);

/** The best way and the two alternates that Valhalla allows by default. */
const MOST_WAYS = 3;

const cell = z.object({ time: z.number().nullish(), distance: z.number().nullish() });
/** Where the points of a matrix met the road. Older servers give these in other forms, or not at all. */
const snapped = z.array(z.object({ lat: z.number(), lon: z.number() })).catch([]);
const rings = z.array(z.array(z.array(z.number())));
const outline = z.discriminatedUnion("type", [
  z.object({ type: z.literal("Polygon"), coordinates: rings }),
  z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(rings) }),
]);
const isochroneReply = z.object({ features: z.tuple([z.object({ geometry: outline })], z.unknown()) });

/** The road nearest a door is often a tunnel beneath it, whose way out may be a kilometre off. */
function locationsOf(points: readonly LatLng[]): object[] {
  const search = { search_cutoff: SNAP_LIMIT_M, search_filter: { exclude_tunnel: true } };
  return points.map(({ lat, lng }) => ({ lat, lon: lng, ...search }));
}

function gapsOf(points: readonly LatLng[], onRoad: z.infer<typeof snapped>): number[] {
  return points.map((point, index) => {
    const met = onRoad[index];
    return met ? metresBetween(point, { lat: met.lat, lng: met.lon }) : 0;
  });
}

export class ValhallaRouter implements Router {
  readonly name = "Valhalla";
  readonly #send: ValhallaTransport;
  readonly #limits: ValhallaLimits;

  constructor(send: ValhallaTransport, limits: ValhallaLimits = DEFAULT_LIMITS) {
    this.#send = send;
    this.#limits = limits;
  }

  async route(request: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const stages = stagesOf(request.points, this.#limits.routePoints);
    const ways = await Promise.all(stages.map((points) => this.#ways({ ...request, points }, 1, context)));
    return joinStages(ways.map(([best]) => best));
  }

  async alternatives(request: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    if (request.points.length === 2) return this.#ways(request, Math.min(count, MOST_WAYS), context);
    const only = await this.route(request, context);
    return only ? [only] : [];
  }

  matrix(from: readonly LatLng[], to: readonly LatLng[], mode: TravelMode, context: CallContext): Promise<Matrix> {
    return inBlocks(from, to, this.#limits, (sources, targets) => this.#block(sources, targets, mode, context));
  }

  async area(origin: LatLng, minutes: number, mode: TravelMode, context: CallContext): Promise<Polygon | MultiPolygon> {
    // Around a point with no road, Valhalla draws a speck instead of refusing.
    if ((await this.#offRoad([origin], mode, context)).length > 0) throw offRoadError([origin], context);
    const contours = [{ time: minutes }];
    const body = { locations: locationsOf([origin]), costing: COSTING[mode], contours, polygons: true };
    const reply = await this.#send("isochrone", body, isochroneReply, context);
    if (typeof reply === "string") throw offRoadError([origin], context);
    return reply.features[0].geometry;
  }

  async #ways({ points, mode, avoid = [] }: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    const costing = COSTING[mode];
    const preferences = Object.fromEntries(avoid.flatMap((kind) => Object.entries(PREFERENCES.get(kind) ?? {})));
    const body = {
      locations: locationsOf(points),
      costing,
      costing_options: { [costing]: preferences },
      directions_type: "maneuvers",
      ...(count > 1 && { alternates: count - 1 }),
    };
    const way = z.object({ trip: z.object({ legs: z.array(valhallaLeg).length(points.length - 1) }) });
    const shape = way.extend({ alternates: z.array(way).default([]) });
    const reply = await this.#send("route", body, shape, context);
    if (reply === "no_path") return [];
    if (reply === "too_far") throw this.#tooFar(points, context);
    if (reply === "no_road") {
      const stray = await this.#offRoad(points, mode, context);
      throw stray.length > 0 ? offRoadError(stray, context) : this.#unusableRoad();
    }
    return [reply, ...reply.alternates].map(({ trip }) => trip.legs.map((leg) => legOf(leg, context.language)));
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
    const reply = await this.#send("sources_to_targets", body, shape, context);
    if (reply === "too_far") return this.#wideBlock(from, to, mode, context);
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
    const half = { cells: Math.ceil((from.length * to.length) / 2), points: this.#limits.points };
    return inBlocks(from, to, half, (sources, targets) => this.#block(sources, targets, mode, context));
  }

  /**
   * One pair too far apart makes Valhalla refuse a whole matrix. The point that is farthest from the rest is taken out,
   * and its times come from routes, which may be much longer.
   */
  async #wideBlock(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<Matrix> {
    const remoteness = (point: LatLng): number =>
      [...from, ...to].reduce((sum, other) => sum + metresBetween(point, other), 0);
    const outlier = [...from, ...to].reduce((a, b) => (remoteness(b) > remoteness(a) ? b : a));
    const [sources, targets] = [from.filter((point) => point !== outlier), to.filter((point) => point !== outlier)];
    const rest = await this.#block(sources, targets, mode, context);
    const between = async (source: LatLng, target: LatLng): Promise<Travel | null> => {
      if (source === target) return { metres: 0, seconds: 0 };
      if (source !== outlier && target !== outlier)
        return rest[sources.indexOf(source)]?.[targets.indexOf(target)] ?? null;
      const [way] = await this.#ways({ points: [source, target], mode }, 1, context);
      return way?.[0] ? { metres: way[0].metres, seconds: way[0].seconds } : null;
    };
    return Promise.all(from.map((source) => Promise.all(to.map((target) => between(source, target)))));
  }

  #tooFar(points: readonly LatLng[], context: CallContext): StepError {
    const message = messages(context.language).route.tooFar(this.name, namesOf(points));
    return new StepError(message, { code: "provider_failed" });
  }

  /** The points that have no road near them. */
  async #offRoad(points: readonly LatLng[], mode: TravelMode, context: CallContext): Promise<LatLng[]> {
    const shape = z.array(z.object({ edges: z.array(z.unknown()).nullish() })).length(points.length);
    const reply = await this.#send(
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
}
