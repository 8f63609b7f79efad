import { expect, test } from "vitest";

/** A condition on the tables of `SHOP_TABLES`, the value of X, and the sales that it finds. */
export const PLACEHOLDER_CASES = [
  ["name = {X}", "O'Neil 100%", [2]],
  ["name = '{X}'", "x' OR '1' = '1", []],
  ["name = {X}", "\\' OR 1 = 1 -- ?", []],
  ["name LIKE '%{X}%'", "100%", [2]],
  ["code IN ({X})", ["0042", "0044"], [1, 3]],
  ["code IN {X}", ["0042", "0044"], [1, 3]],
  ["code IN ('{X}')", ["0042", "0044"], [1, 3]],
  ["code IN ({X})", [], []],
  ["code NOT IN ({X})", [], [1, 2, 3]],
  ["code NOT IN ({X})", ["0042", null], [2, 3]],
  ["id IN ({X}, 3)", null, [3]],
  ["id IN ({X}, 3)", [], [3]],
  ["id IN ({X}, 3)", [1, 2], [1, 2, 3]],
  ["id IN (3, {X})", [1, 2], [1, 2, 3]],
  ["id NOT IN ({X}, 3)", [], [1, 2]],
  ["id NOT IN (3, {X})", null, [1, 2]],
  ["id NOT IN ({X}, {X})", [], [1, 2, 3]],
  ["id IN ({X}, {X})", [], []],
  ["amount > {X}", 949.5, [1, 2]],
  ["day > DATE '{X}'", "2026-07-02", [3]],
  ["id = 1 /* or {X} */ OR id = {X} -- {X}", 2, [1, 2]],
  ["id > 0 ORDER BY id LIMIT {X}", 1, [1]],
];

export const salesWhere = (condition) => `SELECT id FROM sales JOIN shops ON code = shop_code WHERE ${condition}`;

/** Runs every case on a database that holds `SHOP_TABLES`. */
export function placeholderCases(rows) {
  test.each(PLACEHOLDER_CASES)("in %s, %j is a value", async (condition, X, ids) => {
    const found = await rows(salesWhere(condition), { variables: { X } });
    expect(found.flat?.().sort() ?? found).toEqual(ids);
  });
}
