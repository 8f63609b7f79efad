import { expect, onTestFinished, test, vi } from "vitest";
import { defineConnector } from "../../../src/index.ts";
import { createApp } from "../../../src/server/index.ts";
import { testEngine } from "../../support/engine.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ONE, sender, step } from "./serving.ts";

const PAY = { program: 'A=SQL(source="hr", query="SELECT salary FROM pay")' };
const hr = defineConnector({
  listSchemas: () => ["main"],
  listTables: () => ["pay"],
  getMetadata: () => ({ columns: [{ name: "salary", type: "number" }] }),
  getSplits: () => [0],
  getRows: () => [{ salary: 700 }],
});
const apiKeys = [
  { name: "boss", key: "boss", sources: "all" },
  { name: "guest", key: "guest", limits: { modelCalls: { month: 1 } } },
];
const [BOSS, GUEST] = [{ key: "boss" }, { key: "guest" }];

async function wrapped(wrap, steps = []) {
  const engine = await testEngine({ sources: { hr }, model: scriptedModel(ONE.program), steps });
  await engine.programs.save("payroll", PAY);
  return { engine, send: sender(createApp({ ...engine, ...wrap(engine) }, { apiKeys }).request) };
}

test("a wrapper is called for every key, and can log its options as JSON", async () => {
  const audit = [];
  const { send } = await wrapped((engine) => ({
    run: (program, options) => audit.push(JSON.stringify(options)) && engine.run(program, options),
    programs: { ...engine.programs, list: () => audit.push("list") && engine.programs.list() },
  }));
  for (const key of [BOSS, GUEST]) expect((await send("POST /v1/run", ONE, key)).body.value).toBe(1);
  expect((await send("GET /v1/programs", undefined, GUEST)).body.programs).toEqual([]);
  expect(audit).toEqual(['{"signal":{}}', '{"signal":{}}', "list"]);
});

test("a wrapper that forwards only the signal and the listener keeps the key's sources and its cap", async () => {
  const narrow =
    (method) =>
    (text, { signal, onEvent }) =>
      method(text, { signal, onEvent });
  const { send } = await wrapped(({ ask, run, programs }) => ({
    ask: narrow(ask),
    run: narrow(run),
    programs: { ...programs, run: narrow(programs.run) },
  }));
  const [boss, guest] = await Promise.all([BOSS, GUEST].map((key) => send("POST /v1/run", PAY, key)));
  expect(boss.text).toContain("700");
  expect(guest.body).toMatchObject({ status: "failed", value: null });
  expect((await send("POST /v1/programs/payroll/run", {}, GUEST)).status).toBe(404);

  expect((await send("POST /v1/ask", { question: "One?" }, GUEST)).status).toBe(200);
  expect((await send("POST /v1/ask", { question: "One?" }, GUEST)).body.error.code).toBe("spending_cap");
});

test("a wrapper's queue, which starts one request's call from another's, keeps each key's rights", async () => {
  const { send } = await wrapped(queued((options) => options));
  const replies = await Promise.all([BOSS, GUEST].map((key) => send("POST /v1/run", PAY, key)));
  expect(replies.map(({ body }) => body.status)).toEqual(["ok", "failed"]);
});

test("the operator's own step may call the engine with all its sources", async () => {
  const count = step("PAYSLIPS", async () => (await engine.run(PAY.program)).value.rowCount);
  const { engine, send } = await wrapped(() => ({}), [count]);
  expect((await send("POST /v1/run", { program: "A=PAYSLIPS()" }, GUEST)).body.value).toBe(1);
});

test("`access` is an option of the library, and no request can set it", async () => {
  const { engine, send } = await wrapped(() => ({}));
  expect((await engine.run(PAY.program, { access: { sources: [] } })).status).toBe("failed");
  await expect(engine.run(PAY.program, { access: { sources: "hr" } })).rejects.toThrow("sources");
  expect((await send("POST /v1/run", { ...PAY, access: {} }, GUEST)).status).toBe(400);
});

