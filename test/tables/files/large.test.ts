import { readFile, writeFile } from "node:fs/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import iconv from "iconv-lite";
import Papa from "papaparse";
import { describe, expect, it, vi } from "vitest";
import { encodingOf } from "../../../src/tables/files/decode.ts";
import { readLargeCsv } from "../../../src/tables/files/large/read-large-csv.ts";
import type { ReadOptions } from "../../../src/tables/files/read-options.ts";
import { readTables } from "../../../src/tables/files/read-tables.ts";
import { openSource } from "../../../src/tables/files/source.ts";
import { contentsOf, openSession, read } from "./reading.ts";

vi.setConfig({ testTimeout: 60_000 });

const HEADER = "id,name,price,day,seen,open,pad";
const PAD = "p".repeat(200);
/** Wide rows, so that few of them put the middle of the file beyond both samples. */
const ROWS = 2_000;
const MIDDLE = 1_400;
const plainRow = (n: number): string =>
  `${n},shop ${n % 7},${n}.5,2024-01-${10 + (n % 19)},2024-01-10 09:${10 + (n % 50)}:00,true,${PAD}`;

function file(middle: string, row = plainRow, header = HEADER): string {
  const rows = Array.from({ length: ROWS }, (_, index) => (index === MIDDLE && middle ? middle : row(index + 1)));
  return `${header}\n${rows.join("\n")}\n`;
}

function late(column: number, cell: string): string {
  return file(plainRow(1).split(",").with(column, cell).join());
}

const pairs = (cell: (n: number) => string, middle = ""): string =>
  file(middle && `${middle};${PAD}`, (n) => `${cell(n)};${PAD}`, "x;pad");

async function readAsLarge(content: string | Buffer, options: ReadOptions = {}, session = openSession()) {
  const bytes = Buffer.from(content);
  const encoding = encodingOf(bytes.subarray(0, 4096), options.encoding);
  // Too large to be read in memory after all.
  const source = { ...(await openSource({ name: "large.csv", bytes })), size: 2 ** 30 };
  return contentsOf((await readLargeCsv(source, encoding, options, session))!);
}

describe("a large file reads as a small one does", () => {
  const subtotal = `,Subtotal,${(MIDDLE * (MIDDLE + 2)) / 2},,,,`;
  it.each<[string, string | Buffer, string, ReadOptions?]>([
    ["plain", file(""), "integer"],
    ["a late code", late(0, "01234"), "text"],
    ["a late fraction", late(0, "1.5"), "number"],
    ["a late hexadecimal", late(0, "0x10"), "text"],
    ["a late amount", late(0, '"▲1,200*"'), "integer"],
    ["a late long integer", late(0, "9007199254740993"), "integer"],
    ["late empty marks", file("N/A,-,NA,null,,?,"), "integer"],
    ["a late mark in another case", late(0, "nA"), "text"],
    ["late padding", late(1, '" a\u00a0b\r\nc\t"'), "integer"],
    ["a late date in words", late(3, "令和6年4月1日"), "integer"],
    ["a late date of three digits", late(3, "0024-01-10"), "integer"],
    ["a late impossible date", late(3, "2023-02-29"), "integer"],
    ["a late time", file(`1,a,1,2024-01-10 09:30:01.25,13/1/2024 1:05 PM,FALSE,${PAD}`), "integer"],
    ["a late NO", late(5, "NO"), "integer"],
    ["an empty row", file(",,,,,,"), "integer"],
    ["a short row", file("5,a"), "integer"],
    ["a repeated header", file(HEADER), "integer"],
    ["a subtotal", file(subtotal), "integer"],
    ["a total with no label", `${file("", (n) => `a,${n % 2},${PAD}`, "k,v,pad").trimEnd()}\n,${ROWS / 2},\n`, "text"],
    ["a total and an average", `${file("")}Total,,5,,,,\nAverage,,1,,,,\n`, "integer"],
    ["an accounting zero", pairs((n) => `$ ${n}`, "$ -"), "integer"],
    ["a name like a total", late(1, "Total Recall"), "integer"],
    ["a title, a total and notes", `Report\n\n${file("")}Total,,5,,,,\n\nSource: tills\nChecked\n`, "integer"],
    ["a margin", file("", (n) => `,${plainRow(n)}`, `,${HEADER}`), "integer"],
    ["CRLF and a BOM", `\ufeff${file("").replaceAll("\n", "\r\n")}`, "integer"],
    ["one late CRLF", file(`${plainRow(1)}\r`), "integer"],
    ["Shift_JIS", iconv.encode(late(1, "梅田店"), "shift_jis"), "integer", { encoding: "shift_jis" }],
    ["decimal commas", pairs((n) => `${n},25`), "number"],
    ["a late decimal comma", pairs((n) => `${(n % 9) + 1}.234`, "2,5"), "number"],
    ["a late day over 12", pairs((n) => `0${(n % 9) + 1}/02/2024`, "13/02/2024"), "date"],
    ["short years", pairs((n) => `0${(n % 9) + 1}/02/24`), "date", { dateOrder: "mdy" }],
    ["a column that starts late", pairs(() => "", "24 April 1940"), "date"],
    ["a late currency", pairs((n) => `$${n}`, "€5"), "text"],
  ])("with %s", async (_, content, firstType, options) => {
    const small = await read(content, options);
    expect(small.types[0]).toBe(firstType);
    expect(await readAsLarge(content, options)).toEqual(small);
  });

  it.each<[string | Buffer, RegExp]>([
    [file(`${plainRow(1)},more`), /Row 1402 has 8 cells/],
    [late(1, '"open'), /quote is not closed/],
    [iconv.encode(late(1, "Café"), "latin1"), /encoding/],
    [pairs(() => "01/02/2024"), /dateOrder/],
    [file("\n# Staff\nName,Age\nKim,30\n"), /several tables/],
  ])("and refuses file %# alike", async (content, message) => {
    await expect(readAsLarge(content)).rejects.toThrow(message);
  });
});

