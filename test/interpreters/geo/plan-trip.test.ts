import { describe, expect, test } from "vitest";
import { estimateRouter } from "../../../src/providers/routing/estimate-router.ts";
import { StepError } from "../../../src/runtime/errors.ts";
import { recordsOf } from "../../support/run.ts";
import { at, HOTEL, linesOf, planWith, runPlan, streetRouter, tableOf, visitsOf, warningOf } from "./trip/trips.ts";

const TEMPLE = at(10, "Temple", { hours: "9時～11時30分" });
const MUSEUM = at(30, "Museum", { hours: "Tu-Su 12:00-17:00", stay_minutes: 90 });
const PARK = at(20, "Park", { hours: "24/7" });
const namesOf = (result) => visitsOf(result).map(({ name }) => name);

describe("a day's plan", () => {
  test("keeps to opening hours, stays and travel times", async () => {
    const result = await planWith({ must: [MUSEUM, TEMPLE] }, 'depart="10:00", return_by="20:00"');
    expect(result).toMatchObject({ status: "ok", warnings: [] });
    expect(result.answer.split("\n")).toEqual([
      "Sun 6 Jun",
      "10:00 Leave Hotel",
      "  ↓ 10 min by bike",
      "10:10–11:10 Temple",
      "  ↓ 20 min by bike, then 30 min until it opens",
      "12:00–13:30 Museum",
      "  ↓ 30 min by bike",
      "14:00 Arrive at Hotel",
    ]);
    expect(visitsOf(result)[0]).toMatchObject({
      lat: 35.01,
      arrive: "2027-06-06T10:10:00+09:00",
      leave: "2027-06-06T11:10:00+09:00",
      maps_url: "https://www.google.com/maps/dir/?api=1&origin=35,135.76&destination=35.01,135.76&travelmode=bicycling",
    });
    const shapes = new Set(result.geojson.features.map(({ geometry }) => geometry.type));
    expect(shapes).toEqual(new Set(["Point", "LineString"]));
  });

  test("answers in Japanese", async () => {
    const { answer } = await planWith({ must: [PARK], language: "ja" });
    expect(answer).toBe(
      "6月6日(日)\n09:00 Hotelを出発\n  ↓ 自転車20分\n09:20–10:20 Park\n  ↓ 自転車20分\n10:40 Hotelに到着",
    );
  });

  test("ends at another place", async () => {
    const result = await planWith({ end: at(50, "Airport"), must: [PARK] });
    expect(linesOf(result)).toEqual(["06-06 09:00 Hotel", "09:20-10:20 Park", "06-06 10:50 Airport"]);
  });

  test("does not wait for hours to save a little travel", async () => {
    const must = [
      at(10, "Gate", { hours: "09:00-10:30" }),
      at(20, "Bar", { hours: "14:00-23:00" }),
      at(30, "Cafe", { hours: "09:00-13:00" }),
      at(15, "Zoo", { stay_minutes: 120 }),
    ];
    expect(linesOf(await planWith({ must })).at(-1)).toBe("06-06 15:20 Hotel");
  });

  test("takes a row's stay before `stay_minutes`, and says when it cannot read one", async () => {
    const must = [at(1, "A", { 滞在時間: "1時間30分" }), at(2, "B"), at(3, "C", { 滞在時間: "半日" })];
    const result = await planWith({ must }, "stay_minutes=20");
    expect(Object.fromEntries(visitsOf(result).map((row) => [row.name, row.stay_minutes]))).toEqual({
      A: 90,
      B: 20,
      C: 20,
    });
    expect(warningOf(result, "stay_unknown")).toContain("半日");
  });

  test("arrives by the last entry", async () => {
    const must = [at(10, "Castle", { hours: "9時～17時（入場は15時まで）" })];
    expect((await planWith({ must }, 'depart="14:50"')).status).toBe("ok");
    expect((await planWith({ must }, 'depart="14:51"')).status).toBe("needs_input");
  });

  test("adds the optional places that fit, by score, and names the rest", async () => {
    const optional = [
      at(5, "Shop", { score: 1 }),
      at(15, "Tower", { score: 5 }),
      at(12, "Shut", { hours: "Su off; Mo 10:00-12:00", score: 9 }),
    ];
    const result = await planWith({ must: [PARK], optional }, 'return_by="12:00"');
    expect(namesOf(result).sort()).toEqual(["Park", "Tower"]);
    expect(result.warnings.filter(({ code }) => code === "left_out").map(({ message }) => message)).toEqual([
      "Left out, as closed or not open long enough: Shut.",
      "Left out, as out of reach in the time: Shop.",
    ]);
  });

  test("visits a place with no score when there is time", async () => {
    expect(namesOf(await planWith({ optional: [at(5, "Shop", { score: 0 })] }))).toEqual(["Shop"]);
  });

  test("is partial when no optional place fits", async () => {
    expect((await planWith({ optional: [at(900, "Cape")] })).status).toBe("partial");
  });

  test("flags estimated travel and a start that is only a town's centre", async () => {
    const start = at(0, "Kyoto", { precision: "town" });
    const { warnings } = await planWith({ start, must: [PARK], providers: { routing: estimateRouter } });
    expect(warnings.map(({ code }) => code).sort()).toEqual(["coarse_place", "estimated"]);
  });

  test("stands without its lines, but not without travel times", async () => {
    const fail = () => Promise.reject(new StepError("Down.", { code: "provider_failed" }));
    const without = (part) => planWith({ must: [PARK], providers: { routing: { ...streetRouter(), [part]: fail } } });
    const undrawn = await without("route");
    expect([namesOf(undrawn), warningOf(undrawn, "no_route_line")]).toEqual([
      ["Park"],
      expect.stringContaining("Down."),
    ]);
    expect(await without("matrix")).toMatchObject({ status: "failed", error: { code: "provider_failed" } });
  });

  test("refuses no places, and too many", async () => {
    expect((await planWith({})).error.diagnostics[0].code).toBe("missing_argument");
    const many = await planWith({ optional: Array.from({ length: 101 }, (_, index) => at(index, `P${index}`)) });
    expect(many.error).toMatchObject({ code: "invalid_argument", message: expect.stringContaining("at most 100") });
  });
});

