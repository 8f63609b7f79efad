// Execution accuracy on Spider of the model that the settings name, with reuse off. A stopped run resumes.
// Usage: npx tsx bench/spider.ts JOURNAL_FOLDER DATA_FOLDER --variants plain,auto [--limit N] [--misses] [--share FOLDER]
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { configure } from "../src/config.ts";
import { assembleEngine, type Engine } from "../src/engine/index.ts";
import { wilson } from "../src/evaluation/intervals.ts";
import { type Entry, openJournal } from "../src/evaluation/journal.ts";
import { entryOf, outageOf } from "../src/evaluation/score.ts";
import type { AskOptions } from "../src/options.ts";
import { modelFromSettings } from "../src/providers/model/from-settings.ts";
import type { Result } from "../src/runtime/results/result.ts";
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
  options: { variants: { ...text, default: "plain,auto" }, limit: text, share: text, misses: { type: "boolean" } },
});
const [journals = "", data = ""] = positionals;
const own = modelFromSettings(process.env, { embedded: true });
if (!data || !own) throw new Error("Name a folder for the journals, then the folder of spider-dev.jsonl.");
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
      limits: { deadlineMs: 1_800_000 },
      env: { ...process.env, STEPLINE_REUSE: "off" },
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

async function measure(name: string, variant: Variant, questions: readonly SpiderQuestion[]): Promise<Entry[]> {
  const journal = await openJournal(join(journals, `spider.${name}.jsonl`), { model: model.name, variant: name });
  const entries: Entry[] = [];
  const engines = new Map<string, Engine>();
  for (const each of questions) {
    const { id, db, question } = each;
    let entry = journal.entries.get(id);
    if (!entry) {
      const engine = engines.get(db) ?? (await openEngine(db, variant));
      engines.set(db, engine);
      const started = performance.now();
      const result = await (variant.options ? engine.ask(question, variant.options) : askPlainly(engine, each));
      const gold = { kind: "general", expect: {} } as const;
      const outage = outageOf(gold, result);
      // A query that exhausts SQLite's memory is the model's miss.
      if (outage !== undefined && !outage.startsWith(`The source ${db}`))
        throw new Error(`${id} has no answer, so run this again: ${outage}`);
      entry = {
        ...entryOf({ id, question, options: {}, gold }, result, performance.now() - started),
        score: Number(givesGoldRows(result, each)),
        reason: result.error?.message,
      };
      await journal.add(entry);
    }
    entries.push(entry);
    if (flags.misses && entry.score === 0)
      console.log(`Miss ${id}: ${question}\n  gold ${each.sql}\n  ran  ${entry.program}\n  got  ${entry.predicted}`);
  }
  await Promise.all([...engines.values()].map((engine) => engine.close()));
  return entries;
}

const questions = sample(Number(flags.limit ?? all.length));
const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
const right = (entries: readonly Entry[]): number => entries.filter(({ score }) => score === 1).length;
console.log(`${model.name}, ${questions.length} questions, ${questions.filter(hasJoin).length} with a join`);
console.log("| Variant | Right (95% interval) | Right with a join | Calls | Tokens in | Tokens out |");
for (const name of names) {
  const entries = await measure(name, VARIANTS[name] ?? {}, questions);
  const { value, low, high } = wilson(right(entries), entries.length);
  const mean = (field: keyof Entry["usage"]): number =>
    entries.reduce((sum, { usage }) => sum + usage[field], 0) / entries.length;
  const joined = entries.filter(({ id }) => questions.some((each) => each.id === id && hasJoin(each)));
  const cells = [
    name,
    `${percent(value)} (${percent(low)} to ${percent(high)})`,
    `${right(joined)} of ${joined.length}`,
    mean("modelCalls").toFixed(2),
    mean("inputTokens").toFixed(0),
    mean("outputTokens").toFixed(0),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
await own.close?.();
