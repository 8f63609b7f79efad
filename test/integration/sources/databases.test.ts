import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  comparable,
  fromSource,
  PAYMENTS,
  paymentTables,
  randomPrograms,
} from "../../interpreters/table/random-programs.ts";
import { LATE_IN_TOKYO, SHOP_TABLES, sourceContract } from "../../providers/sources/contract.ts";
import { promptFor, select, withSource } from "../../providers/sources/support.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { startMariadb, startMysql } from "../support/mysql.ts";
import { startPostgres } from "../support/postgres.ts";
import { startTrino } from "../support/trino.ts";

const PASSWORD = "s3cret/pass#word";
const SLOW = `SELECT sum(${[..."abcdefghijk"].map((name) => `${name}.n`).join(" + ")}) AS slow
  FROM ${[..."abcdefghijk"].map((name) => `scratch ${name}`).join(", ")}`;
const PATIENTLY = { timeout: 20_000, interval: 50 };

let postgres;
let mariadb;
let mysql;
let trino;
const urls = {
  postgres: () => postgres.url,
  mariadb: (password = PASSWORD) => `mysql://reader:${encodeURIComponent(password)}@127.0.0.1:${mariadb.port}/shop`,
  mysql: (password = PASSWORD) => `mysql://reader:${encodeURIComponent(password)}@127.0.0.1:${mysql.port}/shop`,
  trino: (path = "/pg/public") => `trino://analyst@127.0.0.1:${trino.port}${path}`,
};
const slowQueries = {
  postgres: () => postgres.sql("SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT sum%' AND state = 'active'"),
  mariadb: () => mariadb.sql("SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT sum%'"),
  mysql: () => mysql.sql("SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT sum%'"),
  trino: () => trino.sql(`SELECT 1 FROM system.runtime.queries WHERE query LIKE 'SELECT sum%' AND "end" IS NULL`),
};
const untilRunning = (kind, count) =>
  vi.waitFor(async () => expect(await slowQueries[kind]()).toHaveLength(count), PATIENTLY);

beforeAll(async () => {
  postgres = await startPostgres();
  [mariadb, mysql] = await Promise.all([startMariadb(), startMysql()]);
  await postgres.sql(`${SHOP_TABLES} ${paymentTables("timestamptz", "Z")}
    COMMENT ON TABLE sales IS 'Till receipts'; COMMENT ON COLUMN sales.amount IS 'Yen, with tax';
    CREATE SCHEMA hr; CREATE TABLE hr."Staff" ("Full Name" text);
    CREATE FUNCTION tidy() RETURNS integer LANGUAGE sql AS 'DELETE FROM scratch RETURNING n'`);
  for (const server of [mariadb, mysql])
    await server.sql(`CREATE DATABASE shop; USE shop; ${SHOP_TABLES}
    CREATE TABLE kinds (d decimal(30, 4) COMMENT 'Exact', u bigint unsigned, f float, b bit(4), y year, zero date,
      at timestamp(6) NULL, local datetime, span time, raw varbinary(2)) COMMENT 'One of each';
    SET time_zone = '+00:00', sql_mode = '';
    ${paymentTables("timestamp NULL", "")}
    INSERT INTO kinds VALUES (12345678901234567.8912, 18446744073709551615, 0.1, b'101', 2026, '0000-00-00',
      '2026-06-30 15:00:00.123456', '2026-07-01 09:30:00', '100:00:00', x'00ff');
    CREATE FUNCTION tidy() RETURNS integer BEGIN DELETE FROM scratch; RETURN 1; END;
    CREATE USER reader IDENTIFIED BY '${PASSWORD}'; GRANT ALL ON shop.* TO reader`);
});
afterAll(() => Promise.all([postgres?.stop(), mariadb?.stop(), mysql?.stop(), trino?.stop()]));

