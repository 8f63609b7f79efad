// Ordinary callers ask one server, first alone and then beside a greedy caller of each kind. Exits 1 on a wrong or lost
// answer. Build first.
// Usage: npx tsx bench/robustness/fairness.ts [SECONDS] [KIND...]
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { GREEDY } from "./greedy-callers.ts";
import { startServe } from "./servers.ts";

const [seconds = "20", ...kinds] = process.argv.slice(2);
const CALLERS = 4;
const THINKING_MS = 20;

const server = await startServe([], { STEPLINE_API_KEYS: "ordinary,greedy" }, 2_048);
let [next, faults] = [0, 0];

/** Every other one sorts two rows, which takes a SQL process. */
async function ask(): Promise<number> {
  const n = next++;
  const sort = {
    program: 'A=SORT_BY(table=T, by="n")\nB=EVAL(expr="A.n[0]")',
    tables: { T: { header: ["n"], rows: [[n + 1], [n]] } },
  };
  const start = performance.now();
  const reply = await fetch(`${server.url}/v1/run`, {
    method: "POST",
    headers: { authorization: "Bearer ordinary" },
    body: JSON.stringify(n % 2 ? sort : { program: `A=EVAL(expr=${n})` }),
  })
    .then((response) => response.json() as Promise<{ value?: unknown }>)
    .catch((error: unknown) => ({ value: String(error) }));
  if (reply.value !== n && faults++ < 10) console.error(`Expected ${n}: ${JSON.stringify(reply).slice(0, 300)}`);
  return performance.now() - start;
}

async function measure(): Promise<{ p50: number; p99: number; answers: number }> {
  const [times, end]: [number[], number] = [[], Date.now() + Number(seconds) * 1000];
  const caller = async (): Promise<void> => {
    while (Date.now() < end) {
      times.push(await ask());
      await sleep(THINKING_MS);
    }
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  times.sort((a, b) => a - b);
  const at = (share: number): number => Math.round(times[Math.floor(times.length * share)] ?? 0);
  return { p50: at(0.5), p99: at(0.99), answers: times.length };
}

/** A greedy caller that hangs up has its processes killed, and new ones take time to start. */
const warmUp = (): Promise<unknown> => Promise.all(Array.from({ length: 20 * CALLERS }, ask));

for (const kind of kinds.length > 0 ? kinds : Object.keys(GREEDY)) {
  const misbehave = await GREEDY[kind]?.();
  if (!misbehave) throw new Error(`Name any of ${Object.keys(GREEDY).join(", ")}.`);
  // Preparing blocks this process, which must first notice the connections that the server closed meanwhile.
  await sleep(500);
  await warmUp();
  await server.probe();
  const alone = await measure();
  const idle = await server.probe();
  const [stop, outcomes]: [AbortController, Record<string, number>] = [new AbortController(), {}];
  setMaxListeners(0, stop.signal);
  const note = (status: string): void => void Object.assign(outcomes, { [status]: (outcomes[status] ?? 0) + 1 });
  const greedy = misbehave({ url: server.url, signal: stop.signal, note });
  const beside = await measure();
  const [residentMb, { heapMb, longestTurnMs }] = [server.residentMb()[0], await server.probe()];
  stop.abort();
  await greedy;
  await sleep(1_000);
  console.log(
    `${kind}: p99 ${alone.p99} to ${beside.p99} ms (${(beside.p99 / alone.p99).toFixed(1)}×), median ${alone.p50} to ${beside.p50} ms,`,
    `${alone.answers} and ${beside.answers} answers; longest turn ${idle.longestTurnMs} to ${longestTurnMs} ms; heap ${heapMb} MB, resident ${residentMb} MB; its statuses ${JSON.stringify(outcomes)}`,
  );
}
console.log(`${faults} wrong or lost of ${next}; heap at the end ${await server.heapMb()} MB`);
process.exit(faults > 0 ? 1 : 0);
