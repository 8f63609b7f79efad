import { describe, expect, test } from "vitest";
import { Table } from "../../../src/runtime/values/table.ts";
import { tableOf, tableRunner } from "../../support/tables.ts";

const LEDGER = tableOf(["who", "amount", "n"], ["a", 10.1, 3], ["a", 20.1, 1], ["a", -30.2, 1], ["b", 1.005, 1]);
const TIMES = [
  "2024-04-01T01:00:00Z",
  "2024-04-01T14:00:00+09:00",
  "2024-03-31T22:00:00-04:00",
  "2024-04-01T10:00:00+09:00",
];
const LOG = tableOf(["id", "ts"], ...TIMES.map((time, index) => [index + 1, time]));
const TYPED = new Table(["id", { header: "ts", type: "timestamp" }], LOG.head);
const IDS = tableOf(["id", "n"], ["aB3x", 1], ["Ab3X", 2], ["zz", 3]);
const CAFES = tableOf(["name"], ["caf\u00e9"], ["cafe\u0301"], ["bar"]);
const { runTables, rowsOf } = tableRunner({ LEDGER, LOG, TYPED, IDS, CAFES });
const sql = (query) => `A=SQL(query="""${query} """)`;
const now = new Date("2024-04-01T03:00:00Z");
/** The same rows as a table that stays in DuckDB, followed by empty rows. */
const large = (name) =>
  `BIG=SQL(query="SELECT t.* FROM range(1, 12001) r LEFT JOIN ${name} t ON t.row_no = r.range ORDER BY r.range")`;

describe("decimals", () => {
  test.each([
    ["SELECT who FROM LEDGER GROUP BY who HAVING sum(amount) > 0", [["b"]]],
    ["SELECT sum(amount), avg(amount) FROM LEDGER WHERE who = 'a'", [[0, 0]]],
    ["SELECT who FROM LEDGER WHERE amount - 10 = 0.1 AND amount * n = 30.3", [["a"]]],
    ["SELECT sum(amount) OVER (ROWS 2 PRECEDING) FROM LEDGER WHERE who = 'a'", [[10.1], [30.2], [0]]],
    ["WITH s(t) AS (SELECT sum(amount) FROM LEDGER WHERE amount > 2) SELECT t - 30.1 FROM s", [[0.1]]],
    ["SELECT x - 10 FROM (SELECT amount AS x FROM LEDGER UNION ALL SELECT n FROM LEDGER) WHERE x = 10.1", [[0.1]]],
    ["SELECT amount - 10 FROM (SELECT * FROM LEDGER UNION ALL SELECT who, 0, n + 9 FROM LEDGER) WHERE n = 3", [[0.1]]],
    ["SELECT round(amount, 2), floor(amount * 1000), amount % 0.005 FROM LEDGER WHERE who = 'b'", [[1.01, 1005, 0]]],
    ["SELECT floor((amount - 9.8) / 0.1), amount / 100 - 0.1 FROM LEDGER WHERE n = 3", [[3, 0.001]]],
    ["SELECT sum(CASE WHEN who = 'a' THEN coalesce(amount, 0) ELSE 0 END) FROM LEDGER", [[0]]],
    ["SELECT n::DOUBLE + 12345678901231.56 FROM LEDGER WHERE n = 3", [[12345678901234.56]]],
  ])("are exact in %s", async (query, rows) => {
    expect(await rowsOf(sql(query))).toEqual(rows);
    expect(await rowsOf(`${large("LEDGER")}\n${sql(query.replaceAll("LEDGER", "BIG"))}`)).toEqual(rows);
  });

  test("stay doubles to everything else, under the names that they were written with", async () => {
    const query = "SELECT (amount * 5)::VARCHAR, amount * 1e30 * 1e30 > 0, amount / 3, sum(amount) OVER () FROM LEDGER";
    const { value } = await runTables(sql(query));
    expect(value.rows[0]).toEqual(["50.5", true, 3.36666666666667, 1.005]);
    expect(value.header.at(-1)).toBe("sum(amount) OVER ()");
  });

  test("are exact in every row of a large result, and in a filter that is kept as a query", async () => {
    const program = `BIG=SQL(query="SELECT (100010 + range)::DOUBLE / 100 AS price FROM range(30000)")
      A=SELECT_ROW(table=BIG, where="(price - 1000) * 100 % 2 = 0")
      B=ADD_COLUMN(table=A, name="rest", sql="price - 1000")`;
    const rests = (await rowsOf(program, { limits: { resultRows: 20_000 } })).map(([, rest]) => rest);
    expect(rests).toEqual(Array.from({ length: 15_000 }, (_, index) => (10 + 2 * index) / 100));
  });
});