describe("unknown hours", () => {
  test("are flagged in the row, the answer and a warning", async () => {
    const result = await planWith({ must: [PARK, at(5, "Shrine")] });
    expect(Object.fromEntries(visitsOf(result).map((row) => [row.name, row.hours_known]))).toEqual({
      Park: true,
      Shrine: false,
    });
    expect(result.answer).toContain("Shrine (hours unknown)");
    expect(warningOf(result, "hours_unknown")).toMatch(/: Shrine\.$/);
  });

  test("still bind as far as they were understood", async () => {
    const must = [at(10, "Gallery", { hours: "13時～17時", 休館日: "月曜日、展示替えの週" })];
    const sunday = await planWith({ must });
    expect(sunday.answer).toContain("13:00–14:00 Gallery (check the hours: 13時～17時 定休日：月曜日、展示替えの週)");
    expect(warningOf(sunday, "hours_unknown")).toContain("Gallery");
    const monday = await planWith({ must }, 'depart="monday"');
    expect(monday.answer).toMatch(/Gallery seems to be closed.*\n.*go on 2027-06-08/);
  });
});

describe("times", () => {
  test("are those of the place, not of the caller", async () => {
    // It is still Saturday in New York.
    const start = { name: "Hotel", lat: 40.75, lng: -73.98 };
    const must = [{ name: "Library", lat: 40.76, lng: -73.98, opening_hours: "Su 13:00-17:00" }];
    const result = await planWith({ start, must, timezone: "Asia/Tokyo" }, 'depart="tomorrow 12:00"');
    expect(visitsOf(result)[0].arrive).toBe("2027-06-06T13:00:00-04:00");
  });

  test.each([
    ['depart="明日"', "2027-06-05T23:00Z", "06-07 09:00"],
    ['depart="18:00 this Saturday"', "2027-06-05T23:00Z", "06-12 18:00"],
    ["", "2027-06-06T11:15+09:00", "06-06 11:15"],
    ["", "2027-06-06T21:00+09:00", "06-07 09:00"],
    ['depart="10:00", return_by="17:00"', "2027-06-06T21:00+09:00", "06-07 10:00"],
    ['depart="23:00", return_by="01:00"', "2027-06-06T21:00+09:00", "06-06 23:00"],
    ['depart="23:00", return_by="tomorrow 01:00"', "2027-06-06T21:00+09:00", "06-06 23:00"],
    ['return_by="+2h"', "2027-06-06T06:00+09:00", "06-06 06:00"],
    ['depart="tomorrow 10:00", return_by="+2h"', "2027-06-06T06:00+09:00", "06-07 10:00"],
    ['depart="friday 10:00", return_by="sunday 15:00"', "2027-06-05T12:00+09:00", "06-11 10:00"],
  ])("(%s) at %s sets out on %s", async (times, now, expected) => {
    const result = await planWith({ must: [PARK], now: new Date(now) }, times);
    expect([linesOf(result)[0], result.warnings]).toEqual([`${expected} Hotel`, []]);
  });

  test("that have passed are flagged", async () => {
    const result = await planWith({ must: [PARK] }, 'depart="07:00"');
    expect(warningOf(result, "past_departure")).toContain("2027-06-06 07:00");
  });

  test("run past 18:00 when no return was asked for", async () => {
    const result = await planWith({ must: [at(10, "Bar", { hours: "20:00-23:00" })] }, 'depart="13:00"');
    expect(linesOf(result).at(-1)).toBe("06-06 21:10 Hotel");
  });

  test.each([
    ['depart="whenever"', "is not a time"],
    ['depart="tomorrow 10:00", return_by="today 18:00"', "is not after"],
    ['depart="today 10:00", return_by="+20d"', "at most 14 days"],
    ['depart="today 10:00", return_by="tomorrow 18:00", days=3', "is 2 days, but `days` is 3"],
  ])("(%s) is refused", async (times, message) => {
    const { error } = await planWith({ must: [PARK] }, times);
    expect(error).toMatchObject({ code: "invalid_argument", message: expect.stringContaining(message) });
  });
});

