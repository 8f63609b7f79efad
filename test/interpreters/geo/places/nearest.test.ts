import fc from "fast-check";
import { expect, it } from "vitest";
import { StepError } from "../../../../src/runtime/errors.ts";
import { metresBetween } from "../../../../src/runtime/values/place.ts";
import { Table } from "../../../../src/runtime/values/table.ts";
import { googlePlace, north, PARIS } from "../../../providers/places/fixtures.ts";
import { loopback } from "../../../support/loopback.ts";
import { runPlaces } from "./run-places.ts";

const at = (name, metres, rest = {}) => ({ name, ...north(metres), ...rest });
const tables = (named) =>
  Object.fromEntries(Object.entries(named).map(([name, rows]) => [name, Table.fromRecords(rows)]));
const places = [at("South", 480, { category: "station" }), at("North", 620, { category: "station" })];
const variables = tables({ SHOPS: [at("A", 0), at("B", 600), at("C", 5000)] });

it("adds the nearest whatever the radius, and counts within it", async () => {
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="駅", radius_m=500)', { places, variables });
  expect(result.status).toBe("ok");
  expect(result.rows).toMatchObject([
    { name: "A", nearest_name: "South", nearest_m: 480, nearby_count: 1 },
    { name: "B", nearest_name: "North", nearest_m: 20, nearby_count: 2 },
    { name: "C", nearest_name: "North", nearest_m: 4380, nearby_count: 0 },
  ]);
});

it("words its answer by the row's own name, not by the one that it added", async () => {
  const SHOPS = [{ code: 7, ...north(0) }];
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="駅", radius_m=100)', {
    places,
    variables: tables({ SHOPS }),
  });
  expect(result.answer).toBe("7 → South (480 m, 0 within the radius)");
});

