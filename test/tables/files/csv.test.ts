import { truncate, writeFile } from "node:fs/promises";
import fc from "fast-check";
import iconv from "iconv-lite";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { OptionsError } from "../../../src/runtime/errors.ts";
import { describeSheets } from "../../../src/tables/files/describe.ts";
import { readTables } from "../../../src/tables/files/read-tables.ts";
import { openSession, read, readAll } from "./reading.ts";

const CLEAN = "Shop,Units,Price\nCafé,1200,1.5\nNorth,30,2.25\n";
const TABLE = {
  header: ["Shop", "Units", "Price"],
  types: ["text", "integer", "number"],
  rows: [
    ["Café", 1200, 1.5],
    ["North", 30, 2.25],
  ],
};
const JAPANESE = "店名,売上（税込）\n梅田店,100\nなんば店,200\n京都駅前店,300\n";

describe("the same table as a clean file", () => {
  it.each<[string, string | Buffer, string[]]>([
    ["nothing", CLEAN, []],
    ["a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, []],
    ["mixed line endings", CLEAN.replace("\n", "\r\n").replace("1.5\n", "1.5\r"), []],
    ["UTF-16 and tabs", iconv.encode(CLEAN.replaceAll(",", "\t"), "utf-16le", { addBOM: true }), []],
    ["semicolons and decimal commas", "Shop;Units;Price\nCafé;1.200;1,5\nNorth;30;2,25\n", []],
    ["a sep= line", `sep=|\n${CLEAN.replaceAll(",", "|")}`, []],
    ["spaces before quotes", 'Shop, Units, Price\nCafé, "1,200", 1.5\nNorth, 30, 2.25', []],
    ["empty rows and margins", ",,,,\n,Shop,Units,Price,\n\n,Café,1200,1.5,\n,,,,\n,North,30,2.25,\n", []],
    ["a rule under the header", CLEAN.replace("\n", "\n---,---,---\n"), []],
    ["a Markdown rule", `${CLEAN.replace("\n", "\n:--,--:,:-:\n")}`, []],
    ["a total with no label", `${CLEAN},1230,\n`, ["total_rows"]],
    ["a total of rounded figures", `${CLEAN}Total units,1231,\n`, ["total_rows"]],
    ["a total called All shops", `${CLEAN}All shops,1230,3.75\n`, ["total_rows"]],
    ["an average", `${CLEAN}Average,615,1.88\n`, ["total_rows"]],
    ["a total and an average", `${CLEAN}合計,1230,\n平均,,2\n`, ["total_rows"]],
    ["a padded title", `Sales report,,\n,,\n${CLEAN}`, ["rows_set_aside"]],
    ["a title that touches the header", `Sales report\n,,(in euros: net)\n${CLEAN}`, ["rows_set_aside"]],
    ["names and values on top", `Region,East\nYear,2024\n\n${CLEAN}`, ["rows_set_aside"]],
    ["a comment with commas", `# made by A, B, C\n${CLEAN}`, ["rows_set_aside"]],
    ["a footer", `${CLEAN}Source: the tills,,\n※ 速報値\n`, ["rows_set_aside"]],
    ["a total and a note", `${CLEAN}Total,"1,230",\n\nChecked by Kim\n`, ["rows_set_aside", "total_rows"]],
    ["a repeated header", CLEAN.replace("North", "Shop,Units,Price\nNorth"), ["rows_set_aside"]],
  ])("with %s", async (_, content, codes) => expect(await read(content)).toEqual({ ...TABLE, codes }));

  it("in Shift_JIS, detected or named", async () => {
    const { header, rows } = await read(JAPANESE);
    expect(header).toEqual(["店名", "売上（税込）"]);
    expect(await read(iconv.encode(JAPANESE, "shift_jis"))).toMatchObject({ header, rows });
    expect(await read(iconv.encode(JAPANESE, "euc-jp"), { encoding: "euc-jp" })).toMatchObject({
      header,
      rows,
      codes: [],
    });
  });

  it("whatever its text holds", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab梅,;"\n\t| ') }).map((inner) => `x${inner}y`);
    const rows = fc.array(fc.tuple(text, fc.integer(), text), { minLength: 1 });
    const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (data, delimiter) => {
      expect((await read(Papa.unparse([["a", "b", "c"], ...data], { delimiter }))).rows).toEqual(data);
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });
});

describe("headers", () => {
  it.each([
    ["Shop,Sales,,Cost,\n,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,5,7,9,8", ["Shop", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2"]],
    [
      ",Sales,,Cost,\nShop,2023,2024,2023,2024\na,1,2,3,4\nb,5,7,9,8",
      ["Shop", "Sales 2023", "Sales 2024", "Cost 2023", "Cost 2024"],
    ],
    ["Shop,Sales,Sales\nShop,Q1,Q2\na,1,2\nb,5,7", ["Shop", "Sales Q1", "Sales Q2"]],
    ["Name,Address,\n,City,Street\na,Oslo,Storgata\nb,Bergen,Bryggen", ["Name", "Address City", "Address Street"]],
    ["Shop,Weight\n,(kg)\na,1\nb,2", ["Shop", "Weight (kg)"]],
    [",n,n\na,1,2\nb,3,5", ["", "n", "n"]],
    [",n\na,1\nb,3", ["", "n"]],
    ["Shop,\na,1\nb,3", ["Shop", ""]],
    ["Country,2023,2024\na,1,2\nb,3,5", ["Country", "2023", "2024"]],
    ["Country,2024\na,1\nb,3", ["Country", "2024"]],
    ["#,Name\n1,a\n2,b", ["#", "Name"]],
    ["Name,Age\na,unknown\nb,3", ["Name", "Age"]],
    ["Name,Note,More\na,,\nb,,", ["Name", "Note", "More"]],
    ["Amount\n1,200\n3,400", ["Amount"]],
    ["Name\nSmith; John\nLee", ["Name"]],
  ])("of %j", async (content, header) => {
    const table = await read(content);
    expect([table.header, table.rows.length, table.codes]).toEqual([header, 2, []]);
  });

  it("may be missing, or named by row", async () => {
    expect(await read("a,5\nb,7")).toMatchObject({
      header: ["", ""],
      rows: [
        ["a", 5],
        ["b", 7],
      ],
      codes: ["no_header"],
    });
    expect(await read("a,5\nb,7", { headerRow: 1 })).toMatchObject({ header: ["a", "5"], codes: [] });
    expect(await read("x,y\nz,w", { headerRow: 0 })).toMatchObject({
      rows: [
        ["x", "y"],
        ["z", "w"],
      ],
      codes: [],
    });
  });
});

describe("doubts", () => {
  it("keeps a last row that has only a name", async () => {
    expect((await read(`${CLEAN}South,,\n`)).rows.at(-1)).toEqual(["South", null, null]);
  });

  it("keeps a last row that starts like a note but has a figure", async () => {
    expect((await read(`${CLEAN}*South,4,\n`)).rows.at(-1)).toEqual(["*South", 4, null]);
  });

  it("settles a column by the one beside it", async () => {
    expect((await read("From,To\n01/02/2024,13/02/2024")).rows).toEqual([["2024-02-01", "2024-02-13"]]);
  });

  it.each([
    [`${CLEAN}South,4`, "short_rows"],
    [`${CLEAN}\nStaff,Role,Desk\nKim,cook,east`, "second_table"],
    ["Shop,Date\na,45306", "serial_dates"],
    ["Shop,Rate\na,1.5\nb,#DIV/0!", "error_cells"],
  ])("warns of %j", async (content, code) => expect((await read(content)).codes).toEqual([code]));

  it.each<[string | Buffer, RegExp, object?]>([
    ["Day,n\n01/02/2024,1", /"01\/02\/2024".*dateOrder/],
    ["Shop;n\na;1.234", /"1.234".*decimal/],
    [`${CLEAN}South,1,200,3.5\n`, /Row 4 has 4 cells, but the header has 3/],
    [`${CLEAN}"South,1,2\nEast,1,2\n`, /Row 4 has a quote/],
    [iconv.encode("a,b\n1,2", "utf-16le"), /encoding/],
    [CLEAN, /encoding klingon/, { encoding: "klingon" }],
    [CLEAN, /headerRow/, { headerRow: 9 }],
    [" \n,,\n", /empty/],
    ["%PDF-1.7", /PDF/],
    ["<!DOCTYPE html><p>Sign in", /HTML/],
    ["a,".repeat(3000), /at most 2000 columns/],
  ])("refuses file %#", async (content, message, options) => {
    const error = await read(content, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(OptionsError);
    expect(error.message).toMatch(message);
  });

  it("refuses a missing file, and an oversized one without reading it", async () => {
    const session = openSession();
    const path = await session.temporaryFile("json");
    await expect(readTables({ path }, {}, session)).rejects.toThrow("There is no file");
    await writeFile(path, "[".padEnd(70_000));
    await truncate(path, 200 * 2 ** 20);
    await expect(readTables({ path }, {}, session)).rejects.toThrow("at most 128 MB");
  });
});

it("describes what was read", async () => {
  expect(describeSheets(await readAll("Report\nShop,Sales (net)\n梅田店,$5\nOslo,$7\nTotal,$12\n"))).toBe(
    [
      "table: 2 rows, 2 columns (CSV, UTF-8, commas, header in row 2)",
      "",
      "  Header       Handle     Type         First cells",
      "  Shop         shop       text         梅田店 | Oslo",
      "  Sales (net)  sales_net  integer ($)  5 | 7",
      "",
      "Set aside:",
      "  row 1  title  Report",
      "  row 5  total  Total | $12",
    ].join("\n"),
  );
});

it("reads English with one accent as UTF-8, and refuses UTF-8 with a stray byte", async () => {
  const text = "name,city\nThe first of the shops,Malmö\nAnd the second of them,London\n";
  expect((await read(text)).rows[0]).toEqual(["The first of the shops", "Malmö"]);
  const damaged = Buffer.concat([Buffer.from(text.repeat(12)), Buffer.from("Café,x", "latin1")]);
  await expect(read(damaged)).rejects.toThrow("Set encoding");
});

it.each<[string, string, number, string[]]>([
  ["a grade called Average", "Good,10\nPoor,4\nAverage,30", 3, ["possible_total_rows"]],
  ["a last row without a name", "A,10\nB,4\n,30", 3, []],
  ["the All Blacks", "A,10\nB,4\nAll Blacks,30", 3, []],
  [
    "a pivot table's subtotals",
    "East,30\nA,10\nB,20\nWest,5\nC,5\nGrand Total,35",
    5,
    ["total_rows", "possible_total_rows"],
  ],
])("keeps %s", async (_, body, rowCount, codes) => {
  const table = await read(`Name,Count\n${body}`);
  expect([table.rows.length, table.codes]).toEqual([rowCount, codes]);
});

it("reads the accounting format's dash as zero", async () => {
  expect((await read('k,v\nA," $ 1,200.00 "\nB, $ -   \nC, $ (300.00)')).rows.map(([, v]) => v)).toEqual([
    1200, 0, -300,
  ]);
  expect((await read("k;v\nA;1.200,50 €\nB; -   € ")).rows.map(([, v]) => v)).toEqual([1200.5, 0]);
});
