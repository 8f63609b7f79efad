import timezoneAt from "@photostructure/tz-lookup";
import type { MultiPolygon } from "geojson";
import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { isTransitous, publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import { estimateTravel, straightMetresWithin } from "./estimate-router.ts";
import { inBlocks, type Matrix } from "./matrix-blocks.ts";
import { itinerary, legOfItinerary, motisPlace } from "./motis-itinerary.ts";
import { outlineOf } from "./reach-outline.ts";
import type { Leg, RouteRequest, Router, TravelMode } from "./router.ts";
import {
  type Stage,
  secondsOf,
  serviceDayOf,
  type TimedLeg,
  warnOfEstimatedWalks,
  waysInStages,
} from "./timed-stages.ts";

/** One origin a request, and the server's default `onetomany_max_many`. */
const BLOCK = { cells: 128, points: 129 };
/** The server's default for the walk after the last ride. */
const LAST_WALK_MINUTES = 15;
const CHANGE_COST_SECONDS = 180;
const TRANSITOUS_ATTRIBUTION = {
  provider: "Transitous",
  text: `Transitous and its sources, ${OSM_ATTRIBUTION.text}`,
  url: "https://transitous.org/sources/",
};

const planReply = z.object({ itineraries: z.array(itinerary), direct: z.array(itinerary) });
const reachReply = z.object({ all: z.array(z.object({ place: motisPlace, duration: z.number() })).default([]) });

/** The server counts in minutes, and a whole one lets replies be cached. */
function minuteOf(seconds: number, round: (minutes: number) => number): string {
  return new Date(round(seconds / 60) * 60_000).toISOString().replace(".000", "");
}

/** Public transport from a MOTIS 2.9 server, or a later one. */
export class MotisRouter implements Router {
  readonly name = "MOTIS";
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #service: Service;

  constructor(url: string, contact: string | undefined) {
    this.#url = url.replace(/\/api$/, "");
    this.#headers = { "user-agent": userAgent(contact) };
    this.#service = new Service({
      name: this.name,
      attribution: isTransitous(url) ? TRANSITOUS_ATTRIBUTION : OSM_ATTRIBUTION,
      timeoutMs: 30_000,
      // Replies carry live delays.
      cacheSeconds: 60,
      concurrency: 4,
      ...publicPace(url),
    });
  }

  async route(request: RouteRequest, context: CallContext): Promise<Leg[] | undefined> {
    return (await this.alternatives(request, 1, context))[0];
  }

  alternatives(request: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    return waysInStages(request, count, context, (stage) => this.#plan(stage, context));
  }

  async matrix(
    origins: readonly LatLng[],
    destinations: readonly LatLng[],
    _mode: TravelMode,
    context: CallContext,
    departAt: Date = context.now,
  ): Promise<Matrix> {
    const time = minuteOf(secondsOf(departAt), Math.ceil);
    const matrix: Matrix = [];
    for (const origin of origins)
      matrix.push(
        ...(await inBlocks([origin], destinations, BLOCK, (_, many) => this.#row(origin, many, time, context))),
      );
    return matrix;
  }

  async area(
    { lat, lng }: LatLng,
    minutes: number,
    _mode: TravelMode,
    context: CallContext,
    departAt: Date = context.now,
  ): Promise<MultiPolygon> {
    const time = minuteOf(secondsOf(departAt), Math.ceil);
    const query = { one: `${lat},${lng}`, time, maxTravelTime: String(Math.ceil(minutes)) };
    const { all } = await this.#get("v6/one-to-all", query, reachReply, context);
    warnOfEstimatedWalks(context);
    const walkable = (left: number): number =>
      straightMetresWithin(Math.min(Math.max(left, 0), LAST_WALK_MINUTES), "walk");
    const discs = all.map(({ place, duration }) => ({
      lat: place.lat,
      lng: place.lon,
      metres: walkable(minutes - duration),
    }));
    return outlineOf([{ lat, lng, metres: walkable(minutes) }, ...discs]);
  }

  async #plan({ from, to, kind, time, count }: Stage, context: CallContext): Promise<TimedLeg[]> {
    const day = kind === "last" ? serviceDayOf(time, timezoneAt(from.lat, from.lng)) : undefined;
    const query = {
      fromPlace: `${from.lat},${from.lng}`,
      toPlace: `${to.lat},${to.lng}`,
      time: minuteOf(day?.plus({ days: 1 }).toSeconds() ?? time, kind === "depart" ? Math.ceil : Math.floor),
      arriveBy: String(kind !== "depart"),
      numItineraries: String(count),
      language: context.language,
    };
    const { itineraries, direct } = await this.#get("v6/plan", query, planReply, context);
    const cost = ({ depart, arrive, steps = [] }: TimedLeg): number => {
      const changes = Math.max(0, steps.filter((step) => step.kind === "ride").length - 1);
      return (kind === "depart" ? secondsOf(arrive) : -secondsOf(depart)) + (day ? 0 : changes * CHANGE_COST_SECONDS);
    };
    return [...itineraries, ...(day ? [] : direct)]
      .filter(({ legs }) => !legs.some(({ cancelled }) => cancelled))
      .map(legOfItinerary)
      .filter(({ depart }) => !day || depart >= day.toJSDate())
      .sort((one, other) => cost(one) - cost(other))
      .filter(({ steps = [] }, rank) => rank === 0 || steps.some((step) => step.kind === "ride"))
      .slice(0, count);
  }

  /** The server gives no length for a journey by transit, so that is estimated. */
  async #row(one: LatLng, many: readonly LatLng[], time: string, context: CallContext): Promise<Matrix> {
    const written = ({ lat, lng }: LatLng): string => `${lat};${lng}`;
    const shape = z.object({
      street_durations: z.array(z.object({ duration: z.number().optional() })).default([]),
      transit_durations: z.array(z.array(z.object({ duration: z.number() }))).length(many.length),
    });
    const query = { one: written(one), many: many.map(written).join(), time };
    const reply = await this.#get("experimental/one-to-many-intermodal", query, shape, context);
    const row = many.map((other, index) => {
      const ways = [reply.street_durations[index], ...(reply.transit_durations[index] ?? [])];
      const seconds = Math.min(...ways.map((way) => way?.duration ?? Infinity));
      return seconds < Infinity ? { seconds, metres: estimateTravel(one, other, "transit").metres } : null;
    });
    return [row];
  }

  async #get<T>(path: string, query: Record<string, string>, shape: z.ZodType<T>, context: CallContext): Promise<T> {
    const url = `${this.#url}/api/${path}?${new URLSearchParams(query)}`;
    const answer = await this.#service.call(url, context, async (signal) => {
      const reply = await send(url, { headers: this.#headers, signal });
      if (reply.status < 300) return { value: readJson(reply, shape) };
      const window = reply.status === 400 && /outside of loaded timetable window([^"]*)/.exec(reply.text)?.[1];
      if (typeof window !== "string") throw httpFault(reply);
      return { window: window.slice(0, 100) };
    });
    if ("value" in answer) return answer.value as T;
    const text = messages(context.language).transit.outsideServer;
    throw new StepError(`The date is outside MOTIS's timetable${answer.window}.`, { code: "outside_timetable", text });
  }
}
