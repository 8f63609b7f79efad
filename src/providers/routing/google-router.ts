import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import { GOOGLE_ATTRIBUTION } from "../google.ts";
import { fetchJson } from "../http.ts";
import { Service } from "../service.ts";
import { ElementPace } from "./element-pace.ts";
import { estimateRouter } from "./estimate-router.ts";
import { googleRoute, googleTravel, legsIn, ROUTE_FIELDS } from "./google-legs.ts";
import { stagesOf } from "./legs.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import type { Leg, RouteRequest, Router, Travel, TravelMode } from "./router.ts";

const MODES = { walk: "WALK", bike: "BICYCLE", drive: "DRIVE", transit: "TRANSIT" } as const;
const MATRIX_FIELDS = "originIndex,destinationIndex,status,condition,distanceMeters,duration";
/** The two ends and 25 stops between them. */
const STAGE_POINTS = 27;

/** Each element of a matrix is billed, so every ten count as one call against the run's budget. */
const ELEMENTS_A_CALL = 10;
const ELEMENTS_A_MINUTE = 3000;
const CYCLING_METRES_A_SECOND = 15 / 3.6;

const element = googleTravel.extend({
  originIndex: z.int().default(0),
  destinationIndex: z.int().default(0),
  condition: z.string().optional(),
  status: z.object({ code: z.number().optional() }).optional(),
});

function waypoint({ lat, lng }: LatLng): object {
  return { location: { latLng: { latitude: lat, longitude: lng } } };
}

function conditionsOf({ mode, avoid = [], departAt, arriveBy }: RouteRequest, context: CallContext): object {
  if (mode === "transit") return arriveBy ? { arrivalTime: arriveBy } : { departureTime: departAt };
  if (mode !== "drive") return {};
  const routeModifiers = {
    avoidTolls: avoid.includes("tolls"),
    avoidHighways: avoid.includes("highways"),
    avoidFerries: avoid.includes("ferries"),
  };
  if (!departAt) return { routeModifiers };
  if (departAt < context.now) {
    const past = messages(context.language).route.departurePassed;
    context.warn("unchecked_condition", past, { partial: true, text: past });
  }
  return {
    routeModifiers,
    routingPreference: "TRAFFIC_AWARE",
    ...(departAt > context.now && { departureTime: departAt }),
  };
}

/** Where Google has no cycling, the way on foot at a cyclist's speed is the nearest thing to it. */
function cycled<Way extends Travel>(walk: Way, context: CallContext): Way {
  const text = messages(context.language).route.noCycling;
  context.warn("estimated", text, { text });
  return { ...walk, seconds: walk.metres / CYCLING_METRES_A_SECOND };
}

const isConnected = (matrix: Matrix): boolean => matrix.some((row) => row.some((cell) => cell && cell.metres > 0));

/** Google's Routes API. Its terms forbid keeping durations, so nothing is cached. */
export class GoogleRouter implements Router {
  readonly name = "Google Routes";
  readonly #url: string;
  readonly #key: string;
  readonly #service: Service;
  readonly #pace = new ElementPace(ELEMENTS_A_MINUTE, 60_000);

