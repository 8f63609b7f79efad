import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { directions } from "../../../src/interpreters/geo/directions.ts";
import { reachable } from "../../../src/interpreters/geo/reachable.ts";
import { route } from "../../../src/interpreters/geo/route.ts";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { recordsOf, run } from "../../support/run.ts";
import { BLOCK_M, crossing, streetGrid } from "./street-grid.ts";
import { startValhalla } from "./valhalla.ts";

let folder;
let server;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "stepline-valhalla-"));
  await writeFile(join(folder, "grid.osm.pbf"), streetGrid());
  server = await startValhalla(join(folder, "grid.osm.pbf"), folder);
});

afterAll(async () => {
  server?.close();
  await rm(folder, { recursive: true });
});

const at = (x, y) => `"${Object.values(crossing(x, y)).join(",")}"`;
const spots = (named) =>
  Table.fromRecords(Object.entries(named).map(([name, [x, y]]) => ({ name, ...crossing(x, y) })));
const blocksOf = (result) => recordsOf(result).map((leg) => Math.round(leg.distance_m / BLOCK_M));
const codesOf = (result) => result.warnings.map(({ code }) => code);

function onGrid(program, variables = {}) {
  const providers = { routing: routerFromSettings({ VALHALLA_BASE_URL: server.url }) };
  return run(program, { steps: [route, directions, reachable], providers, variables });
}

test("a walk to the other bank goes round by the bridge", async () => {
  const result = await onGrid(`A=ROUTE(from=${at(3, 1)}, to=${at(4, 1)}, mode="walk")`);
  expect(result).toMatchObject({
    status: "ok",
    warnings: [{ code: "long_detour" }],
    attributions: [{ provider: "OpenStreetMap" }],
  });
  expect(blocksOf(result)).toEqual([11]);
  const [leg] = recordsOf(result);
  expect(leg.minutes).toBeGreaterThan(24);
  expect(leg.minutes).toBeLessThan(29);
  expect(Math.max(...leg.geometry.coordinates.map(([, lat]) => lat))).toBeCloseTo(crossing(3, 6).lat, 5);
});

test("the directions for that walk turn onto the bridge and off it", async () => {
  const result = await onGrid(`A=ROUTE(from=${at(3, 1)}, to=${at(4, 1)}, mode="walk")\nB=DIRECTIONS(route=A)`);
  expect(blocksOf(result)).toEqual([5, 1, 5, 0]);
  expect(result.answer).toMatch(/1. Head north.*\n2. Turn right.*\n3. Turn right.*\n4. Arrive at your destination./);
});

test("a one-way street binds cars and not walkers", async () => {
  const thereAndBack = (mode) => onGrid(`A=ROUTE(from=${at(0, 0)}, via=[${at(2, 0)}], to=${at(0, 0)}, mode="${mode}")`);
  expect(blocksOf(await thereAndBack("drive"))).toEqual([2, 4]);
  expect(blocksOf(await thereAndBack("walk"))).toEqual([2, 2]);
});

test("more stops than one request takes still give a leg each", async () => {
  const via = Array.from({ length: 24 }, (_, index) => at(1, 2 + (index % 2)));
  const result = await onGrid(`A=ROUTE(from=${at(1, 1)}, via=[${via}], to=${at(1, 4)}, mode="drive", avoid="tolls")`);
  expect(result.status).toBe("ok");
  expect(blocksOf(result)).toEqual(Array(25).fill(1));
});

test("an island has no route, and a point off the map is a failure", async () => {
  const island = await onGrid(`A=ROUTE(from=${at(1, 1)}, to=${at(12, 3)}, mode="walk")`);
  expect([island.status, codesOf(island)]).toEqual(["empty", ["no_route"]]);
  const away = await onGrid(`A=ROUTE(from=${at(1, 1)}, to=FAR, mode="walk")`, { FAR: spots({ Summit: [1, 40] }) });
  expect(away.error.message).toBe("The router knows no road within 1000 m of Summit.");
});

test("a place away from the street says how far", async () => {
  const result = await onGrid(`A=ROUTE(from=${at(1, 1)}, to=${at(1, 8)}, mode="walk")`);
  expect(result.warnings).toMatchObject([{ code: "off_road", message: expect.stringContaining("400 m") }]);
});

test("REACHABLE goes by the streets, and survives a point off the map", async () => {
  const SPOTS = spots({ across: [4, 1], along: [3, 5], island: [12, 1], field: [3, -7], corner: [2, 2] });
  const result = await onGrid(`A=REACHABLE(table=SPOTS, from=${at(3, 1)}, minutes=20, mode="walk")`, { SPOTS });
  expect(recordsOf(result).map(({ name }) => name)).toEqual(["along", "corner"]);
  expect(result.status).toBe("partial");
  expect(result.warnings.find(({ code }) => code === "off_road").message).toContain("field");
});

test("the reachable area runs farther along the bank than across the river", async () => {
  const result = await onGrid(`A=REACHABLE(from=${at(3, 1)}, minutes=8, mode="walk")`);
  const [ring] = result.geojson.features[0].geometry.coordinates;
  expect(Math.max(...ring.map(([lng]) => lng))).toBeLessThan(crossing(4, 1).lng);
  expect(Math.max(...ring.map(([, lat]) => lat))).toBeGreaterThan(crossing(3, 3.5).lat);
});

test("REACHABLE names a place whose time stops short of it", async () => {
  const SPOTS = spots({ barn: [3, -3], corner: [2, 2] });
  const result = await onGrid(`A=REACHABLE(table=SPOTS, from=${at(3, 1)}, minutes=20, mode="walk")`, { SPOTS });
  expect(result.warnings).toMatchObject([{ code: "off_road", message: expect.stringMatching(/ and barn\.$/) }]);
});

test("an area around a point off the map is a failure", async () => {
  const result = await onGrid(`A=REACHABLE(from=${at(3, -12)}, minutes=8, mode="walk")`);
  expect(result.error.code).toBe("place_not_found");
});
