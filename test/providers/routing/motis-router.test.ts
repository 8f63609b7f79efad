import polyline from "@mapbox/polyline";
import { describe, expect, it } from "vitest";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";

const [HOME, WORK] = [
  { lat: 35.68, lng: 139.76 },
  { lat: 35.69, lng: 139.7 },
];
const place = (name, lat, lon, more) => ({ name, lat, lon, ...more });
const [START, TOKYO, SHINJUKU] = [
  place("START", 35.68, 139.76),
  place("東京", 35.681, 139.767, { track: "1" }),
  place("新宿", 35.69, 139.7),
];
const jst = (clock) => new Date(`2026-04-01T${clock}+09:00`);

function leg(mode, from, to, start, end, more) {
  const points = polyline.encode(
    [from, to].map(({ lat, lon }) => [lat, lon]),
    6,
  );
  const duration = (jst(end) - jst(start)) / 1000;
  return {
    mode,
    from,
    to,
    startTime: jst(start),
    endTime: jst(end),
    duration,
    legGeometry: { points, precision: 6, length: 2 },
    ...more,
  };
}

function itinerary(start, board, end, more) {
  const ride = { displayName: "中央線", headsign: "高尾", intermediateStops: [place("神田", 35.69, 139.77)], ...more };
  const legs = [
    leg("WALK", START, TOKYO, start, board, { distance: 400 }),
    leg("SUBURBAN", TOKYO, SHINJUKU, board, end, ride),
  ];
  return { startTime: jst(start), endTime: jst(end), transfers: 0, legs };
}

async function motis(reply) {
  const { url, requests } = await loopback(reply);
  const asked = () => requests.map(({ url }) => ({ path: url.pathname, ...Object.fromEntries(url.searchParams) }));
  return { router: routerFromSettings({ MOTIS_BASE_URL: url }), asked };
}

describe("MOTIS", () => {
  const request = { points: [HOME, WORK], mode: "transit" };
  const itineraries = [
    itinerary("08:55", "09:00", "09:10", { cancelled: true }),
    itinerary("09:00", "09:05", "09:20"),
    itinerary("23:50", "23:55", "23:59"),
  ];

  it("gives the first journey that runs, as walks and rides", async () => {
    const { router, asked } = await motis(() => ({ itineraries, direct: [] }));
    const [found] = await router.route({ ...request, departAt: jst("08:50:10") }, callContext({ language: "ja" }));
    expect(asked()).toMatchObject([
      {
        path: "/api/v6/plan",
        fromPlace: "35.68,139.76",
        time: "2026-03-31T23:51:00Z",
        arriveBy: "false",
        language: "ja",
      },
    ]);
    expect(found).toMatchObject({ depart: jst("09:00"), seconds: 1200 });
    expect(found.steps).toMatchObject([
      { kind: "walk", metres: 400, to: { name: "東京", platform: "1" } },
      { kind: "ride", vehicle: "train", line: "中央線", headsign: "高尾", stops: 2, depart: jst("09:05") },
    ]);
    expect(found.line.coordinates.at(-1)).toEqual([139.7, 35.69]);
  });

  it("finds the last connection by arriving before 04:00", async () => {
    const { router, asked } = await motis(() => ({ itineraries, direct: [] }));
    expect((await router.route({ ...request, last: true }, callContext()))[0].depart).toEqual(jst("23:50"));
    expect(asked()).toMatchObject([{ time: "2026-04-01T19:00:00Z", arriveBy: "true" }]);
  });

  it("takes the quicker of walking and transit in a matrix", async () => {
    const street_durations = [{ duration: 300 }, {}, {}];
    const transit_durations = [[{ duration: 600, transfers: 0 }], [{ duration: 900, transfers: 1 }], []];
    const { router, asked } = await motis(() => ({ street_durations, transit_durations }));
    const [row] = await router.matrix([HOME], [WORK, WORK, WORK], "transit", callContext());
    expect(row.map((cell) => cell?.seconds)).toEqual([300, 900, undefined]);
    expect(asked()).toMatchObject([{ path: "/api/experimental/one-to-many-intermodal", one: "35.68;139.76" }]);
  });

  it("draws an area round the stops that are reached", async () => {
    const { router, asked } = await motis(() => ({ all: [{ place: SHINJUKU, duration: 20, k: 1 }] }));
    expect((await router.area(HOME, 30, "transit", callContext())).coordinates).toHaveLength(2);
    expect(asked()).toMatchObject([{ path: "/api/v6/one-to-all", maxTravelTime: "30" }]);
  });

  it.each([
    [
      400,
      { error: "query time 2026-04-01 is outside of loaded timetable window [2026-05-01, 2027-05-01[" },
      "outside_timetable",
    ],
    [422, { error: "too many" }, "provider_failed"],
    [200, { itineraries: "none" }, "provider_failed"],
  ])("fails on a %i reply that has no journey", async (status, body, code) => {
    const { router } = await motis(() => Response.json(body, { status }));
    await expect(router.route(request, callContext())).rejects.toMatchObject({ code });
  });

  it("is never a default, and Transitous needs a contact", () => {
    expect(routerFromSettings({ STEPLINE_CONTACT: "a@example.com" }).estimates("transit")).toBe(true);
    expect(() => routerFromSettings({ MOTIS_BASE_URL: "https://api.transitous.org" })).toThrow("--contact");
  });
});