describe("several days", () => {
  test("start and end at the hotel, each place on a day when it is open", async () => {
    const must = [MUSEUM, at(10, "Market", { hours: "10時～15時 休日：日曜日" })];
    expect(linesOf(await planWith({ must, end: at(40, "Airport") }, "days=2"))).toEqual([
      "06-06 09:00 Hotel",
      "12:00-13:30 Museum",
      "06-06 14:00 Hotel",
      "06-07 09:00 Hotel",
      "10:00-11:00 Market",
      "06-07 11:30 Airport",
    ]);
  });

  test("share the places evenly", async () => {
    const result = await planWith({ must: [1, 2, 3, 4, 5, 6].map((minutes) => at(minutes, `P${minutes}`)) }, "days=3");
    expect(visitsOf(result).map(({ day }) => day)).toEqual([1, 1, 2, 2, 3, 3]);
    expect(result.answer).toContain("Day 3, Tue 8 Jun");
  });

  test("follow from a dated return", async () => {
    const result = await planWith({ must: [PARK, TEMPLE] }, 'depart="today 15:00", return_by="tomorrow 11:00"');
    expect(linesOf(result).filter((line) => !line.endsWith("Hotel"))).toEqual([
      "15:20-16:20 Park",
      "09:10-10:10 Temple",
    ]);
  });
});

