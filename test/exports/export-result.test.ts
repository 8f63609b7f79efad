import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
import Papa from "papaparse";
import readExcelFile from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { exportResult } from "../../src/exports/export-result.ts";
import { EXPORT_FORMATS } from "../../src/exports/formats.ts";
import { map } from "../../src/interpreters/geo/map.ts";
import { GOOGLE_ATTRIBUTION } from "../../src/providers/google.ts";
import { OSM_ATTRIBUTION } from "../../src/providers/openstreetmap.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { run } from "../support/run.ts";

const MAP_FORMATS = ["geojson", "kml", "gpx"];
const MARKUP = '</name><b class="x">R&D</b> ]]> &amp; 𠮷';
const AT = { lat: 43.06, lng: 141.35 };
const LINE = {
  type: "LineString",
  coordinates: [
    [141.3, 43],
    [141.35, 43.06],
  ],
};
const ring = (size) => [
  [0, 0],
  [size, 0],
  [size, size],
  [0, 0],
];

function resultOf(rows, { program = "A=RESULT(var=T)", limits } = {}) {
  return run(program, {
    steps: [map],
    variables: { T: rows instanceof Table ? rows : Table.fromRecords(rows) },
    limits,
  });
}

async function textOf(result, format) {
  return new TextDecoder().decode((await exportResult(await result, format)).bytes);
}

const csvOf = async (result) => Papa.parse((await textOf(result, "csv")).replace(/\r\n$/, ""), { delimiter: "," }).data;
const sheetsOf = async (result) =>
  readExcelFile(Buffer.from((await exportResult(await result, "xlsx")).bytes), { trim: false });

async function xmlOf(result, format) {
  const document = parseDocument(await textOf(result, format), { xmlMode: true });
  const all = (tag) => DomUtils.getElementsByTagName(tag, document);
  return { all, texts: (tag) => all(tag).map(DomUtils.textContent) };
}