function serverContract(kind) {
  sourceContract(urls[kind], SLOW);

  test("random programs give the reference's rows, as steps over the source's rows and as one query there", async () => {
    const { engine, run } = await withSource(urls[kind]());
    for (const { program, query, options, expected } of randomPrograms(4, 12)) {
      expect(comparable(await engine.run(fromSource(program), options)), program).toEqual(expected(PAYMENTS));
      expect(comparable(await run(query, options)), query).toEqual(expected(PAYMENTS));
    }
  });

  test("an abort ends the query at the server", async () => {
    await untilRunning(kind, 0);
    const abort = new AbortController();
    const { run } = await withSource(urls[kind](), { limits: { queryMs: 100_000 } });
    const running = run(SLOW, { signal: abort.signal }).catch((error) => error);
    await untilRunning(kind, 1);
    abort.abort(new Error("Stop."));
    expect((await running).message).toBe("Stop.");
    await untilRunning(kind, 0);
  });
}

function databaseContract(kind, serverOf) {
  serverContract(kind);

  test.each([
    ["SELECT visits + {X} FROM sales WHERE id = 1", 2, [["9007199254740995"]]],
    ["SELECT amount * {X} FROM sales WHERE id = 3", 0.07, [[5.6]]],
    ["SELECT count(*) FROM sales GROUP BY amount > {X} ORDER BY amount > {X}", 100, [[1], [2]]],
    [
      "SELECT floor(amount / {X}), count(*) FROM sales GROUP BY floor(amount / {X}) ORDER BY 1",
      1000,
      [
        [0, 2],
        [12, 1],
      ],
    ],
    ["SELECT count(*) FROM sales WHERE {X} IS NULL OR shop_code = {X}", null, [[3]]],
    ["SELECT code FROM shops WHERE name LIKE concat('%', {X}, '%') AND '$1' <> {X}", "梅田", [["0042"]]],
    ["SELECT n + {X} FROM scratch ORDER BY n LIMIT {X} OFFSET {X}", 1, [[3]]],
    [
      "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {X}) SELECT max(n) FROM c",
      3e3,
      [[3e3]],
    ],
  ])("%s with %j is as with a literal", async (query, X, expected) => {
    expect(await (await withSource(urls[kind]())).rows(query, { variables: { X } })).toEqual(expected);
  });

  test("the database itself refuses a function that writes", async () => {
    const { run, rows } = await withSource(urls[kind]());
    expect((await run("SELECT tidy()")).error).toMatchObject({
      code: "sql_error",
      message: expect.stringMatching(/read.only/i),
    });
    expect(await rows("SELECT count(*) FROM scratch")).toEqual([[10]]);
  });

  test("a server that dies mid-query gives a clear error, and the next query works", async () => {
    const { run, rows } = await withSource(urls[kind]());
    const running = run(SLOW);
    await untilRunning(kind, 1);
    await serverOf().kill();
    const { status, error } = await running;
    const whileDown = await run("SELECT 1");
    await serverOf().start();
    expect([status, error.code]).toEqual(["failed", "provider_failed"]);
    expect(error.message).toMatch(/^The source db: The query was broken off/);
    expect(whileDown.error).toMatchObject({ code: "provider_failed" });
    expect(await rows("SELECT count(*) FROM sales")).toEqual([[3]]);
  });
}

