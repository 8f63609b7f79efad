import { expect, test } from "vitest";
import { reachable } from "../../../src/interpreters/geo/reachable.ts";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { fakeGoogleRoutes, fakeOsrm, GOOGLE_KEY, pointsFrom } from "../../providers/routing/fakes.ts";
import { diagnose, recordsOf, run } from "../../support/run.ts";

const HERE = { lat: 35, lng: 135.75 };
/** Each is an estimated 18 minutes' walk from the last. */
const ROW = pointsFrom(HERE, 5);

function reach(program, { rows = ROW, settings = {}, places, ...options } = {}) {
  const providers = { routing: routerFromSettings(settings), places };
  return run(program, {
    steps: [reachable],
    providers,
    location: HERE,
    variables: { SPOTS: Table.fromRecords(rows) },
    ...options,
  });
}

const namesOf = (result) => recordsOf(result).map(({ name }) => name);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const WALK = 'A=REACHABLE(table=SPOTS, minutes=40, mode="walk")';

test("a table keeps its order and columns, and gains the minutes and a link", async () => {
  const result = await reach(WALK, { rows: ROW.toReversed().map((place) => ({ ...place, seats: 4 })) });
  expect(result.value.header).toEqual(["name", "lat", "lng", "seats", "minutes", "maps_url"]);
  expect(recordsOf(result).map(({ name, minutes }) => [name, minutes])).toEqual([
    ["P2", 36.1],
    ["P1", 18.1],
    ["P0", 0],
  ]);
  expect([result.status, codesOf(result)]).toEqual(["ok", ["estimated"]]);
  expect(result.answer).toContain("1. P2 (about 36 min)");
});

test("from several places, the longest journey counts", async () => {
  const result = await reach('A=REACHABLE(table=SPOTS, from=[SPOTS[0], SPOTS[3]], minutes=40, mode="walk")');
  expect(recordsOf(result)).toMatchObject([
    { name: "P1", minutes: 36.1 },
    { name: "P2", minutes: 36.1 },
  ]);
});

test("a spreadsheet may call its columns what it likes", async () => {
  const result = await reach(WALK, { rows: ROW.map(({ name, lat, lng }) => ({ 緯度: lat, 経度: lng, 店名: name })) });
  expect(result.answer).toMatch(/^3 within reach:\n1. P0 /);
});

test("a mode that was not given is stated", async () => {
  const result = await reach("A=REACHABLE(table=SPOTS, minutes=20)");
  expect([namesOf(result), result.warnings[0].message]).toEqual([["P0", "P1"], "Times are on foot."]);
});

test("rows without coordinates are named, and swapped ones refused", async () => {
  const result = await reach(WALK, {
    rows: [
      { 店名: "本店", ...HERE },
      { 店名: "新店", lat: null, lng: null },
    ],
  });
  expect(result.status).toBe("partial");
  expect(result.warnings[0]).toMatchObject({ code: "no_coordinates", message: expect.stringContaining("新店") });
  expect((await reach(WALK, { rows: [{ name: "A", lat: 135.75, lng: 35 }] })).error.message).toContain("swapped");
  const variables = { SPOTS: new Table(["address"], []) };
  expect(diagnose(WALK, { steps: [reachable], variables })).toMatchObject([{ hint: "GEOCODE it first." }]);
});

test("a row that is only the middle of a town is not passed off as a short walk", async () => {
  const result = await reach(WALK, {
    rows: [
      { ...ROW[1], precision: "town" },
      { ...ROW[2], precision: "exact" },
    ],
  });
  expect(result.warnings[0]).toMatchObject({ code: "coarse_place", message: expect.stringContaining("find P1,") });
});

test("a router is asked only about places that could be in reach, and one that is cut off is named", async () => {
  const osrm = await fakeOsrm({ isIsland: ({ lat }) => lat === ROW[1].lat });
  const rows = [...ROW, { name: "Far", lat: 43, lng: 141 }];
  const result = await reach('A=REACHABLE(table=SPOTS, minutes=6, mode="drive")', {
    rows,
    settings: { OSRM_BASE_URL: osrm.url },
  });
  expect(namesOf(result)).toEqual(["P0", "P2", "P3"]);
  expect(result.warnings).toMatchObject([{ code: "no_route", message: "No route was found to P1." }]);
  expect(osrm.requests[0].url.pathname).not.toContain("141.0");
});

test("more places than `fanOut` are refused before a router is asked", async () => {
  const osrm = await fakeOsrm();
  const options = { settings: { OSRM_BASE_URL: osrm.url }, limits: { fanOut: 3 } };
  const result = await reach('A=REACHABLE(table=SPOTS, minutes=60, mode="drive")', options);
  expect([result.error.code, osrm.requests]).toEqual(["budget_exceeded", []]);
});

test("transit in Japan is estimated and partial, never nothing in reach", async () => {
  const settings = { GOOGLE_MAPS_API_KEY: GOOGLE_KEY, GOOGLE_MAPS_BASE_URL: (await fakeGoogleRoutes()).url };
  const result = await reach('A=REACHABLE(table=SPOTS, minutes=16, mode="transit")', { settings });
  expect([result.status, codesOf(result), namesOf(result)]).toEqual([
    "partial",
    ["no_transit", "estimated"],
    ["P0", "P1", "P2"],
  ]);
  expect(recordsOf(result)[1].maps_url).toContain("travelmode=transit");
});

test("a search is sorted by time, and says when it may have stopped short", async () => {
  const finderOf = (found) => ({ search: async ({ max }) => found.slice(0, max) });
  const few = await reach('A=REACHABLE(query="zoo", minutes=40, mode="walk")', { places: finderOf(ROW.toReversed()) });
  expect([few.status, namesOf(few)]).toEqual(["ok", ["P0", "P1", "P2"]]);
  const many = await reach('A=REACHABLE(query="zoo", minutes=300, mode="drive")', {
    places: finderOf(pointsFrom(HERE, 150)),
  });
  expect([many.status, codesOf(many)]).toEqual(["partial", ["estimated", "more_places"]]);
});

test("a search with no source of places names the setting", async () => {
  const result = await reach('A=REACHABLE(query="zoo", minutes=40)');
  expect(result.error).toMatchObject({ code: "missing_setting", message: expect.stringContaining("--places") });
});

test("with no places it draws the area, and from several starts what they share", async () => {
  const latitudes = ({ geojson }) => geojson.features[0].geometry.coordinates.flat(3).filter((degrees) => degrees < 90);
  const area = (from) => reach(`A=REACHABLE(from=${from}, minutes=20, mode="walk")`);
  const [alone, shared] = [await area("SPOTS[0]"), await area("[SPOTS[0], SPOTS[2]]")];
  expect([alone.answer, codesOf(alone)]).toEqual([
    "The map shows the area within 20 min of P0 on foot.\nTravel times are estimates from straight-line distance.",
    ["estimated"],
  ]);
  expect(Math.min(...latitudes(alone))).toBeCloseTo(34.9889, 4);
  expect(Math.min(...latitudes(shared))).toBeCloseTo(35.0089, 4);
  expect((await area("[SPOTS[0], SPOTS[4]]")).status).toBe("empty");
});
