import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { LATE_IN_TOKYO, SHOP_TABLES, sourceContract } from "./contract.ts";
import { promptFor, sqliteWith, withSource, writeSqlite } from "./support.ts";

const ENDLESS = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c";
const folder = mkdtempSync(join(tmpdir(), "stepline-"));
const url = writeSqlite(join(folder, "売上 #1?.db"), SHOP_TABLES);
afterAll(() => rmSync(folder, { recursive: true }));

describe("as any source", () => sourceContract(() => url, ENDLESS));

test("an aborted query leaves the source usable", async () => {
  const { run, rows } = await withSource(url);
  await expect(run(ENDLESS, { signal: AbortSignal.timeout(300) })).rejects.toThrow();
  expect(await rows("SELECT 1")).toEqual([[1]]);
});

test("every clock is the run's, under the name that it had", async () => {
  const cells = {
    "date('now', '-1 day')": "2026-07-01",
    "time()": "05:00:00",
    "strftime('%d', 'now')": "02",
    "date('now', 'localtime')": "2026-07-02",
    "datetime('now', 'localtime')": "2026-07-02 05:00:00",
    "datetime('now')": "2026-07-01 20:00:00",
    current_timestamp: "2026-07-01 20:00:00",
    "strftime('%s')": "1782936000",
    "'now'": "now",
  };
  const { value, error } = await (await withSource(url)).run(`SELECT ${Object.keys(cells).join(", ")}`, LATE_IN_TOKYO);
  expect(error ?? value).toMatchObject({ header: Object.keys(cells), rows: [Object.values(cells)] });
});

test("text with a NUL in it is whole", async () => {
  const db = await sqliteWith("CREATE TABLE t (v); INSERT INTO t VALUES ('a' || char(0) || 'b'), ('c')");
  const { rows } = await withSource(db);
  expect(await rows("SELECT v, json_array(1) FROM t ORDER BY v DESC")).toEqual([
    ["c", "[1]"],
    ["a\0b", "[1]"],
  ]);
});

test("double quotes make text only after a comparison", async () => {
  const { run } = await withSource(url);
  expect(await run('SELECT code FROM shops WHERE area = "大阪府"')).toMatchObject({
    value: { rows: [["0042"]] },
    warnings: [{ code: "quoted_text" }],
  });
  expect((await run('SELECT "nmae" FROM shops')).error.code).toBe("unknown_column");
});

test("a column of mixed cells loses none, and a broken view hides no table", async () => {
  const odd = await sqliteWith(`CREATE TABLE "order" (id INTEGER PRIMARY KEY, v, d DATE); CREATE TABLE gone (n);
    CREATE TABLE items (order_id REFERENCES "order"); CREATE VIEW broken AS SELECT n FROM gone; DROP TABLE gone;
    INSERT INTO "order" VALUES (1, 5, '2026-07-01'), (2, 'n/a', '1 July'), (3, x'00ff', '2026-02-31');`);
  const { engine } = await withSource(odd);
  const { value, error } = await engine.run(
    `A=SQL(source="db", query='SELECT v, d FROM "order"')\nB=SQL(query="SELECT * FROM A")`,
  );
  expect(error ?? value.rows).toEqual([
    ["5", "2026-07-01"],
    ["n/a", "1 July"],
    ["\\x00ff", "2026-02-31"],
  ]);
  expect(await promptFor(odd)).toContain('references "order"(id)');
});

test("a time is shown as it is stored, and is never compared as text of another form", async () => {
  const log = await sqliteWith("CREATE TABLE log (seen DATETIME); INSERT INTO log VALUES ('2026-07-01 09:30:00')");
  expect(await promptFor(log)).toContain('["2026-07-01 09:30:00"]');
  const { run, rows } = await withSource(log);
  const [[X]] = await rows("SELECT seen FROM log");
  const countWhere = async (condition) => {
    const { error, value } = await run(`SELECT count(*) FROM log WHERE ${condition}`, { variables: { X } });
    return error?.message ?? value.rows[0][0];
  };
  expect(await countWhere("seen >= {X}")).toContain("datetime({X})");
  expect(await countWhere("seen = '{X}'")).toContain("datetime({X})");
  expect(await countWhere("datetime(seen) >= datetime({X})")).toBe(1);
  expect(await countWhere("seen IN ({X})")).toBe(1);
});

test("another database's long average compares as a number, and infinity is warned of", async () => {
  const { run, rows } = await withSource(url);
  const above = "SELECT shop_code FROM sales GROUP BY 1 HAVING sum(amount) > {X}";
  expect(await rows(above, { variables: { X: "4343.3333333333333333" } })).toEqual([["0043"]]);
  expect(await run("SELECT 1e999, 1")).toMatchObject({
    value: { rows: [[null, 1]] },
    warnings: [{ code: "not_a_number" }],
  });
});

test("a date that no calendar has keeps its column as text", async () => {
  const { run } = await withSource(await sqliteWith("CREATE TABLE t (d DATE); INSERT INTO t VALUES ('2026-02-31')"));
  expect((await run("SELECT d FROM t")).value).toMatchObject({ rows: [["2026-02-31"]], columns: [{ type: "text" }] });
});

test("a missing file is not created, and another kind of file is named as such", async () => {
  const path = join(folder, "other.db");
  const { run } = await withSource(`sqlite:${path}`);
  expect((await run("SELECT 1")).error).toMatchObject({
    code: "provider_failed",
    message: expect.stringMatching(/There is no file/),
  });
  expect(existsSync(path)).toBe(false);
  writeFileSync(path, "code,name\n".repeat(100));
  expect((await run("SELECT * FROM shops")).error.message).toContain("not a database");
});