describe("PostgreSQL", () => {
  databaseContract("postgres", () => postgres);

  test("every kind of value arrives intact, and later lines can use it", async () => {
    const { engine } = await withSource(postgres.url);
    const query = `SELECT 12345678901234567.8912 AS d, 0.1::float4 AS f, true AS b, '2026-06-30 15:00:00.123456Z'::timestamptz AS at,
      '2026-07-01 09:30'::timestamp AS local, 'infinity'::date AS never, '[9007199254740993]'::jsonb AS j, '\\x00ff'::bytea AS raw`;
    const row = ["12345678901234567.8912", 0.1, true, "2026-07-01T00:00:00.123456+09:00", "2026-07-01T09:30:00"];
    const options = { timezone: "Asia/Tokyo" };
    expect((await engine.run(select(query), options)).value.rows).toEqual([
      [...row, "infinity", ["9007199254740993"], "\\x00ff"],
    ]);
    const later = await engine.run(`${select(query)}\nB=SELECT_ROW(table=A, where="b")`, options);
    expect(later.error ?? later.value.rows[0].slice(0, row.length)).toEqual(row);
  });

  test("every clock is the run's, under the name that it had", async () => {
    const query = `SELECT now(), clock_timestamp()::date, localtimestamp(0), DATE 'yesterday', 'now'::timestamp AS t,
      age(DATE '2026-06-02')::text, current_date - day FROM sales WHERE id = 1 GROUP BY current_date - day`;
    const [local, { run }] = ["2026-07-02T05:00:00", await withSource(postgres.url)];
    const { value, error } = await run(query, LATE_IN_TOKYO);
    expect(error ?? value).toMatchObject({
      header: ["now", "clock_timestamp", "localtimestamp", "date", "t", "age", "?column?"],
      rows: [[`${local}+09:00`, "2026-07-02", local, "2026-07-01", local, "1 mon", 1]],
    });
  });

  test("money is a number, and an interval or a zoned time may hold a placeholder", async () => {
    const { rows } = await withSource(postgres.url);
    const query = `SELECT 12000.5::money, (-0.05)::money, timestamptz '{T}' - INTERVAL '{N} days',
      timestamp with time zone '{T}'`;
    expect(await rows(query, { variables: { T: "2026-07-04T09:00+09:00", N: 3 } })).toEqual([
      [12000.5, -0.05, "2026-07-01T00:00:00+00:00", "2026-07-04T00:00:00+00:00"],
    ]);
  });

  test("the prompt has keys, comments, and names as a query must write them", async () => {
    const prompt = await promptFor(postgres.url);
    expect(prompt).toContain('hr."Staff"("Full Name" text)');
    expect(prompt).toMatch(/id integer key, shop_code varchar references shops\(code\).*Yen, with tax.*Till receipts/);
  });

  test("a sheet and a database answer which of the ten weakest shops have a station within 500 m", async () => {
    const url = await postgres.createDatabase("chain");
    await postgres.sql(
      `CREATE TABLE sales AS SELECT 'S' || lpad(shop::text, 2, '0') AS shop_code, shop * 100 AS amount
        FROM generate_series(2, 12) shop, generate_series(1, 1000)`,
      "chain",
    );
    // Shop n sells more than shop n - 1, and S01 nothing. Odd shops have a station 480 m away, and even ones 620 m.
    const numbers = Array.from({ length: 12 }, (_, index) => index + 1);
    const shops = numbers.map((n) => [`S${String(n).padStart(2, "0")}`, `Shop ${n}`, `${n} Harbour Road`]);
    const places = numbers.flatMap((n) => [
      [`${n} Harbour Road`, "building", 35, 135 + n / 10],
      [`Halt ${n}`, "station", 35 + (n % 2 ? 480 : 620) / 111_195, 135 + n / 10],
    ]);
    const program = `SOLD=SQL(source="sales", query="SELECT shop_code, sum(amount) AS total FROM sales GROUP BY 1")
BOTH=JOIN(left=SHOPS, right=SOLD, on="code=shop_code", how="left")
WORST=SORT_BY(table=BOTH, by="coalesce(total, 0)", order="asc", limit=10)
PINS=GEOCODE(query=WORST)
NEAR=NEAREST(table=PINS, query="station")
CLOSE=SELECT_ROW(table=NEAR, where="nearest_m <= 500")`;
    const { engine } = await withSource(url, {
      model: scriptedModel(program),
      sources: { sales: url },
      tables: { SHOPS: { header: ["code", "name", "address"], rows: shops } },
      places: [{ header: ["name", "category", "lat", "lng"], rows: places }],
    });
    const result = await engine.ask("Which of our ten weakest shops have a station within 500 m?");
    expect(result).toMatchObject({ status: "ok", program, usage: { modelCalls: 1 } });
    expect(result.geojson.features.map(({ properties }) => [properties.code, properties.total])).toEqual([
      ["S01", null],
      ["S03", 300_000],
      ["S05", 500_000],
      ["S07", 700_000],
      ["S09", 900_000],
    ]);
  });

  test("a filter on Tokyo goes back to the model with what the database holds", async () => {
    const inArea = (area) => select(`SELECT count(*) FROM shops s WHERE s.area = '${area}'`);
    const model = scriptedModel(inArea("Tokyo"), inArea("東京都"));
    const result = await (await withSource(postgres.url, { model })).engine.ask("How many shops are in Tokyo?");
    expect(model.requests[1].messages.at(-1).content).toContain(
      'No row has "Tokyo" in area. It holds: "大阪府", "東京都".',
    );
    expect(result).toMatchObject({ program: inArea("東京都"), value: { rows: [[2]] } });
    expect(result.attempts).toMatchObject([{ program: inArea("Tokyo") }]);
  });
});

