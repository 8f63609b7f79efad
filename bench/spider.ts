// Execution accuracy on Spider of the model that the settings name, with reuse off. A stopped run resumes.
// Usage: npx tsx bench/spider.ts JOURNAL_FOLDER DATA_FOLDER --variants plain,auto [--limit N] [--misses] [--share FOLDER]
//   [--concurrency N]
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { configure } from "../src/config.ts";
import { assembleEngine, type Engine } from "../src/engine/index.ts";
import { openJournal } from "../src/evaluation/journal.ts";
import { runAll } from "../src/evaluation/run-all.ts";
import { entryOf, outageOf } from "../src/evaluation/score.ts";
import type { AskOptions } from "../src/options.ts";
import type { Result } from "../src/runtime/results/result.ts";
import { benchModel, LIMITS, mapRuns, PRESENT, SETTINGS } from "./bench-model.ts";
import { figuresTable, type Measured } from "./figures.ts";
import { sharingReplies } from "./shared-replies.ts";
import {
  createStatement,
  csvRows,
  givesGoldRows,
  queryProgram,
  readSpider,
  type SpiderQuestion,
  sqliteSource,
} from "./spider-data.ts";

interface Variant {
  /** Without them, one plain text-to-SQL prompt. */
  readonly options?: AskOptions;
  readonly examples?: number;
}

const VARIANTS: Readonly<Record<string, Variant>> = {
  plain: {},
  program: { options: { strategy: "program" } },
  auto: { options: { strategy: "auto" } },
  stepwise: { options: { strategy: "stepwise" } },
  agents: { options: { strategy: "agents", scheduler: "finite-state" } },
  "round-robin": { options: { strategy: "agents", scheduler: "round-robin" } },
  "model-chosen": { options: { strategy: "agents", scheduler: "model-chosen" } },
  "examples-0": { options: { strategy: "program" }, examples: 0 },
  "examples-2": { options: { strategy: "program" }, examples: 2 },
  "examples-5": { options: { strategy: "program" }, examples: 5 },
};

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    variants: { ...text, default: "plain,auto" },
    limit: text,
    concurrency: { ...text, default: "1" },
    share: text,
    misses: { type: "boolean" },
  },
});
const [journals = "", data = ""] = positionals;
const concurrency = Number(flags.concurrency);
const own = benchModel(concurrency);
if (!data) throw new Error("Name a folder for the journals, then the folder of spider-dev.jsonl.");
const names = flags.variants.split(",");
if (names.some((name) => !VARIANTS[name])) throw new Error(`The variants are ${Object.keys(VARIANTS).join(", ")}.`);
mkdirSync(journals, { recursive: true });
const model = flags.share ? sharingReplies(own, flags.share) : own;
const { schemas, questions: all } = readSpider(data);
const urls = new Map(
  Object.entries(schemas).map(([db, tables]) => [db, sqliteSource(tables, (table) => csvRows(data, db, table))]),
);

const hasJoin = ({ sql }: SpiderQuestion): boolean => /\bjoin\b/i.test(sql);

/** A fixed shuffle in which questions with and without a join take turns, so a smaller limit gives a subset. */
function sample(limit: number): SpiderQuestion[] {
  const hash = ({ id }: SpiderQuestion): string => createHash("sha256").update(id).digest("hex");
  const shuffled = all.toSorted((a, b) => (hash(a) < hash(b) ? -1 : 1));
  const kinds = [shuffled.filter(hasJoin), shuffled.filter((each) => !hasJoin(each))];
  return shuffled.flatMap((_, index) => kinds.flatMap((kind) => kind[index] ?? [])).slice(0, limit);
}

async function openEngine(db: string, { examples }: Variant): Promise<Engine> {
  const parts = await configure(
    {
      model,
      sources: { [db]: urls.get(db) ?? "" },
      limits: LIMITS,
      env: SETTINGS,
    },
    { embedded: false },
  );
  if (examples !== undefined) {
    const library = await parts.exampleCache.library();
    const search = library.search.bind(library);
    library.search = async (question, options) =>
      examples === 0 ? [] : search(question, { ...options, limit: examples });
  }
  return assembleEngine(parts);
}

async function askPlainly(engine: Engine, { db, question }: SpiderQuestion): Promise<Result> {
  const reply = await model.generate({
    messages: [
      { role: "system", content: "Write one SQLite query that answers the question. Reply with only the SQL." },
      { role: "user", content: `${schemas[db]?.map(createStatement).join("\n")}\n\nQuestion: ${question}` },
    ],
    maxTokens: 600,
  });
  const said = reply.text.split("</think>").at(-1) ?? "";
  const sql = [...said.matchAll(/```(?:sql\w*)?([\s\S]*?)```/gi)].at(-1)?.[1] ?? said;
  const result = await engine.run(queryProgram(db, sql.trim()));
  return { ...result, usage: { ...result.usage, ...reply.usage, modelCalls: 1 } };
}

const questions = sample(Number(flags.limit ?? all.length));
const engines = new Map<string, Promise<Engine>>();

function engineFor(db: string, variant: Variant): Promise<Engine> {
  const key = `${db} ${variant.examples}`;
  const engine = engines.get(key) ?? openEngine(db, variant);
  engines.set(key, engine);
  return engine;
}

async function measure(name: string, variant: Variant): Promise<Measured> {
  const journal = await openJournal(join(journals, `spider.${name}.jsonl`), { model: model.name, variant: name });
  const recorded = new Map(journal.entries);
  const unanswered = await runAll(questions, { concurrency }, async (each) => {
    const { id, db, question } = each;
    if (recorded.has(id)) return undefined;
    const engine = await engineFor(db, variant);
    const started = performance.now();
    const result = await own.inTurn(() =>
      variant.options ? engine.ask(question, { ...PRESENT, ...variant.options }) : askPlainly(engine, each),
    );
    const gold = { kind: "general", expect: {} } as const;
    const outage = outageOf(gold, result);
    // A query that exhausts SQLite's memory is the model's miss.
    if (outage !== undefined && !outage.startsWith(`The source ${db}`)) return outage;
    const entry = {
      ...entryOf({ id, gold }, result, performance.now() - started),
      score: Number(givesGoldRows(result, each)),
      reason: result.error?.message,
    };
    await journal.add(entry);
    recorded.set(id, entry);
    return undefined;
  });
  for (const { id, reason } of unanswered) console.log(`Unanswered ${id}, ${name}: ${reason}`);
  if (unanswered.length > 0) process.exitCode = 1;
  for (const { id, question, sql } of flags.misses ? questions : []) {
    const entry = recorded.get(id);
    if (entry?.score === 0)
      console.log(
        `Miss ${id}, ${name}: ${question}\n  gold ${sql}\n  ran  ${entry.program}\n  got  ${entry.predicted}`,
      );
  }
  const entries = questions.flatMap(({ id }) => recorded.get(id) ?? []);
  return { set: "Spider", variant: name, asked: questions.length, entries, isBaseline: !variant.options };
}

const runs = await mapRuns(names, concurrency, (name) => measure(name, VARIANTS[name] ?? {}));
const joins = new Set(questions.filter(hasJoin).map(({ id }) => id));
const withJoins = runs.map((run) => ({
  ...run,
  set: "Those with a join",
  asked: joins.size,
  entries: run.entries.filter(({ id }) => joins.has(id)),
}));
console.log(`${model.name}\n${figuresTable([...runs, ...withJoins])}`);
for (const engine of engines.values()) await (await engine).close();
await own.close?.();
