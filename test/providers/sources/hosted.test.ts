import { describe, expect, test, vi } from "vitest";
import { loopback } from "../../support/loopback.ts";
import { LATE_IN_TOKYO } from "./contract.ts";
import { promptFor, withSource } from "./support.ts";

const record = (...cells) => ({ f: cells.map((v) => ({ v })) });
const fault = (reason, message, status = 400) =>
  Response.json({ error: { errors: [{ reason, message }] } }, { status });

describe("BigQuery", () => {
  const TOKEN = "ya29.not-a-real-token";
  const URL = "bigquery://acme/shop?max_bytes_billed=1000";
  const dry = (totalBytesProcessed, statementType = "SELECT") => ({
    jobReference: { location: "EU" },
    statistics: { totalBytesProcessed, query: { statementType } },
  });
  const fields = Object.entries({ n: "INTEGER", price: "NUMERIC", at: "TIMESTAMP", area: "STRING" }).map(
    ([name, type]) => ({ name, type }),
  );
  const schema = { fields: [...fields, { name: "tags", type: "STRING", mode: "REPEATED" }] };
  const first = record("9007199254740993", "12345678901234567.89", "1782864000123456", "東京都", [{ v: "a" }]);

  async function bigQuery({
    dryRun = () => dry("12"),
    results = () => ({ jobComplete: true, schema }),
    url = URL,
    type = "TABLE",
    listing = () => ({ rows: [first] }),
  } = {}) {
    const jobs = [];
    const server = await loopback(({ url, body, headers }) => {
      if (headers.authorization !== `Bearer ${TOKEN}`) return fault("authError", "Invalid Credentials", 401);
      const path = url.pathname.replace(/^.bigquery.v2.projects.[\w-]+./, "");
      if (path === "jobs") {
        jobs.push(JSON.parse(body).configuration);
        return jobs.at(-1).dryRun ? dryRun() : { status: { state: "RUNNING" } };
      }
      if (path.startsWith("queries/")) return results(url.searchParams);
      if (path.endsWith("/tables")) return { tables: [{ tableReference: { tableId: "sales" } }] };
      return path.endsWith("/data") ? listing() : { type, description: "Receipts", schema };
    });
    const env = { BIGQUERY_BASE_URL: server.url, BIGQUERY_ACCESS_TOKEN: TOKEN };
    return { ...(await withSource(url, { env })), ...server, jobs, env };
  }

  test("a dry run comes first, values are bound, and every page arrives intact", async () => {
    const pages = [
      { jobComplete: false },
      { jobComplete: true, schema, rows: [first], pageToken: "2" },
      { jobComplete: true, schema, rows: [record("1", "0.5", null, null, [])] },
    ];
    const { rows, jobs, requests } = await bigQuery({ results: () => pages.shift() });
    expect(await rows("SELECT * FROM sales WHERE n > {X}", { variables: { X: 0 } })).toEqual([
      ["9007199254740993", "12345678901234567.89", "2026-07-01T00:00:00.123456+00:00", "東京都", ["a"]],
      [1, 0.5, null, null, []],
    ]);
    const queryParameters = [{ parameterType: { type: "INT64" }, parameterValue: { value: "0" } }];
    expect(jobs).toMatchObject([{ dryRun: true }, { query: { maximumBytesBilled: "1000", queryParameters } }]);
    expect(requests.at(-1).url.search).toContain("location=EU&pageToken=2");
  });

  test.each([
    [() => dry("1001"), "sql_error", "would read 1001 bytes, and max_bytes_billed is 1000"],
    [() => dry("1", "SCRIPT"), "sql_error", "read-only"],
    [() => fault("invalidQuery", "Unrecognized name: total"), "unknown_column", "sales has n, price"],
    [() => fault("accessDenied", `Denied for ${TOKEN}`, 403), "provider_failed", "Denied for"],
  ])("what the dry run refuses is never run: %#", async (dryRun, code, message) => {
    const { run, jobs } = await bigQuery({ dryRun });
    const result = await run("SELECT total FROM sales");
    expect(result.error).toMatchObject({ code, message: expect.stringContaining(message) });
    expect(JSON.stringify(result)).not.toContain(TOKEN);
    expect(jobs).toHaveLength(1);
  });

  test("too many rows fail at the first page", async () => {
    const { run } = await bigQuery({ results: () => ({ jobComplete: true, schema, totalRows: "100001" }) });
    expect((await run("SELECT * FROM sales")).error.message).toContain("more than 100000 rows");
  });

  test("an abort cancels the job", async () => {
    const abort = new AbortController();
    const { run, requests } = await bigQuery({ results: () => abort.abort() });
    await expect(run("SELECT 1", { signal: abort.signal })).rejects.toThrow();
    await vi.waitFor(() => expect(requests.at(-1).url.pathname).toMatch(/jobs\/stepline_.*\/cancel$/), 5_000);
  });

  test("a public dataset is described in its own project, and queried in the one that pays", async () => {
    const url = "bigquery://public-data/shop?billing_project=acme";
    const { rows, jobs, requests, env } = await bigQuery({ url });
    await rows("SELECT * FROM sales");
    await promptFor(url, "?", { env });
    expect(jobs[1].query.defaultDataset).toEqual({ projectId: "public-data", datasetId: "shop" });
    expect(new Set(requests.map(({ url }) => url.pathname.split("/").slice(4, 6).join("/")))).toEqual(
      new Set(["acme/jobs", "acme/queries", "public-data/datasets"]),
    );
  });

  test.each([
    ["a view", { type: "VIEW", listing: () => fault("invalid", "Cannot list a table of type VIEW.") }],
    [
      "row-level security",
      { dryRun: () => dry(undefined), listing: () => fault("accessDenied", "Access Denied: Table sales", 403) },
    ],
  ])("with %s, samples come from a query with a low cap", async (_, setup) => {
    const url = "bigquery://acme/shop";
    const { env, jobs } = await bigQuery({
      ...setup,
      url,
      results: () => ({ jobComplete: true, schema, rows: [first] }),
    });
    expect(await promptFor(url, "?", { env })).toContain('area string ["東京都"]');
    expect(jobs[1].query.maximumBytesBilled).toBe("100000000");
  });

  test("the clock is the run's", async () => {
    const { run, jobs } = await bigQuery();
    await run("SELECT CURRENT_DATE, current_datetime('UTC'), CURRENT_TIMESTAMP()", LATE_IN_TOKYO);
    const now = "TIMESTAMP '2026-07-01 20:00:00.000+00'";
    expect(jobs[1].query.query).toBe(`SELECT date(${now}, 'Asia/Tokyo'), datetime(${now}, 'UTC'), ${now}`);
  });

  test("describing and sampling start no job, so they cost nothing", async () => {
    const { env, jobs } = await bigQuery();
    expect(await promptFor(URL, "?", { env })).toMatch(/area string \["東京都"\], tags array of string\).*Receipts/);
    expect(jobs).toEqual([]);
  });
});