it("equals brute force anywhere on Earth", async () => {
  const degrees = (most) => fc.integer({ min: -most * 1e4, max: most * 1e4 }).map((value) => value / 1e4);
  const points = fc.array(fc.record({ lat: degrees(90), lng: degrees(180) }), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  const property = fc.asyncProperty(
    points,
    points,
    fc.integer({ min: 1, max: 21_000_000 }),
    async (rows, others, radius) => {
      const named = (prefix, list) => list.map((point, index) => ({ name: prefix + index, ...point }));
      const result = await runPlaces(`A=NEAREST(table=ROWS, among=OTHERS, radius_m=${radius})`, {
        variables: tables({ ROWS: named("r", rows), OTHERS: named("o", others) }),
      });
      const distances = rows.map((row) => others.map((other) => metresBetween(row, other)));
      expect(result.column("nearest_m")).toEqual(distances.map((all) => Math.round(Math.min(...all))));
      expect(result.column("nearby_count")).toEqual(distances.map((all) => all.filter((m) => m <= radius).length));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

const branches = [at("Mart", 0, { id: 1 }), at("Mart", 30, { id: 2 }), at("Mart", 900, { id: 3 })];
it.each([
  ["the same table", "among=SHOPS"],
  ["a copy with other columns", "among=COPY"],
  ["a copy without names", "among=NAMELESS"],
  ["a copy with other headers", "among=RENAMED"],
  ["the places file that it came from", 'query="Mart"'],
])("a row never matches itself in %s, but does match its namesake next door", async (_, source) => {
  const result = await runPlaces(`A=NEAREST(table=SHOPS, ${source}, radius_m=100)`, {
    places: branches,
    variables: tables({
      SHOPS: branches,
      COPY: branches.toReversed().map((shop) => ({ ...shop, id: shop.id * 10, sales: 5 })),
      NAMELESS: branches.map(({ id, lat, lng }) => ({ id, lat, lng })),
      RENAMED: branches.map(({ name, lat, lng }) => ({ 店名: name, 緯度: lat, 経度: lng })),
    }),
  });
  expect([result.column("nearest_m"), result.column("nearby_count")]).toEqual([
    [30, 30, 870],
    [1, 1, 0],
  ]);
});

it("matches another row at the very same point", async () => {
  const SHOPS = [at("Upstairs", 0), at("Downstairs", 0)];
  const result = await runPlaces("A=NEAREST(table=SHOPS, among=COPY)", { variables: tables({ SHOPS, COPY: SHOPS }) });
  expect(result.column("nearest_name")).toEqual(["Downstairs", "Upstairs"]);
});

it("leaves empty, and names, what it cannot measure", async () => {
  const SHOPS = [{ name: "Lost", lat: null, lng: null }, at("Alone", 0, { precision: "town" })];
  const result = await runPlaces("A=NEAREST(table=SHOPS, among=SHOPS, radius_m=500)", { variables: tables({ SHOPS }) });
  expect(result.rows).toMatchObject([
    { nearest_m: null, nearby_count: null },
    { nearest_m: null, nearby_count: 0 },
  ]);
  expect([result.status, result.codes]).toEqual(["partial", ["no_coordinates", "coarse_place", "no_neighbour"]]);
});

it("marks estimated times", async () => {
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="station", mode="walk")', { places, variables });
  expect(result.rows[0].nearest_minutes).toBeGreaterThan(5);
  expect(result.codes).toEqual(["estimated"]);
});

it("takes the quickest by a router, and says where there is no way", async () => {
  const cell = (from, to) => (from.name === "C" ? null : { metres: 1, seconds: to.name === "South" ? 900 : 600 });
  const routing = { name: "bridges", matrix: async ([from], targets) => [targets.map((to) => cell(from, to))] };
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="station", mode="walk")', {
    places,
    variables,
    providers: { routing },
  });
  expect(result.rows[0]).toMatchObject({ nearest_name: "North", nearest_m: 620, nearest_minutes: 10 });
  expect(result.rows[2]).toMatchObject({ nearest_name: "North", nearest_minutes: null });
  expect([result.status, result.codes]).toEqual(["partial", ["no_route"]]);
});

it("asks a service only about the rows that the file does not cover, and drops the row itself there too", async () => {
  const inParis = (name, north) =>
    googlePlace(name, 0, { location: { latitude: PARIS.lat + north, longitude: PARIS.lng } });
  const { url, requests } = await loopback(() => ({ places: [inParis("Gare A", 0.0001), inParis("Gare B", 0.01)] }));
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="station")', {
    places,
    settings: { GOOGLE_MAPS_API_KEY: "key-0123456789", GOOGLE_MAPS_BASE_URL: url },
    variables: tables({ SHOPS: [{ name: "Gare A", ...PARIS }, at("A", 0)] }),
  });
  expect([result.column("nearest_name"), requests.length]).toEqual([["Gare B", "South"], 1]);
});

function failing(fails) {
  const finder = {
    name: "flaky",
    calls: 0,
    async search({ near }) {
      finder.calls++;
      if (fails(near)) throw new StepError("Down.", { code: "provider_failed" });
      return places;
    },
  };
  return finder;
}

it("never counts a failed search as none nearby", async () => {
  const providers = { places: failing(({ lat }) => lat === north(600).lat) };
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="station", radius_m=9000)', { variables, providers });
  expect([result.status, result.column("nearby_count")]).toEqual(["partial", [2, null, 2]]);
  expect(result.warnings[0].message).toBe("B: Down.");
});

it("gives up on a service that refuses every row, and refuses more rows than a run may search", async () => {
  const options = {
    variables: tables({ SHOPS: Array.from({ length: 100 }, (_, n) => at(`S${n}`, n)) }),
    providers: { places: failing(() => true) },
  };
  const program = 'A=NEAREST(table=SHOPS, query="station")';
  expect((await runPlaces(program, { ...options, limits: { fanOut: 99 } })).error.code).toBe("budget_exceeded");
  expect(options.providers.places.calls).toBe(0);
  expect((await runPlaces(program, options)).error.code).toBe("provider_failed");
  expect(options.providers.places.calls).toBeLessThan(15);
});

it("adds its columns to an empty table", async () => {
  const result = await runPlaces('A=NEAREST(table=SHOPS, query="station")', {
    places,
    variables: { SHOPS: new Table(["lat", "lng"], []) },
  });
  expect([result.status, result.value.header]).toEqual(["empty", ["lat", "lng", "nearest_name", "nearest_m"]]);
});