describe("instants", () => {
  test.each([
    ["SELECT id FROM LOG WHERE ts <= {NOW}", [[1], [3], [4]]],
    ["SELECT id FROM LOG WHERE '{NOW}' < ts", [[2]]],
    ["SELECT id FROM LOG WHERE ts BETWEEN now() - INTERVAL 1 HOUR AND {NOW}", [[3]]],
    ["SELECT id FROM LOG WHERE ts = '2024-04-01T01:00Z'", [[1], [4]]],
    ["SELECT id FROM LOG WHERE ts >= '2024-04-01 10:00'", [[2], [4]]],
    ["SELECT min(ts), max(ts) FROM LOG WHERE id > 1", [[TIMES[3], TIMES[1]]]],
    ["SELECT ts FROM LOG WHERE id < 4 ORDER BY 1", [[TIMES[0]], [TIMES[2]], [TIMES[1]]]],
    ["SELECT count(DISTINCT ts) FROM LOG", [[3]]],
    ["SELECT ts, count(*) FROM LOG WHERE id IN (1, 4) GROUP BY ts", [[TIMES[0], 2]]],
    ["SELECT b.id FROM LOG a JOIN LOG b ON a.ts = b.ts WHERE a.id = 1 ORDER BY 1", [[1], [4]]],
    ["SELECT id FROM LOG WHERE ts IN (SELECT ts FROM LOG WHERE id = 1) ORDER BY id", [[1], [4]]],
    ["SELECT id FROM LOG WHERE ts NOT IN ('2024-04-01T02:00+01:00', 'pending') ORDER BY id", [[2], [3]]],
    ["SELECT id FROM LOG WHERE ts > ALL (SELECT ts FROM LOG WHERE id IN (1, 4)) ORDER BY id", [[2], [3]]],
    ["SELECT DISTINCT ts FROM LOG WHERE id > 0 ORDER BY ts", [[TIMES[0]], [TIMES[2]], [TIMES[1]]]],
    ["SELECT count(*) FROM (SELECT DISTINCT * FROM (SELECT ts, id % 3 AS k FROM LOG WHERE id > 0))", [[3]]],
    ["SELECT DISTINCT ON (ts) id FROM LOG WHERE id > 0 ORDER BY ts, id DESC", [[4], [3], [2]]],
    [
      "SELECT ts, count(ts) FROM LOG WHERE id > 0 GROUP BY ts ORDER BY ts",
      [
        [TIMES[0], 2],
        [TIMES[2], 1],
        [TIMES[1], 1],
      ],
    ],
    [
      "SELECT ts AS sent, max(id) FROM LOG WHERE id > 2 OR id = 1 GROUP BY ALL ORDER BY sent",
      [
        [TIMES[0], 4],
        [TIMES[2], 3],
      ],
    ],
    ["SELECT sum(id) FROM LOG GROUP BY ts HAVING count(*) > 1 AND ts < now()", [[5]]],
    ["SELECT count(*) OVER (PARTITION BY ts) FROM LOG WHERE id > 0 ORDER BY id", [[2], [1], [1], [2]]],
    [
      "SELECT ts FROM LOG WHERE id < 3 UNION SELECT ts FROM LOG WHERE id > 2 ORDER BY ts DESC LIMIT 2",
      [[TIMES[1]], [TIMES[2]]],
    ],
    ["SELECT count(*) FROM (SELECT ts FROM LOG WHERE id = 1 UNION SELECT ts FROM LOG WHERE id = 4)", [[1]]],
    ["SELECT ts FROM LOG WHERE id = 1 UNION ALL SELECT ts FROM LOG WHERE id = 3 ORDER BY 1", [[TIMES[0]], [TIMES[2]]]],
    ["SELECT ts, 1 FROM LOG WHERE id > 1 INTERSECT SELECT ts, 1 FROM LOG WHERE id = 1", [[TIMES[3], 1]]],
    ["SELECT ts FROM LOG WHERE id > 2 EXCEPT SELECT ts FROM LOG WHERE id = 1", [[TIMES[2]]]],
    [
      "SELECT * FROM LOG a JOIN LOG b USING (ts) WHERE a.id = 4 ORDER BY b.id",
      [
        [4, TIMES[3], 1],
        [4, TIMES[3], 4],
      ],
    ],
    [
      "SELECT ts, b.ts FROM LOG a JOIN LOG b USING (ts) JOIN LOG c USING (ts) WHERE a.id = 4 AND b.id + c.id = 2",
      [[TIMES[3], TIMES[0]]],
    ],
    [
      "SELECT * FROM (SELECT ts FROM LOG WHERE id = 1) NATURAL FULL JOIN (SELECT * FROM LOG WHERE id > 2) ORDER BY ts",
      [
        [TIMES[0], 4],
        [TIMES[2], 3],
      ],
    ],
    ["SELECT ts, count(*) FROM LOG a JOIN LOG b USING (ts) GROUP BY ts ORDER BY ts LIMIT 1", [[TIMES[0], 4]]],
    [
      "SELECT * FROM (SELECT ts FROM LOG WHERE id = 1) a RIGHT JOIN (SELECT ts FROM LOG WHERE id = 4) b USING (ts)",
      [[TIMES[3]]],
    ],
    ["SELECT hour(ts), date_diff('hour', ts, now()) FROM LOG WHERE id = 3", [[22, 1]]],
  ])("%s gives the same in Tokyo and in New York", async (query, rows) => {
    expect(await rowsOf(sql(query), { now, timezone: "Asia/Tokyo" })).toEqual(rows);
    expect(await rowsOf(sql(query.replaceAll("LOG", "TYPED")), { now, timezone: "America/New_York" })).toEqual(rows);
    expect(await rowsOf(`${large("LOG")}\n${sql(query.replaceAll("LOG", "BIG"))}`, { now })).toEqual(rows);
  });

  test("words among the times stay apart", async () => {
    const SENT = tableOf(["ts"], ...[...TIMES, "pending", "cancelled"].map((cell) => [cell]));
    const { rowsOf } = tableRunner({ SENT });
    expect(await rowsOf(sql("SELECT count(DISTINCT ts) FROM SENT"))).toEqual([[5]]);
    expect(await rowsOf(sql("SELECT count(*) FROM SENT WHERE ts IN (SELECT ts FROM SENT)"))).toEqual([[6]]);
    const groups = await rowsOf(sql("SELECT ts AS sent, count(*) AS n FROM SENT GROUP BY 1 ORDER BY 1 DESC"));
    expect(groups.map(([, count]) => count)).toEqual([1, 1, 2, 1, 1]);
  });

  test("are one key to the steps, and a subtotal's key stays empty", async () => {
    const halves = 'L=SQL(query="SELECT ts FROM LOG WHERE id = 1")\nR=SQL(query="SELECT ts FROM LOG WHERE id = 4")';
    expect(await rowsOf(`${halves}\nA=COMBINE(left=L, right=R)`)).toEqual([[TIMES[0]]]);
    expect(await rowsOf(`${halves}\nA=COMBINE(left=L, right=R, how="except")`)).toEqual([]);
    expect(await rowsOf(`${halves}\nA=SELECT_ROW(table=L, where="ts IN {R}")`)).toEqual([[TIMES[0]]]);
    expect(await rowsOf(sql("SELECT ts, count(*) FROM LOG GROUP BY ROLLUP (ts)"))).toContainEqual([null, 4]);
  });

  test("the clock is the run's", async () => {
    const query = `SELECT now(), current_timestamp, current_date, today(), localtimestamp, localtime, hour(now()),
      age(DATE '2024-03-01')::VARCHAR`;
    const [instant, day] = ["2024-03-31T23:00:00-04:00", "2024-03-31"];
    expect(await rowsOf(sql(query), { now, timezone: "America/New_York" })).toEqual([
      [instant, instant, day, day, "2024-03-31T23:00:00", "23:00:00", 23, "30 days"],
    ]);
    expect(await rowsOf(sql("SELECT current_date, hour(now())"), { now, timezone: "UTC" })).toEqual([
      ["2024-04-01", 3],
    ]);
  });
});

