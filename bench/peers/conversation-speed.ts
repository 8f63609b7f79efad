// Holds a set's conversations again on both sides, with the replies in their journals at a simulated pace,
// and prints the times and the cost. The steps run for real.
// Usage: npx tsx bench/peers/conversation-speed.ts SET.jsonl STEPLINE_JOURNAL LOOP_JOURNAL DATA_FOLDER [CONCURRENCY]
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";
import { runAll } from "../../src/evaluation/run-all.ts";
import { median } from "../timing.ts";
import { CallLog, type ModelCall, type Replier, type TurnTimes } from "./conversation/call-log.ts";
import { costText } from "./conversation/cost.ts";
import { openSides, parseSet, type Side } from "./conversation/sides.ts";

const FIRST_TOKEN_MS = 500;
const TOKEN_MS = 20;
const SIDES = ["stepline", "loop"] as const;

const [set = "", ours = "", theirs = "", dataFolder, concurrency = "1"] = process.argv.slice(2);
if (!dataFolder) throw new Error("Name the set, Stepline's journal, the loop's journal and the data folder.");

function callsIn(file: string): Map<string, ModelCall[][]> {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return new Map(lines.map((line) => JSON.parse(line)).flatMap(({ id, calls }) => (calls ? [[id, calls]] : [])));
}

/** Calls that were under way together are told apart by their last message. */
function replierOf(turns: readonly ModelCall[][]): Replier {
  const left = turns.flatMap((calls) => calls.toSorted((a, b) => a.round - b.round));
  return async (request, onText) => {
    const start = performance.now();
    const at = left.findIndex((call) => call.round === left[0]?.round && call.request.at(-1) === request.at(-1));
    const [call] = left.splice(Math.max(0, at), 1);
    if (!call) throw new Error("The journal has no more replies.");
    const tokens = encode(call.reply);
    for (let count = 1; count <= tokens.length; count++) {
      // Each token is due at a time counted from the request, so late timers do not add up.
      await sleep(Math.max(0, start + FIRST_TOKEN_MS + (count - 1) * TOKEN_MS - performance.now()));
      onText?.(decode(tokens.slice(0, count)));
    }
    return call.reply;
  };
}

const cases = parseSet(readFileSync(set, "utf8"));
const recorded = { stepline: callsIn(ours), loop: callsIn(theirs) };
const sides = await openSides(cases, dataFolder, {
  name: "replay",
  generate: () => Promise.reject(new Error("A call outside any turn.")),
  inTurn: (work) => work(),
});
const turns: Record<Side, TurnTimes>[] = [];
const leftOut = await runAll(cases, { concurrency: Number(concurrency) }, async (each) => {
  const times: Record<Side, TurnTimes[]> = { stepline: [], loop: [] };
  for (const side of SIDES) {
    const calls = recorded[side].get(each.id) ?? [];
    const log = new CallLog({ repeatsAreFree: side === "loop", replier: replierOf(calls) });
    const outcome = await sides.hold(side, each, log);
    if (typeof outcome === "string") return outcome;
    if (log.turns.some(({ length }, turn) => length !== calls[turn]?.length)) return `${side} took another course.`;
    times[side] = log.times;
  }
  turns.push(...times.stepline.map((stepline, turn) => ({ stepline, loop: times.loop[turn] ?? {} })));
  return undefined;
});
await sides.close();

for (const { id, reason } of leftOut) console.log(`Left out ${id}: ${reason}`);
for (const moment of ["answer", "firstPin"] as const) {
  const both = turns.filter((turn) => SIDES.every((side) => turn[side][moment] !== undefined));
  const ms = (turn: Record<Side, TurnTimes>, side: Side): number => turn[side][moment] ?? Number.NaN;
  const medians = SIDES.map((side) => `${side} ${Math.round(median(both.map((turn) => ms(turn, side))))} ms`);
  const ratio = median(both.map((turn) => ms(turn, "loop") / ms(turn, "stepline")));
  console.log(`${moment}, over ${both.length} turns: ${medians.join(", ")}; loop ÷ Stepline ${ratio.toFixed(2)}`);
}
for (const side of SIDES) console.log(`${side}: ${costText([...recorded[side].values()])}`);
