import polyline from "@mapbox/polyline";
import { expect, test } from "vitest";
import { ElementPace } from "../../../src/providers/routing/element-pace.ts";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { ValhallaRouter } from "../../../src/providers/routing/valhalla-router.ts";
import { limitsOf, overHttp } from "../../../src/providers/routing/valhalla-transport.ts";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";
import { fakeGoogleRoutes, GOOGLE_KEY, pointsFrom } from "./fakes.ts";

const START = { lat: 45.7, lng: 4.8 };
const km = (from, to) => metresBetween({ ...from, lng: from.lon }, { ...to, lng: to.lon }) / 1000;

/** Refuses what the public server does: over 10 points, over 100 cells, or 150 km in a matrix. */
async function strictValhalla() {
  const refuse = (error_code) => Response.json({ error_code }, { status: 400 });
  const server = await loopback(({ body }) => {
    const { locations, sources, targets } = JSON.parse(body);
    if (locations) {
      const legs = locations.slice(1).map((to, at) => ({
        shape: polyline.encode([[to.lat, to.lon]], 6),
        summary: { time: 1, length: km(locations[at], to) },
      }));
      return locations.length > 10 ? refuse(150) : { trip: { legs } };
    }
    if (sources.length * targets.length > 100) return refuse(150);
    const cells = sources.map((from) => targets.map((to) => ({ time: 1, distance: km(from, to) })));
    return cells.flat().some(({ distance }) => distance > 150) ? refuse(154) : { sources_to_targets: cells };
  });
  return new ValhallaRouter(overHttp(server.url), limitsOf("https://valhalla1.openstreetmap.de"));
}

test("the public Valhalla is asked within its limits", async () => {
  const router = await strictValhalla();
  expect(await router.route({ points: pointsFrom(START, 12), mode: "drive" }, callContext())).toHaveLength(11);
  expect((await router.matrix([START], pointsFrom(START, 120), "drive", callContext()))[0]).toHaveLength(120);
  const points = [...pointsFrom(START, 3), { lat: 47.2, lng: 4.8 }];
  const matrix = await router.matrix(points, points, "drive", callContext());
  const rounded = (metres) => Math.round(metres / 100);
  expect(matrix.map((row) => row.map(({ metres }) => rounded(metres)))).toEqual(
    points.map((from) => points.map((to) => rounded(metresBetween(from, to)))),
  );
});

test("a Google matrix past the budget is refused before any of it is billed", async () => {
  const server = await fakeGoogleRoutes();
  const router = routerFromSettings({ GOOGLE_MAPS_API_KEY: GOOGLE_KEY, GOOGLE_MAPS_BASE_URL: server.url });
  let calls = 0;
  const countProviderCall = () => {
    if (++calls > 50) throw new Error("over budget");
  };
  const points = pointsFrom(START, 25);
  await expect(router.matrix(points, points, "drive", { ...callContext(), countProviderCall })).rejects.toThrow(
    "over budget",
  );
  expect(server.requests).toEqual([]);
});

test("elements past a quota wait, and can be cancelled", async () => {
  const [pace, abort] = [new ElementPace(1000, 60_000), new AbortController()];
  await pace.take(625, abort.signal);
  await pace.take(375, abort.signal);
  const waiting = pace.take(1, abort.signal);
  abort.abort();
  await expect(waiting).rejects.toThrow("aborted");
});
