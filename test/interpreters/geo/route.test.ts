import { expect, test } from "vitest";
import { map } from "../../../src/interpreters/geo/map.ts";
import { reachable } from "../../../src/interpreters/geo/reachable.ts";
import { route } from "../../../src/interpreters/geo/route.ts";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { fromJson } from "../../../src/runtime/values/from-json.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { fakeGoogleRoutes, fakeOsrm, GOOGLE_KEY, pointsFrom } from "../../providers/routing/fakes.ts";
import { testEngine } from "../../support/engine.ts";
import { diagnose, recordsOf, run } from "../../support/run.ts";

const HOME = { name: "Home", lat: 35, lng: 135.75 };
const POND = { name: "Pond", lat: 35.008993, lng: 135.75 };
const HILL = { name: "Hill", lat: 35.1, lng: 135.75 };

function travel(program, { settings = {}, variables, ...options } = {}) {
  const providers = { routing: routerFromSettings(settings) };
  return run(program, { steps: [route], providers, variables: { HOME, POND, HILL, ...variables }, ...options });
}

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const googleSettings = async () => ({
  GOOGLE_MAPS_API_KEY: GOOGLE_KEY,
  GOOGLE_MAPS_BASE_URL: (await fakeGoogleRoutes()).url,
});

test("with no router, the row, the answer and a warning all say that it is an estimate", async () => {
  const result = await travel("A=ROUTE(from=HOME, to=POND)");
  expect([result.status, codesOf(result)]).toEqual(["ok", ["estimated"]]);
  expect(recordsOf(result)).toMatchObject([
    { origin: "Home", destination: "Pond", mode: "walk", distance_m: 1300, estimated: true },
  ]);
  expect(result.answer).toMatch(/^From Home to Pond: about 16 min \(1.3 km\) on foot.\nTravel times are estimates/);
  expect(result.geojson.features.map(({ geometry }) => geometry.type)).toEqual(["Point", "LineString"]);
});

test("a real route is not called an estimate, and a far one is driven", async () => {
  const settings = { OSRM_BASE_URL: (await fakeOsrm()).url };
  const result = await travel("A=ROUTE(from=HOME, to=HILL)", { settings, language: "ja" });
  expect(result.warnings).toEqual([]);
  expect(result.answer).toMatch(/^HomeからHillまで、車で19分（11.1 km）です。$/);
});

test("`from` is where the user is, and they are asked when that is not known", async () => {
  expect(recordsOf(await travel("A=ROUTE(to=POND)", { location: HOME }))[0].distance_m).toBe(1300);
  expect((await travel("A=ROUTE(to=POND)")).status).toBe("needs_input");
});

test.each([
  ["no router", async () => ({})],
  ["Google", googleSettings],
])(
  "transit in Japan with %s gives a link and a rough guess, and neither `minutes` nor `no route`",
  async (_, settings) => {
    const result = await travel('A=ROUTE(from=HOME, to=HILL, mode="transit")', { settings: await settings() });
    expect([result.status, codesOf(result)]).toEqual(["partial", ["no_transit"]]);
    expect(result.answer).toMatch(/^From Home to Hill, allow roughly 55 min by public transport. That is an estimate/);
    expect(recordsOf(result)[0].maps_url).toMatch(/^https:\/\/www.google.com\/maps\/dir\/.*travelmode=transit/);
    expect(recordsOf(result)).toMatchObject([{ minutes: null, distance_m: null }]);
  },
);

test("transit elsewhere has its time", async () => {
  const result = await travel('A=ROUTE(from="45.7,4.8", to="45.8,4.8", mode="transit")', {
    settings: await googleSettings(),
  });
  expect([result.status, recordsOf(result)[0].minutes]).toEqual(["ok", 18.5]);
});

test("no route is empty, and says between what", async () => {
  const settings = { OSRM_BASE_URL: (await fakeOsrm({ isIsland: ({ lat }) => lat === HILL.lat })).url };
  const result = await travel("A=ROUTE(from=HOME, to=HILL)", { settings });
  expect(result).toMatchObject({
    status: "empty",
    warnings: [{ message: "There is no route from Home to Hill by car." }],
  });
});

