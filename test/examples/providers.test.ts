import { expect, test } from "vitest";
import { pelias } from "../../examples/providers/geocoder.ts";
import { graphHopper } from "../../examples/providers/router.ts";
import { testEngine } from "../support/engine.ts";
import { loopback } from "../support/loopback.ts";

const key = "a-secret-key";
const feature = (name, properties = {}) => ({
  geometry: { type: "Point", coordinates: [135.77, 35.01] },
  properties: { name, label: `${name}, Kyoto, Japan`, layer: "venue", ...properties },
});

async function served(handle) {
  const { url, requests } = await loopback(handle);
  const providers = { geocoding: pelias({ url, key }), routing: graphHopper({ url, key }) };
  return { engine: await testEngine({ providers }), requests };
}

test("the geocoder retries, credits its source and asks once for a name", async () => {
  let calls = 0;
  const { engine, requests } = await served(() =>
    calls++ ? { features: [feature("Blue Heron Inn")] } : new Response("", { status: 503 }),
  );
  await engine.run('A=GEOCODE(query="Blue Heron Inn")');
  const result = await engine.run('A=GEOCODE(query="Blue Heron Inn")');
  expect(result.geojson.features[0].geometry.coordinates).toEqual([135.77, 35.01]);
  expect(JSON.stringify(result)).toContain("Pelias's other sources");
  expect(requests.map(({ url }) => url.searchParams.get("text"))).toEqual(["Blue Heron Inn", "Blue Heron Inn"]);
});

test("the geocoder does not pass a town off as the place", async () => {
  const { engine } = await served(() => ({
    features: [feature("Kyoto", { layer: "locality", match_type: "fallback" })],
  }));
  expect((await engine.run('A=GEOCODE(query="Blue Heron Inn")')).geojson?.features ?? []).toEqual([]);
});

test("a refused key is a failure that does not show the key", async () => {
  const { engine } = await served(() => new Response(`Bad key ${key}`, { status: 401 }));
  for (const program of ['A=GEOCODE(query="Blue Heron Inn")', 'A=ROUTE(from="35,135", to="35.01,135")']) {
    const result = await engine.run(program);
    expect(result.error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("HTTP 401") });
    expect(JSON.stringify(result)).not.toContain(key);
  }
});

test("the router gives a leg between each two points", async () => {
  const { engine, requests } = await served(({ body }) => ({
    paths: [{ distance: 1500, time: 1_200_000, points: { type: "LineString", coordinates: JSON.parse(body).points } }],
  }));
  const { value } = await engine.run(`A=ROUTE(from="35,135", via="35.01,135", to="35.02,135", mode="walk")
B=SQL(query="SELECT sum(distance_m), sum(minutes) FROM A")`);
  expect(value.rows).toEqual([[3000, 40]]);
  expect(requests.map(({ body }) => JSON.parse(body).profile)).toEqual(["foot", "foot"]);
});

test("the router tells no way from a failure", async () => {
  const hints = [{ details: "com.graphhopper.util.exceptions.ConnectionNotFoundException" }];
  const { url } = await loopback(({ url }) =>
    url.pathname === "/route"
      ? Response.json({ hints }, { status: 400 })
      : { distances: [[900, null]], times: [[600, null]] },
  );
  const router = graphHopper({ url, key });
  const context = { signal: new AbortController().signal, attribute() {}, countProviderCall() {} };
  const points = [135, 136].map((lng) => ({ lat: 35, lng }));
  expect(await router.route({ points, mode: "drive" }, context)).toBeUndefined();
  expect(await router.matrix([points[0]], points, "drive", context)).toEqual([[{ metres: 900, seconds: 600 }, null]]);
});
