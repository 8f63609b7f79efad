import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { publicPace } from "../public-servers.ts";
import { Service } from "../service.ts";
import type { BlockLimits } from "./matrix-blocks.ts";

/** The errors that are answers: there is no way, a point has no road near it, or two points are too far apart. */
export type Refusal = "no_path" | "no_road" | "too_far";

/** By Valhalla's `error_code`. */
export const REFUSALS: Readonly<Record<number, Refusal>> = {
  154: "too_far",
  170: "no_path",
  171: "no_road",
  442: "no_path",
};

/** Takes a request to a Valhalla, on a server or in this process, and reads its reply by `shape`. */
export type ValhallaTransport = <T>(
  action: "route" | "sources_to_targets" | "isochrone" | "locate",
  request: object,
  shape: z.ZodType<T>,
  context: CallContext,
) => Promise<T | Refusal>;

export interface ValhallaLimits extends BlockLimits {
  readonly routePoints: number;
}

export const DEFAULT_LIMITS: ValhallaLimits = { routePoints: 20, cells: 2500, points: 200 };
const PUBLIC_LIMITS: ValhallaLimits = { routePoints: 10, cells: 100, points: 101 };

export function limitsOf(url: string): ValhallaLimits {
  return publicPace(url) ? PUBLIC_LIMITS : DEFAULT_LIMITS;
}

const errorReply = z.object({ error_code: z.number() });

export function overHttp(url: string, contact: string | undefined): ValhallaTransport {
  const headers = { "content-type": "application/json", "user-agent": userAgent(contact), "x-client-id": "stepline" };
  const service = new Service({
    name: "Valhalla",
    attribution: OSM_ATTRIBUTION,
    timeoutMs: 30_000,
    cacheSeconds: 3600,
    concurrency: 4,
    ...publicPace(url),
  });
  return (action, request, shape, context) => {
    const body = JSON.stringify(request);
    return service.call(`${action} ${body}`, context, async (signal) => {
      const reply = await send(`${url}/${action}`, { method: "POST", headers, body, signal });
      if (reply.status < 300) return readJson(reply, shape);
      const refusal = reply.status === 400 && REFUSALS[readJson(reply, errorReply).error_code];
      if (!refusal) throw httpFault(reply);
      return refusal;
    });
  };
}
