import { getPriority } from "node:os";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ProcessPool } from "../../../src/tables/sql/process-pool.ts";

function sleepers() {
  const pool = new ProcessPool({ entry: new URL("sleeper.mjs", import.meta.url), most: 4, kept: 1 });
  onTestFinished(() => pool.close());
  return async (account, ms) => (await pool.run({ ms }, { account }, { timeoutMs: 60_000, late: "" }, {})).reply;
}

// The pool then sees no time pass but what the test lets pass.
beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

test("a long job gives way once another account is present, and its process is then that account's alone", async () => {
  const pidOf = sleepers();
  await pidOf("other", 0);
  vi.advanceTimersByTime(10_000);
  const first = await pidOf("greedy", 400);
  expect(getPriority(first)).toBe(getPriority());
  await pidOf("other", 0);
  const lowered = await pidOf("greedy", 400);
  await expect.poll(() => getPriority(lowered)).toBeGreaterThanOrEqual(10);
  expect(await pidOf("other", 0)).not.toBe(lowered);
  expect(await pidOf("greedy", 0)).toBe(lowered);

  vi.advanceTimersByTime(10_000);
  await pidOf("greedy", 0);
  expect(getPriority(await pidOf("greedy", 0))).toBe(getPriority());
});

test("an account that is at work keeps its last process", async () => {
  const pidOf = sleepers();
  const warm = await pidOf("other", 0);
  expect(await pidOf("greedy", 0)).not.toBe(warm);
});
