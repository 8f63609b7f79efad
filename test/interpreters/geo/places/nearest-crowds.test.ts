import fc from "fast-check";
import { expect, test } from "vitest";
import { PointIndex } from "../../../../src/kit/place-search.ts";
import { metresBetween } from "../../../../src/kit/values.ts";
import { testEngine } from "../../../support/engine.ts";

test("counting by boxes agrees with measuring each point, at the poles, the antimeridian and the circle's edge", () => {
  const near = (middles) =>
    fc.tuple(fc.constantFrom(...middles), fc.integer({ min: -20, max: 20 })).map(([a, b]) => a + b / 100);
  const point = fc.record({ lat: near([35, 89.8, -0.1]), lng: near([135, 179.8, -179.8]) });
  fc.assert(
    fc.property(fc.array(point, { maxLength: 400, size: "max" }), point, point, (points, from, edge) => {
      const all = [...points, edge];
      for (const radiusM of [1, 20_000, metresBetween(from, edge), 3e7])
        expect(new PointIndex(all).count(from, radiusM)).toBe(
          all.filter((each) => metresBetween(from, each) <= radiusM).length,
        );
    }),
    { seed: 1, numRuns: 60 },
  );
});

// Quadratic work would take minutes, and so pass the run's deadline.
test.each([
  ["one point", "35.0", "T"],
  ["one point, in a copy", "35.0", "U"],
  ["one building", "35 + range / 1e8", "U"],
])("20,000 rows at %s", { timeout: 60_000 }, async (_, lat, among) => {
  const { value } = await (await testEngine({ limits: { deadlineMs: 50_000 } })).run(`
T=SQL(query="SELECT 'n' || range AS name, ${lat} AS lat, 135.0 AS lng FROM range(20000)")
U=SQL(query="SELECT * FROM T")
N=NEAREST(table=T, among=${among}, radius_m=100)
A=SQL(query="SELECT min(nearby_count), max(nearby_count), max(nearest_m), count_if(nearest_name = name) FROM N")`);
  expect(value.rows).toEqual([[19_999, 19_999, 0, 0]]);
});
