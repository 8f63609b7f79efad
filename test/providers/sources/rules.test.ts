import { describe, expect, test } from "vitest";
import { loadDriver } from "../../../src/providers/sources/load-driver.ts";
import { BIGQUERY, MYSQL, POSTGRES, SQLITE, TRINO } from "../../../src/sql/dialects.ts";
import { tokenize } from "../../../src/sql/lexer.ts";
import { ensureReadOnly } from "../../../src/sql/read-only.ts";
import { exactNumber } from "../../../src/sql/scalar.ts";
import { tableReferences } from "../../../src/sql/table-references.ts";
import { testEngine } from "../../support/engine.ts";
import { loopback } from "../../support/loopback.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { select } from "./support.ts";

describe("one SELECT", () => {
  test.each([
    ["SELECT 'a; DELETE', t.update, 1 AS delete FROM t; -- DROP", POSTGRES],
    ["SELECT p.lo_price, tags @> '{}' FROM prices p", POSTGRES],
    ["(SELECT $x$;$x$) UNION (SELECT E'\\';')", POSTGRES],
    ["SELECT replace(a, 'it\\'s;', '') FROM `into` # ;", MYSQL],
  ])("%s passes", (sql, dialect) => {
    expect(() => ensureReadOnly(tokenize(sql, dialect), dialect)).not.toThrow();
  });

  test.each([
    ["SELECT '\\'; DELETE FROM t --'", POSTGRES, "read-only"],
    ["SELECT * INTO copy FROM t", POSTGRES, "read-only"],
    ["SELECT * FROM t FOR UPDATE", MYSQL, "read-only"],
    ["EXPLAIN ANALYZE SELECT 1", TRINO, "read-only"],
    ["PRAGMA query_only = 0", SQLITE, "read-only"],
    ["SELECT set_config('a', 'b', true)", POSTGRES, "set_config is not allowed"],
    ["SELECT * FROM TABLE(pg.system.query(query => 'SELECT 1'))", TRINO, "TABLE is not allowed"],
    ["SELECT 1 AS as INTO copy", POSTGRES, "read-only"],
    ["SELECT ('port'::text).current_setting", POSTGRES, "current_setting is not allowed"],
    ["SELECT x.current_setting FROM unnest(ARRAY['port']) AS x", POSTGRES, "current_setting is not allowed"],
    ["SELECT @@port", MYSQL, "@ outside quotes"],
    ["SELECT name, \\Nfrom shops", MYSQL, "\\ outside quotes"],
    ["SELECT 1 FROM t WHERE id = :id", SQLITE, "{NAME} for a variable"],
    ["SELECT 'open", SQLITE, "never closed"],
  ])("%s is refused", (sql, dialect, message) => {
    expect(() => ensureReadOnly(tokenize(sql, dialect), dialect)).toThrow(message);
  });
});

test.each([
  ['SELECT extract(year FROM d) FROM A x, hr."B" JOIN c USING (id) WHERE p IS DISTINCT FROM q', POSTGRES, "a hr.B c"],
  ["WITH a AS (SELECT * FROM a), b AS (SELECT * FROM a) SELECT * FROM b, c", POSTGRES, "a c"],
  ["SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a) x, a", POSTGRES, "a"],
  ["SELECT * FROM (a JOIN b ON true), unnest(x) UNION TABLE c", POSTGRES, "a b c"],
  ["SELECT name AS as FROM a UNION SELECT b.as FROM b UNION SELECT c.is distinct FROM c", POSTGRES, "a b c"],
  ["WITH a(x, y) AS (SELECT 1, 2) (SELECT 1 b FROM a) ORDER BY 1, b + (1), (SELECT 1 FROM b)", POSTGRES, "b"],
  ["SELECT (SELECT 1 FROM a) FROM DUAL", MYSQL, "a"],
  ["SELECT 1 FROM a WHERE x IN b ORDER BY y, z", SQLITE, "a b"],
  ["SELECT 1 FROM `my-project.shop.sales`", BIGQUERY, "my-project.shop.sales"],
])("the tables of %s are found", (sql, dialect, names) => {
  const paths = tableReferences(tokenize(sql, dialect), dialect);
  expect(paths.map((path) => path.join(".")).join(" ")).toBe(names);
});

test("a name that starts with a digit is not taken for a keyword", () => {
  expect(() => tableReferences(tokenize("SELECT 0x1F FROM a 1where, b", MYSQL), MYSQL)).toThrow("Put 1where in quotes");
});

test.each([
  ["12000.00", 12000],
  ["0.30000000000000004", 0.30000000000000004],
  ["-9007199254740993", "-9007199254740993"],
  ["1234567890.1234567891", "1234567890.1234567891"],
])("the database's %s is %j", (text, cell) => {
  expect(exactNumber(text)).toBe(cell);
});

test.each([
  ["postgres://ann:hunter2/x@127.0.0.1/shop", "write # / ? %"],
  ["postgres://ann:12#hunter2@127.0.0.1/shop", "write # / ? %"],
  ["mysql://ann:hunter2@127.0.0.1/shop?sll=true", "takes only ssl, sslmode, sslrootcert"],
  ["mysql://ann:hunter2@127.0.0.1/shop?ssl=true&sslmode=prefer", "without ssl"],
  ["mysql://ann:hunter2@127.0.0.1/shop?sslrootcert=ca.pem&sslmode=require", "must be verify-ca"],
  ["oracle://ann:hunter2@127.0.0.1", "The address must be"],
  ["bigquery://acme?max_bytes_billed=1GB", "wrong value for max_bytes_billed"],
  ["env:SALES_URL", "SALES_URL is not set"],
  [{ url: "sqlite:a.db", table: ["a"] }, "table"],
  [{ listSchemas() {} }, "a connector with listTables"],
])("the source %j is refused at the start, without its password", async (db, message) => {
  const error = await testEngine({ sources: { db } }).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("hunter2");
});

test("a driver that is not installed is named", async () => {
  const name = "stepline-absent-driver";
  await expect(loadDriver(name, () => import(name))).rejects.toThrow(`Run: npm install ${name}`);
});

test("a source that is down fails a question that has no other data, and is a warning otherwise", async () => {
  const { host } = await loopback(() => new Response("", { status: 401 }));
  const model = scriptedModel("A=COUNT(items=T)");
  const engine = await testEngine({ model, sources: { db: "env:DB" }, env: { DB: `trino://${host}` } });
  expect(await engine.ask("How many?")).toMatchObject({ error: { code: "provider_failed" }, usage: { modelCalls: 0 } });
  const result = await engine.ask("How many?", { tables: { T: { header: ["a"], rows: [[1]] } } });
  expect(result).toMatchObject({ value: 1, warnings: [{ code: "provider_failed" }] });
});

test("a wrong source is caught by the checker, and a forgotten one is pointed out", async () => {
  const engine = await testEngine({ sources: { sales: "sqlite:unused.db" } });
  expect((await engine.check(select("SELECT 1"))).diagnostics[0].message).toContain("sales");
  expect((await engine.run('A=SQL(query="SELECT * FROM orders")')).error.message).toContain('give source="sales"');
  expect((await (await testEngine()).run(select("SELECT 1"))).error.code).toBe("missing_setting");
});
