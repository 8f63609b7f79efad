import { getPriority } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { ProcessPool } from "../../../src/tables/sql/process-pool.ts";

test("a long job gives way once another account is present, and its process is then that account's alone", async () => {
  const pool = new ProcessPool({ entry: new URL("sleeper.mjs", import.meta.url), most: 4, kept: 1 });
  onTestFinished(() => pool.close());
  const pidOf = async (account, ms) => (await pool.run({ ms }, { account }, { timeoutMs: 60_000, late: "" }, {})).reply;

  const first = await pidOf("greedy", 200);
  expect(getPriority(first)).toBe(getPriority());
  await pidOf("other", 0);
  const lowered = await pidOf("greedy", 200);
  await expect.poll(() => getPriority(lowered)).toBeGreaterThanOrEqual(10);
  expect(await pidOf("other", 0)).not.toBe(lowered);
  expect(await pidOf("greedy", 0)).toBe(lowered);
});
