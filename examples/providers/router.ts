// A router for GraphHopper's API: createEngine({ providers: { routing: graphHopper({ key }) } })
import {
  fetchJson,
  type LatLng,
  type Leg,
  type Router,
  Service,
  ServiceError,
  StepError,
  type TravelMode,
  z,
} from "stepline/kit";

const PROFILES: Partial<Record<TravelMode, string>> = { walk: "foot", bike: "bike", drive: "car" };

const line = z.object({ type: z.literal("LineString"), coordinates: z.array(z.array(z.number())) });
const found = z.object({ paths: z.array(z.object({ distance: z.number(), time: z.number(), points: line })) });
const noWay = z.object({ hints: z.tuple([z.object({ details: z.string().endsWith("ConnectionNotFoundException") })]) });
const grid = z.array(z.array(z.number().nullable()));
const matrix = z.object({ distances: grid, times: grid });

const positionOf = ({ lat, lng }: LatLng): number[] => [lng, lat];

function post(mode: TravelMode, fields: object): RequestInit & { body: string } {
  const profile = PROFILES[mode];
  if (!profile) throw new StepError(`GraphHopper has no routes by ${mode}.`);
  const body = JSON.stringify({ profile, ...fields });
  return { method: "POST", headers: { "content-type": "application/json" }, body };
}

export function graphHopper({ key, url = "https://graphhopper.com/api/1" }: { key: string; url?: string }): Router {
  const service = new Service({
    name: "GraphHopper",
    attribution: { provider: "GraphHopper", text: "Powered by GraphHopper. © OpenStreetMap contributors" },
    secrets: [key],
    concurrency: 4,
    cacheSeconds: 300,
  });
  const query = new URLSearchParams({ key });

  // "No way" is an answer that comes as HTTP 400, which `fetchJson` would take for a failure.
  async function fetchLeg(init: RequestInit): Promise<Leg | undefined> {
    const response = await fetch(`${url}/route?${query}`, init);
    const body: unknown = await response.json().catch(() => null);
    const path = found.safeParse(body).data?.paths[0];
    if (path) return { metres: path.distance, seconds: path.time / 1000, line: path.points };
    if (noWay.safeParse(body).success) return undefined;
    const { status } = response;
    throw new ServiceError(`no route in the reply (HTTP ${status})`, { retryable: status === 429 || status >= 500 });
  }

  return {
    name: "GraphHopper",
    async route({ points, mode }, context) {
      const legs = await Promise.all(
        points.slice(1).map((_, index) => {
          const ends = points.slice(index, index + 2).map(positionOf);
          const init = post(mode, { points: ends, points_encoded: false, instructions: false });
          return service.call(init.body, context, (signal) => fetchLeg({ ...init, signal }));
        }),
      );
      return legs.every((leg) => leg !== undefined) ? legs : undefined;
    },
    async matrix(origins, destinations, mode, context) {
      const init = post(mode, {
        from_points: origins.map(positionOf),
        to_points: destinations.map(positionOf),
        out_arrays: ["distances", "times"],
        fail_fast: false,
      });
      const { distances, times } = await service.call(init.body, context, (signal) =>
        fetchJson(`${url}/matrix?${query}`, { ...init, signal }, matrix),
      );
      return distances.map((row, from) =>
        row.map((metres, to) => {
          const seconds = times[from]?.[to] ?? null;
          return metres === null || seconds === null ? null : { metres, seconds };
        }),
      );
    },
  };
}
