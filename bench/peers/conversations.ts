// Holds a set of conversations with Stepline or with the AI SDK's tool loop, on the model that the settings name.
// It writes a journal for `stepline judge`, whose entries also have `calls`: each turn's model calls. A stopped run resumes.
// Usage: npx tsx bench/peers/conversations.ts stepline|loop SET.jsonl JOURNAL DATA_FOLDER [--concurrency N]
// A line of the set is a conversation as `stepline eval` takes it, with a `world` from conversation/worlds.ts.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { converse } from "../../src/evaluation/conversation.ts";
import { type Case, parseCases } from "../../src/evaluation/index.ts";
import { type Entry, openJournal } from "../../src/evaluation/journal.ts";
import { runAll } from "../../src/evaluation/run-all.ts";
import { type AskOptions, createEngine, type Engine, type Providers, StepError } from "../../src/index.ts";
import { messageOf } from "../../src/runtime/errors.ts";
import { benchModel, LIMITS, PRESENT, SETTINGS } from "../bench-model.ts";
import { CallLog, logged } from "./conversation/call-log.ts";
import { converseInLoop } from "./conversation/loop.ts";
import { WORLDS, type World } from "./conversation/worlds.ts";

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
const lines = text.split("\n").filter((line) => line.trim() !== "");
const all = parseCases(text).map((each, index) => ({ ...each, world: String(JSON.parse(lines[index] ?? "").world) }));
const cases = all.filter(({ world }) => WORLDS[world]);
const absent = all.filter(({ world }) => !WORLDS[world]).map(({ id, world }) => `${id} (${world})`);
if (absent.length > 0) console.log(`Left out, for want of their world: ${absent.join(", ")}`);

const journal = await openJournal(file, {
  model: model.name,
  side,
  set: createHash("sha256").update(text).digest("hex"),
});
const entries = new Map(journal.entries);

/** Neither side may read the web, so that a rerun sees the same data. */
const pages: Providers["pages"] = {
  read: () => Promise.reject(new StepError("This app cannot read web pages.", { code: "missing_setting" })),
};

const opened = new Map<string, { engine: Engine; world: World; data: string }>();
for (const name of new Set(cases.filter(({ id }) => !entries.has(id)).map(({ world }) => world))) {
  const world = WORLDS[name] as World;
  const common = { model: logged(model), providers: { pages }, limits: LIMITS, env: SETTINGS };
  const engine = await createEngine({ ...common, ...(await world.options(dataFolder)) });
  opened.set(name, { engine, world, data: side === "loop" ? await world.describe(engine) : "" });
}

async function hold(each: Case & { world: string }, log: CallLog): Promise<Entry | string> {
  const parts = opened.get(each.world);
  if (!parts || each.gold.kind !== "conversation") return "It is no conversation.";
  const { engine, world, data } = parts;
  const asked = { ...each, options: { ...PRESENT, instructions: world.about, ...each.options } };
  if (side === "stepline")
    return converse(asked, each.gold, (question, options) =>
      log.turn(() => model.inTurn(() => engine.ask(question, options))),
    );
  const run = (program: string, options: AskOptions) => model.inTurn(() => engine.run(program, options));
  return converseInLoop(asked, each.gold, { engine, data, run, log }).catch(messageOf);
}

const unanswered = await runAll(cases, { concurrency }, async (each) => {
  if (entries.has(each.id)) return undefined;
  const log = new CallLog({ repeatsAreFree: side === "loop" });
  const outcome = await hold(each, log);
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
for (const { engine } of opened.values()) await engine.close();
await model.close?.();