describe.each(["mariadb", "mysql"])("%s", (kind) => {
  databaseContract(kind, () => (kind === "mysql" ? mysql : mariadb));

  test("a cast compares with a column, and a grouped item may hold text", async () => {
    const { rows } = await withSource(urls[kind]());
    expect(
      await rows("SELECT id FROM sales, shops WHERE concat('00', CAST(id + 41 AS CHAR)) = code AND id = 1"),
    ).toEqual([[1]]);
    const query = "SELECT date_format(day, {X}), count(*) FROM sales GROUP BY date_format(day, {X}) LIMIT {N}";
    expect(await rows(query, { variables: { X: "%Y年' \\", N: 5 } })).toEqual([["2026年' \\", 3]]);
  });

  test("every clock is the run's", async () => {
    const { rows } = await withSource(urls[kind]());
    expect(await rows("SELECT now(), sysdate(), curdate(), utc_date(), unix_timestamp()", LATE_IN_TOKYO)).toEqual([
      ["2026-07-02T05:00:00", "2026-07-02T05:00:00", "2026-07-02", "2026-07-01", 1_782_936_000],
    ]);
  });

  test("every kind of value arrives intact", async () => {
    const { rows } = await withSource(urls[kind]());
    expect((await rows("SELECT * FROM kinds", { timezone: "Asia/Tokyo" }))[0]).toEqual([
      ...["12345678901234567.8912", "18446744073709551615", 0.1, 5, 2026, "0000-00-00"],
      ...["2026-07-01T00:00:00.123456+09:00", "2026-07-01T09:30:00", "100:00:00", "\\x00ff"],
    ]);
    expect(await promptFor(urls[kind]())).toMatch(/Exact.*One of each[\s\S]*references shops\(code\)/);
  });

  test("what the server would cut or guess is whole, fails or is warned of", async () => {
    const { run, rows } = await withSource(urls[kind]());
    const long = "SELECT length(group_concat(repeat('x', 600000))), CAST(1234567.5 AS FLOAT) FROM sales";
    expect(await rows(long)).toEqual([[1_800_002, 1234567.5]]);
    const tooLong =
      kind === "mysql" ? "repeat('x', 100000000)" : "a.n FROM scratch a, scratch b LIMIT ROWS EXAMINED 20";
    expect((await run(`SELECT ${tooLong}`)).error.message).toContain("incomplete");
    expect((await run("SELECT CAST('July 2026' AS DATE)")).warnings).toMatchObject([
      { code: "source_warning", message: expect.stringContaining("July 2026") },
    ]);
    expect((await run("SELECT * FROM Shops")).error.message).toContain("Did you mean `shops`?");
  });

  test("a wrong password is a clear error that does not hold it", async () => {
    const result = await (await withSource(urls[kind]("not-the-password"))).run("SELECT 1");
    expect(result.error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("Access denied") });
    expect(JSON.stringify(result)).not.toContain("not-the-password");
  });
});

