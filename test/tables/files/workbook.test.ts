import { utils, write } from "@e965/xlsx";
import { strToU8, zipSync } from "fflate";
import { expect, it, vi } from "vitest";
import { contentsOf, read, readAll } from "./reading.ts";

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A cell is text, a number, or the XML that follows its address. */
function sheet(rows: (string | number | null | { xml: string })[][], merges: string[] = []): string {
  const xml = rows.map((row, index) => {
    const cells = row.map((cell, column) => {
      const start = `<c r="${String.fromCharCode(65 + column)}${index + 1}"`;
      if (typeof cell === "string") return `${start} t="inlineStr"><is><t>${cell}</t></is></c>`;
      return typeof cell === "number" ? `${start}><v>${cell}</v></c>` : cell ? `${start}${cell.xml}</c>` : "";
    });
    return `<row r="${index + 1}">${cells.join("")}</row>`;
  });
  return `<sheetData>${xml.join("")}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`;
}

function workbook(sheets: Record<string, string>): Uint8Array {
  const names = Object.keys(sheets);
  const listed = names.map(
    (name, id) =>
      `<sheet name="${name}" sheetId="${id + 1}" r:id="r${id}"${name === "Hidden" ? ' state="hidden"' : ""}/>`,
  );
  const related = names.map(
    (_, id) => `<Relationship Id="r${id}" Type="${RELATIONS}/worksheet" Target="worksheets/${id}.xml"/>`,
  );
  const files = {
    "[Content_Types].xml":
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/><Override PartName="/xl/styles.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/></Types>',
    "xl/workbook.xml": `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${RELATIONS}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${related.join("")}</Relationships>`,
    "xl/sharedStrings.xml": '<sst><si><t>梅田店</t><rPh sb="0" eb="3"><t>ウメダテン</t></rPh></si></sst>',
    "xl/styles.xml":
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, id) => [`xl/worksheets/${id}.xml`, `<worksheet>${sheets[name]}</worksheet>`]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])));
}

const SIMPLE = sheet([
  ["a", "n"],
  ["x", 1],
]);

it.each(["Asia/Tokyo", "America/Los_Angeles"])(
  "reads names without their readings, and dates as shown, in %s",
  async (zone) => {
    vi.stubEnv("TZ", zone);
    const cells = [
      { xml: ' t="s"><v>0</v>' },
      { xml: ' s="1"><v>46204</v>' },
      { xml: ' s="2"><v>0.395833333333333</v>' },
      0.1 + 0.2,
      "0042",
    ];
    const { rows } = await read(workbook({ One: sheet([["店", "日", "開店", "率", "コード"], cells]) }));
    vi.unstubAllEnvs();
    expect(rows).toEqual([["梅田店", "2026-07-01", "09:30:00", 0.3, "0042"]]);
  },
);

it("reads merged headers, and gives a merged label to each of its rows", async () => {
  const rows = [
    ["Report"],
    ["Area", "Sales", null],
    [null, "Q1", "Q2"],
    ["East", 1, 2],
    [null, 3, null],
    ["合計", 4, 2],
  ];
  expect(await read(workbook({ One: sheet(rows, ["A1:C1", "A2:A3", "B2:C2", "A4:A5", "C4:C5"]) }))).toMatchObject({
    header: ["Area", "Sales Q1", "Sales Q2"],
    rows: [
      ["East", 1, 2],
      ["East", 3, null],
    ],
  });
});

it("reads each visible sheet, with a cover last, or the one named", async () => {
  const bytes = workbook({ Cover: sheet([["Made in May"]]), Hidden: SIMPLE, Empty: sheet([]), "P&amp;L": SIMPLE });
  expect((await readAll(bytes)).map(({ name }) => name)).toEqual(["P&L", "Cover"]);
  expect((await readAll(bytes, { sheet: "hidden" })).map(({ name }) => name)).toEqual(["Hidden"]);
  await expect(readAll(bytes, { sheet: "June" })).rejects.toThrow('one of "Cover"');
});

