import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import { joinStages, legsOf } from "./legs.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import { osrmStep, turnOf } from "./osrm-turns.ts";
import { decodeLine } from "./polyline.ts";
import type { Leg, RouteRequest, Router, TravelMode } from "./router.ts";
import { offRoadError, SNAP_LIMIT_M, warnOffRoad, warnOfGaps } from "./snapping.ts";

const BLOCK = { cells: 2500, points: 100 };
/** A server refuses more by default. */
const MOST_ALTERNATIVES = 3;
/** The demo servers ask for this link beside the credit. */
const DEMO_ATTRIBUTION = {
  ...OSM_ATTRIBUTION,
  text: `${OSM_ATTRIBUTION.text}, fix the map: https://www.openstreetmap.org/fixthemap`,
};

const errorReply = z.object({ code: z.string() });
const waypoints = z.array(z.object({ distance: z.number() }));
const way = z.object({
  distance: z.number(),
  duration: z.number(),
  geometry: z.string().min(1),
  legs: z.array(z.object({ steps: z.array(osrmStep).optional() })).optional(),
});
const routeReply = z.object({
  routes: z.array(way).min(1),
  waypoints: waypoints.length(2),
});

/** OSRM snaps without limit, so a point far outside its map would get the figures of the map's edge. */
function strayed(points: readonly LatLng[], snapped: z.infer<typeof waypoints>): LatLng[] {
  return points.filter((_, index) => (snapped[index]?.distance ?? 0) > SNAP_LIMIT_M);
}

/** One server has one mode, whatever a request says, so it must be asked only for that mode. */
export class OsrmRouter implements Router {
  readonly name = "OSRM";
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #service: Service;

  constructor(url: string, contact: string | undefined) {
    this.#url = url;
    this.#headers = { "user-agent": userAgent(contact) };
    const pace = publicPace(url);
    this.#service = new Service({
      name: this.name,
      attribution: pace ? DEMO_ATTRIBUTION : OSM_ATTRIBUTION,
      cacheSeconds: 3600,
      ...pace,
    });
  }

  /** A request for each leg, because a reply has one line for its whole route. */
  async route({ points }: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    const stages = await Promise.all(legsOf(points).map((ends) => this.#ways(ends, "", context)));
    return joinStages(stages.map(([best]) => best));
  }

  async alternatives(request: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    const { points } = request;
    if (points.length === 2)
      return this.#ways(points, `&alternatives=${Math.min(count - 1, MOST_ALTERNATIVES)}`, context);
    const only = await this.route(request, context);
    return only ? [only] : [];
  }

  async #ways(ends: readonly LatLng[], more: string, context: CallContext): Promise<Leg[][]> {
    const reply = await this.#get(
      "route",
      ends,
      `overview=full&geometries=polyline6&steps=true${more}`,
      routeReply,
      context,
    );
    if (!reply) return [];
    const stray = strayed(ends, reply.waypoints);
    if (stray.length > 0) throw offRoadError(stray, context);
    return reply.routes.map(({ distance, duration, geometry, legs }) => [
      { metres: distance, seconds: duration, line: decodeLine(geometry, 6), steps: legs?.[0]?.steps?.map(turnOf) },
    ]);
  }

  matrix(from: readonly LatLng[], to: readonly LatLng[], _mode: TravelMode, context: CallContext): Promise<Matrix> {
    return inBlocks(from, to, BLOCK, (sources, targets) => this.#block(sources, targets, context));
  }

  async #block(from: readonly LatLng[], to: readonly LatLng[], context: CallContext): Promise<Matrix> {
    const figures = z.array(z.array(z.number().nullable()).length(to.length)).length(from.length);
    const shape = z.object({
      durations: figures,
      distances: figures,
      sources: waypoints.length(from.length),
      destinations: waypoints.length(to.length),
    });
    const [sources, targets] = [from.map((_, index) => index), to.map((_, index) => from.length + index)];
    const query = `annotations=duration,distance&sources=${sources.join(";")}&destinations=${targets.join(";")}`;
    const reply = await this.#get("table", [...from, ...to], query, shape, context);
    const stray = new Set(reply && [...strayed(from, reply.sources), ...strayed(to, reply.destinations)]);
    warnOffRoad([...stray], context);
    const gaps = reply ? [...reply.sources, ...reply.destinations].map(({ distance }) => distance) : [];
    warnOfGaps([...from, ...to], gaps, context);
    return from.map((source, row) =>
      to.map((target, column) => {
        const [seconds, metres] = [reply?.durations[row]?.[column], reply?.distances[row]?.[column]];
        if (typeof seconds !== "number" || typeof metres !== "number") return null;
        return stray.has(source) || stray.has(target) ? null : { metres, seconds };
      }),
    );
  }

  /** Gives `undefined` when there is no way. */
  #get<T>(
    action: string,
    points: readonly LatLng[],
    query: string,
    shape: z.ZodType<T>,
    context: CallContext,
  ): Promise<T | undefined> {
    const coordinates = points.map(({ lat, lng }) => `${lng.toFixed(6)},${lat.toFixed(6)}`).join(";");
    const url = `${this.#url}/${action}/v1/driving/${coordinates}?${query}`;
    return this.#service.call(url, context, async (signal) => {
      const reply = await send(url, { headers: this.#headers, signal });
      if (reply.status < 300) return readJson(reply, shape);
      if (reply.status === 400 && ["NoRoute", "NoTable"].includes(readJson(reply, errorReply).code)) return undefined;
      throw httpFault(reply);
    });
  }
}
