import polyline from "@mapbox/polyline";
import { expect, test } from "vitest";
import { directions } from "../../../src/interpreters/geo/directions.ts";
import { route } from "../../../src/interpreters/geo/route.ts";
import { withoutIdleTurns } from "../../../src/interpreters/geo/travel/step-wording.ts";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { fromJson } from "../../../src/runtime/values/from-json.ts";
import { GOOGLE_KEY } from "../../providers/routing/fakes.ts";
import { loopback } from "../../support/loopback.ts";
import { recordsOf, run } from "../../support/run.ts";

const HOME = { name: "Home", lat: 45.7, lng: 4.8 };
const PARK = { name: "Park", lat: 45.71, lng: 4.8 };
const line = (precision) =>
  polyline.encode(
    [HOME, PARK].map(({ lat, lng }) => [lat, lng]),
    precision,
  );
const TURNS = "W=ROUTE(from=HOME, to=PARK, mode=MODE)\nT=DIRECTIONS(route=W)";

function travel(program, settings, { variables, ...options } = {}) {
  const providers = { routing: routerFromSettings(settings) };
  return run(program, {
    steps: [route, directions],
    providers,
    variables: { HOME, PARK, MODE: "drive", ...variables },
    now: new Date("2027-01-16T08:00Z"),
    ...options,
  });
}

async function osrm() {
  const step = (type, modifier, name, distance, exit) => ({
    distance,
    duration: distance / 10,
    geometry: line(6),
    name,
    maneuver: { type, modifier, exit },
  });
  const way = (distance, ...steps) => ({
    distance,
    duration: distance / 10,
    geometry: line(6),
    legs: [{ steps: [...steps, step("arrive", undefined, "", 0)] }],
  });
  const routes = [
    way(
      1200,
      step("depart", undefined, "Rue A", 137),
      step("new name", "straight", "", 63),
      step("turn", "left", "Rue B", 700),
      step("roundabout", "right", "", 40, 2),
      step("exit roundabout", "right", "Rue C", 260),
    ),
    way(1800, step("depart", undefined, "Rue A", 300), step("fork", "slight right", "Quai D", 1500)),
  ];
  const server = await loopback(({ url }) => ({
    routes: routes.slice(0, url.searchParams.has("alternatives") ? 2 : 1),
    waypoints: [{ distance: 0 }, { distance: 0 }],
  }));
  return { server, settings: { OSRM_BASE_URL: server.url } };
}

test("turns are worded in each language from their type and street, with no second request", async () => {
  const { server, settings } = await osrm();
  expect((await travel(TURNS, settings)).answer.split("\n")).toEqual([
    "1. Head north on Rue A for 200 m.",
    "2. Turn left onto Rue B and continue for 700 m.",
    "3. At the roundabout, take the second exit onto Rue C and continue for 300 m.",
    "4. Arrive at Park.",
    "That is 2 min (1.2 km) in all.",
  ]);
  expect(server.requests).toHaveLength(1);
  expect((await travel(TURNS, settings, { language: "ja" })).answer).toContain(
    "1. Rue Aを北へ200 m進みます。\n2. 左に曲がり、Rue Bを700 m進みます。",
  );
});

test("alternatives are told apart, and a later turn gets the directions of the one it names", async () => {
  const { settings } = await osrm();
  const ways = await travel('W=ROUTE(from=HOME, to=PARK, mode="drive", alternatives=3)', settings);
  expect(recordsOf(ways).map(({ option }) => option)).toEqual([1, 2]);
  expect(ways.answer).toBe(
    "2 ways from Home to Park by car:\n1. 2 min (1.2 km), via Rue B\n2. 3 min (1.8 km), via Quai D",
  );
  const variables = { PREVIOUS: fromJson(JSON.parse(JSON.stringify(ways.value))).value };
  expect((await travel("T=DIRECTIONS(route=PREVIOUS[1])", settings, { variables })).answer).toContain(
    "Keep right onto Quai D",
  );
});

test("with no streets there is a bearing and a warning, and a place is no route", async () => {
  const result = await travel(TURNS, {});
  expect(result.status).toBe("partial");
  expect(result.answer).toMatch(/^Head north for about 1.\d km to Park.*the turns are unknown/s);
  expect((await travel("T=DIRECTIONS(route=PARK)", {})).error.message).toContain("call ROUTE first");
});

