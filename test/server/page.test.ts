import { Hono } from "hono";
import { expect, test } from "vitest";
import { PLAIN_SUGGESTIONS, SAMPLE_EXAMPLES, SAMPLE_SUGGESTIONS, withSampleRegion } from "../../src/cli/sample.ts";
import { createClient } from "../../src/client/index.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";

test("a route handler under a base path streams, as Next.js calls it", async () => {
  const app = createApp(await testEngine(), { basePath: "/api/stepline", page: false });
  const client = createClient({
    url: "http://localhost/api/stepline",
    fetch: async (url, init) => app.fetch(new Request(url, init)),
  });
  const events = [];
  expect((await client.run("A=EVAL(expr=6 * 7)", { onEvent: ({ type }) => events.push(type) })).value).toBe(42);
  expect(events).toEqual(["line", "step"]);
  expect((await app.request("/api/stepline")).status).toBe(404);
});

test("mounted at the root, it leaves the host's routes alone and serves no file but its assets", async () => {
  const host = new Hono().route("/", createApp(await testEngine())).get("/mine", (context) => context.text("mine"));
  expect(await (await host.request("/mine")).text()).toBe("mine");
  for (const path of ["/assets/..%2F..%2F..%2Fpackage.json", "/assets/missing.js"])
    expect((await host.request(path)).status).toBe(404);
});

test("a map style that is no web address is refused", async () => {
  const engine = await testEngine();
  expect(() => createApp(engine, { page: { mapStyle: "javascript:1" } })).toThrow("MapLibre style");
});

test("every plain suggestion runs with no data and no model", async () => {
  const engine = await testEngine();
  for (const { program } of PLAIN_SUGGESTIONS) expect((await engine.run(program)).status, program).toBe("ok");
});

test("every sample suggestion is answered by reuse, and so is a variation", () =>
  withSampleRegion({}, async ({ region }) => {
    const engine = await testEngine({
      region,
      env: { STEPLINE_REUSE: "examples" },
      places: [{ path: "samples/kyoto.csv" }],
      tables: { SHOPS: { path: "samples/shops.csv" } },
      examples: SAMPLE_EXAMPLES,
    });
    const variation = "Find a cafe within 500 m of Kyoto Station";
    for (const question of [...SAMPLE_SUGGESTIONS.map(({ question }) => question), variation]) {
      const { status, strategy } = await engine.ask(question);
      expect.soft([status, strategy], question).toEqual(["ok", "reuse"]);
    }
  }));