describe("an impossible request", () => {
  const must = [at(10, "A"), at(20, "B")];

  test("gets the changes that work, smallest first", async () => {
    const result = await planWith({ must }, 'depart="10:00", return_by="12:15"');
    expect(result.status).toBe("needs_input");
    expect(result.answer.split("\n")).toEqual([
      "No plan fits 2027-06-06 10:00–12:15.",
      "A, B can each be visited, but with 120 min of stays, travel and opening hours, not all of them.",
      "The smallest change that works: return 25 min later, by 12:40.",
      "Or: leave 25 min earlier, at 09:35; or stay at most 47 min at each place; or take 2 days; or leave out B.",
    ]);
  });

  test.each([
    ['depart="10:00", return_by="12:40"', 'depart="10:00", return_by="12:39"'],
    ['depart="09:35", return_by="12:15"', 'depart="09:36", return_by="12:15"'],
    ['depart="10:00", return_by="12:15", stay_minutes=47', 'depart="10:00", return_by="12:15", stay_minutes=48'],
  ])("is mended by (%s) and by nothing less", async (enough, less) => {
    expect((await planWith({ must }, enough)).status).toBe("ok");
    expect((await planWith({ must }, less)).status).toBe("needs_input");
  });

  test("names the place that is closed, and a day when it is not", async () => {
    const must = [PARK, at(30, "美術館", { hours: "9時～17時", 休日: "月曜日" })];
    const { answer } = await planWith({ must, language: "ja" }, 'depart="明日10時"');
    expect(answer.split("\n").slice(1)).toEqual([
      "美術館は休みか、営業時間内に60分の滞在ができません（9時～17時 定休日：月曜日）。",
      "最小の変更：日付を2027-06-08にする。",
      "ほかの方法：美術館を外す。",
    ]);
  });

  test("names the place that no road reaches", async () => {
    const { answer } = await planWith({ must, providers: { routing: streetRouter({ island: "B" }) } });
    expect(answer).toContain("There is no way to B and back (bike).\nThe smallest change that works: leave out B.");
  });

  test("says when the rest do not fit either, and how many days they take", async () => {
    const tight = 'depart="10:00", return_by="12:00"';
    const { answer } = await planWith({ must: [...must, at(300, "Cape")] }, tight);
    expect(answer).toContain("Cape alone takes 600 min of travel and 60 min there.\nThe other places do not all fit");
    expect((await planWith({ must: [...must, at(5, "C"), at(6, "D")] }, tight)).answer).toContain("take 4 days");
  });

  test("says when the bare journey is too long", async () => {
    const { answer } = await planWith({ must, end: at(200, "Airport") }, 'return_by="12:00"');
    expect(answer).toContain("Going from Hotel to Airport alone takes 200 min.");
  });

  test("claims no proof when there are too many places for one", async () => {
    const many = Array.from({ length: 14 }, (_, index) => at(index + 1, `P${index}`));
    const { answer } = await planWith({ must: many }, 'return_by="22:00"');
    expect(answer).toMatch(/^No plan was found.*\n.*\nThe smallest change that works: return 88 min later, by 23:28\./);
  });
});

describe("a follow-up", () => {
  const first = (times = 'depart="tuesday 10:00", return_by="15:00"', more = {}) =>
    planWith({ must: [TEMPLE, MUSEUM, PARK], ...more }, times);
  const follow = (result, rest = "", keeps = () => true) =>
    runPlan(`PLAN=PLAN_TRIP(start=PREVIOUS[0], must=PREVIOUS${rest})`, {
      previous: tableOf(recordsOf(result).filter(keeps)),
    });

  test("keeps the date, hours, stays, mode and end when a stop is dropped", async () => {
    const before = await first(undefined, { end: at(40, "Airport") });
    expect(linesOf(await follow(before, "", ({ name }) => name !== "Park"))).toEqual([
      "06-08 10:00 Hotel",
      "10:10-11:10 Temple",
      "12:00-13:30 Museum",
      "06-08 13:40 Airport",
    ]);
  });

  test("keeps the time to be back by", async () => {
    const { answer } = await follow(await first(), ', mode="walk"');
    expect(answer).toMatch(/^No plan fits 2027-06-08 10:00–15:00\./);
  });

  test("drops that time when it now leaves later", async () => {
    const result = await follow(await first(), ', depart="16:00"', ({ name }) =>
      [HOTEL.name, PARK.name].includes(name),
    );
    expect(recordsOf(result).map(({ return_by }) => return_by)).toEqual([null, null, null]);
    expect(linesOf(result)[1]).toBe("16:20-17:20 Park");
  });

  test("checks the hours again on another day", async () => {
    expect((await follow(await first(), ', depart="monday"')).answer).toContain("Museum is closed");
  });

  test("overrules the earlier stays", async () => {
    const result = await follow(await first(), ", stay_minutes=30");
    expect(visitsOf(result).map(({ stay_minutes }) => stay_minutes)).toEqual([30, 30, 30]);
  });

  test("moves a trip of several days as a whole", async () => {
    const before = await first('depart="tuesday 13:00", return_by="wednesday 11:00"');
    const lines = linesOf(await follow(before, ', depart="friday"'));
    expect(lines).toEqual(linesOf(before).map((line) => line.replace("06-08", "06-11").replace("06-09", "06-12")));
  });
});
