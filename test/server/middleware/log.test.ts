import { expect, test } from "vitest";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ONE, serving } from "./serving.ts";

const ASK = { question: "Where is my Tuvalu?", location: { lat: 12.3456, lng: 65.4321 } };
const model = () => scriptedModel(`A=EVAL(expr="'Tuvalu'")`);
const apiKeys = [{ name: "app", key: "hunter2" }];
const key = "hunter2";

test("each request leaves one entry, under the run id that its caller got, with nothing private", async () => {
  const { send, logs } = await serving({ model: model() }, { apiKeys });
  const replies = [
    await send("POST /v1/ask", ASK, { key }),
    await send("POST /v1/ask", ASK, { key, accept: "text/event-stream" }),
    await send("POST /v1/run", { program: "A=TUVALU()" }, { key }),
    await send("GET /v1/programs/tuvalu?version=1", undefined, { key }),
    await send("GET /v1/tuvalu", undefined, { key }),
    await send("POST /v1/run", ONE, { key: "hunter22" }),
  ];
  expect(logs.map(({ runId }) => runId)).toEqual(replies.map(({ headers }) => headers.get("stepline-run-id")));
  const answered = {
    route: "/v1/ask",
    status: 200,
    key: "app",
    outcome: "ok",
    steps: ["EVAL"],
    usage: { modelCalls: 1 },
  };
  expect(logs).toMatchObject([
    answered,
    answered,
    { status: 422, code: "invalid_program", level: "warn" },
    { status: 404, route: "/v1/programs/:name" },
    { status: 404, route: "unknown" },
    { status: 401, key: undefined },
  ]);
  expect(JSON.stringify(logs)).not.toMatch(/tuvalu|hunter2|\.3456|\.4321/i);
});

test("logContent adds the question and the program", async () => {
  const { send, logs } = await serving({ model: model() }, { logContent: true });
  await send("POST /v1/ask", ASK);
  expect(logs).toMatchObject([{ question: ASK.question, program: expect.stringContaining("Tuvalu") }]);
});

test("a fault of the server is logged with its place, and without its message", async () => {
  const { send, logs, engine } = await serving();
  engine.check = () => Promise.reject(new RangeError("Tuvalu\n    at Tuvalu"));
  const { status, text } = await send("POST /v1/check", ONE);
  expect([status, logs[0].level, logs[0].fault]).toEqual([
    500,
    "error",
    expect.stringMatching(/^RangeError\n.*log\.test/),
  ]);
  expect(text + JSON.stringify(logs)).not.toContain("Tuvalu");
});

test("a logger that throws changes no answer", async () => {
  const { send } = await serving({}, { log: () => null.x, concurrency: 1 });
  expect([(await send("POST /v1/run", ONE)).status, (await send("POST /v1/run", ONE)).status]).toEqual([200, 200]);
});
