import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import { GOOGLE_ATTRIBUTION } from "../google.ts";
import { fetchJson } from "../http.ts";
import { Service } from "../service.ts";
import { estimateRouter } from "./estimate-router.ts";
import { stagesOf } from "./legs.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import { decodeLine } from "./polyline.ts";
import type { Leg, RouteRequest, Router, TravelMode } from "./router.ts";

const MODES = { walk: "WALK", bike: "BICYCLE", drive: "DRIVE", transit: "TRANSIT" } as const;
const ROUTE_FIELDS = "routes.legs.duration,routes.legs.distanceMeters,routes.legs.polyline.encodedPolyline";
const MATRIX_FIELDS = "originIndex,destinationIndex,status,condition,distanceMeters,duration";
/** The two ends and 25 stops between them. */
const STAGE_POINTS = 27;

// Google leaves out a field whose value is zero.
const seconds = z
  .string()
  .regex(/^\d+(?:\.\d+)?s$/)
  .transform(Number.parseFloat);
const travel = z.object({ distanceMeters: z.number().default(0), duration: seconds.default(0) });
const leg = travel.extend({ polyline: z.object({ encodedPolyline: z.string().min(1) }) });
const element = travel.extend({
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
    context.warn("unchecked_condition", past, { partial: true });
  }
  return {
    routeModifiers,
    routingPreference: "TRAFFIC_AWARE",
    ...(departAt > context.now && { departureTime: departAt }),
  };
}

/** Google's Routes API. Its terms forbid keeping durations, so nothing is cached. */
export class GoogleRouter implements Router {
  readonly name = "Google Routes";
  readonly #url: string;
  readonly #key: string;
  readonly #service: Service;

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
      const legs = await this.#stage({ ...request, ...times, points }, context);
      if (!legs) return undefined;
      found.push(legs);
      elapsedMs += legs.reduce((sum, { seconds }) => sum + seconds * 1000, 0);
    }
    if (mode === "walk" || mode === "bike") {
      const required = messages(context.language).route.pathsMayBeMissing;
      context.warn("paths_may_be_missing", required);
    }
    return (arriveBy ? found.toReversed() : found).flat();
  }

  async matrix(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<Matrix> {
    const limits = { cells: mode === "transit" ? 100 : 625, points: Infinity };
    const matrix = await inBlocks(from, to, limits, (sources, targets) => this.#block(sources, targets, mode, context));
    // Where Google has no timetables, as in Japan, it answers as if no two places were connected.
    const connected = matrix.some((row) => row.some((cell) => cell && cell.metres > 0));
    return mode === "transit" && !connected ? estimateRouter.matrix(from, to, mode, context) : matrix;
  }

  async #stage(request: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const stops = request.points.map(waypoint);
    const body = {
      origin: stops[0],
      destination: stops.at(-1),
      ...(stops.length > 2 && { intermediates: stops.slice(1, -1) }),
      travelMode: MODES[request.mode],
      ...conditionsOf(request, context),
    };
    const route = z.object({ legs: z.array(leg).length(stops.length - 1) });
    const shape = z.object({ routes: z.array(route).optional(), error: z.never().optional() });
    const { routes } = await this.#post("directions/v2:computeRoutes", ROUTE_FIELDS, body, shape, context);
    return routes?.[0]?.legs.map(({ distanceMeters, duration, polyline }) => ({
      metres: distanceMeters,
      seconds: duration,
      line: decodeLine(polyline.encodedPolyline, 5),
    }));
  }

  async #block(
    from: readonly LatLng[],
    to: readonly LatLng[],
    mode: TravelMode,
    context: CallContext,
  ): Promise<Matrix> {
    const [origins, destinations] = [from, to].map((points) => points.map((point) => ({ waypoint: waypoint(point) })));
    const body = { origins, destinations, travelMode: MODES[mode] };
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
