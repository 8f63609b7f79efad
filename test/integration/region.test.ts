import { readdirSync, rmSync } from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { SAMPLE_SUGGESTIONS, withSampleRegion } from "../../src/cli/sample.ts";
import { buildRegion } from "../../src/providers/region/build.ts";
import { Region } from "../../src/providers/region/region.ts";
import { estimateRouter } from "../../src/providers/routing/estimate-router.ts";
import { at, text, townFiles } from "../providers/region/town.ts";
import { callContext } from "../support/context.ts";
import { testEngine } from "../support/engine.ts";

const files = townFiles();
const { region } = files;
const NOW = { now: "2026-04-01T10:00:00+09:00", timezone: "Asia/Tokyo" };

beforeAll(() => buildRegion(region, files));
afterAll(() => rmSync(files.folder, { recursive: true }));

it("routes along the region's streets, and estimates beyond them", async () => {
  const engine = await testEngine({ region });
  const walk = await engine.run(
    'A=ROUTE(from="Blue Cup", to="Tide Museum", mode="walk")\nB=DIRECTIONS(route=A)\nC=RESULT(var=B.street)',
  );
  expect(walk.value).toEqual(expect.arrayContaining(["Mill Street", "Harbour Road"]));
  expect(walk.attributions.map(({ provider }) => provider)).toContain("OpenStreetMap");
  const far = await engine.run('A=ROUTE(from="Osaka", to="Nagoya", mode="drive")\nB=RESULT(var=A.estimated)');
  expect(far.value).toEqual([true]);
});

it("starts a walk on the street, not in the tunnel beneath", async () => {
  const engine = await testEngine({ region });
  const walk = (from, to) =>
    engine.run(`A=ROUTE(from="${from}", to="${to}", mode="walk")\nB=RESULT(var=A[0].distance_m)`);
  const next = await walk("Blue Cup", "Night Owl");
  expect([next.value, next.warnings]).toEqual([expect.closeTo(180, -2), []]);
});

it("goes round the stairs when asked to", async () => {
  const engine = await testEngine({ region });
  const walk = (avoid) =>
    engine.run(
      `A=ROUTE(from="${text(6, 50)}", to="${text(0, 44)}", mode="walk", avoid=${avoid})\nB=RESULT(var=A[0].distance_m)`,
    );
  const [direct, level] = [await walk("[]"), await walk('["階段"]')];
  expect([level.value - direct.value, level.warnings]).toEqual([expect.closeTo(260, -2), []]);
});

it("walks along the streets to the bus", async () => {
  const program =
    'A=ROUTE(from="Blue Cup", to="Tide Museum", mode="transit", at="10:00")\nB=DIRECTIONS(route=A)\nC=RESULT(var=B.line)';
  const { value, warnings } = await (await testEngine({ region })).run(program, NOW);
  expect(value.filter(Boolean).map(String)).toEqual(["7"]);
  expect(warnings.map(({ code }) => code)).not.toContain("estimated_walk");
});

it("keeps real times in a matrix that has a point outside", async () => {
  const router = (await Region.open(region)).router(estimateRouter);
  const points = [at(5, 2), at(200, 2), at(0, 10)];
  const matrix = await router.matrix(points, points, "walk", callContext());
  const estimates = await estimateRouter.matrix(points, points, "walk", callContext());
  expect(matrix[0][2].metres).toBeCloseTo(455 + 890, -2);
  expect([matrix[1], matrix.map((row) => row[1])]).toEqual([estimates[1], estimates.map((row) => row[1])]);
});

it("leaves the earlier build when a build is interrupted", async () => {
  const [before, abort] = [readdirSync(region), new AbortController()];
  const building = buildRegion(region, { osm: files.osm, signal: abort.signal, onProgress: () => abort.abort() });
  await expect(building).rejects.toMatchObject({ name: "AbortError" });
  expect(readdirSync(region)).toEqual(before);
});

it("answers every suggestion of the sample", () =>
  withSampleRegion({}, async (flags) => {
    const samples = { places: [{ path: "samples/kyoto.csv" }], tables: { SHOPS: { path: "samples/shops.csv" } } };
    const engine = await testEngine({ ...samples, region: flags.region });
    for (const { program, language } of SAMPLE_SUGGESTIONS) {
      const { error, warnings } = await engine.run(program, { ...NOW, language });
      expect(error, program).toBeFalsy();
      if (program.includes("DIRECTIONS")) expect(warnings, program).toEqual([]);
    }
  }));
