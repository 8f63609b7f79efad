// Holds a set of conversations with Stepline or with the AI SDK's tool loop, on the model that the settings name.
// It writes a journal for `stepline judge`, whose entries also have `calls`: each turn's model calls. A stopped run resumes.
// Usage: npx tsx bench/peers/conversations.ts stepline|loop SET.jsonl JOURNAL DATA_FOLDER [--concurrency N]
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Entry, openJournal } from "../../src/evaluation/journal.ts";
import { runAll } from "../../src/evaluation/run-all.ts";
import { benchModel } from "../bench-model.ts";
import { CallLog } from "./conversation/call-log.ts";
import { openSides, parseSet } from "./conversation/sides.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { concurrency: { type: "string", default: "1" } },
});
const [side, set = "", file = "", dataFolder] = positionals;
if (!dataFolder || (side !== "stepline" && side !== "loop"))
  throw new Error("Name stepline or loop, the set, the journal and the data folder.");
const concurrency = Number(flags.concurrency);
const model = benchModel(concurrency);
const text = readFileSync(set, "utf8");
const cases = parseSet(text);

const journal = await openJournal(file, {
  model: model.name,
  side,
  set: createHash("sha256").update(text).digest("hex"),
});
const entries = new Map(journal.entries);
const open = cases.filter(({ id }) => !entries.has(id));
const sides = await openSides(open, dataFolder, model);

const unanswered = await runAll(open, { concurrency }, async (each) => {
  const log = new CallLog({ repeatsAreFree: side === "loop" });
  const outcome = await sides.hold(side, each, log);
  if (typeof outcome === "string") return outcome;
  const entry = { ...outcome, usage: log.usage(), calls: log.turns };
  await journal.add(entry);
  entries.set(each.id, entry);
  return undefined;
});

for (const { id, reason } of unanswered) console.log(`Unanswered ${id}: ${reason}`);
if (entries.size < cases.length) process.exitCode = 1;
const turns = [...entries.values()].flatMap(({ transcript }) => transcript?.turns ?? []).length;
const perTurn = (field: keyof Entry["usage"]): number =>
  [...entries.values()].reduce((sum, { usage }) => sum + usage[field], 0) / (turns || 1);
console.log(`${side}: ${entries.size} of ${cases.length} conversations, ${turns} turns. A turn takes`);
console.log(
  `${perTurn("modelCalls").toFixed(2)} model calls, and about ${perTurn("inputTokens").toFixed(0)} tokens in and ${perTurn("outputTokens").toFixed(0)} out.`,
);
await sides.close();
await model.close?.();
