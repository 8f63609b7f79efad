import { expect, test } from "vitest";
import { map } from "../../../src/interpreters/geo/map.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { diagnose, run } from "../../support/run.ts";

const PINS = [
  { name: "North", lat: 43.06, lng: 141.35, Kind: "shop", "Sales (¥)": 30 },
  { name: "Middle", lat: 35.68, lng: 139.76, Kind: "depot", "Sales (¥)": 900 },
  { name: "South", lat: 33.59, lng: 130.4, Kind: "depot", "Sales (¥)": null },
];
const square = (west) => ({
  type: "Polygon",
  coordinates: [
    [
      [west, 0],
      [west + 1, 0],
      [west + 1, 1],
      [west, 1],
      [west, 0],
    ],
  ],
});
const WARDS = Table.fromRecords([
  { code: "001", title: "Harbour", geometry: square(0) },
  { code: "002", title: "Hill", geometry: square(1) },
  { code: "003", title: "Hill", geometry: square(2) },
]);

function draw(options, rows, limits) {
  return run(`A=MAP(table=T, ${options})`, { steps: [map], variables: { T: Table.fromRecords(rows), WARDS }, limits });
}

const figures = (areas) => areas.map((area, index) => ({ area, total: index + 1 }));
const shade = (areas, options = "") => draw(`region="area"${options}`, figures(areas));

function contains({ coordinates }, [x, y]) {
  const crosses = ([x1, y1], [x2, y2]) => y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  return (
    coordinates.flat().flatMap((ring) => ring.slice(1).filter((end, at) => crosses(ring[at], end))).length % 2 === 1
  );
}

test("pins get a legend that names columns as the features do", async () => {
  const { status, geojson } = await draw('color="kind", size="sales", label="name"', PINS);
  expect(status).toBe("ok");
  expect(geojson.features[0]).toMatchObject({ geometry: { coordinates: [141.35, 43.06] }, properties: PINS[0] });
  expect(geojson.style).toMatchObject({
    color: { column: "Kind", classes: [{ value: "depot" }, { value: "shop" }] },
    size: { column: "Sales (¥)", min: 30, max: 900 },
    label: { column: "name" },
  });
});

test("coordinates under other headers are drawn", async () => {
  const { geojson } = await draw('label="名称"', [{ 名称: "時計台", 緯度: 43.06, 経度: 141.35 }]);
  expect(geojson.features[0].geometry.coordinates).toEqual([141.35, 43.06]);
});

test("a colour may be named, and a wrong column is caught before the run", async () => {
  expect((await draw('color="赤色"', PINS)).geojson.style).toEqual({ color: { default: "#d7301f" } });
  const faults = diagnose('A=MAP(table=T, color="knd")', { steps: [map], variables: { T: Table.fromRecords(PINS) } });
  expect(faults).toMatchObject([{ code: "unknown_column", hint: expect.stringContaining("kind") }]);
  expect((await draw('size="kind"', PINS)).error.message).toContain("needs a column of numbers");
});

test("every number falls in one range, and an outlier does not wash the others out", async () => {
  const values = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1e9];
  const { ranges } = (
    await draw(
      'color="n"',
      values.map((n) => ({ ...PINS[0], n })),
    )
  ).geojson.style.color;
  expect(ranges.map(({ min, max }) => [min, max])).toEqual([
    [1, 2],
    [3, 4],
    [5, 6],
    [7, 8],
    [9, 1e9],
  ]);
  expect(new Set(ranges.map(({ color }) => color)).size).toBe(5);
});

test("rows that are not drawn are named or counted, and swapped coordinates are refused", async () => {
  const gap = await draw('label="name"', [...PINS, { name: "Nowhere" }]);
  expect(gap).toMatchObject({
    status: "partial",
    warnings: [{ code: "no_coordinates", message: expect.stringContaining("Nowhere") }],
  });
  const cut = await draw('label="name"', PINS, { resultRows: 2 });
  expect(cut).toMatchObject({ status: "partial", warnings: [{ message: "The map shows the first 2 of 3 rows." }] });
  expect((await draw('label="name"', [{ name: "A", lat: 141.35, lng: 43.06 }])).error.message).toContain("swapped");
  expect((await draw('label="name"', [{ name: "A" }])).error.message).toContain("GEOCODE it first");
});

test.each([
  ["France", [2.35, 48.85]],
  ["ブラジル", [-47.9, -15.8]],
  ["USA", [-104.99, 39.74]],
  ["NA", [17.08, -22.56]],
  ["Russia", [-175, 67]],
  ["長野県", [137.97, 36.24]],
  ["京都", [135.77, 35.01]],
  ["Gunma Prefecture", [139.06, 36.39]],
  ["01", [142.37, 43.77]],
  ["11000", [139.48, 35.92]],
  ["29_奈良県", [135.8, 34.5]],
])("%s is drawn where it lies", async (area, inside) => {
  const { geojson, attributions } = await shade([area]);
  expect(contains(geojson.features[0].geometry, inside)).toBe(true);
  expect(contains(geojson.features[0].geometry, [0, 67])).toBe(false);
  expect(attributions[0].provider).toBe("Natural Earth");
});

test("all 47 prefectures have an outline, shaded by the last column of figures", async () => {
  const { status, geojson } = await shade(Array.from({ length: 47 }, (_, index) => index + 1));
  expect([status, geojson.features.length]).toEqual(["ok", 47]);
  expect(geojson.style).toMatchObject({ color: { column: "total" }, label: { column: "area" } });
});

test("an unknown region keeps its row and is named; none known is a failure", async () => {
  const result = await shade(["Chile", "Atlantis"]);
  expect([result.status, result.value.rowCount, result.geojson.features.length]).toEqual(["partial", 2, 1]);
  expect(result.warnings[0].message).toContain("Atlantis");
  expect((await shade(["Atlantis"])).error.message).toContain("give `shapes`");
});

test("numeric country codes are not taken for prefectures", async () => {
  expect((await shade([36, 392])).error.message).toContain("2 of 2 regions");
});

test("two spellings of one region are not drawn over each other", async () => {
  expect((await shade(["東京都", "Tokyo"])).error.message).toContain("two spellings");
});

test("the user's shapes match by whichever column holds the names, without leading zeros", async () => {
  const { status, geojson, attributions } = await shade([2, 1], ", shapes=WARDS");
  expect([status, attributions]).toEqual(["ok", []]);
  expect(geojson.features.map(({ geometry }) => geometry)).toEqual([square(1), square(0)]);
});

test("shapes that share a name are drawn together, with a warning", async () => {
  const { geojson, warnings } = await shade(["hill"], ", shapes=WARDS");
  expect(geojson.features[0].geometry.geometries).toEqual([square(1), square(2)]);
  expect(warnings).toMatchObject([{ code: "shared_region" }]);
});

test("a table that has its own areas keeps them", async () => {
  const { geojson } = await draw('region="name"', [{ name: "Georgia", geometry: square(5) }]);
  expect(geojson.features[0].geometry).toEqual(square(5));
});
