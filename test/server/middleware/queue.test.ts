import { expect, onTestFinished, test, vi } from "vitest";
import { LONGEST_WAIT_MS, Queue } from "../../../src/server/middleware/queue.ts";
import { gate, ONE, serving } from "./serving.ts";

const WAIT = { program: "A=WAIT()" };

test("by default 200 callers wait behind those that work, and the next gets 429", async () => {
  const { calls, steps } = gate();
  const { send } = await serving({ steps });
  const working = Array.from({ length: 64 }, () => send("POST /v1/run", WAIT));
  await expect.poll(() => calls.length).toBe(64);
  const waiting = Array.from({ length: 200 }, (_, n) => send("POST /v1/run", { program: `A=EVAL(expr=${n})` }));
  const { status, body, headers } = await send("POST /v1/run", ONE);
  expect([status, body.error.code, headers.get("retry-after")]).toEqual([429, "overloaded", "1"]);
  expect((await send("GET /readyz")).status).toBe(200);
  for (const { end } of calls) end();
  await Promise.all(working);
  expect((await Promise.all(waiting)).map(({ body }) => body.value)).toEqual(waiting.map((_, n) => n));
});

test("a stream keeps its place until its run ends, and a refused request gives its place back", async () => {
  const { calls, steps } = gate();
  const { app, send, logs } = await serving({ steps }, { concurrency: 1, queueSize: 0 });
  expect((await send("POST /v1/run", {})).status).toBe(400);
  const init = { method: "POST", body: JSON.stringify(WAIT), headers: { accept: "text/event-stream" } };
  const stream = await app.request("/v1/run", init);
  expect((await send("POST /v1/run", ONE)).status).toBe(429);
  await stream.body.cancel();
  await expect.poll(() => logs.at(-1).status).toBe(499);
  expect(calls[0].signal.aborted).toBe(true);
  expect((await send("POST /v1/run", ONE)).status).toBe(200);
});

test("a caller that hangs up or waits too long leaves the queue, and the rest keep their order", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [queue, caller, stays] = [new Queue(1, 3), new AbortController(), new AbortController().signal];
  const leave = await queue.enter(stays);
  const [gone, second, third] = [queue.enter(caller.signal), queue.enter(stays), queue.enter(stays)];
  caller.abort();
  await expect(gone).rejects.toThrow("aborted");
  leave();
  const leaveToo = await second;
  vi.advanceTimersByTime(LONGEST_WAIT_MS);
  await expect(third).rejects.toMatchObject({ status: 429 });
  leaveToo();
  expect(await queue.enter(stays)).toBeTypeOf("function");
});

test("on shutdown, what is working or waiting finishes, and the rest get 503", async () => {
  const [{ calls, steps }, shutdown] = [gate(), new AbortController()];
  const { send } = await serving({ steps }, { concurrency: 1, shutdown: shutdown.signal });
  const under = [send("POST /v1/run", WAIT), send("POST /v1/run", ONE)];
  await expect.poll(() => calls.length).toBe(1);
  shutdown.abort();
  const after = [await send("GET /readyz"), await send("POST /v1/run", ONE), await send("GET /healthz")];
  expect(after.map(({ status }) => status)).toEqual([503, 503, 200]);
  calls[0].end();
  expect((await Promise.all(under)).map(({ body }) => body.value)).toEqual([1, 1]);
});

test("one key can take neither every turn nor the whole queue", async () => {
  const [queue, callers, begun] = [new Queue(2, 3), new AbortController(), []];
  const { signal } = callers;
  const [leave] = [await queue.enter(signal, "greedy"), await queue.enter(signal, "greedy")];
  const enter = (key) => queue.enter(signal, key).then(() => begun.push(key));
  const [first, second, newest] = ["greedy", "greedy", "greedy"].map(enter);
  const other = enter("other");
  await expect(newest).rejects.toMatchObject({ status: 429 });
  await expect(enter("greedy")).rejects.toMatchObject({ status: 429 });
  leave();
  await other;
  callers.abort();
  await Promise.allSettled([first, second]);
  expect(begun).toEqual(["other"]);
});

test("among several keys, one that has long work leaves places for the others", async () => {
  const { calls, steps } = gate();
  const { send } = await serving({ steps }, { concurrency: 4, apiKeys: ["greedy", "other"] });
  const greedy = Array.from({ length: 4 }, () => send("POST /v1/run", WAIT, { key: "greedy" }));
  await expect.poll(() => calls.length).toBe(3);
  expect((await send("POST /v1/run", ONE, { key: "other" })).body.value).toBe(1);
  expect(calls.length).toBe(3);
  calls[0].end();
  await expect.poll(() => calls.length).toBe(4);
  for (const { end } of calls) end();
  await Promise.all(greedy);
});
