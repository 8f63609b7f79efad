import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "../../../src/tables/sql/turns.ts";
import { testEngine } from "../../support/engine.ts";

function sharing(places) {
  const [turns, begun] = [new Turns(places), []];
  const take = (party, signal) => turns.take(party, signal, () => new Promise((end) => begun.push({ party, end })));
  return { take, begun };
}

test("one run gets half the places, and one account three quarters", async () => {
  const { take, begun } = sharing(8);
  const run = { account: "greedy" };
  for (let job = 0; job < 32; job++) take(run);
  await setImmediate();
  expect(begun).toHaveLength(4);
  for (let job = 0; job < 32; job++) take({ account: "greedy" });
  await setImmediate();
  expect(begun).toHaveLength(6);
  take({ account: "other" });
  take({ account: "other" });
  take({ account: "third" });
  await setImmediate();
  begun[0].end();
  await setImmediate();
  expect(begun.slice(6).map(({ party }) => party.account)).toEqual(["other", "other", "third"]);
});

test("a job that is cancelled while it waits ends at once, and takes no turn", async () => {
  const [{ take, begun }, caller] = [sharing(1), new AbortController()];
  const [, cancelled] = [take({}), take({}, caller.signal), take({ account: "last" })];
  caller.abort();
  await expect(cancelled).rejects.toThrow("aborted");
  begun[0].end();
  await setImmediate();
  expect(begun.map(({ party }) => party.account)).toEqual([undefined, "last"]);
});

test("a run with 32 endless queries leaves a process for another run", { timeout: 60_000 }, async () => {
  const [engine, caller] = [await testEngine({ limits: { queryMs: 100_000 } }), new AbortController()];
  const slow = 'A=SQL(query="SELECT sum(hash(range)) FROM range(1000000000000)")\n'.repeat(32);
  const greedy = engine.run(slow, { signal: caller.signal }).catch((error) => error.name);
  const quick = 'A=SQL(query="SELECT 1 AS n")\nB=SQL(query="SELECT n + 1 FROM A")';
  expect((await engine.run(quick)).value.rows).toEqual([[2]]);
  caller.abort();
  expect(await greedy).toBe("AbortError");
});
