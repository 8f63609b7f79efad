import { describe, expect, test } from "vitest";
import { Table } from "../../../src/runtime/values/table.ts";
import { codesOf, runGeocoding } from "../../support/geocoding.ts";
import { recordsOf } from "../../support/run.ts";

const inJapanese = { language: "ja" };
const column = (result, handle) => recordsOf(result).map((row) => row[handle]);
const addresses = async (program, options) => column(await runGeocoding(program, options), "address");
const withTable = (program, header, rows) =>
  runGeocoding(program, { ...inJapanese, variables: { T: new Table(header, rows) } });

test("a name gives a place, an answer and GeoJSON with the longitude first", async () => {
  const result = await runGeocoding('A=GEOCODE(query="札幌")', inJapanese);
  expect(result).toMatchObject({ status: "ok", warnings: [], answer: expect.stringContaining("札幌市は北海道") });
  expect(result.value.header).toEqual(["name", "address", "lat", "lng", "precision"]);
  expect(result.geojson.features[0].geometry.coordinates).toEqual([141.35, 43.067]);
});

describe("defaults", () => {
  test("GeoProg's shortest program geocodes QUERY when TO was never set", async () => {
    const program = "REQUEST=PARSE_REQUEST(request='仙台はどこですか', query='仙台')\nSPOT=GEOCODE(to=TO)";
    expect(await addresses(program, inJapanese)).toEqual(["宮城県仙台市"]);
  });

  test("without a query, the area itself is geocoded", async () => {
    expect(await addresses('R=PARSE_REQUEST(query="cafés", to="Oslo")\nA=GEOCODE(to=TO)')).toEqual(["Oslo, Norway"]);
  });

  test("with nothing to look up, the program is at fault", async () => {
    expect((await runGeocoding("A=GEOCODE()")).error.code).toBe("invalid_argument");
  });

  test("an empty input stays empty, whatever the area", async () => {
    expect((await runGeocoding('A=GEOCODE(query=[], to="Oslo")')).status).toBe("empty");
    expect((await withTable('A=GEOCODE(query=T, to="Oslo")', ["name"], [])).status).toBe("empty");
  });
});

describe("ambiguity", () => {
  test.each(['query="福井県池田町"', 'query="池田町", to="福井"'])("%s is the one in Fukui", async (args) => {
    const result = await runGeocoding(`A=GEOCODE(${args})`, inJapanese);
    expect([...column(result, "address"), ...result.warnings]).toEqual(["福井県池田町"]);
  });

  test("a bare 池田町 is one of them, and the others are named", async () => {
    const result = await runGeocoding('A=GEOCODE(query="池田町")', inJapanese);
    expect([result.status, result.value.rowCount, ...codesOf(result)]).toEqual(["ok", 1, "ambiguous_place"]);
    for (const area of ["北海道", "福井県", "長野県", "岐阜県"])
      expect(result.warnings[0].message).toContain(`${area}池田町`);
  });

  test.each([
    [["Paris", "Lyon"], "France"],
    [["Paris", "Dallas", "Tyler"], "Texas"],
    [["Georgia", "Atlanta"], "United States"],
    [["Cambridge", "Boston", "Somerville"], "Massachusetts"],
    [["池田町", "帯広", "釧路"], "Hokkaido"],
  ])("%j settle each other in %s", async (names, area) => {
    for (const address of await addresses(`A=GEOCODE(query=${JSON.stringify(names)})`)) expect(address).toContain(area);
  });

  test("famous cities are not dragged towards each other", async () => {
    const found = await addresses('A=GEOCODE(query=["Paris", "London", "Rome", "Berlin", "Chicago"])');
    expect(found.map((address) => address.split(", ").at(-1))).toEqual([
      "France",
      "United Kingdom",
      "Italy",
      "Germany",
      "United States",
    ]);
  });

  test("the user's position, or a place given as the area, settles a name", async () => {
    const location = { lat: 36.06, lng: 136.22 };
    expect(await addresses('A=GEOCODE(query="池田町")', { ...inJapanese, location })).toEqual(["福井県池田町"]);
    expect(await addresses('A=GEOCODE(query="岐阜県")\nB=GEOCODE(query="池田町", to=A)', inJapanese)).toEqual([
      "岐阜県池田町",
    ]);
  });

  test("a village that shares a landmark's name is not passed off as the landmark", async () => {
    const { warnings } = await runGeocoding('A=GEOCODE(query="Castle Dale")');
    expect(warnings[0]).toMatchObject({
      code: "ambiguous_place",
      message: expect.stringContaining("the town of Castle Dale"),
    });
    expect((await runGeocoding('A=GEOCODE(query="Salt Lake City")')).warnings).toEqual([]);
  });

  test.each(["the Colorado", "the Jordan"])("%s is not passed off as a town's nickname or as an area", async (name) => {
    const { warnings } = await runGeocoding(`A=GEOCODE(query="${name}")`);
    expect(warnings[0]).toMatchObject({ code: "ambiguous_place", message: expect.stringContaining("--places") });
  });

  test.each(["The Hague", "the Netherlands", "the UK", "Bombay", "Cologne", "Vegas"])("%s is sure", async (name) => {
    expect(await runGeocoding(`A=GEOCODE(query="${name}")`)).toMatchObject({ status: "ok", warnings: [] });
  });
});

