import { expect, test } from "vitest";
import { routerFromSettings } from "../../../src/providers/routing/from-settings.ts";
import { callContext } from "../../support/context.ts";
import { fakeGoogleRoutes, fakeOsrm, GOOGLE_KEY, pointsFrom, secondsBetween } from "./fakes.ts";

const LYON = { lat: 45.7, lng: 4.8 };
const OSAKA = { lat: 34.7, lng: 135.5 };
const LATER = new Date("2026-04-02T08:00:00Z");

async function google(options, settings) {
  const server = await fakeGoogleRoutes(options);
  const router = routerFromSettings({ GOOGLE_MAPS_API_KEY: GOOGLE_KEY, GOOGLE_MAPS_BASE_URL: server.url, ...settings });
  return { router, context: callContext(), sent: () => server.requests.map(({ body }) => JSON.parse(body)) };
}

test("a drive carries its conditions, and its result Google's restrictions", async () => {
  const { router, context, sent } = await google();
  const legs = await router.route(
    { points: pointsFrom(LYON, 2), mode: "drive", avoid: ["tolls"], departAt: LATER },
    context,
  );
  expect(legs).toEqual([
    {
      metres: 1112,
      seconds: 111,
      line: {
        type: "LineString",
        coordinates: [
          [4.8, 45.7],
          [4.8, 45.71],
        ],
      },
    },
  ]);
  expect(sent()).toMatchObject([
    { departureTime: LATER.toISOString(), routeModifiers: { avoidTolls: true, avoidFerries: false } },
  ]);
  expect(context.attributions[0].restrictions).toEqual(expect.arrayContaining(["no_storage", "no_export"]));
});

test("a departure that has passed is not sent, and that is said", async () => {
  const { router, context, sent } = await google();
  await router.route({ points: pointsFrom(LYON, 2), mode: "drive", departAt: new Date("2026-03-01") }, context);
  expect(sent()[0]).not.toHaveProperty("departureTime");
  expect(context.warnings).toMatchObject([{ code: "unchecked_condition", partial: true }]);
});

test("a long walk goes in stages of 25 stops, with the warning that Google requires", async () => {
  const { router, context, sent } = await google();
  expect(await router.route({ points: pointsFrom(LYON, 30), mode: "walk", departAt: LATER }, context)).toHaveLength(29);
  expect(sent().map(({ intermediates }) => intermediates.length)).toEqual([25, 2]);
  expect(new Set(context.warnings.map(({ code }) => code))).toEqual(new Set(["paths_may_be_missing"]));
});

test("transit with a stop is worked out backwards from the time of arrival", async () => {
  const { router, context, sent } = await google();
  const [first, second, , last] = pointsFrom(LYON, 4);
  const legs = await router.route({ points: [first, second, last], mode: "transit", arriveBy: LATER }, context);
  expect(legs.map(({ seconds }) => seconds)).toEqual([111, 222]);
  expect(sent().map(({ arrivalTime }) => arrivalTime)).toEqual([
    "2026-04-02T08:00:00.000Z",
    "2026-04-02T07:56:18.000Z",
  ]);
});

test.each(["drive", "transit"])("a large %s matrix is read by its indexes, with zeros left out", async (mode) => {
  const { router, context } = await google();
  const points = pointsFrom(LYON, 27);
  const matrix = await router.matrix(points, points, mode, context);
  expect(matrix.map((row) => row.map(({ seconds }) => seconds))).toEqual(
    points.map((a) => points.map((b) => secondsBetween(a, b))),
  );
  expect(context.warnings).toEqual([]);
});

test("failed cells make a matrix partial, and a failure when there are no others", async () => {
  const [start, good, bad] = pointsFrom(LYON, 3);
  const { router, context } = await google({ failsAt: ({ lat }) => lat === bad.lat });
  expect(await router.matrix([start], [good, bad], "drive", context)).toMatchObject([[{ seconds: 111 }, null]]);
  expect(context.warnings).toMatchObject([{ code: "provider_failed", partial: true }]);
  await expect(router.matrix([start], [bad], "drive", context)).rejects.toMatchObject({ code: "provider_failed" });
});

test("a transit matrix in Japan is estimated, and says that there is no data", async () => {
  const { router, context } = await google();
  const [[cell]] = await router.matrix([OSAKA], [{ lat: 35, lng: 135.76 }], "transit", context);
  expect(cell.seconds).toBeGreaterThan(0);
  expect(context.warnings).toMatchObject([{ code: "no_transit", partial: true }, { code: "estimated" }]);
});

test("replies are not kept", async () => {
  const { router, context, sent } = await google();
  for (const _ of [1, 2]) await router.route({ points: pointsFrom(LYON, 2), mode: "drive" }, context);
  expect(sent()).toHaveLength(2);
});

test("a refusal that quotes the key is final, and the key is left out", async () => {
  const { router, context, sent } = await google({}, { GOOGLE_MAPS_API_KEY: "revoked-key-987654321" });
  const error = await router.route({ points: pointsFrom(LYON, 2), mode: "drive" }, context).catch((error) => error);
  expect(error.message).toContain("HTTP 403");
  expect(error.message).not.toContain("revoked-key");
  expect(sent()).toHaveLength(1);
});

test("the operator's own server keeps its mode, and Google gets the others", async () => {
  const osrm = await fakeOsrm();
  const { router, context, sent } = await google({}, { OSRM_BASE_URL: osrm.url });
  for (const mode of ["drive", "bike"]) await router.route({ points: pointsFrom(LYON, 2), mode }, context);
  expect(osrm.requests).toHaveLength(1);
  expect(sent()).toMatchObject([{ travelMode: "BICYCLE" }]);
});
