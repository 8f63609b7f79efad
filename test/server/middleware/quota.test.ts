import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { StoreError } from "../../../src/index.ts";
import { periodAround } from "../../../src/server/middleware/counter.ts";
import { Quota } from "../../../src/server/middleware/quota.ts";
import { Store } from "../../../src/store/store.ts";
import { scratchFolder } from "../../support/cli.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ONE, serving, step } from "./serving.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2027-01-31T10:00:20Z") }));
afterEach(() => void vi.useRealTimers());

const limited = (limits) => ({ apiKeys: [{ name: "app", key: "k", limits }, "free"] });
const KEY = { key: "k" };
const ASK = { question: "One?" };
const gist = ({ status, body, headers }) => [status, body.error?.code, headers.get("retry-after")];

test("periods follow the UTC calendar", () => {
  const now = Date.parse("2027-12-31T23:59:59.999Z");
  const periods = ["minute", "hour", "day", "month"].map((period) => periodAround(period, now));
  expect(periods.map(({ period }) => period)).toEqual(["2027-12-31T23:59", "2027-12-31T23", "2027-12-31", "2027-12"]);
  expect(new Set(periods.map(({ expiresAt }) => expiresAt))).toEqual(new Set([now + 1]));
});

test("a burst gets exactly its minute's share, and what is refused does not use up the day", async () => {
  const { send } = await serving({}, limited({ requests: { minute: 3, day: 5 } }));
  const burst = async () =>
    (await Promise.all(Array.from({ length: 10 }, () => send("POST /v1/run", ONE, KEY)))).map(gist);
  const first = await burst();
  expect(first.filter(([status]) => status === 200)).toHaveLength(3);
  expect(first.at(-1)).toEqual([429, "rate_limited", "40"]);
  expect((await send("POST /v1/run", ONE, { key: "free" })).status).toBe(200);
  vi.setSystemTime("2027-01-31T10:01:00Z");
  expect((await burst()).filter(([status]) => status === 200)).toHaveLength(2);
  expect(gist(await send("POST /v1/run", ONE, KEY))).toEqual([429, "rate_limited", String(14 * 3600 - 60)]);
});

test("a spent cap refuses runs, on another server too, until its period ends", async () => {
  const options = { store: `${await scratchFolder()}/store.db`, model: scriptedModel(ONE.program) };
  const caps = limited({ tokens: { month: 30 } });
  const [one, two] = [await serving(options, caps), await serving(options, caps)];
  for (const { send } of [one, two]) expect((await send("POST /v1/ask", ASK, KEY)).status).toBe(200);
  for (const accept of ["application/json", "text/event-stream"])
    expect(gist(await one.send("POST /v1/ask", ASK, { ...KEY, accept }))).toEqual([429, "spending_cap", "50380"]);
  expect((await one.send("POST /v1/check", ONE, KEY)).status).toBe(200);
  expect(options.model.requests).toHaveLength(2);

  vi.setSystemTime("2027-02-01T02:00:00Z");
  expect((await one.send("POST /v1/ask", ASK, KEY)).status).toBe(200);
  const store = new Store(options.store);
  expect(await store.read((query) => query("SELECT key_id, period, amount FROM stepline_usage"))).toMatchObject([
    { key_id: "app", period: "2027-02", amount: 15 },
  ]);
  await store.close();
});

test("a cap stops a run midway, also within a saved program", async () => {
  let made = 0;
  const paid = step("PAID", (_, context) => {
    for (let call = 0; call < 3; call++, made++) context.countProviderCall();
    return 1;
  });
  const { send, engine } = await serving({ steps: [paid] }, limited({ providerCalls: { day: 5 } }));
  await engine.programs.save("inner", { program: "A=PAID()" });
  await engine.programs.save("outer", { program: "A=INNER()" });
  expect((await send("POST /v1/programs/outer/run", {}, KEY)).status).toBe(200);
  const { status, body } = await send("POST /v1/run", { program: "A=OUTER()" }, KEY);
  expect([status, body.error.code, made]).toEqual([422, "budget_exceeded", 5]);
  expect(body.error.message).toContain("5 calls to outside services each day");
});

test("callers at once cannot overspend model calls, and a cap of 0 still lets programs run", async () => {
  const model = scriptedModel(ONE.program);
  const { send } = await serving({ model }, limited({ modelCalls: { hour: 4 } }));
  await Promise.all(Array.from({ length: 12 }, () => send("POST /v1/ask", ASK, KEY)));
  const none = await serving({ model }, limited({ modelCalls: { day: 0 } }));
  expect((await none.send("POST /v1/ask", ASK, KEY)).body.error.code).toBe("budget_exceeded");
  expect((await none.send("POST /v1/run", ONE, KEY)).status).toBe(200);
  expect(model.requests).toHaveLength(4);
});

test("hanging up does not get round a cap on tokens", async () => {
  const caller = new AbortController();
  const model = scriptedModel(() => new Promise(() => caller.abort()));
  const { send } = await serving({ model }, limited({ tokens: { day: 100 } }));
  await send("POST /v1/ask", ASK, { ...KEY, signal: caller.signal });
  expect((await send("POST /v1/ask", ASK, KEY)).body.error.code).toBe("spending_cap");
});

test("what was spent while the store was away is saved when it is back", async () => {
  let [isAway, total] = [true, 0];
  const addUsage = async (_row, amount) => {
    if (isAway) throw new StoreError("Away.");
    total += amount;
    return total;
  };
  const quota = new Quota("app", { tokens: { day: 100 } }, { addUsage });
  await Promise.all([quota.charge("tokens", 30), quota.charge("tokens", 40)]);
  await expect(quota.admitRun()).rejects.toThrow("Away.");
  isAway = false;
  await Promise.all([quota.admitRun(), quota.admitRun()]);
  expect(total).toBe(70);
});

test("callers at once spend no more tokens than callers in turn", async () => {
  const model = scriptedModel(() => new Promise((resolve) => setTimeout(resolve, 50, ONE.program)));
  const { send } = await serving({ model }, limited({ tokens: { day: 40 } }));
  const replies = await Promise.all(Array.from({ length: 12 }, () => send("POST /v1/ask", ASK, KEY)));
  // Each call takes 15.
  expect(model.requests).toHaveLength(3);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(3);
});