describe("Google Sheets", () => {
  async function sheet(reply, path = "1AbC-secret/edit#gid=77") {
    const server = await loopback(reply);
    const link = `https://docs.google.com/spreadsheets/d/${path}`;
    return { ...(await withSource(link, { env: { GOOGLE_SHEETS_BASE_URL: server.url } })), ...server };
  }

  test("a tab is read as a file is, through the redirect, once for several queries", async () => {
    const csv = 'Code,売上（税込）\r\n0042,"¥1,200"\r\n0043,¥80\r\n';
    const { run, rows, requests } = await sheet(({ url }) =>
      url.pathname === "/file"
        ? new Response(csv, { headers: { "content-type": "text/csv" } })
        : new Response("", { status: 307, headers: { location: "/file" } }),
    );
    expect((await run("SELECT * FROM db ORDER BY 売上_税込")).value).toMatchObject({
      header: ["Code", "売上（税込）"],
      rows: [
        ["0043", 80],
        ["0042", 1200],
      ],
    });
    expect(await rows("SELECT count(*) FROM db")).toEqual([[2]]);
    expect(requests.map(({ url }) => url.pathname + url.search)).toEqual([
      "/spreadsheets/d/1AbC-secret/export?format=csv&gid=77",
      "/file",
    ]);
  });

  test.each(["pubhtml?gid=7&single=true", "pub?gid=7&output=csv", "pubhtml#gid=7"])(
    "a published link, %s, is read",
    async (end) => {
      const csv = () => new Response("n\n5\n", { headers: { "content-type": "text/csv" } });
      const { rows, requests } = await sheet(csv, `e/2PACX-1vQ/${end}`);
      expect(await rows("SELECT n FROM db")).toEqual([[5]]);
      expect(requests[0].url.href).toContain("/spreadsheets/d/e/2PACX-1vQ/pub?output=csv&single=true&gid=7");
    },
  );

  test("a sign-in page is not read as data", async () => {
    const { run } = await sheet(() => new Response("<p>Sign in", { headers: { "content-type": "text/html" } }));
    const { error } = await run("SELECT * FROM db");
    expect(error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("is not shared") });
  });
});

describe("Trino's protocol", () => {
  const columns = [{ name: "n", type: "bigint" }];

  test("rows on the first page are kept, a busy server is asked again, and no digit is lost", async () => {
    const replies = [
      () => ({ id: "q", columns, data: [[1]], nextUri: `${server.url}/next`, stats: { state: "FINISHED" } }),
      () => new Response("", { status: 503 }),
      () => new Response('{"id": "q", "data": [[9007199254740993]]}'),
    ];
    const server = await loopback(() => replies.shift()());
    const { rows } = await withSource(`trino://ann:pw123456@${server.host}/hive?ssl=false`);
    expect(await rows("SELECT n FROM t;")).toEqual([[1], ["9007199254740993"]]);
    expect(server.requests[0]).toMatchObject({
      body: "SELECT n FROM t",
      headers: { authorization: `Basic ${btoa("ann:pw123456")}`, "x-trino-catalog": "hive" },
    });
  });

  test("HTTP 500 is final", async () => {
    const server = await loopback(() => new Response("broken", { status: 500 }));
    const result = await (await withSource(`trino://${server.host}`)).run("SELECT n FROM t");
    expect(result.error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("HTTP 500") });
    expect(server.requests.filter(({ body }) => body === "SELECT n FROM t")).toHaveLength(1);
  });

  test("a failure after some rows is no result, and does not hold the password", async () => {
    const error = { message: "Lost worker (pw123456)", errorName: "REMOTE_HOST_GONE", errorType: "INTERNAL_ERROR" };
    const server = await loopback(({ method }) =>
      method === "POST" ? { id: "q", columns, data: [[1]], nextUri: `${server.url}/next` } : { id: "q", error },
    );
    const result = await (await withSource(`trino://ann:pw123456@${server.host}?ssl=false`)).run("SELECT n FROM t");
    expect(result).toMatchObject({ status: "failed", value: null, error: { code: "provider_failed" } });
    expect(JSON.stringify(result)).not.toContain("pw123456");
  });
});