const stretch = { distanceMeters: 1500, duration: "1200s", polyline: { encodedPolyline: line(5) } };

async function google(reply) {
  const server = await loopback(({ body }) => reply(JSON.parse(body)));
  return {
    sent: () => server.requests.map(({ body }) => JSON.parse(body)),
    settings: { GOOGLE_MAPS_API_KEY: GOOGLE_KEY, GOOGLE_MAPS_BASE_URL: server.url },
  };
}

test("a ride says which line to take and when, and the last one arrives before the next day's service", async () => {
  const stop = (name) => ({ name, location: { latLng: { latitude: 45.7, longitude: 4.8 } } });
  const walk = {
    ...stretch,
    distanceMeters: 240,
    staticDuration: "180s",
    navigationInstruction: { maneuver: "DEPART", instructions: "Head north" },
  };
  const stopDetails = {
    departureStop: stop("Perrache"),
    arrivalStop: stop("Foch"),
    departureTime: "2027-01-16T22:40:00Z",
    arrivalTime: "2027-01-16T22:52:00Z",
  };
  const ride = {
    ...stretch,
    staticDuration: "720s",
    transitDetails: {
      stopDetails,
      headsign: "Vaulx",
      stopCount: 6,
      transitLine: { nameShort: "C3", vehicle: { type: "BUS" } },
    },
  };
  const transitFare = { currencyCode: "EUR", units: "2", nanos: 100_000_000 };
  const { settings, sent } = await google(() => ({
    routes: [{ legs: [{ ...stretch, steps: [walk, ride, walk] }], travelAdvisory: { transitFare } }],
  }));
  const last = 'W=ROUTE(from=HOME, to=PARK, at="last")';
  const instruction = "Take bus C3 towards Vaulx from Perrache at 23:40, and get off at Foch at 23:52 (5 stops).";
  const way = await travel(last, settings);
  expect(sent()[0]).toMatchObject({ travelMode: "TRANSIT", arrivalTime: "2027-01-17T03:00:00.000Z" });
  expect(recordsOf(way)).toMatchObject([
    { depart: "2027-01-16T23:37:00+01:00", arrive: "2027-01-16T23:55:00+01:00", fare: 2.1, instruction },
  ]);
  expect(way.answer).toContain(instruction);
  expect(recordsOf(await travel(`${last}\nT=DIRECTIONS(route=W)`, settings))).toMatchObject([
    { instruction: "Head north (240 m)" },
    {
      line: "C3",
      headsign: "Vaulx",
      from_stop: "Perrache",
      to_stop: "Foch",
      depart: "2027-01-16T23:40:00+01:00",
      fare: 2.1,
    },
    { line: null },
  ]);
});

test("where Google has no cycling, the way on foot is a marked estimate", async () => {
  const { settings } = await google(({ travelMode }) =>
    travelMode === "BICYCLE" ? {} : { routes: [{ legs: [stretch] }] },
  );
  const result = await travel('W=ROUTE(from=HOME, to=PARK, mode="bike")', settings);
  expect(recordsOf(result)).toMatchObject([{ minutes: 6, estimated: true }]);
  expect(result.answer).toContain("no cycling data");
});

test("an `avoid` that Google ignored is told", async () => {
  const { settings } = await google(() => ({
    routes: [{ legs: [stretch], travelAdvisory: { routeRestrictionsPartiallyIgnored: true } }],
  }));
  const result = await travel('W=ROUTE(from=HOME, to=PARK, avoid=["tolls"])', settings);
  expect([result.status, result.answer]).toEqual(["partial", expect.stringContaining("could not avoid")]);
});

test("a few steps out of a door or across a crossing are no turn, but two turns the same way are", () => {
  const geometry = { type: "LineString", coordinates: [] };
  const told = (...turns) =>
    withoutIdleTurns(
      turns.map(([maneuver, metres, street]) => ({ maneuver, metres, street, seconds: 1, geometry })),
    ).map(({ maneuver, metres }) => `${maneuver} ${metres}`);
  expect(told(["depart", 2], ["right", 30], ["left", 7], ["right", 50])).toEqual(["depart 89"]);
  expect(told(["depart", 60], ["left", 2], ["right", 90, "High St"])).toEqual(["depart 60", "straight 92"]);
  expect(told(["depart", 60], ["left", 8], ["left", 90])).toEqual(["depart 60", "left 8", "left 90"]);
});
