import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { createApp } from "../../../src/server/index.ts";
import { CHANGING_ROUTES } from "../../../src/server/saved/changing-routes.ts";
import { testEngine } from "../../support/engine.ts";
import { ONE, serving } from "./serving.ts";

test("a key is given as itself or as its hash, and nothing near it passes", async () => {
  const sha256 = createHash("sha256").update("hashed-key").digest("hex");
  const { send } = await serving({}, { apiKeys: ["p$ain:key", "p$ain:key", { name: "app", sha256 }] });
  const statusOf = async (authorization) => (await send("POST /v1/run", ONE, { authorization })).status;
  for (const good of ["Bearer p$ain:key", "bearer  hashed-key"]) expect(await statusOf(good)).toBe(200);
  for (const bad of ["", "Bearer", "Bearer p$ain:ke", "Bearer p$ain:keyy", `Bearer ${sha256}`, "Basic hashed-key"])
    expect(await statusOf(bad)).toBe(401);
});

test("every /v1 route needs the key, and the probes do not", async () => {
  const { app, send } = await serving({}, { apiKeys: ["k"] });
  const routes = app.routes.filter(({ method, path }) => method !== "ALL" && path.startsWith("/v1"));
  expect(routes.length).toBeGreaterThan(15);
  for (const { method, path } of routes) {
    const { status, headers } = await send(`${method} ${path}`);
    expect([path, status, headers.get("www-authenticate")]).toEqual([path, 401, "Bearer"]);
  }
  for (const path of ["/healthz", "/readyz", "/openapi.json"]) expect((await send(`GET ${path}`)).status).toBe(200);
});

test("changing the store is a right of its own, which a plain key has", async () => {
  const apiKeys = ["plain", { name: "reader", key: "r" }, { name: "editor", key: "e", canChange: true }];
  const { send } = await serving({}, { apiKeys });
  for (const { method, path } of CHANGING_ROUTES) {
    const { status, body } = await send(
      `${method.toUpperCase()} ${path}`,
      method.toUpperCase() === "GET" ? undefined : {},
      { key: "r" },
    );
    expect([path, status, body.error.code]).toEqual([path, 403, "forbidden"]);
  }
  for (const key of ["plain", "e"])
    expect((await send("POST /v1/programs/one/versions", ONE, { key })).status).toBe(201);
  expect((await send("POST /v1/programs/one/run", {}, { key: "r" })).body.value).toBe(1);
});

test.each([
  [{ apiKeys: [""] }, "not empty"],
  [{ apiKeys: [{ name: "a" }] }, "one of `key` and `sha256`"],
  [{ apiKeys: [{ name: "a", key: "hunter2", source: [] }] }, "source"],
  [{ apiKeys: [{ name: "a", key: "hunter2", sources: ["sales"] }] }, "not set up: sales"],
  [{ apiKeys: [{ name: "a", key: "hunter2", limits: { requests: { week: 1 } } }] }, "limits.requests"],
  [{ apiKeys: [{ name: "a", key: "hunter2" }, "hunter2"] }, "the same key"],
  [{ apikeys: ["hunter2"] }, "apikeys"],
  [{ allowedOrigins: ["app.example.com"] }, "no origin"],
  [{ allowedOrigins: ["https://*.example.com"] }, "no origin"],
  [{ allowedHosts: ["example.com:80"] }, "no host name"],
])("a mistake in the options stops the start, and quotes no key (%#)", async (options, words) => {
  const engine = await testEngine();
  expect(() => createApp(engine, options)).toThrow(words);
  expect(() => createApp(engine, options)).not.toThrow("hunter2");
});
