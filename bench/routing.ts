// ROUTE beside bare Valhalla, and the estimator's error against it: npx tsx bench/routing.ts DATA_FOLDER
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { route } from "../src/interpreters/geo/route.ts";
import { routerFromSettings } from "../src/providers/routing/from-settings.ts";
import { type LatLng, metresBetween } from "../src/runtime/values/place.ts";
import { startValhalla } from "../test/integration/routing/valhalla.ts";
import { recordsOf, run } from "../test/support/run.ts";

const PAIRS = 200;
const WARM_UP = 20;
const CENTRE = { south: 60.165, north: 60.178, west: 24.936, east: 24.953 };
const COSTING = { walk: "pedestrian", bike: "bicycle", drive: "auto" };

const [data] = process.argv.slice(2);
if (!data) throw new Error("Give the data folder, which holds geo/osm/helsinki.osm.pbf.");

let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

function randomPair(): [LatLng, LatLng] {
  const { south, north, west, east } = CENTRE;
  const point = (): LatLng => ({ lat: south + random() * (north - south), lng: west + random() * (east - west) });
  const [from, to] = [point(), point()];
  return metresBetween(from, to) >= 300 ? [from, to] : randomPair();
}

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;
const percent = (value: number): string => `${(value * 100).toFixed(0)}%`;

const folder = await mkdtemp(join(tmpdir(), "stepline-bench-"));
const { actor, url, close } = await startValhalla(join(data, "geo/osm/helsinki.osm.pbf"), folder);
const real = { steps: [route], providers: { routing: routerFromSettings({ VALHALLA_BASE_URL: url }) } };
const estimating = { steps: [route], providers: { routing: routerFromSettings({}) } };
const report: Record<string, object> = {};

for (const [mode, costing] of Object.entries(COSTING)) {
  const samples: Record<"bare" | "http" | "step" | "time" | "distance", number>[] = [];
  for (let index = -WARM_UP; index < PAIRS; index++) {
    const [from, to] = randomPair();
    const locations = [from, to].map(({ lat, lng }) => ({ lat, lon: lng, search_cutoff: 1000 }));
    const body = JSON.stringify({ locations, costing, directions_type: "none" });
    const program = `A=ROUTE(from="${from.lat},${from.lng}", to="${to.lat},${to.lng}", mode="${mode}")`;
    const [reply, bare] = await timed(() => actor.route(body).catch(() => undefined));
    const [, http] = await timed(async () => (await fetch(`${url}/route`, { method: "POST", body })).json());
    const [result, step] = await timed(() => run(program, real));
    if (!reply || index < 0) continue;
    const { time, length } = reply.trip.summary;
    if (Math.abs(recordsOf(result)[0].distance_m - length * 1000) > 1)
      throw new Error(`ROUTE differs from Valhalla: ${program}`);
    const [guess] = recordsOf(await run(program, estimating));
    samples.push({
      bare,
      http,
      step,
      time: (guess.minutes * 60) / time - 1,
      distance: guess.distance_m / 1000 / length - 1,
    });
  }
  const median = (key: keyof (typeof samples)[number]): number =>
    quantile(
      samples.map((sample) => sample[key]),
      0.5,
    );
  const error = (key: "time" | "distance", share: number): string =>
    percent(
      quantile(
        samples.map((sample) => Math.abs(sample[key])),
        share,
      ),
    );
  report[mode] = {
    routed: samples.length,
    "in process, ms": median("bare").toFixed(1),
    "HTTP, ms": median("http").toFixed(1),
    "ROUTE, ms": median("step").toFixed(1),
    "ROUTE / HTTP": (median("step") / median("http")).toFixed(2),
    "time error": error("time", 0.5),
    "90th percentile": error("time", 0.9),
    bias: percent(median("time")),
    "distance error": error("distance", 0.5),
  };
}
console.table(report);
close();
await rm(folder, { recursive: true });
