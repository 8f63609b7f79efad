import { expect, it } from "vitest";
import { Table } from "../../../../src/runtime/values/table.ts";
import { north, STATION } from "../../../providers/places/fixtures.ts";
import { runPlaces } from "./run-places.ts";

const places = [
  { name: "Late", category: "cafe", opening_hours: "17:00-02:00", ...north(620) },
  { name: "Early", category: "cafe", opening_hours: "7時～15時", 定休日: "木曜日", ...north(480) },
  { name: "Vague", category: "cafe", opening_hours: "when we feel like it", ...north(700) },
  { name: "Zoo", category: "zoo", ...north(10) },
];
const variables = { CAFES: Table.fromRecords(places.slice(0, 3)) };
const SOURCES = ['query="cafe"', "among=CAFES"];

it.each(SOURCES)("%s: lists what is within the radius, nearest first", async (source) => {
  const result = await runPlaces(`A=NEARBY(${source}, radius_m=650)`, { places, variables });
  expect(result.rows).toMatchObject([
    { name: "Early", distance_m: 480 },
    { name: "Late", distance_m: 620 },
  ]);
  expect(result).toMatchObject({
    status: "ok",
    answer: "2 places near here, nearest first:\n1. Early — 480 m\n2. Late — 620 m",
  });
});

it.each(SOURCES)("%s: keeps and names a place whose hours are unknown", async (source) => {
  const result = await runPlaces(`A=NEARBY(${source}, open_at="tomorrow 01:00")`, { places, variables });
  expect(result.rows).toMatchObject([
    { name: "Late", open: true },
    { name: "Vague", open: null },
  ]);
  expect(result.status).toBe("partial");
  expect(result.warnings).toMatchObject([
    { code: "unchecked_condition", message: expect.stringMatching(/open_at.*Vague/) },
  ]);
});

it.each(SOURCES)("%s: leaves out unknown hours on request", async (source) => {
  const result = await runPlaces(`A=NEARBY(${source}, open_at="tomorrow 01:00", open_only=True)`, {
    places,
    variables,
  });
  expect(result).toMatchObject({ status: "ok", rows: [{ name: "Late", open: true }], warnings: [] });
});

it.each([
  ["now", "Early"],
  ["15:00", "Vague"],
  ["17:00", "Late"],
  ["friday", "Early"],
  ["thursday", "Late"],
])("reads open_at=%s on the place's clocks, not the caller's", async (time, name) => {
  const result = await runPlaces(`A=NEARBY(query="cafe", open_at="${time}", max=1)`, {
    places,
    timezone: "America/Los_Angeles",
  });
  expect(result.column("name")).toEqual([name]);
});

const row = (count) =>
  Array.from({ length: count }, (_, at) => ({
    name: `C${at}`,
    category: "cafe",
    opening_hours: at < 45 ? "off" : "24/7",
    ...north(at + 1),
  }));

it("looks past closed places, up to the run's limit", async () => {
  const program = 'A=NEARBY(query="cafe", open_at="now", max=2)';
  expect((await runPlaces(program, { places: row(50) })).column("name")).toEqual(["C45", "C46"]);
  const cut = await runPlaces(program, { places: row(50), limits: { fanOut: 30 } });
  expect([cut.status, cut.codes]).toEqual(["partial", ["more_places"]]);
});

it("gives everything within a radius, so that a count is right, and 20 without one", async () => {
  const count = async (rest) =>
    (await runPlaces(`A=NEARBY(query="cafe"${rest})\nN=COUNT(items=A)`, { places: row(50) })).value;
  expect([await count(", radius_m=100"), await count("")]).toEqual([50, 20]);
});

it.each(SOURCES)("%s: the one nearest to a place is not that place", async (source) => {
  const result = await runPlaces(`A=NEARBY(${source}, near=CAFES[0], max=1)`, { places, variables });
  expect(result.answer).toBe("The nearest is Vague, 80 m from Late.");
});

it.each([
  ["town", 500, ["coarse_place"]],
  ["district", 500, ["coarse_place"]],
  ["town", 50_000, []],
  ["exact", 500, []],
])("a centre of precision %s and a radius of %i m warns %j", async (precision, radius, codes) => {
  const locate = async () => [{ name: "Kyoto", precision, ...STATION }];
  const result = await runPlaces(`A=NEARBY(query="cafe", near="Kyoto", radius_m=${radius})`, { places, locate });
  expect(result.codes).toEqual(codes);
});

it("keeps a table's own headers, and names its rows without coordinates", async () => {
  const SHOPS = new Table(
    ["店名", "緯度", "経度"],
    [
      ["甲", north(90).lat, STATION.lng],
      ["乙", null, null],
    ],
  );
  const result = await runPlaces("A=NEARBY(among=SHOPS)", { variables: { SHOPS }, language: "ja" });
  expect(result.value.header).toEqual(["店名", "緯度", "経度", "distance_m"]);
  expect(result).toMatchObject({ status: "partial", warnings: [{ message: expect.stringContaining("乙") }] });
  expect(result.answer).toContain("甲で、90 m先");
});

it("keeps its columns when nothing is found", async () => {
  const result = await runPlaces('A=NEARBY(query="cafe", radius_m=5)', { places });
  expect([result.status, result.value.header]).toEqual(["empty", ["name", "distance_m", "address", "lat", "lng"]]);
});

it.each([
  ['A=NEARBY(query="cafe")', "missing_setting", /--places/],
  ["A=NEARBY(radius_m=5)", "invalid_program", /`query`.*`among`/],
  ['A=NEARBY(query="cafe", among=CAFES)', "invalid_program", /`query`.*`among`/],
  ["A=NEARBY(among=NAMES)", "invalid_program", /`lat` and `lng`/],
  ["A=NEARBY(among=SWAPPED)", "invalid_argument", /Sapporo.*swapped/],
  ['A=NEARBY(among=CAFES, open_at="teatime")', "invalid_argument", /not a time/],
])("%s fails", async (program, code, message) => {
  const tables = {
    NAMES: new Table(["name"], [["A"]]),
    SWAPPED: new Table(["name", "lat", "lng"], [["Sapporo", 141.35, 43.06]]),
  };
  const { error } = await runPlaces(program, { variables: { ...variables, ...tables } });
  expect(error.code).toBe(code);
  expect(JSON.stringify(error)).toMatch(message);
});

it("asks where the caller is", async () => {
  expect((await runPlaces('A=NEARBY(query="cafe")', { places, location: undefined })).status).toBe("needs_input");
});
