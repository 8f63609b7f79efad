// Feeds damaged text to a parser or a reader. Exits 1 on a crash, a broken rule or a slow case.
// Usage: npx tsx bench/robustness/fuzz.ts TARGET [SECONDS OF PROCESSOR TIME] [SEED]
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { messageOf } from "../../src/runtime/errors.ts";
import { TARGETS } from "./fuzz-targets.ts";

const SLOW_CPU_MS = 1_000;
const BATCH = 100;
const PROGRESS_CPU_MS = 10_000;
/** Only another thread can stop a case that never ends. It goes by processor time, so a busy machine does not trip it. */
const WATCHDOG = `let [seed, since] = [0, Infinity];
require("node:worker_threads").parentPort.on("message", (next) => ([seed, since] = [next, process.cpuUsage().user]));
setInterval(() => {
  if (process.cpuUsage().user - since < 60e6) return;
  require("node:fs").writeSync(2, "A case of seed " + seed + " never ended.\\n");
  process.kill(process.pid, "SIGKILL");
}, 1000);`;

const [name = "", seconds = "300", firstSeed = "1"] = process.argv.slice(2);
const target = TARGETS[name];
if (!target) throw new Error(`Name one of ${Object.keys(TARGETS).join(", ")}.`);

const piece = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...target.pieces) },
  { weight: 1, arbitrary: fc.nat(0xffff).map(String.fromCharCode) },
);
const edit = fc.record({
  at: fc.noBias(fc.nat(20_000)),
  cut: fc.constantFrom(0, 0, 0, 1, 3, 20),
  put: fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join("")),
  // Long runs are what makes a pattern backtrack.
  times: fc.noBias(fc.nat(999)).map((roll) => (roll < 950 ? 1 : roll < 999 ? 30 : 10_000)),
});
const damaged = fc
  .tuple(fc.constantFrom("", ...target.seeds), fc.array(edit, { minLength: 1, maxLength: 5 }))
  .map(([seed, edits]) =>
    edits.reduce((text, { at, cut, put, times }) => {
      const from = at % (text.length + 1);
      return (
        text.slice(0, from) + put.repeat(times) + text.slice(from + (target.overwrites && !cut ? put.length : cut))
      );
    }, seed),
  );

const cpuMs = (): number => process.cpuUsage().user / 1000;
const shortest = new Map<string, string>();
let [cases, faults, current] = [0, 0, ""];

function report(fault: string): void {
  faults++;
  if (current.length >= (shortest.get(fault)?.length ?? Number.POSITIVE_INFINITY)) return;
  shortest.set(fault, current);
  console.log(`${fault}: ${JSON.stringify(current.replace(/(.{1,99}?)\1{99,}/gs, "«$1»…").slice(0, 4_000))}`);
}

const watchdog = new Worker(WATCHDOG, { eval: true, execArgv: [] });
// The first case loads what the target needs, which is not its own time.
for (const seed of target.seeds) await target.check(seed);
const began = cpuMs();
const tally = (): string =>
  `${name}: ${cases} cases in ${Math.round((cpuMs() - began) / 1000)} s of CPU, ${faults} faults`;
let told = began;
for (let seed = Number(firstSeed); cpuMs() - began < Number(seconds) * 1000; seed++) {
  watchdog.postMessage(seed);
  for (current of fc.sample(damaged, { seed, numRuns: BATCH })) {
    const start = cpuMs();
    try {
      await target.check(current);
    } catch (error) {
      report(messageOf(error).slice(0, 80));
    }
    if (cpuMs() - start > SLOW_CPU_MS) report("slow");
    cases++;
  }
  if (cpuMs() - told < PROGRESS_CPU_MS) continue;
  told = cpuMs();
  console.error(`So far, ${tally()}`);
}
console.log(tally());
process.exit(faults ? 1 : 0);
