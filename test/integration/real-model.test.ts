import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { addTurn, defineStep, StepError, table, z } from "../../src/index.ts";
import { modelFromSettings } from "../../src/providers/model/from-settings.ts";
import { testEngine } from "../support/engine.ts";

const { STEPLINE_TEST_MODEL, STEPLINE_TEST_LLAMA_SERVER } = process.env;

async function llamaServer() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await probe[Symbol.asyncDispose]();
  const args = [
    "--model",
    STEPLINE_TEST_MODEL,
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
    "--ctx-size",
    "4096",
    "--offline",
  ];
  const server = spawn(STEPLINE_TEST_LLAMA_SERVER, args, { stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  await vi.waitFor(async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200), {
    timeout: 60_000,
    interval: 200,
  });
  return { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1` };
}

beforeAll(() => {
  if (!STEPLINE_TEST_MODEL || !STEPLINE_TEST_LLAMA_SERVER)
    throw new Error("STEPLINE_TEST_MODEL and STEPLINE_TEST_LLAMA_SERVER must be set");
});

// The test model is tiny. With one step to choose from, these show that the path works, and say nothing of accuracy.
const eitherWay = test.each([
  ["embedded with a large context", () => ({ STEPLINE_MODEL: STEPLINE_TEST_MODEL, STEPLINE_CONTEXT_TOKENS: "12000" })],
  ["behind llama-server", llamaServer],
]);

eitherWay("a real model, %s, writes a program that checks and runs", async (_, settings) => {
  const engine = await testEngine({ env: await settings(), builtins: ["GEOCODE"] });
  const isFound = [];
  for (const [town, point] of Object.entries({ Madrid: "-4,40", Oslo: "11,60", Paris: "2,49" })) {
    const result = await engine.ask(`Where is ${town}?`, { strategy: "program" });
    expect(result.usage.outputTokens).toBeGreaterThan(0);
    expect(result.program).toContain("GEOCODE(query=");
    expect(await engine.check(result.program)).toEqual({ diagnostics: [] });
    isFound.push(
      result.status === "ok" && `${result.geojson.features[0].geometry.coordinates.map(Math.round)}` === point,
    );
  }
  // It may miscopy a name, as MADRAS for Madrid. Two different towns found show that it reads the question.
  expect(isFound.filter(Boolean).length).toBeGreaterThanOrEqual(2);
});

eitherWay("a real model, %s, follows up on the last answer, and repairs a program that fails", async (_, settings) => {
  const given = [];
  const tally = defineStep({
    name: "TALLY",
    summary: "Counts the rows of a table.",
    input: z.object({ rows: table() }),
    output: z.number(),
    examples: [{ question: "How many are those?", program: "N=TALLY(rows=PREVIOUS)" }],
    run({ rows }) {
      if (given.push(rows.rowCount) === 1) throw new StepError("Count them again.", { code: "invalid_argument" });
      return rows.rowCount;
    },
  });
  const first = await (await testEngine()).run('A=GEOCODE(query=["Oslo", "Rome", "Madrid"])');
  const history = addTurn([], "Where are Oslo, Rome and Madrid?", first);
  const engine = await testEngine({ env: await settings(), builtins: [], steps: [tally] });
  const result = await engine.ask("How many were there?", { history, strategy: "program" });
  expect(result).toMatchObject({
    status: "ok",
    value: 3,
    program: expect.stringMatching(/PREVIOUS|TURN1/),
    attempts: [{ critique: expect.stringContaining("Count them again.") }],
    usage: { modelCalls: 2 },
  });
  expect(given).toEqual([3, 3]);
});

const embedded = { STEPLINE_MODEL: STEPLINE_TEST_MODEL, STEPLINE_THREADS: "1" };

test("embedded, it goes on from the lines so far, and reads its prompt once", async () => {
  const engine = await testEngine({ env: embedded });
  const rows = [
    ["Alder", 40, 30, "wool"],
    ["Birch", 90, 50, "linen"],
    ["Cedar", 25, 8, "wool"],
  ];
  const tables = { MILLS: { header: ["Mill", "Looms", "Workers", "Cloth"], rows } };
  const ask = () => engine.ask("Which wool mill is the biggest?", { tables });
  const [first, again] = [await ask(), await ask()];
  expect(first).toMatchObject({ status: "ok", answer: expect.stringContaining("Alder"), attempts: [] });
  expect(first.usage.outputTokens).toBeGreaterThan(0);
  expect(again.usage.cachedTokens).toBeGreaterThan(0.9 * again.usage.inputTokens);
});

test("embedded, its prompt has one start token a turn, and it ends a turn that the grammar would let go on", async () => {
  const model = modelFromSettings(embedded, { embedded: false });
  onTestFinished(() => model.close());
  const messages = [
    { role: "system", content: "S" },
    { role: "user", content: "U" },
  ];
  const reply = await model.generate({
    messages,
    grammar: { gbnf: 'root ::= "Hello." "Zq"*', lark: "" },
    maxTokens: 20,
  });
  // Six tokens for each message, and four to open the reply.
  expect(reply).toMatchObject({ text: "Hello.", truncated: false, usage: { inputTokens: 16 } });
});