test("a program's own expressions treat decimals and instants alike", async () => {
  const program = `A=SELECT_ROW(table=LEDGER, where="who = 'a'")
    B=RESULT(var=[sum(A.amount), A[0].amount - 10, LOG[0].ts <= NOW, LOG[2].ts > LOG[0].ts])`;
  expect((await runTables(program, { now })).value).toEqual([0, 0.1, true, true]);
});

describe("keys", () => {
  test.each([
    'A=GROUP_BY(table=IDS, by="id")',
    'A=JOIN(left=IDS, right=IDS, on="id")',
    sql("SELECT count(DISTINCT id) FROM IDS"),
    sql("SELECT DISTINCT k FROM (SELECT id AS k FROM IDS)"),
    sql("SELECT sum(n) OVER (PARTITION BY id) FROM IDS"),
    sql("SELECT * FROM IDS a JOIN IDS b USING (id)"),
    sql("SELECT id FROM IDS UNION SELECT id FROM IDS"),
    `${large("IDS")}\nA=GROUP_BY(table=BIG, by="id")`,
  ])("that differ only in case are named by %s", async (program) => {
    const merged = (await runTables(program)).warnings.filter(({ code }) => code === "keys_merged");
    expect(merged).toMatchObject([{ message: expect.stringContaining('"Ab3X" and "aB3x"') }]);
  });

  test.each([
    ["SELECT count(DISTINCT id COLLATE C) FROM IDS", [[3]]],
    ["SELECT count(*) FROM (SELECT DISTINCT id, n FROM IDS)", [[3]]],
    ["SELECT count(*) FROM IDS WHERE id = 'AB3X'", [[2]]],
    ["SELECT count(DISTINCT name) FROM CAFES", [[2]]],
    ["SELECT count(*) FROM CAFES WHERE name = 'CAFÉ' AND name LIKE '%fé'", [[2]]],
  ])("%s merges nothing that is distinct", async (query, rows) => {
    const name = /IDS|CAFES/.exec(query)[0];
    const onLarge = `${large(name)}\n${sql(query.replace(name, "(SELECT * FROM BIG WHERE row_no < 4)"))}`;
    for (const program of [sql(query), onLarge])
      expect(await runTables(program)).toMatchObject({ value: { rows }, warnings: [] });
  });
});

