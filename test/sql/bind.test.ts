import { describe, expect, test } from "vitest";
import { encodeString } from "../../src/parser/strings.ts";
import { SqlText } from "../../src/runtime/sql.ts";
import { bind } from "../../src/sql/bind.ts";
import { DIALECTS, MYSQL, POSTGRES, SQLITE } from "../../src/sql/dialects.ts";
import { tokenize } from "../../src/sql/lexer.ts";
import { tableReferences } from "../../src/sql/table-references.ts";
import { tableOf, tableRunner } from "../support/tables.ts";
import { PLACEHOLDER_CASES, placeholderCases, salesWhere } from "./placeholder-cases.ts";

test("two minus signs never become a comment, which would hide from MySQL the quote that the checks saw", async () => {
  const { sql } = await bind(tokenize("SELECT 1--#\n'\nFROM secret -- '", MYSQL), MYSQL);
  expect(sql).toBe("SELECT 1- - '\nFROM secret -- '");
});

test.each([
  ["$a$ $b$ $c$", POSTGRES],
  ["[a [b [c", SQLITE],
])("the unclosed quote of %s takes the rest, which is so read only once", (rest, dialect) => {
  expect(tokenize(`SELECT ${rest}`, dialect).at(-1)).toMatchObject({ kind: "unclosed", text: rest });
});

test("a run of AS is refused, and not counted again at each word", () => {
  const read = (sql) => tableReferences(tokenize(sql, POSTGRES), POSTGRES);
  expect(read("SELECT t.as AS as FROM t")).toEqual([["t"]]);
  expect(() => read("SELECT 1 AS AS AS AS AS FROM t")).toThrow("AS too many times");
});

describe("in the workspace", () => {
  const { rowsOf } = tableRunner({
    SHOPS: tableOf(["code", "name"], ["0042", "梅田店"], ["0043", "O'Neil 100%"], ["0044", "𠮷野 1000"]),
    SALES: tableOf(
      ["id", "shop_code", { header: "day", type: "date" }, "amount"],
      [1, "0042", "2026-07-01", 950],
      [2, "0043", "2026-07-02", 12000],
      [3, "0044", "2026-07-03", 80],
    ),
  });
  const rows = (query, options) => rowsOf(`A=SQL(query=${encodeString(query)})`, options);

  placeholderCases(rows);

  test.each([
    ["day > TIMESTAMPTZ '{X}'", "2026-07-02T08:00:00+09:00", [[2], [3]]],
    ["day > TIMESTAMP WITH TIME ZONE '{X}'", "2026-07-02T10:00:00+09:00", [[3]]],
    ["day > DATE '2026-07-03' - INTERVAL '{X} days'", 1, [[3]]],
  ])("%s takes a placeholder", async (condition, X, ids) => {
    expect(await rows(`${salesWhere(condition)} ORDER BY id`, { variables: { X }, timezone: "UTC" })).toEqual(ids);
  });
});

test.each(DIALECTS)("$name gets a marker for each value, and no value as SQL", async (dialect) => {
  for (const [condition, value] of PLACEHOLDER_CASES) {
    const [first, ...rest] = salesWhere(condition).split("{X}");
    const query = new SqlText([first, ...rest.flatMap((piece) => [{ name: "X", value }, piece])]);
    const { sql, values } = await bind(tokenize(query, dialect), dialect);
    expect(sql.match(/\?|\$\d/g) ?? [], sql).toHaveLength(values.length);
    for (const text of [value].flat().filter((item) => typeof item === "string")) expect(sql).not.toContain(text);
  }
});