  constructor(url: string, key: string) {
    this.#url = url;
    this.#key = key;
    this.#service = new Service({
      name: this.name,
      attribution: GOOGLE_ATTRIBUTION,
      secrets: [key],
      timeoutMs: 30_000,
      concurrency: 4,
    });
  }

  /** Stages go one after another, since each one's time depends on the last; backwards for a time of arrival. */
  async route(request: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const { mode, departAt, arriveBy } = request;
    const stages = stagesOf(request.points, mode === "transit" ? 2 : STAGE_POINTS);
    const found: Leg[][] = [];
    let elapsedMs = 0;
    for (const points of arriveBy ? stages.toReversed() : stages) {
      const times = {
        departAt: departAt && new Date(departAt.getTime() + elapsedMs),
        arriveBy: arriveBy && new Date(arriveBy.getTime() - elapsedMs),
      };
      const [legs] = await this.#ways({ ...request, ...times, points }, false, context);
      if (!legs) return undefined;
      found.push(legs);
      const [asked, kept] = arriveBy ? [arriveBy, legs[0]?.depart] : [departAt, legs.at(-1)?.arrive];
      elapsedMs =
        asked && kept
          ? Math.abs(kept.getTime() - asked.getTime())
          : legs.reduce((sum, { seconds }) => sum + seconds * 1000, elapsedMs);
    }
    return (arriveBy ? found.toReversed() : found).flat();
  }

  /** Google has no alternatives for a route with stops. */
  async alternatives(request: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    if (request.points.length === 2) return (await this.#ways(request, true, context)).slice(0, count);
    const only = await this.route(request, context);
    return only ? [only] : [];
  }

  async matrix(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
    departAt?: Date,
  ): Promise<Matrix> {
    // Counted first, so that a matrix past the budget costs nothing.
    for (let call = 1; call < (from.length * to.length) / ELEMENTS_A_CALL; call++) context.countProviderCall();
    const limits = { cells: mode === "transit" ? 100 : 625, points: Infinity };
    const matrix = await inBlocks(from, to, limits, (sources, targets) =>
      this.#block(sources, targets, mode, context, departAt),
    );
    // Where Google lacks a mode, as it does transit in Japan, it answers as if no two places were connected.
    if (isConnected(matrix)) return matrix;
    if (mode === "transit") return estimateRouter.matrix(from, to, mode, context);
    if (mode !== "bike" || !matrix.flat().includes(null)) return matrix;
    const onFoot = await this.matrix(from, to, "walk", context);
    return isConnected(onFoot) ? onFoot.map((row) => row.map((cell) => cell && cycled(cell, context))) : matrix;
  }

  async #ways(request: RouteRequest, wantsOthers: boolean, context: CallContext): Promise<Leg[][]> {
    const { mode, points } = request;
    const stops = points.map(waypoint);
    const body = {
      origin: stops[0],
      destination: stops.at(-1),
      ...(stops.length > 2 && { intermediates: stops.slice(1, -1) }),
      travelMode: MODES[mode],
      languageCode: context.language,
      ...(wantsOthers && { computeAlternativeRoutes: true }),
      ...conditionsOf(request, context),
    };
    const route = googleRoute.refine(({ legs }) => legs.length === stops.length - 1);
    const shape = z.object({ routes: z.array(route).default([]), error: z.never().optional() });
    const { routes } = await this.#post("directions/v2:computeRoutes", ROUTE_FIELDS, body, shape, context);
    if (routes.length === 0 && mode === "bike") {
      const onFoot = await this.#ways({ ...request, mode: "walk" }, wantsOthers, context);
      return onFoot.map((legs) =>
        legs.map((leg) => ({
          ...cycled(leg, context),
          estimated: true,
          steps: leg.steps?.map((step) => cycled(step, context)),
        })),
      );
    }
    const say = messages(context.language).route;
    if (routes.some(({ travelAdvisory }) => travelAdvisory?.routeRestrictionsPartiallyIgnored))
      context.warn("unchecked_condition", say.avoidIgnored, { partial: true, text: say.avoidIgnored });
    // Google's terms ask that these be shown. On foot and by bike, its own warning is the one about paths.
    const notices = new Set(routes.flatMap(({ warnings }) => warnings));
    const usesPaths = routes.length > 0 && (mode === "walk" || mode === "bike");
    if (usesPaths && notices.size === 0) notices.add(say.pathsMayBeMissing);
    for (const text of notices) context.warn(usesPaths ? "paths_may_be_missing" : "route_notice", text, { text });
    return routes.map(legsIn);
  }

  async #block(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
    departAt: Date | undefined,
  ): Promise<Matrix> {
    await this.#pace.take(from.length * to.length, context.signal);
    const [origins, destinations] = [from, to].map((points) => points.map((point) => ({ waypoint: waypoint(point) })));
    const body = {
      origins,
      destinations,
      travelMode: MODES[mode],
      ...(mode === "transit" && { departureTime: departAt }),
    };
    const shape = z.array(element.extend({ error: z.never().optional() }));
    const elements = await this.#post("distanceMatrix/v2:computeRouteMatrix", MATRIX_FIELDS, body, shape, context);
    if (elements.length === 0 && mode === "transit") return from.map(() => to.map(() => null));
    const answered = elements.filter(({ status, condition }) => condition && !status?.code);
    const failed = from.length * to.length - answered.length;
    const message = messages(context.language).route.timesFailed(this.name, failed);
    if (answered.length === 0) throw new StepError(message, { code: "provider_failed" });
    if (failed > 0) context.warn("provider_failed", message, { partial: true });
    const found = new Map(
      answered
        .filter(({ condition }) => condition === "ROUTE_EXISTS")
        .map((cell) => [
          `${cell.originIndex} ${cell.destinationIndex}`,
          { metres: cell.distanceMeters, seconds: cell.duration },
        ]),
    );
    return from.map((_, row) => to.map((_, column) => found.get(`${row} ${column}`) ?? null));
  }

  #post<T>(path: string, fields: string, request: object, shape: z.ZodType<T>, context: CallContext): Promise<T> {
    const body = JSON.stringify(request);
    const headers = { "content-type": "application/json", "x-goog-api-key": this.#key, "x-goog-fieldmask": fields };
    return this.#service.call(`${path} ${body}`, context, (signal) =>
      // A redirect would carry the key's header to wherever it led.
      fetchJson(`${this.#url}/${path}`, { method: "POST", headers, body, signal, redirect: "manual" }, shape),
    );
  }
}