describe("spreadsheets", () => {
  const FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "＝1", '=HYPERLINK("x")\nsecond line'];

  test("CSV disarms formulas, in headers too, and leaves negative numbers alone", async () => {
    const result = await resultOf(FORMULAS.map((text) => ({ "=head": text, n: -1.5 })));
    expect(await csvOf(result)).toEqual([["'=head", "n"], ...FORMULAS.map((text) => [`'${text}`, "-1.5"])]);
    expect((await exportResult(result, "csv")).notes).toEqual([expect.stringContaining("apostrophe")]);
  });

  test("CSV starts with a byte order mark, gives shapes as WKT, and warns about codes", async () => {
    const result = await resultOf([{ 店: "梅田, 北", code: "0042", geometry: LINE }]);
    const { bytes, notes } = await exportResult(result, "csv");
    expect([...bytes.slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    expect(await csvOf(result)).toEqual([
      ["店", "code", "WKT"],
      ["梅田, 北", "0042", "LINESTRING (141.3 43, 141.35 43.06)"],
    ]);
    expect(notes).toEqual([expect.stringContaining("0042")]);
  });

  test("xlsx holds formulas, markup and codes as the text that they were", async () => {
    const texts = [...FORMULAS, MARKUP, "0042", "9007199254740993", "a_x0041_b"];
    const result = await resultOf(texts.map((text) => ({ "=head": text })));
    expect((await sheetsOf(result))[0].data.flat()).toEqual(["=head", ...texts]);
    const files = unzipSync((await exportResult(result, "xlsx")).bytes);
    expect(strFromU8(files["xl/worksheets/sheet1.xml"])).not.toMatch(/<f[ >]/);
  });

  test("xlsx keeps types, and has the credits on a second sheet", async () => {
    const table = new Table(
      ["n", "open", { header: "day", type: "date" }],
      [
        [-1.5, true, "2026-07-01"],
        [null, false, "1850-01-02"],
      ],
    );
    const [data, sources] = await sheetsOf({ ...(await resultOf(table)), attributions: [OSM_ATTRIBUTION] });
    expect(data.data.slice(1)).toEqual([
      [-1.5, true, new Date("2026-07-01")],
      [null, false, "1850-01-02"],
    ]);
    expect(sources.data[0][0]).toContain("OpenStreetMap");
  });

  test("a table with no rows is its header, and a single value is one cell", async () => {
    expect(await csvOf(resultOf(new Table(["a", "b"], [])))).toEqual([["a", "b"]]);
    expect(await csvOf(resultOf([], { program: "A=EVAL(expr=0)" }))).toEqual([["value"], ["0"]]);
  });
});

test("JSON keeps every column, although headers repeat", async () => {
  const table = new Table(["a", "a", "", "__proto__"], [["=1", 2, 3, MARKUP]]);
  const [record] = JSON.parse(await textOf(resultOf(table), "json")).data;
  expect(Object.values(record)).toEqual(["=1", 2, 3, MARKUP]);
});

describe("map files", () => {
  test("GeoJSON has longitude first, the columns, the style and the credits", async () => {
    const result = await resultOf([{ name: MARKUP, ...AT }], { program: 'A=MAP(table=T, color="red")' });
    expect(JSON.parse(await textOf({ ...result, attributions: [OSM_ATTRIBUTION] }, "geojson"))).toEqual({
      type: "FeatureCollection",
      features: [
        {
          type: "Feature",
          geometry: { type: "Point", coordinates: [141.35, 43.06] },
          properties: { name: MARKUP, ...AT },
        },
      ],
      style: { color: { default: "#d7301f" } },
      attributions: [OSM_ATTRIBUTION],
    });
  });

  test("KML has pins, lines and areas with holes", async () => {
    const area = { type: "Polygon", coordinates: [ring(4), ring(1)] };
    const { texts } = await xmlOf(
      resultOf([
        { name: "Way", ...AT, geometry: LINE },
        { name: "Park", geometry: area },
      ]),
      "kml",
    );
    expect([texts("Point"), texts("innerBoundaryIs")]).toEqual([["141.35,43.06"], ["0,0 1,0 1,1 0,0"]]);
    expect(texts("coordinates")).toContain("141.3,43 141.35,43.06");
  });

  test("KML takes its colours and names from MAP", async () => {
    const rows = [
      { name: "A", kind: "shop", ...AT },
      { name: "B", kind: "depot", ...AT },
    ];
    const { texts } = await xmlOf(resultOf(rows, { program: 'A=MAP(table=T, color="kind", label="kind")' }), "kml");
    expect(texts("name").slice(1)).toEqual(["shop", "depot"]);
    expect([texts("styleUrl"), texts("IconStyle")]).toEqual([
      ["#c0072b2", "#ce69f00"],
      ["ffb27200", "ff009fe6"],
    ]);
  });

  test("KML says when My Maps would not take it all", async () => {
    const { notes } = await exportResult(await resultOf(Array(2001).fill(AT)), "kml");
    expect(notes).toEqual([expect.stringContaining("at most 2000")]);
  });

  test("GPX has its waypoints before its tracks", async () => {
    const { all } = await xmlOf(resultOf([1, 2].map((leg) => ({ name: `Leg ${leg}`, ...AT, geometry: LINE }))), "gpx");
    expect(all("gpx")[0].children.flatMap(({ name }) => name ?? [])).toEqual(["metadata", "wpt", "wpt", "trk", "trk"]);
    expect(all("trkpt")[0].attribs).toEqual({ lat: "43", lon: "141.3" });
  });

  test.each(["kml", "gpx"])("any text stays text in %s", async (format) => {
    const text = fc.array(
      fc.oneof(fc.constantFrom(MARKUP, "<", '"', "&#60;", "<!--", "=1"), fc.string({ unit: "grapheme" })),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(text, async (pieces) => {
        const name = `x${pieces.join("")}`;
        const { all, texts } = await xmlOf(resultOf([{ name, [name]: name, ...AT }]), format);
        expect([texts("name").at(-1), all("b")]).toEqual([name, []]);
        if (format === "kml") expect(all("Data")[1].attribs).toEqual({ name });
        else expect(texts("desc")).toEqual([`${name}: ${name}`]);
      }),
      { seed: 1, numRuns: 30 },
    );
    expect(await textOf(resultOf([{ name: "a\u0000b\ud800c", ...AT }]), format)).toContain("<name>abc</name>");
  });

  test.each(MAP_FORMATS)("%s counts the rows that it leaves out, and is refused with no places", async (format) => {
    const { notes } = await exportResult(await resultOf([AT, { lat: null }, { lat: 141, lng: 43 }]), format);
    expect(notes).toEqual([expect.stringContaining("2 of 3 rows")]);
    await expect(exportResult(await resultOf([{ n: 1 }]), format)).rejects.toThrow("no places");
  });
});

describe.each(EXPORT_FORMATS)("%s", (format) => {
  const rows = [AT, AT, AT];
  const limits = { resultRows: 2 };

  test("a table cut by resultRows is refused, alone or inside a list", async () => {
    for (const program of ["A=RESULT(var=T)", "A=RESULT(var=[T, 1])"])
      await expect(exportResult(await resultOf(rows, { program, limits }), format)).rejects.toThrow(
        /first 2 of its table's 3 rows/,
      );
  });

  test("data whose terms forbid it is refused", async () => {
    const result = { ...(await resultOf(rows)), attributions: [GOOGLE_ATTRIBUTION] };
    await expect(exportResult(result, format)).rejects.toThrow("Google Maps");
  });

  test("no value, or no Result at all, is refused", async () => {
    await expect(exportResult(await resultOf(rows, { program: "A=EVAL(expr=None)" }), format)).rejects.toThrow(
      "nothing to export",
    );
    await expect(exportResult({ value: 1 }, format)).rejects.toMatchObject({ name: "OptionsError" });
  });
});

test.each(MAP_FORMATS)("%s of the places behind a count says that resultRows bounds them", async (format) => {
  const result = await resultOf([AT, AT, AT], { program: "A=COUNT(items=T)", limits: { resultRows: 2 } });
  expect((await exportResult(result, format)).notes).toEqual([expect.stringContaining("resultRows")]);
});