test.each([
  [
    ["aB3x", "Ab3X", "zz"],
    [2, 1],
  ],
  [
    ["caf\u00e9", "cafe\u0301", "cafe"],
    [2, 1],
  ],
  [
    ["ΟΔΟΣ", "οδοσ", "İ", "i"],
    [2, 2],
  ],
  [
    ["straße", "STRASSE"],
    [1, 1],
  ],
])("a large table groups %j as a small one does", async (keys, counts) => {
  const variables = { T: tableOf(["k"], ...keys.map((key) => [key])) };
  const group = (name) => `A=GROUP_BY(table=${name}, by="k", sql="count(k) AS n")`;
  const small = await runTables(group("T"), { variables });
  const big = await runTables(`${large("T")}\n${group("BIG")}`, { variables });
  expect(small.value.rows.map(([, count]) => count)).toEqual(counts);
  expect(big.value.rows.map(([, count]) => count)).toEqual([...counts, 0]);
  expect(big.warnings.map(({ message }) => message)).toEqual(small.warnings.map(({ message }) => message));
});

test("more groups than memory holds are still checked for keys that merge", async () => {
  const program = `BIG=SQL(query="SELECT if(range = 12000, 'K7', 'k' || range) AS k FROM range(12001)")
    A=GROUP_BY(table=BIG, by="k")`;
  const { value, warnings } = await runTables(program);
  expect(value.rowCount).toBe(12_000);
  expect(warnings.map(({ code }) => code)).toContain("keys_merged");
});