describe("MySQL's certificate", () => {
  const cipher = async (search, url = urls.mysql()) => {
    const { run } = await withSource(`${url}?${search}`);
    const query =
      "SELECT variable_value <> '' FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'";
    const { value, error } = await run(query);
    return error?.message ?? (value.rows[0][0] ? "encrypted" : "clear");
  };
  const file = (name) => join(mysql.data, name);

  test("is not checked unless that is asked for, and then always is", async () => {
    await mysql.sql("FLUSH PRIVILEGES");
    expect(await cipher("ssl=false")).toMatch(/only over TLS/);
    expect(await cipher("")).toBe("encrypted");
    expect(await cipher("sslmode=require")).toBe("encrypted");
    expect(await cipher(`sslmode=verify-ca&sslrootcert=${file("ca.pem")}`)).toBe("encrypted");
    expect(await cipher("ssl=true")).toMatch(/self-signed.*verify-ca/);
    expect(await cipher(`sslrootcert=${file("ca.pem")}`)).toMatch(/does not match/);
    expect(await cipher(`sslmode=verify-ca&sslrootcert=${file("client-cert.pem")}`)).toMatch(/self-signed/);
    expect(await cipher("sslmode=require", urls.mariadb())).toMatch(/asks for TLS/);
  });

  test.each([
    ["IP:127.0.0.1", /^encrypted$/],
    ["DNS:localhost", /does not match/],
  ])("for %s is checked against the address", async (name, outcome) => {
    const files = ["-keyout", file("server-key.pem"), "-out", file("server-cert.pem")];
    const subject = ["-subj", "/CN=db", "-addext", `subjectAltName=${name}`];
    const openssl = join(process.env.STEPLINE_TEST_MYSQL, "bin/openssl");
    execFileSync(openssl, ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...files, ...subject], { stdio: "pipe" });
    await mysql.sql("SET GLOBAL ssl_ca = NULL; ALTER INSTANCE RELOAD TLS");
    expect(await cipher(`sslrootcert=${file("server-cert.pem")}`)).toMatch(outcome);
  });
});

describe("Trino", () => {
  beforeAll(async () => {
    const catalog = (kind, port, database, user) => ({
      "connector.name": kind,
      "connection-url": `jdbc:${kind}://127.0.0.1:${port}${database}`,
      "connection-user": user,
    });
    const catalogs = {
      pg: catalog("postgresql", postgres.port, "/postgres", "postgres"),
      maria: catalog("mariadb", mariadb.port, "", "root"),
    };
    trino = await startTrino(catalogs, "SELECT amount, code FROM pg.public.sales, maria.shop.shops");
  });

  serverContract("trino");

  test("one line joins PostgreSQL and MariaDB", async () => {
    const { rows } = await withSource(urls.trino(""));
    const query = `SELECT area, sum(amount) FROM pg.public.sales JOIN maria.shop.shops ON code = shop_code
      GROUP BY 1 ORDER BY 2`;
    expect(await rows(query)).toEqual([
      ["大阪府", 950],
      ["東京都", 12080],
    ]);
    expect(await promptFor(urls.trino(""))).toMatch(/^maria\.shop\.sales\([\s\S]*^pg\.public\.sales\(.*Till receipts/m);
  });

  test("every kind of value arrives intact", async () => {
    const { rows } = await withSource(urls.trino());
    const query = `SELECT DECIMAL '12345678901234567.8912', TIMESTAMP '2026-07-01 00:00:00.123456 Asia/Tokyo',
      ARRAY[9007199254740993], X'00ff', nan()`;
    expect(await rows(query)).toEqual([
      ["12345678901234567.8912", "2026-07-01T00:00:00.123456+09:00", ["9007199254740993"], "\\x00ff", null],
    ]);
  });
});
