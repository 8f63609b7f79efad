import { join } from "node:path";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { createMcpServer } from "../../src/tools/mcp-server.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

async function connected(options = {}, setup = {}) {
  const engine = await testEngine(options);
  const server = createMcpServer(engine, {
    allowWrites: false,
    tables: new Map(),
    sources: [],
    runOptions: {},
    planning: {},
    ...setup,
  });
  const client = new Client({ name: "test", version: "1.0.0" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  const call = (name, given, more) => client.callTool({ name, arguments: given }, more);
  const tools = async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  return { engine, client, call, tools };
}

const stepThat = (run, more) =>
  defineStep({ name: "ACT", summary: "Acts.", input: z.object({}), output: z.number(), run, ...more });

test("ask answers with the program, and reports its progress", async () => {
  const { call } = await connected(
    { model: scriptedModel('A=EVAL(expr="GPS.lat")') },
    { runOptions: { location: { lat: 35, lng: 135 } } },
  );
  const heard = [];
  const result = await call("ask", { question: "My latitude?" }, { onprogress: ({ message }) => heard.push(message) });
  expect(result.structuredContent).toEqual({
    status: "ok",
    answer: "35",
    value: 35,
    program: 'A=EVAL(expr="GPS.lat")',
  });
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(heard).toEqual(['A=EVAL(expr="GPS.lat")', "Line 1, EVAL: ok"]);
  expect((await call("ask", { question: "And here?", location: { lat: 1, lng: 2 } })).structuredContent.value).toBe(1);
});

test("faults are results that a model can read, and a caller cannot name a file", async () => {
  const { call } = await connected();
  expect(await call("run", { program: "A=CONT(items=[1])" })).toMatchObject({
    isError: true,
    structuredContent: { error: { diagnostics: [{ hint: "Did you mean `COUNT`?" }] } },
  });
  const counting = (T) => call("run", { program: "A=COUNT(items=T)", tables: { T } });
  expect((await counting({ header: ["a"], rows: [[1], [2]] })).structuredContent.value).toBe(2);
  expect(await counting({ path: "samples/shops.csv" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("tables.T") }],
  });
  expect((await call("ask", { question: " " })).content[0].text).toBe("question: is empty");
  await expect(call("absent", {})).rejects.toThrow("There is no tool absent.");
});

test("steps lists what run can call, and explains one", async () => {
  const { call } = await connected();
  const { steps } = (await call("steps", {})).structuredContent;
  expect(steps).toContainEqual(expect.stringMatching(/^COUNT\(items\) /));
  expect(steps.join()).not.toContain("SEARCH_GOOGLE_WEB");
  expect((await call("steps", { name: "count" })).structuredContent).toMatchObject({
    name: "COUNT",
    examples: expect.any(Array),
  });
});

test("a program that another process publishes is announced as a typed tool, and a draft is not", async () => {
  const store = join(await scratchFolder(), "store.db");
  const { client, call, tools } = await connected({ store });
  const changed = vi.fn();
  client.setNotificationHandler("notifications/tools/list_changed", changed);
  expect(Object.keys(await tools())).toEqual(["ask", "run", "steps"]);

  const { programs } = await testEngine({ store });
  const parameters = [
    { name: "N", type: "number" },
    { name: "BY", type: "number", default: 2 },
  ];
  await programs.save("DRAFT", { program: 'A=EVAL(expr="1")', publish: false });
  await programs.save("TIMES", { program: 'A=EVAL(expr="N * BY")', summary: "Multiplies.", parameters });
  await vi.waitFor(() => expect(changed).toHaveBeenCalled(), 20_000);
  const listed = await tools();
  expect(Object.keys(listed)).toEqual(["ask", "run", "steps", "TIMES"]);
  expect(listed.TIMES).toMatchObject({
    description: "Multiplies.",
    inputSchema: { required: ["n"], properties: { by: { type: "number", default: 2 } } },
  });
  expect((await call("TIMES", { n: 21 })).structuredContent.value).toBe(42);
  expect((await call("TIMES", {})).content[0].text).toContain("`n` is missing");
  await programs.publish("TIMES", null);
  await expect(call("TIMES", { n: 21 })).rejects.toThrow("no tool");
});

test.each([false, true])("with allowWrites %s, writes are reached or refused by every way in", async (allowWrites) => {
  let writes = 0;
  const options = { steps: [stepThat(() => ++writes, { writes: true })], model: scriptedModel("A=ACT()"), allowWrites };
  const { engine, call, tools } = await connected(options, { allowWrites });
  await engine.programs.save("WRAPPED", { program: "A=ACT()" });
  await call("ask", { question: "Act" });
  await call("run", { program: "A=ACT()" });
  await call("run", { program: "A=WRAPPED()" });
  await call("WRAPPED", {}).catch(() => {});
  expect(writes).toBe(allowWrites ? 4 : 0);
  expect((await tools()).run.annotations.readOnlyHint).toBe(!allowWrites);
});

test("a cancelled call aborts its step, and the server goes on", async () => {
  const abort = new AbortController();
  let signal;
  const waiting = stepThat((_, context) => {
    ({ signal } = context);
    abort.abort();
    return new Promise(() => {});
  });
  const { call } = await connected({ steps: [waiting] });
  await expect(call("run", { program: "A=ACT()" }, { signal: abort.signal })).rejects.toThrow();
  await vi.waitFor(() => expect(signal.aborted).toBe(true), 20_000);
  expect((await call("run", { program: 'A=EVAL(expr="1")' })).isError).toBe(false);
});