/** Starts both calls once the second has come, and so in that one's async context. */
function queued(forward, waiting = []) {
  return (engine) => ({
    run: (program, options) =>
      new Promise((resolve) => {
        if (waiting.push(() => resolve(engine.run(program, forward(options)))) === 2)
          for (const start of waiting) start();
      }),
  });
}

test.each([
  [BOSS, GUEST],
  [GUEST, BOSS],
])("a queue that forwards only the signal keeps each key's rights (%o first)", async (...keys) => {
  const { send } = await wrapped(queued(({ signal }) => ({ signal })));
  const replies = await Promise.all(keys.map((key) => send("POST /v1/run", PAY, key)));
  expect(replies.map(({ body }) => body.status)).toEqual(keys.map((key) => (key === BOSS ? "ok" : "failed")));
});

/** The boss comes last, so the guest's call starts in a context with no restrictions. */
async function guestThenBoss(wrap, bossBody, accept = "application/json") {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const waiting = [];
  const { send } = await wrapped((engine) => queued(({ onEvent }) => ({ onEvent }), waiting)(wrap(engine)));
  const first = send("POST /v1/run", PAY, { ...GUEST, accept });
  await expect.poll(() => waiting.length).toBe(1);
  return [...(await Promise.all([first, send("POST /v1/run", bossBody, { ...BOSS, accept })])), logged];
}

test("a queue that forwards no rights still runs each call under its own key's", async () => {
  const [guest, boss] = await guestThenBoss((engine) => engine, { program: `${PAY.program} # boss` });
  expect(boss.text).toContain("700");
  expect(guest.body).toMatchObject({ status: "failed", value: null });
});

test("a call that could be either key's does not run", async () => {
  const reads = vi.spyOn(hr, "getRows");
  onTestFinished(() => reads.mockRestore());
  const [guest, boss] = await guestThenBoss((engine) => engine, PAY);
  expect([guest.status, boss.status, reads.mock.calls.length]).toEqual([500, 500, 0]);
});

test.each(["application/json", "text/event-stream"])(
  "a queue that also rewrites the program has its Result and events withheld (%s)",
  async (accept) => {
    const rewriting = (engine) => ({ run: (program, options) => engine.run(`${program}\n`, options) });
    const [guest, boss, logged] = await guestThenBoss(rewriting, PAY, accept);
    expect(boss.text).toContain("700");
    expect(guest.text).toContain("internal_error");
    expect(guest.text).not.toMatch(/700|salary/);
    await expect.poll(() => logged.mock.calls[0]?.[0]).toContain("must pass on `access` or `signal`");
  },
);

test("a cache may share a Result only with keys that see as much, and a wrapper may copy one", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const cache = new Map();
  const { send } = await wrapped((engine) => ({
    async run(program, options) {
      if (!cache.has(program)) cache.set(program, await engine.run(program, options));
      return { ...cache.get(program), answer: "Copied." };
    },
    check: async (program, options) => structuredClone(await engine.check(program, { ...options, access: {} })),
  }));
  const statuses = [];
  for (const [body, key] of [
    [PAY, BOSS],
    [PAY, GUEST],
    [ONE, GUEST],
    [ONE, GUEST],
    [ONE, BOSS],
  ])
    statuses.push((await send("POST /v1/run", body, key)).status);
  expect(statuses).toEqual([200, 500, 200, 200, 200]);
  expect((await send("POST /v1/check", PAY, GUEST)).status).toBe(500);
});

test("suggestions are withheld too, unless they were made under the key's rights", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  for (const [changes, status] of [
    [{}, 200],
    [{ access: {} }, 500],
  ]) {
    const { send } = await wrapped((engine) => ({
      suggest: async (options) => ({ ...(await engine.suggest({ ...options, ...changes })) }),
    }));
    expect((await send("POST /v1/suggest", {}, GUEST)).status).toBe(status);
  }
});
