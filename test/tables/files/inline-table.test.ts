import { describe, expect, it } from "vitest";
import type { Cell } from "../../../src/runtime/values/table.ts";
import { readInlineTable } from "../../../src/tables/files/inline-table.ts";
import type { ReadOptions } from "../../../src/tables/files/read-options.ts";

function column(cells: Cell[], options?: ReadOptions) {
  const { table, warnings } = readInlineTable({ header: ["x"], rows: cells.map((cell) => [cell]) }, options);
  return {
    type: table.columns[0]?.type,
    cells: table.head.map(([cell]) => cell),
    codes: warnings.map(({ code }) => code),
  };
}

function labelsLeft(lines: string, options?: ReadOptions) {
  const rows = lines.split(";").map((line) => line.split(","));
  const { table, warnings } = readInlineTable({ header: rows[0]!.map(() => ""), rows }, options);
  return [table.head.map(([label]) => label).join(), ...warnings.map(({ code }) => code)];
}

describe("a column's type", () => {
  it.each<[Cell[], string, Cell[]]>([
    [["950", "12000", "80"], "integer", [950, 12000, 80]],
    [["$1,200", "$80 million", "5", "–", "N/A", "NA"], "integer", [1200, 80e6, 5, null, null, null]],
    [["1.234", "2,5"], "number", [1234, 2.5]],
    [["1.234", "2.5"], "number", [1.234, 2.5]],
    [[3, "4.5", null], "number", [3, 4.5, null]],
    [["9007199254740993", "1"], "integer", ["9007199254740993", 1]],
    [["TRUE", "false"], "boolean", [true, false]],
    [["01/02/2024", "13/02/2024"], "date", ["2024-02-01", "2024-02-13"]],
    [["2024-01-02", "2024-01-02 09:30"], "timestamp", ["2024-01-02T00:00:00", "2024-01-02T09:30:00"]],
    [[" a\u00a0b ", "-", 5], "text", ["a b", null, "5"]],
  ])("of %j is %s", (given, type, cells) => expect(column(given)).toEqual({ type, cells, codes: [] }));

  it.each([
    ["0042", "1200"],
    ["NO", "NO"],
    ["NA", "JP"],
    ["$5", "€5"],
    ["5%", "0.05"],
    ["3:52.27", "3:53.10"],
    ["12 km", "300 m"],
    ["(1)", "(2)"],
    ["+819012345678", "+819012345679"],
    ["1,5", "2.5"],
    ["13/01/2024", "01/13/2024"],
    ["May 1990", "2 May 1990"],
  ])("is text for %s and %s", (...cells) => expect(column(cells)).toEqual({ type: "text", cells, codes: [] }));

  it("warns of what it drops or cannot settle", () => {
    expect(column(["1946*", "1950"])).toEqual({ type: "integer", cells: [1946, 1950], codes: ["footnote_marks"] });
    expect(column(["1.234"])).toEqual({ type: "number", cells: [1.234], codes: ["ambiguous_number"] });
    expect(column(["01/02/2024"])).toEqual({ type: "text", cells: ["01/02/2024"], codes: ["ambiguous_date"] });
  });

  it("follows the options", () => {
    expect(column(["1.234"], { decimal: "," })).toEqual({ type: "integer", cells: [1234], codes: [] });
    expect(column(["01/02/2024"], { dateOrder: "mdy" }).cells).toEqual(["2024-01-02"]);
  });
});

describe("total rows", () => {
  it.each([
    ["a,1;b,2;Total,3", "a,b"],
    ["a,1;b,2;合　計,99", "a,b"],
    ["総数,3;a,1;b,2", "a,b"],
    ["a,1;b,2;East total,3;c,4;West total,4;Grand Total,7", "a,b,c"],
    ["a,1;b,2;小計,3;c,4;d,5;小計,9;合計,12", "a,b,c,d"],
  ])("leave %s", (lines, left) => expect(labelsLeft(lines)).toEqual([left, "total_rows"]));

  it("are not names that resemble them", () => {
    expect(labelsLeft("Ghost,1990;Total Recall,1990")).toEqual(["Ghost,Total Recall"]);
    expect(labelsLeft("本,100;傘,200;時計,300")).toEqual(["本,傘,時計"]);
    expect(labelsLeft("Shell,UK,5;BP,UK,4;Total,France,3")).toEqual(["Shell,BP,Total", "possible_total_rows"]);
  });

  it("stay on request", () => expect(labelsLeft("a,1;b,2;Total,3", { keepTotals: true })).toEqual(["a,b,Total"]));
});

it("refuses a row that is longer than the header", () => {
  expect(() => readInlineTable({ header: ["a"], rows: [[1], [1, 2]] })).toThrow("Row 2 has 2 cells");
});