describe("misses", () => {
  test.each(["en", "ja"])("an unknown place fails and names what to set up (%s)", async (language) => {
    const { status, error } = await runGeocoding('A=GEOCODE(query="喫茶ぽぷら")', { language });
    expect([status, error.code]).toEqual(["failed", "place_not_found"]);
    for (const words of ["喫茶ぽぷら", "GOOGLE_MAPS_API_KEY", "--contact", "--places"])
      expect(error.message).toContain(words);
  });

  test("a miss keeps its row, in order", async () => {
    const result = await runGeocoding('A=GEOCODE(query=["Oslo", "Narnia", None, "Oslo"])');
    expect(result.status).toBe("partial");
    expect(column(result, "name")).toEqual(["Oslo", "Narnia", null, "Oslo"]);
    expect(column(result, "lat")).toEqual([59.913, null, null, 59.913]);
    expect(result.warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining("Narnia"),
      expect.stringContaining("1 of 4 rows"),
    ]);
  });

  test("a miss is still reported among many approximate places", async () => {
    const rows = [...Array.from({ length: 80 }, (_, index) => [`盛岡市中央通${index + 1}-1`]), ["どこでもない"]];
    const { warnings } = await withTable("A=GEOCODE(query=T)", ["住所"], rows);
    expect(warnings.slice(-2).map(({ message }) => message)).toEqual([
      expect.stringContaining("70件"),
      expect.stringContaining("どこでもない"),
    ]);
  });

  test("too many names, or too long a name, is refused", async () => {
    const many = await runGeocoding('A=GEOCODE(query=["Oslo", "Lima", "Graz"])', { limits: { fanOut: 2 } });
    expect(many.error.code).toBe("budget_exceeded");
    expect((await runGeocoding(`A=GEOCODE(query="${"市".repeat(501)}")`)).error.message).toContain("500 characters");
  });
});

describe("tables", () => {
  test("rows keep their own cells, and use the name when the address is blank", async () => {
    const result = await withTable(
      "A=GEOCODE(query=T)",
      ["name", "address", "staff"],
      [
        ["北店", "盛岡市中央通1-1", 4],
        ["萩", null, 2],
      ],
    );
    expect(recordsOf(result)).toMatchObject([
      { name: "北店", address: "盛岡市中央通1-1", staff: 4, lat: 39.7, precision: "town" },
      { name: "萩", address: "山口県萩市", staff: 2, lat: 34.4 },
    ]);
    expect(codesOf(result)).toEqual(["approximate_place"]);
  });

  test("rows with coordinates keep them, and settle the rest", async () => {
    const result = await withTable(
      "A=GEOCODE(query=T)",
      ["名称", "緯度", "経度"],
      [
        ["工場", 42.92, 143.2],
        ["池田町", null, null],
      ],
    );
    expect(column(result, "lng")).toEqual([143.2, 143.452]);
  });

  test("`column` picks the column, and a wrong or missing one gets the choices", async () => {
    const table = [["client", "Head Office"], [["Acme", "萩"]]];
    expect(column(await withTable('A=GEOCODE(query=T, column="Head Office")', ...table), "lat")).toEqual([34.4]);
    const { error } = await withTable('A=GEOCODE(query=T, column="head_ofice")', ...table);
    expect(error.diagnostics).toMatchObject([{ code: "unknown_column" }]);
    expect((await withTable("A=GEOCODE(query=T)", ...table)).error.message).toContain("client, head_office");
  });
});

describe("coordinates", () => {
  test.each(['GEOCODE(query="141.35,43.06")', 'REVERSE_GEOCODE(at="141.35,43.06")', "GEOCODE(query=T)"])(
    "%s is refused as swapped",
    async (call) => {
      const { status, error } = await withTable(`A=${call}`, ["lat", "lng"], [[141.35, 43.06]]);
      expect([status, error.message]).toEqual(["failed", expect.stringContaining("swapped")]);
    },
  );

  test("a point is named, and stays where it is", async () => {
    const { value, answer } = await runGeocoding("A=REVERSE_GEOCODE(at=GPS)", {
      ...inJapanese,
      location: { lat: 43.06, lng: 141.35 },
    });
    expect(value).toEqual({ name: "札幌市", address: "北海道札幌市", lat: 43.06, lng: 141.35, precision: "town" });
    expect(answer).toContain("北海道札幌市付近");
  });

  test("without a position, the user is asked for one", async () => {
    expect((await runGeocoding("A=REVERSE_GEOCODE(at=GPS)")).status).toBe("needs_input");
  });

  test("each row of a table is named, and one at sea is kept", async () => {
    const result = await withTable(
      "A=REVERSE_GEOCODE(at=T)",
      ["id", "lat", "lng"],
      [
        [1, 34.4, 131.4],
        [2, -45, -130],
      ],
    );
    expect(result.status).toBe("partial");
    expect(recordsOf(result)).toMatchObject([
      { id: 1, address: "山口県萩市" },
      { id: 2, address: null, lat: -45, lng: -130 },
    ]);
  });
});
