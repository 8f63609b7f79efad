import { describe, expect, it } from "vitest";
import { read, readAll } from "./reading.ts";

const readJson = (value: unknown) => read(typeof value === "string" ? value : JSON.stringify(value), {}, "table.json");
const RECORDS = [
  { a: "x", n: 1 },
  { a: "y", n: 2 },
];
const feature = (geometry: unknown, properties: unknown) => ({ type: "Feature", geometry, properties });
const collection = (...features: unknown[]) => ({ type: "FeatureCollection", features });
const POINT = { type: "Point", coordinates: [141.35, 43.06] };
const LINE = {
  type: "LineString",
  coordinates: [
    [0, 0],
    [1, 1],
  ],
};

describe("JSON", () => {
  it.each<[string, unknown]>([
    ["records", RECORDS],
    ["lines", '{"a":"x","n":1}\r\n\r\n{"n":"2","a":"y"}\r\n'],
    ["a wrapper", { links: [{ to: "next" }], result: { items: RECORDS } }],
    [
      "rows",
      [
        ["a", "n"],
        ["x", 1],
        ["y", 2],
      ],
    ],
    [
      "a header and rows",
      {
        header: ["a", "n"],
        rows: [
          ["x", 1],
          ["y", 2],
        ],
      },
    ],
    ["columns", { a: ["x", "y"], n: [1, 2] }],
  ])("reads %s", async (_, value) => {
    expect(await readJson(value)).toEqual({
      header: ["a", "n"],
      types: ["text", "integer"],
      rows: [
        ["x", 1],
        ["y", 2],
      ],
      codes: [],
    });
  });

  it("spreads objects over columns, and keeps lists", async () => {
    expect(await readJson([{ shop: null, tags: ["a"] }, { shop: { city: "Oslo" } }])).toMatchObject({
      header: ["tags", "shop.city"],
      types: ["json", "text"],
      rows: [
        [["a"], null],
        [null, "Oslo"],
      ],
    });
  });

  it("keeps one record that has a list of objects as a row, among lines", async () => {
    expect((await read('{"a":1,"b":[{"c":2}]}', {}, "table.jsonl")).header).toEqual(["a", "b"]);
  });

  it("keeps long identifiers exact, and reads NaN as empty", async () => {
    const { rows } = await readJson(
      '[{"id":9007199254740993,"x":NaN,"t":"NaN 9007199254740993"},{"id":1,"x":0.12345678901234568}]',
    );
    expect(rows).toEqual([
      ["9007199254740993", null, "NaN 9007199254740993"],
      [1, 0.12345678901234568, null],
    ]);
  });

  it("names the line of a fault", async () => {
    await expect(readJson('{"a":1}\n{"a":}\n')).rejects.toThrow("Line 2 is not valid JSON");
    await expect(readJson("[".repeat(100) + "]".repeat(100))).rejects.toThrow("nested more than 64");
  });
});

describe("GeoJSON", () => {
  it("gives points lat and lng, and other shapes a geometry", async () => {
    const value = collection(
      feature(POINT, { name: "Total", lat: 43.06 }),
      feature(LINE, { name: "b" }),
      feature(null, null),
    );
    expect(await readJson(value)).toEqual({
      header: ["name", "lat", "lng", "geometry"],
      types: ["text", "number", "number", "geometry"],
      rows: [
        ["Total", 43.06, 141.35, null],
        ["b", null, null, LINE],
        [null, null, null, null],
      ],
      codes: [],
    });
  });

  it("keeps a property that disagrees with the geometry, whatever the file is named", async () => {
    const [sheet] = await readAll(JSON.stringify(feature(POINT, { lat: 1 })), {}, "upload");
    expect(await sheet?.table.records()).toEqual([{ properties_lat: 1, lat: 43.06, lng: 141.35 }]);
  });

  it.each([
    [[43.06, 141.35], "swapped"],
    [[385000, 6672000], "WGS 84"],
  ])("refuses a point at %j", async (coordinates, cause) => {
    await expect(readJson(collection(feature({ type: "Point", coordinates }, {})))).rejects.toThrow(cause);
  });

  it("looks at every position of a line, and not only the first", async () => {
    const coordinates = [
      [135, 35],
      [385000, 6672000],
    ];
    await expect(readJson(collection(feature({ type: "LineString", coordinates }, {})))).rejects.toThrow("385000");
  });
});
