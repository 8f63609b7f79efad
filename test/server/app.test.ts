import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import { defineStep, StepError, z } from "../../src/index.ts";
import { createApp } from "../../src/server/index.ts";
import * as schemas from "../../src/server/schemas.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const step = (name, run) => defineStep({ name, summary: name, input: z.object({}), output: z.number(), run });
const steps = [
  step("BUG", () => null.x),
  step("DOWN", () => Promise.reject(new StepError("Down.", { code: "provider_failed" }))),
  step("HANG", () => new Promise(() => {})),
];

async function serve(engineOptions = {}, appOptions = {}) {
  const app = createApp(await testEngine({ steps, ...engineOptions }), appOptions);
  const post = (path, body, headers = {}) =>
    app.request(path, {
      method: "POST",
      headers,
      body: typeof body === "string" || body instanceof FormData ? body : JSON.stringify(body),
    });
  return { app, post };
}
const STREAM = { accept: "text/event-stream" };

test("ask answers with a Result that fits the OpenAPI schema", async () => {
  const { post } = await serve({ model: scriptedModel('A=GEOCODE(query="Oslo")') });
  const response = await post("/v1/ask", { question: "Where is Oslo?", language: "ja-JP" });
  const body = await response.json();
  expect(response.status).toBe(200);
  expect(schemas.result.strict().parse(body)).toMatchObject({
    status: "ok",
    answer: "オスロはノルウェーにあります。",
  });
});

test.each([
  ['A=DECLINE(reason="No.")', 200, undefined],
  ["A=NOPE()", 422, "invalid_program"],
  ["A=EVAL(expr=1 / 0)", 422, "invalid_argument"],
  ["A=BUG()", 500, "step_crashed"],
  ["A=DOWN()", 502, "provider_failed"],
  ['A=LIST(query="x")', 503, "missing_setting"],
  ["A=HANG()", 504, "deadline_exceeded"],
])("running %s gives %i", async (program, status, code) => {
  const response = await (await serve({ limits: { deadlineMs: 500 } })).post("/v1/run", { program });
  const body = await response.json();
  expect([response.status, body.error?.code, body.program]).toEqual([status, code, program]);
});

test.each(["A=NOPE()", "A=EVAL(expr=1 / 0)"])("a model that cannot repair %s gives 502", async (reply) => {
  expect((await (await serve({ model: scriptedModel(reply) })).post("/v1/ask", { question: "q" })).status).toBe(502);
});

test.each([
  ["{", "not valid JSON"],
  [{}, "program"],
  [{ program: "", location: { lat: 141.35, lng: 43.06 } }, "look swapped"],
  [{ program: "", timezone: "Mars/Olympus" }, "IANA"],
  [{ program: "", now: "tomorrow" }, "ISO"],
  [{ program: "", tables: { T: { path: "package.json" } } }, "tables.T"],
  [{ program: "", variables: { "two words": 1 } }, "cannot name a variable"],
  [`{"program": "", "variables": {"X": ${"[".repeat(50_000)}${"]".repeat(50_000)}}}`, "nested"],
])("refuses a bad request with the error alone (%#)", async (body, words) => {
  const response = await (await serve()).post("/v1/run", body);
  expect([response.status, await response.json()]).toEqual([
    400,
    { error: { code: "invalid_request", message: expect.stringContaining(words) } },
  ]);
});

test("refuses a body past the limit", async () => {
  expect((await (await serve()).post("/v1/run", { program: " ".repeat(11 * 2 ** 20) })).status).toBe(413);
});

test("with keys, a request needs one", async () => {
  const { app, post } = await serve({}, { apiKeys: ["first", "second"] });
  const statusWith = async (authorization) => (await post("/v1/check", { program: "" }, { authorization })).status;
  expect(await Promise.all(["Bearer second", "Bearer third", "nonsense"].map(statusWith))).toEqual([200, 401, 401]);
  expect((await app.request("/healthz")).status).toBe(200);
});

