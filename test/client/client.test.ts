import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Hono } from "hono";
import { build } from "vite";
import { expect, test } from "vitest";
import { eventReader } from "../../src/client/events.ts";
import { createClient } from "../../src/client/index.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

async function clientOf({ engine, app, ...options } = {}) {
  const host = new Hono().route("/api", createApp(await testEngine(engine), app));
  return createClient({ url: "/api/", fetch: async (url, init) => host.request(url, init), ...options });
}
const replying = (reply) => createClient({ url: "", fetch: async () => reply });
const stream = (text) => new Response(text, { headers: { "content-type": "text/event-stream" } });

test("ask streams lines, pins and steps, and gives the Result", async () => {
  const client = await clientOf({ engine: { model: scriptedModel('A=GEOCODE(query=["Oslo", "仙台"])') } });
  const events = [];
  const result = await client.ask("Two towns", { onEvent: ({ type }) => events.push(type) });
  expect(events).toEqual(["line", "pin", "pin", "step"]);
  expect(result.geojson.features).toHaveLength(2);
});

test("a failed run is a Result, and a refusal is an error with the server's code", async () => {
  const client = await clientOf({ app: { apiKeys: ["k"] }, apiKey: "k" });
  expect(await client.run("A=NOPE()")).toMatchObject({ status: "failed", error: { code: "invalid_program" } });
  await expect(client.ask(" ")).rejects.toMatchObject({ name: "RequestError", code: "invalid_request", status: 400 });
  await expect((await clientOf({ app: { apiKeys: ["k"] } })).steps()).rejects.toMatchObject({ status: 401 });
});

test("files are described, checked against, run on and exported", async () => {
  const client = await clientOf();
  const file = new File([await readFile("samples/shops.csv")], "shops.csv");
  expect(await client.describe(file)).toMatchObject([{ rowCount: 16 }]);
  const files = { T: file };
  expect((await client.check("A=COUNT(items=U)", { files })).diagnostics).toMatchObject([{ code: "unknown_variable" }]);
  const result = await client.run("A=COUNT(items=T)", { files });
  expect(await (await client.export(result, "csv")).file.text()).toMatch(/value"?\r?\n16/);
  await expect(client.export({ ...result, value: null }, "csv")).rejects.toMatchObject({ status: 400 });
});

test("saved programs", async () => {
  const { programs } = await clientOf();
  const parameters = [{ name: "N", type: "number" }];
  await programs.save("times", { program: "A=EVAL(expr=N * 2)", parameters });
  await programs.save("times", { program: "A=EVAL(expr=N * 3)", parameters });
  expect((await programs.run("times", { arguments: { n: 5 } })).value).toBe(10);
  await programs.publish("times", 2);
  expect((await programs.run("times", { arguments: { n: 5 } })).value).toBe(15);
  expect((await programs.get("times", 1)).program).toContain("* 2");
  expect((await programs.versions("times")).map(({ version }) => version)).toEqual([2, 1]);
  expect([await programs.delete("times"), await programs.list()]).toEqual([true, []]);
});

test("examples, with names that need escaping", async () => {
  const { examples, run } = await clientOf();
  const [question, options] = ["Six & seven = ?", { namespace: "a&b=店" }];
  const { id } = await examples.keep(question, await run("A=EVAL(expr=6 * 7)"), options);
  await examples.upsert({ question: "One", program: "A=EVAL(expr=1)", ...options });
  expect(await examples.list({ ...options, limit: 1 })).toMatchObject({ total: 2, examples: [{ question }] });
  expect((await examples.search(question, options))[0].example.id).toBe(id);
  expect(await examples.import(await examples.export(options))).toBe(2);
  expect(await examples.delete(id, options)).toBe(true);
});

test("what is no Result is never taken for one", async () => {
  const faults = [
    ["stream_dropped", stream('event: line\ndata: {}\n\nevent: result\ndata: {"steps": []}')],
    ["bad_response", stream("event: result\ndata: <html>\n\n")],
    ["bad_response", new Response("<h1>Bad gateway</h1>", { status: 502 })],
    ["bad_response", Response.json({ signedIn: false })],
  ];
  for (const [code, reply] of faults) await expect(replying(reply).ask("?")).rejects.toMatchObject({ code });
  const offline = createClient({ url: "", fetch: () => Promise.reject(new TypeError("offline")) });
  await expect(offline.ask("?")).rejects.toMatchObject({ code: "network_error" });
});

test("a fetch with no body stream, like React Native's, still gives events and the Result", async () => {
  const text = async () => 'event: line\ndata: {"line": 1}\n\nevent: result\ndata: {"value": 3}\n\n';
  const events = [];
  const result = await replying({ headers: stream("").headers, text }).run("", {
    onEvent: (event) => events.push(event),
  });
  expect([events, result]).toEqual([[{ line: 1 }], { value: 3 }]);
});

test("an abort rejects with its reason, and reaches the model", async () => {
  const abort = new AbortController();
  const model = scriptedModel(({ signal }) => {
    abort.abort(new Error("enough"));
    signal.throwIfAborted();
    return "A=EVAL(expr=1)";
  });
  const client = await clientOf({ engine: { model } });
  await expect(client.ask("Slow", { signal: abort.signal })).rejects.toThrow("enough");
  expect(model.requests[0].signal.aborted).toBe(true);
});

test("events are the same wherever the stream is cut, with any line ends", () => {
  const cuts = fc.array(fc.integer({ min: 0, max: 70 }));
  fc.assert(
    fc.property(cuts, fc.constantFrom("\n", "\r\n", "\r"), (at, end) => {
      const text = ": waiting\n\nevent: a\ndata:仙\ndata:台\n\nevent: b\ndata:2\n\ndata:cut".replaceAll("\n", end);
      const seen = [];
      const feed = eventReader((...event) => seen.push(event.join()));
      const edges = [0, ...at.toSorted((a, b) => a - b)];
      for (const [index, edge] of edges.entries()) feed(text.slice(edge, edges[index + 1]));
      expect(seen).toEqual(["a,仙\n台", "b,2"]);
    }),
    { seed: 8 },
  );
});

test("the client is under 5 kB gzipped, and imports nothing", async () => {
  const lib = { entry: "src/client/index.ts", formats: ["es"] };
  const [{ output }] = await build({ configFile: false, logLevel: "silent", build: { write: false, lib } });
  expect(output[0].moduleIds.filter((id) => !/\/src\/(client\/|runtime\/(history|values\/distance))/.test(id))).toEqual(
    [],
  );
  expect(gzipSync(output[0].code).length).toBeLessThan(5_000);
});