it("warns of errors and of formulas without a result", async () => {
  const rows = [
    ["a", "n"],
    ["x", 1],
    ["y", { xml: ' t="e"><f>1/0</f><v>#DIV/0!</v>' }],
    ["z", { xml: "><f>B2*2</f><v></v>" }],
  ];
  const [first] = await readAll(workbook({ One: sheet(rows) }));
  expect(await contentsOf(first!)).toMatchObject({
    types: ["text", "integer"],
    codes: ["error_cells", "uncomputed_formulas"],
  });
});

it("refuses a workbook that is damaged, or too large once opened", async () => {
  const bytes = Buffer.from(workbook({ One: SIMPLE }));
  await expect(read(bytes.subarray(0, 200))).rejects.toThrow("damaged");
  await expect(read(zipSync({ "a.csv": strToU8("a") }))).rejects.toThrow("no xlsx workbook");
  const far = '<sheetData><row r="1000000"><c r="ZZ1000000"><v>1</v></c></row></sheetData>';
  await expect(read(workbook({ One: far }))).rejects.toThrow("more than 10000000 cells");
  const swollen = zipSync({ "xl/workbook.xml": new Uint8Array(10) }, { level: 0 });
  // The size that the archive's directory states for the entry.
  Buffer.from(swollen.buffer).writeUInt32LE(2 ** 30, Buffer.from(swollen).indexOf("PK\x01\x02") + 24);
  await expect(read(swollen)).rejects.toThrow("at most 128 MB");
});

function written(bookType, rows, date1904 = false): Uint8Array {
  const book = utils.book_new(utils.aoa_to_sheet(rows), "One");
  return write({ ...book, Workbook: { WBProps: { date1904 } } }, { type: "buffer", bookType });
}
const formatted = (v: number, z: string) => ({ t: "n", v, z });

it.each(["xlsx", "xls", "ods"])("reads %s alike", async (bookType) => {
  vi.stubEnv("TZ", "America/Los_Angeles");
  const rows = [
    ["店", "日", "n"],
    ["梅田", formatted(45383, "yyyy/mm/dd"), 1.5],
    ["なんば", formatted(45384, "yyyy/mm/dd"), 2],
  ];
  const [first] = await readAll(written(bookType, rows));
  vi.unstubAllEnvs();
  expect([first!.format, first!.table.head]).toEqual([
    bookType,
    [
      ["梅田", "2024-04-01", 1.5],
      ["なんば", "2024-04-02", 2],
    ],
  ]);
});

it.each(["xlsx", "xls"])(
  "takes durations, era dates, codes and currencies from the formats in %s",
  async (bookType) => {
    const cells = [
      formatted(75, "[h]:mm"),
      formatted(45383, '[$-411]ggge"年"m"月"d"日";@'),
      formatted(600001, "000\\-0000"),
      formatted(5, "#,##0 [$€-407]"),
      formatted(0.029, "0.0%"),
    ];
    const [first] = await readAll(written(bookType, [["a", "b", "c", "d", "e"], cells]));
    expect(first!.table.head).toEqual([["1800:00:00", "2024-04-01", "060-0001", 5, 0.029]]);
    expect(first!.units[3]).toBe("€");
  },
);

it("counts days from 1904 where the workbook does, and finds several tables in a sheet", async () => {
  const day = formatted(43921, "yyyy/mm/dd");
  const rows = [["a", "day"], ["x", day], ["y", day], [], ["b", "n"], ["z", 1]];
  const sheets = await readAll(written("xlsx", rows, true));
  expect(sheets.map(({ name, table }) => [name, table.head[0]])).toEqual([
    ["One", ["x", "2024-04-01"]],
    ["One 2", ["z", 1]],
  ]);
});

it("refuses an ods file that repeats a cell without end", async () => {
  const cell = '<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>';
  const content = `<table:table-row table:number-rows-repeated="1000000">${cell}</table:table-row>`;
  await expect(read(zipSync({ "content.xml": strToU8(content) }))).rejects.toThrow("more than 10000000 cells");
});
