import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { contentsOf, read, readAll } from "./reading.ts";

const lines = (...all: string[]): string => all.join("\n");
const shapesOf = async (content: string) =>
  (await readAll(content)).map(({ name, table }) => `${name}: ${table.handles} × ${table.rowCount}`);

describe("several tables", () => {
  const CITIES = "City,Users\nLeeds,5\nYork,3";

  it("are told apart by an empty row and a header, whatever titles come between", async () => {
    const content = lines(
      "# Report",
      "",
      CITIES,
      "Total,8",
      "",
      "Devices",
      "",
      "# From: 1 May",
      "Device,Users,New",
      "mobile,6,4",
    );
    expect(await shapesOf(content)).toEqual(["table: city,users × 2", "2: device,users,new × 1"]);
    expect((await read(content)).codes).toContain("several_tables");
  });

  it("put a statement's transactions before its summary", async () => {
    const content = lines(
      "Summary,Amount",
      "In,5",
      "Out,2",
      "",
      "Date,Text,Amount",
      ...Array(3).fill("2024-01-05,tea,1"),
    );
    expect(await shapesOf(content)).toEqual(["table: date,text,amount × 3", "2: summary,amount × 2"]);
  });

  it.each([
    ["an empty row", "Hull,2\nBath,1"],
    ["a section's name", "South\nHull,2\nBath,1"],
    ["the same header", "City,Users\nHull,2\nBath,1"],
  ])("are not begun by %s", async (_, rest) => expect(await readAll(`${CITIES}\n\n${rest}`)).toHaveLength(1));
});

describe("rows under the header", () => {
  it("set units aside, and give them to the columns", async () => {
    const [sheet] = await readAll("Item,Weight,Price\nunit,kg,EUR\na,1,2\nb,3,5");
    expect(await contentsOf(sheet!)).toMatchObject({
      types: ["text", "integer", "integer"],
      codes: ["rows_set_aside"],
    });
    expect(sheet!.units).toEqual([undefined, "kg", "EUR"]);
  });

  it.each([
    [",松本,松本\n年月日,雨,雨\n,,\n,,品質\n2024/7/1,2.5,8\n2024/7/2,0,8", ["年月日", "松本 雨", "松本 雨 品質"]],
    [",A,B\nType,FLOW,STOCK\nCount,148,9\nSeries,A8K,A9K\n2024-03-01,5,1\n2024-06-01,7,2", ["", "A", "B"]],
    ["Back,Data 1\nKey,RBRTE\nDate,Brent\n2024-03-01,5\n2024-06-01,7", ["Date", "Brent"]],
  ])("are no data in %j", async (content, header) => {
    const table = await read(content);
    expect([table.header, table.rows.length]).toEqual([header, 2]);
  });

  it("stay when they have a figure or a name of their own", async () => {
    expect((await read("Date,Amount\nPending,4\n2024-03-01,5\n2024-03-02,7")).rows).toHaveLength(3);
    expect((await read("Name,Age,Score\nKim,unknown,none\nLee,3,4\nRo,5,6")).rows).toHaveLength(3);
  });
});

it.each(["Kim,1985\nLee,1990\nRo,1972", "a,2001,2005\nb,1999,2010\nc,1980,1984", "a,2019,1987,2040\nb,5,6,7\nc,1,2,3"])(
  "a first row of years is data in %j",
  async (content) => {
    const { rows, codes } = await read(content);
    expect([rows.length, codes]).toEqual([3, ["no_header"]]);
  },
);

it.each([
  ["2024-01-05,tea,-5\n2024-01-06,pay,20\n2024-01-31,Closing balance,115", 2, ["total_rows"]],
  ["2024-01-01,前月繰越,100\n2024-01-06,給与,20\n2024-01-31,次月繰越,120", 2, ["total_rows", "possible_total_rows"]],
  [
    "2005,全国,30\n2005,北,10\n2005,南,20\n2010,全国,50\n2010,都市,50\n2010,北,20\n2010,南,30",
    7,
    ["possible_total_rows"],
  ],
])("a balance or a whole is never summed unsaid in %j", async (body, rowCount, codes) => {
  const table = await read(`When,What,Amount\n${body}`);
  expect([table.rows.length, table.codes]).toEqual([rowCount, codes]);
});

it.each([
  ["Tag;n\n22.03.24;1", ["2024-03-22"], ["ambiguous_date"]],
  ["日付,n\n24/03/22,1", ["2024-03-22"], ["ambiguous_date"]],
  ["2021,geo\n89.5 p,AT\n:,BE\n: c,BG\n6,CY", [89.5, null, null, 6], ["withheld_cells", "footnote_marks"]],
  ["n,k\n1,a\n2,a\n3,a\n4,a\n5,a\nceased,a", ["1", "2", "3", "4", "5", "ceased"], ["mixed_column"]],
  ["house,n\n12 b,1\n14,2", ["12 b", "14"], []],
  ["n;k\n379;a\n1.613;b", [379, 1613], ["ambiguous_number"]],
  ['note,n\n"a 5\\" nail, long",2\n"C:\\\\",3', ['a 5" nail, long', "C:\\"], []],
  ['note,n\n"C:\\",3', ["C:\\"], []],
  ["id,n\n100\t,5\t,\n200\t,6\t,", [100, 200], []],
  ["n,k\n1,a\n2,b\n\n*****\nFootnotes\n\nSee,the office's site", [1, 2], ["rows_set_aside"]],
])("reads the first column of %j", async (content, cells, codes) => {
  const table = await read(content);
  expect([table.rows.map(([first]) => first), table.codes]).toEqual([cells, codes]);
});

const ledger = (header: string, text: string): string =>
  lines(header, ...Array.from({ length: 500 }, (_, n) => `2024/01/15,${text},${n * 37}`));

it.each([
  ["都道府県,売上\n東京都,1\n大阪府,2\n北海道,3\n京都府,4\n沖縄県,5", "cp932"],
  ["店,額\n①髙島屋,2\n㈱東京,3", "cp932"],
  [ledger("日付,摘要,金額", "ﾌﾘｺﾐ ﾔﾏﾀﾞ ﾀﾛｳ"), "cp932"],
  [ledger("日付,摘要,金額", "A123"), "cp932"],
  [ledger("Date,Details,Amount", "£5 voucher"), "cp1252"],
  [ledger("Дата,Описание,Сумма", "Оплата услуг"), "cp1251"],
])("tells the encoding of file %#", async (content, encoding) => {
  expect(await read(iconv.encode(content, encoding))).toEqual({
    ...(await read(content)),
    codes: ["guessed_encoding"],
  });
});