test("check knows the caller's columns", async () => {
  const tables = { T: { header: ["Price"], rows: [] } };
  const response = await (await serve()).post("/v1/check", { program: 'A=SORT_BY(table=T, by="prize")', tables });
  expect(await response.json()).toMatchObject({
    diagnostics: [{ code: "unknown_column", hint: "Did you mean `price`?" }],
  });
});

describe("server-sent events", () => {
  test("lines and steps, then exactly one result", async () => {
    const response = await (await serve()).post("/v1/run", { program: "A=EVAL(expr=1)\nB=DOWN()" }, STREAM);
    const events = [...(await response.text()).matchAll(/^event: (\w+)\ndata: (.*)$/gm)];
    expect(events.map(([, name]) => name)).toEqual(["line", "line", "step", "step", "result"]);
    expect(JSON.parse(events.at(-1)[2]).error.code).toBe("provider_failed");
  });

  test("a caller that hangs up cancels the run", async () => {
    let cancelled;
    const noticed = new Promise((resolve) => (cancelled = resolve));
    const wait = step(
      "WAIT",
      (_, { signal }) => new Promise(() => signal.addEventListener("abort", () => cancelled(true))),
    );
    const response = await (await serve({ steps: [wait] })).post("/v1/run", { program: "A=WAIT()" }, STREAM);
    const reader = response.body.getReader();
    await reader.read();
    await new Promise((resolve) => setTimeout(resolve, 20));
    await reader.cancel();
    expect(await noticed).toBe(true);
  });
});

describe("uploads", () => {
  const form = (contents, options) => {
    const body = new FormData();
    body.set("program", "A=EVAL(expr=SALES[0].day)");
    body.set("SALES", new File([contents], "sales.csv"));
    if (options) body.set("options", JSON.stringify(options));
    return body;
  };
  const ambiguous = "day;amount\n01/02/2024;1,5\n";

  test("each file is a table, read with the options given", async () => {
    expect(await (await (await serve()).post("/v1/run", form(ambiguous, { dateOrder: "dmy" }))).json()).toMatchObject({
      value: "2024-02-01",
    });
  });

  test("a file that cannot be read is refused, also when streaming", async () => {
    const response = await (await serve()).post("/v1/run", form(ambiguous), STREAM);
    expect([response.status, (await response.json()).error.message]).toEqual([
      400,
      expect.stringContaining("dateOrder"),
    ]);
  });
});

test("a Result can be posted back for a file", async () => {
  const { post } = await serve();
  const result = await (await post("/v1/run", { program: 'A=GEOCODE(query="Oslo")' })).json();
  const response = await post("/v1/export/kml", result);
  expect(response.headers.get("content-disposition")).toContain("stepline.kml");
  expect(await response.text()).toContain("<name>Oslo</name>");
  expect((await post("/v1/export/exe", result)).status).toBe(400);
});

test("steps and the OpenAPI document are served, also when the app is mounted under a path", async () => {
  const { app } = await serve();
  const outer = new Hono().route("/api", app);
  const { steps: listed } = schemas.stepList.parse(await (await outer.request("/api/v1/steps")).json());
  expect(listed.find(({ name }) => name === "SEARCH_GOOGLE_WEB")).toMatchObject({
    available: false,
    setup: expect.stringContaining("SERPAPI_API_KEY"),
  });
  const document = await (await outer.request("/api/openapi.json")).json();
  const routes = app.routes.filter(({ method, path }) => method !== "ALL" && !/openapi|assets|\*/.test(path));
  expect(Object.keys(document.paths).sort()).toEqual(
    [...new Set(routes.map(({ path }) => path.replace(/:(\w+)/, "{$1}")))].sort(),
  );
  expect(JSON.stringify(document)).not.toMatch(/\\p\{/i);
  expect(document.servers).toEqual([{ url: "/api" }]);
});
