import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createMcpHandler, Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { mcpServersOf } from "../../../src/cli/outside-flags.ts";
import { scratchFolder } from "../../support/cli.ts";
import { testEngine } from "../../support/engine.ts";
import { loopback } from "../../support/loopback.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const shop = (...args) => ({ command: process.execPath, args: [resolve("test/support/shop-server.mjs"), ...args] });
const text = (value) => ({ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) });
const tool = (name, more = {}) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true },
  ...more,
});
const webRequest = ({ method, url, headers, body }) => new Request(url, { method, headers, body: body || undefined });

function serverOf(tools, call) {
  const server = new Server({ name: "test", version: "1.0.0" }, { capabilities: { tools: {} } });
  // One tool a page.
  server.setRequestHandler("tools/list", ({ params }) => {
    const at = Number(params?.cursor ?? 0);
    return { tools: [tools[at]], ...(at + 1 < tools.length && { nextCursor: String(at + 1) }) };
  });
  server.setRequestHandler("tools/call", ({ params }) => call(params));
  return server;
}

function overHttp(tools, call) {
  const handler = createMcpHandler(() => serverOf(tools, call));
  return loopback((request) => handler.fetch(webRequest(request)));
}

test("a command's tools are steps that write unless marked, are cancelled, restart, and end with the engine", async () => {
  const model = scriptedModel('A=SHOP_ORDER(item="tea")');
  const env = { SHOP: "shop-secret", OTHER_API_KEY: "not-for-the-shop" };
  const engine = await testEngine({ model, env, mcpServers: { shop: { ...shop(), env: { GIVEN: "{env:SHOP}" } } } });
  const status = async () => (await engine.run("A=SHOP_STATUS()")).value;

  expect((await engine.run('A=SHOP_LIST_STOCK()\nB=GROUP_BY(table=A, sql="sum(units)")')).answer).toBe("13");
  expect((await engine.ask("Order tea", { strategy: "program" })).status).toBe("failed");
  expect(model.requests[0].messages[0].content).toContain("SHOP_LIST_STOCK() Units left of each item.");
  expect(model.requests[0].messages[0].content).not.toContain("SHOP_ORDER");
  expect((await engine.run('A=SHOP_ORDER(item="tea")')).value).toEqual({ number: 1 });
  const first = await status();
  expect(first.env.GIVEN).toBe("[hidden]");
  expect(Object.keys(first.env)).not.toContain("OTHER_API_KEY");
  expect(Object.keys(first.env)).not.toContain("NODE_OPTIONS");

  const abort = new AbortController();
  const waiting = engine.run("A=SHOP_WAIT()", { signal: abort.signal });
  await vi.waitFor(async () => expect((await status()).waiting).toBe(1), 20_000);
  abort.abort();
  await expect(waiting).rejects.toMatchObject({ name: "AbortError" });
  await vi.waitFor(async () => expect((await status()).cancelled).toBe(1), 20_000);

  expect((await engine.run("A=SHOP_STOP()")).error).toMatchObject({
    code: "provider_failed",
    message: expect.stringContaining("The disk is full."),
  });
  const { pid } = await status();
  expect(pid).not.toBe(first.pid);
  await engine.close();
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a server that was started is ended when a later option is refused", async () => {
  const file = join(await scratchFolder(), "pid");
  await expect(testEngine({ mcpServers: { shop: shop(file) }, tables: { T: { path: "absent.csv" } } })).rejects.toThrow(
    "absent.csv",
  );
  const pid = Number(await readFile(file, "utf8"));
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a server that cannot start says why, without its key", async () => {
  const dying = {
    command: process.execPath,
    args: ["-e", "console.error('Bad token', process.env.TOKEN)"],
    env: { TOKEN: "hush-hush" },
  };
  await expect(testEngine({ mcpServers: { dying } })).rejects.toThrow(/^MCP server dying: .*Bad token \[hidden\]$/);
  await expect(testEngine({ mcpServers: { absent: { command: "./absent-server" } } })).rejects.toThrow("ENOENT");
  const { url } = await loopback(({ headers }) => new Response(`Wrong: ${headers.authorization}`, { status: 401 }));
  const error = await testEngine({
    mcpServers: { web: { url, headers: { Authorization: "Bearer hush-hush" } } },
  }).catch((error) => error);
  expect(error.message).toMatch(/^MCP server web: .*401/);
  expect(error.message).not.toContain("hush");
});

