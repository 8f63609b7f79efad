import { expect, test } from "vitest";
import { exportResult } from "../../../../src/exports/export-result.ts";
import { routerFromSettings } from "../../../../src/providers/routing/from-settings.ts";
import { fromJson } from "../../../../src/runtime/values/from-json.ts";
import { fakeGoogleRoutes, GOOGLE_KEY } from "../../../providers/routing/fakes.ts";
import { recordsOf } from "../../../support/run.ts";
import { at, HOTEL, linesOf, planWith, runPlan, streetRouter, tableOf, visitsOf, warningOf } from "./trips.ts";

const SIGHTS = [at(5, "Moss Temple"), at(40, "Doll Museum"), at(45, "Fox Shrine"), at(60, "City Zoo")];
const visit = (rest, variables = {}, routing = routerFromSettings({})) =>
  runPlan(`P=PLAN_TRIP(start=HOTEL, ${rest})`, {
    variables: { HOTEL, SIGHTS: tableOf(SIGHTS), ...variables },
    providers: { routing },
  });
const lunchOf = (result) => recordsOf(result).find(({ kind }) => kind === "lunch");

test("a visitor has no car, stays as suits each place, and stops for lunch", async () => {
  const result = await visit("must=SIGHTS, sightseeing=True");
  expect(result.status).toBe("ok");
  expect(new Set(recordsOf(result).map(({ mode }) => mode))).toEqual(new Set(["walk", "transit"]));
  const stays = Object.fromEntries(visitsOf(result).map(({ name, stay_minutes }) => [name, stay_minutes]));
  expect(stays).toEqual({ "Moss Temple": 40, "Doll Museum": 70, "Fox Shrine": 30, "City Zoo": 120 });
  expect(lunchOf(result)).toMatchObject({ stay_minutes: 60, arrive: expect.stringMatching(/T1[123]:/) });
  expect(result.answer).toMatch(/about \d+ min by transit/);

  const PREVIOUS = fromJson(result.value).value;
  const again = await runPlan("P=PLAN_TRIP(start=PREVIOUS[0], must=PREVIOUS)", {
    variables: { PREVIOUS },
    providers: { routing: routerFromSettings({}) },
  });
  expect(linesOf(again)).toEqual(linesOf(result));
});

test("without `sightseeing`, the same places are driven to for an hour each, with no lunch", async () => {
  const result = await visit("must=SIGHTS");
  expect(visitsOf(result)).toMatchObject(Array(4).fill({ mode: "drive", stay_minutes: 60 }));
  expect(lunchOf(result)).toBeUndefined();
});

test("lunch never pushes a visit past closing time, and gives way to a booked meal or a full day", async () => {
  const must = [at(10, "A", { hours: "11:00-12:30" }), at(20, "B", { hours: "12:00-14:15" })];
  expect(linesOf(await planWith({ must }, "lunch_minutes=45")).slice(1, -1)).toEqual([
    "11:00-12:00 A",
    "06-06 12:00 Lunch near A",
    "12:55-13:55 B",
  ]);
  const tight = await planWith({ must }, "lunch_minutes=120");
  expect([lunchOf(tight), warningOf(tight, "no_lunch")]).toEqual([undefined, expect.any(String)]);
  const booked = await visit('must=SIGHTS, appointments=[[INN, "12:30"]], sightseeing=True', {
    INN: at(42, "Kikunoi"),
  });
  expect([booked.status, lunchOf(booked)]).toEqual(["ok", undefined]);
});

test("sixty places on Google are planned from a few billed elements, with Google's own times", async () => {
  const server = await fakeGoogleRoutes();
  const routing = routerFromSettings({ GOOGLE_MAPS_API_KEY: GOOGLE_KEY, GOOGLE_MAPS_BASE_URL: server.url });
  const MANY = tableOf(Array.from({ length: 60 }, (_, index) => at(20 * (index + 1), `P${index}`)));
  const result = await visit('optional=MANY, return_by="13:00"', { MANY }, routing);
  // The fake covers the 2.2 km between neighbours in 222 s.
  const [, ...legs] = recordsOf(result).map(({ travel_minutes }) => travel_minutes);
  expect(legs.sort((a, b) => a - b)).toEqual([4, 4, 4, 12]);
  const elements = server.requests
    .map(({ body }) => JSON.parse(body))
    .reduce((sum, { origins = [], destinations = [] }) => sum + origins.length * destinations.length, 0);
  expect([elements < 10, server.requests.length < 6]).toEqual([true, true]);
});

test("by a timetable, each leg waits for the next departure, and a missed one changes the plan", async () => {
  const streets = streetRouter();
  const hourly = {
    ...streets,
    honours: () => ["departAt"],
    async route(request) {
      const [leg] = await streets.route(request);
      const depart = new Date(Math.ceil(request.departAt / 3_600_000) * 3_600_000);
      return [{ ...leg, depart, arrive: new Date(depart.getTime() + 1000 * leg.seconds) }];
    },
  };
  const TWO = tableOf([at(10, "A", { score: 2 }), at(20, "B")]);
  const lines = async (back) =>
    linesOf(await visit(`optional=TWO, mode="transit", return_by="${back}"`, { TWO }, hourly));
  expect((await lines("14:00")).slice(1)).toEqual(["09:10-10:10 A", "11:10-12:10 B", "06-06 13:20 Hotel"]);
  expect((await lines("12:00")).slice(1)).toEqual(["09:10-10:10 A", "06-06 11:10 Hotel"]);
});

test("a plan exports to a calendar in which names stay text", async () => {
  const result = await planWith({ must: [at(10, "Tea; cake,\r\nEND:VEVENT")] });
  const { bytes, contentType } = await exportResult(result, "ics");
  const lines = new TextDecoder().decode(bytes).split("\r\n");
  expect(contentType).toMatch(/^text\/calendar/);
  expect(lines.filter((line) => line === "END:VEVENT")).toHaveLength(3);
  expect(lines).toEqual(
    expect.arrayContaining([
      "DTSTART:20270606T001000Z",
      "DTEND:20270606T011000Z",
      "SUMMARY:Tea\\; cake\\,\\nEND:VEVENT",
    ]),
  );
  const untimed = { value: ["Kyoto"], valueType: "list", geojson: null, attributions: [] };
  await expect(exportResult(untimed, "ics")).rejects.toThrow("nothing to put in a calendar");
});

test("a famous temple outweighs two lesser sights that would take the same time", async () => {
  const STATION = { name: "Station", lat: 35.0152, lng: 135.6781 };
  const AROUND = tableOf([
    { name: "Doll Museum", lat: 35.0175, lng: 135.6785, stay_minutes: 30 },
    { name: "Fox Shrine", lat: 35.0175, lng: 135.6812, stay_minutes: 30 },
    { name: "天龍寺", lat: 35.0158, lng: 135.6737, stay_minutes: 70 },
  ]);
  const chosen = async (more) => {
    const program = `P=PLAN_TRIP(start=STATION, depart="10:00", return_by="11:30", optional=AROUND${more})`;
    return visitsOf(
      await runPlan(program, { variables: { STATION, AROUND }, providers: { routing: routerFromSettings({}) } }),
    ).map(({ name }) => name);
  };
  expect(await chosen(", sightseeing=True")).toEqual(["天龍寺"]);
  expect(await chosen("")).not.toContain("天龍寺");
});
