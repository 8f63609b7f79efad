import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createEngine } from "../../../src/index.ts";

let engine;
beforeAll(async () => {
  engine = await createEngine({ env: {} });
});
afterAll(() => engine.close());

const column = (header, ...cells) => ({ header: [header, "n"], rows: cells.map((cell, index) => [cell, index]) });
const run = (program, L, R = L) => engine.run(program, { tables: { L, R } });
const said = ({ warnings }, code) => warnings.flatMap((warning) => (warning.code === code ? warning.message : []));

describe("JOIN", () => {
  const join = (match, how = "inner") => `A=JOIN(left=L, right=R, on="name=who", match="${match}", how="${how}")`;

  test("exact keeps ids that differ in case apart", async () => {
    const result = await run(join("exact"), column("name", "aB3x", "Ab3X"), column("who", "Ab3X", "aB3x"));
    expect(result).toMatchObject({
      value: {
        rows: [
          ["aB3x", 0, "aB3x", 1],
          ["Ab3X", 1, "Ab3X", 0],
        ],
      },
      warnings: [],
    });
  });

  test("loose pairs names as people type them, and names the pairs that it is unsure of", async () => {
    const sure = [
      ["Van Huff, Darrin", "Darrin Van Huff"],
      ["JOSÉ O'NEIL", "Jose ONeil"],
      ["山田　太郎", "山田太郎"],
    ];
    const unsure = [
      ["Acme, Inc.", "Acme"],
      ["（株）青葉", "青葉株式会社"],
      ["Katherine Moss", "Katharine Moss"],
    ];
    const apart = [
      ["Warehouse 12", "Warehouse 13"],
      ["Ann", "Ian"],
      ["1-23 Hill Rd", "12-3 Hill Rd"],
      ["Inc.", "Ltd"],
    ];
    const all = [...sure, ...unsure, ...apart];
    const result = await run(
      join("loose"),
      column("name", ...all.map(([name]) => name)),
      column("who", ...all.map(([, who]) => who)),
    );
    expect(result.value.rows.map(([name, , who]) => [name, who])).toEqual([...sure, ...unsure]);
    expect(said(result, "doubtful_match")).toEqual([
      `Matched by likeness, which may be wrong: ${unsure.map(([name, who]) => `"${name}" = "${who}"`).join("; ")}.`,
    ]);
    expect(said(result, "unmatched_rows")[0]).toContain("Warehouse 12, Ann");
    expect(result.answer).toContain("please check");
  });

  test("loose picks neither of two names that fit alike", async () => {
    const result = await run(
      join("loose", "anti"),
      column("name", "Jon Smith"),
      column("who", "John Smith", "Joan Smith"),
    );
    expect(result.value.rows).toEqual([["Jon Smith", 0]]);
    expect(said(result, "doubtful_match")[0]).toContain('"John Smith" or "Joan Smith"');
  });
});

describe("COMBINE", () => {
  const both = 'A=COMBINE(left=B, right=R, how="append")';
  test.each([
    ["$5", "¥500", 'SELECT_ROW(table=L, where="n = 0")', 1],
    ["5%", "0.05", 'SELECT_COLUMN(table=L, columns=["x", "n"])', 1],
    ["$5", "€5", 'GROUP_BY(table=L, by="n", sql="sum(x) AS x")', 1],
    ["$5", "¥500", 'SQL(query="SELECT * FROM L")', 1],
    ["$5", "¥500", 'ADD_COLUMN(table=L, name="x", sql="x * 150")', 0],
    ["500円", "¥500", 'SORT_BY(table=L, by="x")', 0],
    ["$5", "7", 'SORT_BY(table=L, by="x")', 0],
  ])("of %s and %s after %s warns %i times", async (left, right, step, count) => {
    const result = await run(`B=${step}\n${both}`, column("x", left), column("x", right));
    expect(result.value.rowCount).toBe(2);
    expect(said(result, "units_differ")).toHaveLength(count);
  });
});

test("1.1 and 1.10 are two sections, and one price", async () => {
  const groups = (header) => run(`A=GROUP_BY(table=L, by="${header}")`, column(header, "1.1", "1.2", "1.10"));
  expect((await groups("Section")).value.rows).toEqual([
    ["1.1", 1],
    ["1.2", 1],
    ["1.10", 1],
  ]);
  const prices = await groups("Price");
  expect(prices.value.rows).toEqual([
    [1.1, 2],
    [1.2, 1],
  ]);
  expect(said(prices, "ambiguous_number")).toHaveLength(1);
});