test("each leg of a long route has the link that covers it", async () => {
  const STOPS = Table.fromRecords(pointsFrom(POND, 8));
  const legs = recordsOf(await travel("A=ROUTE(from=HOME, via=STOPS, to=HILL)", { variables: { STOPS } }));
  expect(legs).toHaveLength(9);
  expect(new Set(legs.map(({ maps_url }) => maps_url)).size).toBe(3);
  for (const { lat, lng, maps_url } of legs) expect(maps_url.split("destination=")[1]).toContain(`${lat},${lng}`);
});

test("too many stops are refused", async () => {
  const STOPS = Table.fromRecords(pointsFrom(POND, 101));
  const result = await travel("A=ROUTE(from=HOME, via=STOPS, to=HILL)", { variables: { STOPS } });
  expect(result.error.message).toContain("at most 100 stops");
});

test("a time of arrival gives the time to leave, by the clocks of the place", async () => {
  const options = { now: new Date("2027-03-31T16:00:00Z"), timezone: "Europe/London" };
  const result = await travel('A=ROUTE(from=HOME, to=POND, arrive_by="tomorrow 09:00")', options);
  expect(recordsOf(result)).toMatchObject([
    { depart: "2027-04-02T08:43:45+09:00", arrive: "2027-04-02T09:00:00+09:00" },
  ]);
  const both = diagnose('A=ROUTE(from="a", to="b", at="9:00", arrive_by="10:00")', { steps: [route] });
  expect(both).toMatchObject([{ message: expect.stringContaining("not both") }]);
});

test("conditions that the router cannot check are named, and those that it can are not", async () => {
  const program = 'A=ROUTE(from=HOME, to=HILL, avoid=["高速道路"], at="tomorrow 08:00")';
  const unchecked = await travel(program, { settings: { OSRM_BASE_URL: (await fakeOsrm()).url } });
  expect(unchecked.status).toBe("partial");
  expect(unchecked.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining("highways"),
    expect.stringContaining("Traffic"),
  ]);
  expect(await travel(program, { settings: await googleSettings() })).toMatchObject({ status: "ok", warnings: [] });
});

test("a short way to the middle of a town is called rough", async () => {
  const result = await travel("A=ROUTE(from=HOME, to=TOWN)", { variables: { TOWN: { ...POND, precision: "town" } } });
  expect(codesOf(result)).toContain("coarse_place");
});

test("follow-ups take a row of the last answer, or the end of the last route", async () => {
  const second = await travel('A=ROUTE(from=HOME, to=PREVIOUS[1], mode="drive")', {
    previous: Table.fromRecords([POND, HILL]),
  });
  expect(recordsOf(second)).toMatchObject([{ destination: "Hill", mode: "drive" }]);
  const onFoot = await travel('A=ROUTE(from=HOME, to=PREVIOUS[-1], mode="walk")', {
    previous: fromJson(second.value).value,
  });
  expect(recordsOf(onFoot)).toMatchObject([{ destination: "Hill", mode: "walk", lat: HILL.lat }]);
});

test("the follow-up examples run", async () => {
  const steps = [route, reachable, map];
  const followUps = steps.flatMap(({ examples }) => examples).filter(({ program }) => program.includes("PREVIOUS"));
  const options = { steps, location: HOME, previous: Table.fromRecords([HOME, POND, HILL]) };
  const results = await Promise.all(followUps.map(({ program }) => travel(program, options)));
  expect(results.map(({ status }) => status)).toEqual(["ok", "ok", "ok"]);
});

test.each([
  ["walk", 2300, ["long_detour"]],
  ["walk", 550, []],
  ["drive", 2300, []],
])("a %s of %i m to a place 111 m away warns of %j", async (mode, metres, codes) => {
  const line = {
    type: "LineString",
    coordinates: [
      [135, 35],
      [135, 35.001],
    ],
  };
  const routing = { name: "winding", route: async () => [{ metres, seconds: 600, line }], matrix: async () => [] };
  const engine = await testEngine({ providers: { routing } });
  const { warnings, answer } = await engine.run(`A=ROUTE(from="35,135", to="35.001,135", mode="${mode}")`);
  expect(warnings.map(({ code }) => code)).toEqual(codes);
  expect(answer.includes("in a straight line")).toBe(codes.length > 0);
});
