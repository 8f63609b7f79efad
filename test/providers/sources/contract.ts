import { afterAll, expect, test } from "vitest";
import { createEngine } from "../../../src/index.ts";
import { placeholderCases } from "../../sql/placeholder-cases.ts";
import { promptFor, select, withSource } from "./support.ts";

/** In SQL that PostgreSQL, MariaDB and SQLite all take. */
export const SHOP_TABLES = `
  CREATE TABLE shops (code varchar(8) PRIMARY KEY, name varchar(40), area varchar(20), password varchar(20));
  CREATE TABLE sales (id integer PRIMARY KEY, shop_code varchar(8), day date, amount decimal(12, 0), visits bigint,
    FOREIGN KEY (shop_code) REFERENCES shops (code));
  CREATE TABLE scratch (n integer);
  INSERT INTO shops VALUES ('0042', '梅田店', '大阪府', 'hunter2'), ('0043', 'O''Neil 100%', '東京都', 'hunter3'),
    ('0044', '𠮷野 1000', '東京都', NULL);
  INSERT INTO sales VALUES (1, '0042', '2026-07-01', 950, 9007199254740993), (2, '0043', '2026-07-02', 12000, NULL),
    (3, '0044', '2026-07-03', 80, 1);
  INSERT INTO scratch VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10);`;

export const LATE_IN_TOKYO = { now: "2026-07-01T20:00:00Z", timezone: "Asia/Tokyo" };

/** What every database that holds `SHOP_TABLES` must do. `slow` is a query that takes minutes. */
export function sourceContract(urlOf, slow) {
  let shared;
  const run = async (program, options) => {
    shared ??= await createEngine({ sources: { db: urlOf() }, env: {} });
    return shared.run(program, options);
  };
  const rows = async (query, options) => {
    const { value, error } = await run(select(query), options);
    return error ?? value.rows;
  };
  afterAll(() => shared?.close());

  test("numbers sort as numbers, and text and big integers arrive intact", async () => {
    const { value } = await run(`${select("SELECT amount FROM sales")}\nB=SORT_BY(table=A, by="amount", order="asc")`);
    expect(value.rows).toEqual([[80], [950], [12000]]);
    expect(await rows("SELECT name, visits FROM shops JOIN sales ON code = shop_code ORDER BY id;")).toEqual([
      ["梅田店", "9007199254740993"],
      ["O'Neil 100%", null],
      ["𠮷野 1000", 1],
    ]);
    const next = await run(`${select("SELECT visits FROM sales")}\nB=SQL(query="SELECT sum(visits) + 1 FROM A")`);
    expect(next.value.rows).toEqual([["9007199254740995"]]);
  });

  test.each(["Asia/Tokyo", "America/Los_Angeles"])("a date is the same day in %s", async (timezone) => {
    const { value } = await run(select("SELECT day FROM sales WHERE id = 1"), { timezone });
    expect(value).toMatchObject({ rows: [["2026-07-01"]], columns: [{ type: "date" }] });
  });

  test.each([
    ["Asia/Tokyo", 2],
    ["America/Los_Angeles", 1],
  ])("current_date is the run's day in %s", async (timezone, id) => {
    expect(await rows("SELECT id FROM sales WHERE day = current_date", { ...LATE_IN_TOKYO, timezone })).toEqual([[id]]);
  });

  test("no rows is `empty`, with its columns", async () => {
    const result = await run(select("SELECT name FROM shops WHERE code = 'none'"));
    expect(result).toMatchObject({ status: "empty", value: { header: ["name"], rows: [] } });
  });

  test("code 42 in a sheet joins 0042, with a warning that names what is left over", async () => {
    const tables = { SHEET: { header: ["Code"], rows: [[42], [7]] } };
    const both = 'B=JOIN(left=SHEET, right=A, on="code=shop_code")';
    const { value, warnings } = await run(`${select("SELECT shop_code, amount FROM sales")}\n${both}`, { tables });
    expect(value.rows).toEqual([[42, "0042", 950]]);
    expect(warnings.map(({ message }) => message).join("\n")).toMatch(/0042[\s\S]*1 row.*: 7/);
  });

  placeholderCases(rows);

  test.each([
    "SELECT 1; COMMIT; DELETE FROM scratch",
    "DELETE FROM scratch",
    "WITH gone AS (DELETE FROM scratch RETURNING n) SELECT * FROM gone",
    "DROP TABLE scratch",
  ])("%s is refused", async (query) => {
    expect(await rows(query)).toMatchObject({ code: "sql_error", message: expect.stringContaining("read-only") });
    expect(await rows("SELECT count(*) FROM scratch")).toEqual([[10]]);
  });

  test("a wrong name comes back with the right ones", async () => {
    expect(await rows("SELECT total FROM sales")).toMatchObject({
      code: "unknown_column",
      message: expect.stringContaining("sales has id, shop_code, day, amount, visits."),
    });
    expect((await rows("SELECT * FROM sale")).message).toContain("Did you mean `sales`?");
    expect((await rows("SELECT FROM WHERE")).code).toBe("sql_error");
  });

  test("a result past the row limit fails, and one at the limit does not", async () => {
    const source = await withSource({ url: urlOf(), maxRows: 10 });
    const { status, error } = await source.run("SELECT a.n FROM scratch a, scratch b, scratch c, scratch d");
    expect([status, error.message]).toEqual(["failed", expect.stringMatching(/more than 10 rows. Aggregate/)]);
    expect(await source.rows("SELECT n FROM scratch")).toHaveLength(10);
  });

  test("a slow query ends at the time limit", async () => {
    const source = await withSource(urlOf(), { limits: { queryMs: 500 } });
    expect((await source.run(slow)).error).toMatchObject({
      code: "budget_exceeded",
      message: expect.stringMatching(/limits.queryMs/),
    });
  });

  test("the prompt has the tables and their values, but no password", async () => {
    const prompt = await promptFor(urlOf());
    expect(prompt).toMatch(/^shops\(code varchar.*area varchar\S* \["大阪府", "東京都"\]/m);
    expect(prompt).not.toContain("hunter");
  });

  test("only the tables that the operator lists are seen or read", async () => {
    const db = { url: urlOf(), tables: ["sa*"], samples: false };
    expect(await promptFor(db)).toMatch(/:\nsales\([^[\n]*\nNow: /);

    const source = await withSource(db);
    expect(await source.rows("WITH s AS (SELECT * FROM sales) SELECT count(*) FROM s")).toEqual([[3]]);
    const { error } = await source.run("SELECT (SELECT max(name) FROM shops) FROM sales");
    expect(error.message).toContain("There is no table `shops`.");
  });
}
