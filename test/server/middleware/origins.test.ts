import { Hono } from "hono";
import { cors } from "hono/cors";
import { expect, test } from "vitest";
import { ONE, sender, serving } from "./serving.ts";

const FOREIGN = "https://site.example";

test.each([
  [{}, 200],
  [{ origin: "http://localhost" }, 200],
  [{ origin: "https://public.example", "sec-fetch-site": "same-origin" }, 200],
  [{ origin: "null", "sec-fetch-site": "same-origin" }, 200],
  [{ origin: FOREIGN }, 403],
  [{ origin: "null" }, 403],
  [{ origin: "http://localhost:3000" }, 403],
  [{ origin: "http://localhost.site.example" }, 403],
  [{ origin: "http://localhost", "sec-fetch-site": "cross-site" }, 403],
  [{ "sec-fetch-site": "cross-site" }, 403],
])("a post with %j gets %i", async (headers, status) => {
  const reply = await (await serving()).send("POST /v1/run", ONE, headers);
  expect([reply.status, reply.headers.get("access-control-allow-origin")]).toEqual([status, null]);
});

test("a listed origin gets its preflight without a key, and can read refusals and streams", async () => {
  const { send } = await serving(
    {},
    { apiKeys: ["k"], allowedOrigins: ["https://App.example/", "capacitor://localhost"] },
  );
  const origin = "https://app.example";
  const asking = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
  const preflight = await send("OPTIONS /v1/run", undefined, { origin, ...asking });
  expect([preflight.status, preflight.headers.get("access-control-allow-headers")]).toEqual([204, "authorization"]);
  for (const [headers, status] of [
    [{ origin }, 401],
    [{ origin, key: "k", accept: "text/event-stream" }, 200],
    [{ origin: "capacitor://localhost", key: "k" }, 200],
  ]) {
    const reply = await send("POST /v1/run", ONE, headers);
    expect([reply.status, reply.headers.get("access-control-allow-origin")]).toEqual([status, headers.origin]);
    expect(reply.headers.get("access-control-expose-headers")).toContain("Retry-After");
  }
  expect((await send("OPTIONS /v1/run", undefined, { origin: FOREIGN, ...asking })).status).toBe(403);
});

test("with allowedHosts, only loopback's names and the listed ones are answered", async () => {
  const { send } = await serving({}, { allowedHosts: ["API.example"] });
  for (const host of ["localhost:8787", "127.0.0.1", "[::1]:80", "app.localhost", "api.example:443"])
    expect([host, (await send("GET /v1/steps", undefined, { host })).status]).toEqual([host, 200]);
  for (const host of ["site.example", "127.0.0.1.site.example", "localhost.site.example", "notlocalhost"])
    for (const path of ["/v1/steps", "/"])
      expect((await send(`GET ${path}`, undefined, { host, "sec-fetch-site": "same-origin" })).body.error.code).toBe(
        "forbidden_host",
      );
});

test("mounted in another app, it answers to that app's name and follows its CORS", async () => {
  const { app } = await serving();
  const outer = new Hono().use(cors({ origin: "https://front.example" })).route("/api", app);
  outer.post("/api/own", (context) => context.text("mine"));
  const send = sender((path, init) => outer.request(`https://shop.example${path}`, init));
  const statusFrom = async (origin) => (await send("POST /api/v1/run", ONE, { origin })).status;
  expect(await Promise.all(["https://shop.example", "https://front.example", FOREIGN].map(statusFrom))).toEqual([
    200, 200, 403,
  ]);
  expect((await send("POST /api/own", {}, { origin: FOREIGN })).text).toBe("mine");
});