it("leaves a file with several tables to be read in memory, where it fits", async () => {
  const source = await openSource({ name: "large.csv", bytes: Buffer.from(`${file("")}\nName,Age\nKim,30\n`) });
  expect(await readLargeCsv(source, encodingOf(Buffer.from("a")), {}, openSession())).toBeUndefined();
});

it("gives any table the same rows, types and warnings by both paths", { timeout: 240_000 }, async () => {
  const spellings: ((n: number) => string)[] = [
    (n) => `${n}`,
    (n) => `${n % 90}.25`,
    (n) => `$${(n * 37).toLocaleString("en")}`,
    (n) => `${n % 90},5`,
    (n) => `2024-02-${10 + (n % 19)}`,
    (n) => `${13 + (n % 15)}.03.24`,
    (n) => `2024-01-10 09:${10 + (n % 50)}`,
    (n) => `店 "${n % 5}"`,
    (n) => `${n % 2 === 0}`,
  ];
  const odd = fc.constantFrom(
    "",
    "-",
    "NA",
    ":",
    "x",
    "***",
    "[c]",
    "7 p",
    "007",
    "1.5",
    "(12)",
    " 8 ",
    "#REF!",
    "a\nb",
  );
  const tables = fc.record({
    columns: fc.array(fc.record({ spelling: fc.nat(spellings.length - 1), odd: fc.option(odd, { freq: 3 }) }), {
      minLength: 1,
      maxLength: 3,
    }),
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n"),
    above: fc.constantFrom([], [["Report"], []]),
    unit: fc.constantFrom("", "kg"),
    label: fc.constantFrom("shop", "World", "Opening balance", "Subtotal"),
    foot: fc.constantFrom([], [["Total", "5"]], [["Closing balance", "5"]], [[], ["Source: tills"]]),
    escapeChar: fc.constantFrom('"', "\\"),
  });
  const session = openSession();
  const outcomeOf = (reading: Promise<unknown>) => reading.catch((error: Error) => error.message);
  const property = fc.asyncProperty(tables, async ({ columns, above, unit, label, foot, ...dialect }) => {
    const rows = Array.from({ length: 400 }, (_, n) => [
      n === 310 ? label : `shop ${n}`,
      ...columns.map(({ spelling, odd }) => (n === 300 && odd !== null ? odd : spellings[spelling]!(n))),
      "p".repeat(1_000),
    ]);
    const header = ["name", ...columns.map((_, index) => `${2020 + index}Q1`), "pad"];
    const units = unit ? [["name", ...columns.map(() => unit), ""]] : [];
    const content = Papa.unparse([...above, header, ...units, ...rows, ...foot], dialect);
    expect(await outcomeOf(readAsLarge(content, {}, session))).toEqual(await outcomeOf(read(content)));
  });
  await fc.assert(property, { seed: 17, numRuns: 25, endOnFailure: true });
});

it("keeps a plain file of over 8 MB in DuckDB, after one pass, even if its name looks like a pattern", async () => {
  const session = openSession();
  const path = await session.temporaryFile("[1].csv");
  await writeFile(path, `${HEADER}\n${Array.from({ length: 40_000 }, (_, n) => plainRow(n)).join("\n")}`);
  const [scanFile, query] = [vi.fn(session.scanFile), vi.fn(session.query)];
  const { table } = (await readTables({ path }, {}, { ...session, scanFile, query }))[0]!;
  expect([scanFile.mock.calls.length, query.mock.calls.length, table.rowCount]).toEqual([1, 0, 40_000]);
  expect(table.head.length).toBeLessThan(10_000);
  expect(await table.records({ offset: 39_999 })).toMatchObject([{ id: 39_999, price: 39_999.5 }]);
});

it("reads Parquet with its own types, and refuses a damaged one", async () => {
  const session = openSession();
  const path = await session.temporaryFile("parquet");
  const database = await DuckDBInstance.create();
  await (await database.connect()).run(`COPY (SELECT '42' AS "売上（税込）", DATE '2026-07-01' AS day) TO '${path}'`);
  database.closeSync();
  const bytes = await readFile(path);
  expect(await read(bytes)).toEqual({
    header: ["売上（税込）", "day"],
    types: ["text", "date"],
    rows: [["42", "2026-07-01"]],
    codes: [],
  });
  await expect(read(bytes.subarray(0, 60))).rejects.toThrow("Parquet file cannot be read");
});