test("a tool's schema gives checked arguments, which go back in the tool's own shape", async () => {
  const properties = {
    "max-results": { type: "integer", minimum: 1 },
    sort: { anyOf: [{ type: "string", enum: ["new", "old"] }, { type: "null" }] },
    tags: { type: "array", items: { type: "string" } },
    filter: { $ref: "#/$defs/Filter" },
    rows: { type: "array", items: { type: "object" } },
    extra: { type: "object" },
    only_if: { type: "boolean" },
  };
  const $defs = { Filter: { type: "object", properties: { city: { type: "string" } } } };
  const calls = [];
  const { url, requests } = await overHttp(
    [tool("find", { inputSchema: { type: "object", properties, $defs, required: ["max-results", "filter"] } })],
    (call) => {
      calls.push(call.arguments);
      return { content: [] };
    },
  );
  const engine = await testEngine({
    env: { K: "a-key" },
    mcpServers: { "my-crm": { url, headers: { Authorization: "Bearer {env:K}" } } },
  });
  const tables = { T: { header: ["Shop Name"], rows: [["a"]] } };
  await engine.run(
    'A=MY_CRM_FIND(max_results="2", sort="NEW", tags="x", filter_city="京都", rows=T, extra=T, only_if_=True)',
    { tables },
  );
  await engine.run("A=MY_CRM_FIND(max_results=1)");
  const row = { "Shop Name": "a" };
  expect(calls).toEqual([
    { "max-results": 2, sort: "new", tags: ["x"], filter: { city: "京都" }, rows: [row], extra: row, only_if: true },
    { "max-results": 1, filter: {} },
  ]);
  expect(requests.at(-1).headers.authorization).toBe("Bearer a-key");
  const { diagnostics } = await engine.check('A=MY_CRM_FIND(max_results=0, sort="up")\nB=MY_CRM_FIND()');
  expect(diagnostics.map(({ code }) => code)).toEqual(["wrong_type", "wrong_type", "missing_argument"]);
});

test("each form of result becomes a value, a warning or a failure", async () => {
  const long = '{"id":9007199254740993,"n":1}';
  const cases = {
    prose: [{ content: [text("007"), text("b")] }, { value: "007\nb" }],
    wrapped: [{ content: [], structuredContent: { items: [{ a: 1 }] } }, { value: { rows: [[1]] } }],
    scalar: [{ content: [], structuredContent: { result: 3 } }, { value: 3 }],
    blocks: [{ content: [text({ a: 1 }), text({ a: 2 })] }, { value: { rows: [[1], [2]] } }],
    long: [{ content: [text(long)], structuredContent: JSON.parse(long) }, { value: { id: "9007199254740993" } }],
    image: [
      { content: [text("a"), { type: "image", data: "AA==", mimeType: "image/png" }] },
      { status: "partial", value: "a" },
    ],
    failing: [
      { content: [text("No such item")], isError: true },
      { status: "failed", error: { message: expect.stringContaining("No such item") } },
    ],
  };
  const { url } = await overHttp(
    Object.keys(cases).map((name) => tool(name)),
    ({ name }) => cases[name][0],
  );
  const engine = await testEngine({ mcpServers: { s: { url } } });
  for (const [name, [, expected]] of Object.entries(cases))
    expect(await engine.run(`A=S_${name.toUpperCase()}()`), name).toMatchObject(expected);
});

test("the operator chooses the tools and overrules the marks, and no step is silently replaced", async () => {
  const { url } = await overHttp([tool("row"), tool("b", { annotations: {} }), tool("c")], () => ({ content: [] }));
  const engine = await testEngine({
    builtins: false,
    mcpServers: { s: { url, tools: ["row", "b"], readOnly: ["b"] } },
  });
  expect(engine.steps().map(({ name, writes }) => [name, writes])).toEqual([
    ["S_ROW", true],
    ["S_B", false],
  ]);
  await expect(testEngine({ mcpServers: { s: { url, readOnly: ["rows"] } } })).rejects.toThrow("Did you mean `row`?");
  await expect(testEngine({ mcpServers: { select: { url } } })).rejects.toThrow("Two steps would be named SELECT_ROW");
});

test("a forgotten session is opened again, in which only a read is repeated", async () => {
  const calls = [];
  let session;
  const { url, requests } = await loopback(async (request) => {
    if (request.method === "GET") return new Response(null, { status: 405 });
    if (request.body.includes('"initialize"')) {
      session = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() });
      await serverOf([tool("read"), tool("write", { annotations: {} })], ({ name }) => ({
        content: [text(calls.push(name))],
      })).connect(session);
    }
    return (
      session?.handleRequest(webRequest(request)) ??
      new Response(null, { status: request.headers["mcp-session-id"] ? 404 : 400 })
    );
  });
  const engine = await testEngine({ mcpServers: { s: { url } } });
  session = undefined;
  expect((await engine.run("A=S_READ()")).status).toBe("ok");
  session = undefined;
  expect((await engine.run("A=S_WRITE()")).status).toBe("failed");
  expect((await engine.run("A=S_WRITE()")).status).toBe("ok");
  expect(calls).toEqual(["read", "write"]);
  await engine.close();
  expect(requests.at(-1).method).toBe("DELETE");
});

test("--mcp takes a URL, or a command that no shell reads", () => {
  expect(mcpServersOf({ mcp: ["a=http://127.0.0.1/mcp", `b=node "my server.js" --dir='a "b"' $HOME;`] })).toEqual({
    a: { url: "http://127.0.0.1/mcp" },
    b: { command: "node", args: ["my server.js", '--dir=a "b"', "$HOME;"] },
  });
  expect(() => mcpServersOf({ mcp: ['a=node "x'] })).toThrow("unclosed quote");
  expect(() => mcpServersOf({ mcp: ["a=x", "a=y"] })).toThrow("--mcp names a twice.");
});