test("a table that only a quoted name's apostrophe stands before is still read", async () => {
  expect(await rowsOf(sql(`SELECT 1 AS "it's", count(*) FROM IDS WHERE id = 'zz'`))).toEqual([[1, 1]]);
});

describe("date_of", () => {
  const total = sql("SELECT sum(n) FROM T WHERE date_of(day) >= DATE '2024-03-01'");
  const over = (...days) => ({ variables: { T: tableOf(["day", "n"], ...days.map((day, at) => [day, 2 ** at])) } });

  test("takes the order of day and month from the column's other cells", async () => {
    expect(await rowsOf(total, over("03/20/2024", "03/10/2024", "03/01/2024", "02/16/2024 as of 02/15/2024"))).toEqual([
      [7],
    ]);
    expect(await rowsOf(total, over("paid 20.02.2024", "paid 01.03.2024", "paid 03.01.2024"))).toEqual([[2]]);
  });

  test("warns where they do not show it", async () => {
    expect((await runTables(total, over("03/05/2024", "soon"))).warnings).toMatchObject([{ code: "ambiguous_date" }]);
  });
});

describe("PIVOT and SUMMARIZE", () => {
  test.each([
    "PIVOT (SELECT who, amount FROM LEDGER) ON who USING sum(amount)",
    "WITH t AS (SELECT who, amount FROM LEDGER WHERE n < {MOST}) PIVOT t ON who USING sum(amount)",
    "WITH t AS (SELECT who, amount FROM LEDGER), p AS (PIVOT t ON lower(who) USING sum(amount)) SELECT * FROM p",
  ])("%s runs", async (query) => {
    const { value, error } = await runTables(sql(query), { variables: { MOST: 9 } });
    expect(error ?? value).toMatchObject({ header: ["a", "b"], rows: [[0, 1.005]] });
  });

  test("a cell that becomes a header stays text, and numbers come in order", async () => {
    const variables = { T: tableOf(["k", "n"], ["x') --", 10], ["y", 9]) };
    expect((await runTables(sql("PIVOT T ON k USING sum(n)"), { variables })).value.header).toEqual(["x') --", "y"]);
    expect((await runTables(sql("PIVOT T ON n GROUP BY k"), { variables })).value.header).toEqual(["k", "9", "10"]);
  });

  test("SUMMARIZE has a row for each column, and sees only the program's tables", async () => {
    for (const program of [sql("SUMMARIZE LEDGER"), `${large("LEDGER")}\n${sql("SUMMARIZE BIG")}`])
      expect((await rowsOf(program)).map(([name]) => name)).toEqual(["who", "amount", "n"]);
    for (const query of ["SUMMARIZE duckdb_settings", "SUMMARIZE 'a.csv'", "PIVOT duckdb_settings() ON name"])
      expect((await runTables(sql(query))).error.code).toBe("sql_error");
  });
});
