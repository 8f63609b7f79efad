// Accuracy of the model that the settings name, under each variant, with reuse off. A stopped run resumes.
// Usage: npx tsx bench/accuracy.ts JOURNAL_FOLDER SET.jsonl --variants auto,direct [--limit N] [--misses] [--share FOLDER]
//   [--concurrency N] [--table NAME=FILE] [--source NAME=URL] [--places FILE] [--near LAT,LNG] [--plans-only]
// With a concurrency above 1, every set and variant runs at once, and the times mean nothing.
import { mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { configure } from "../src/config.ts";
import { assembleEngine, type Engine } from "../src/engine/index.ts";
import { type Case, evaluate, parseCases, summaryText } from "../src/evaluation/index.ts";
import { readJournal } from "../src/evaluation/journal.ts";
import type { AskOptions } from "../src/options.ts";
import type { ExampleLibrary } from "../src/prompts/example-library.ts";
import type { Providers } from "../src/providers/providers.ts";
import { StepError } from "../src/runtime/errors.ts";
import type { Model } from "../src/runtime/model/model.ts";
import { benchModel, LIMITS, mapRuns, PRESENT, SETTINGS } from "./bench-model.ts";
import { askDirectly } from "./direct.ts";
import { figuresTable, type Measured } from "./figures.ts";
import { sharingReplies } from "./shared-replies.ts";

interface Variant {
  /** Without it, the direct prompt. */
  readonly strategy?: AskOptions["strategy"];
  /** The direct prompt gets as many tokens as `auto` spent on the question, in an earlier run. */
  readonly isBudgeted?: boolean;
  readonly model?: (model: Model) => Model;
  readonly search?: (search: ExampleLibrary["search"]) => ExampleLibrary["search"];
}

const VARIANTS: Readonly<Record<string, Variant>> = {
  auto: { strategy: "auto" },
  program: { strategy: "program" },
  stepwise: { strategy: "stepwise" },
  agents: { strategy: "agents" },
  direct: {},
  "direct-same-budget": { isBudgeted: true },
  "no-grammar": {
    strategy: "program",
    model: (model) => ({ ...model, generate: (request) => model.generate({ ...request, grammar: undefined }) }),
  },
  // As many examples, but the same for every question.
  "no-retrieval": { strategy: "program", search: (search) => (_question, options) => search("", options) },
};

/** A prompt can give names and figures, but no map, status or plan. */
function suitsDirectPrompt({ gold }: Case): boolean {
  if (gold.kind === "general") return gold.expect.answers !== undefined && !gold.expect.places;
  return gold.kind !== "planning" && gold.kind !== "conversation";
}

/** For sets that judge only the plan: every step is offered, and whatever it asks of a provider is refused. */
function refusingProviders(): Partial<Providers> {
  const refuse = (): never => {
    throw new StepError("Only the plan is measured.", { code: "provider_failed" });
  };
  const provider = new Proxy({}, { get: (_, key) => (key === "then" ? undefined : refuse) });
  return Object.fromEntries(["search", "pages", "places", "restaurants", "hotels"].map((name) => [name, provider]));
}

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    variants: { ...text, default: "auto" },
    limit: text,
    concurrency: { ...text, default: "1" },
    table: text,
    source: text,
    places: text,
    near: text,
    share: text,
    "plans-only": { type: "boolean" },
    misses: { type: "boolean" },
  },
});
const [folder, ...sets] = positionals;
if (!folder || sets.length === 0) throw new Error("Name a folder for the journals, then the sets.");
const names = flags.variants.split(",");
if (names.some((name) => !VARIANTS[name])) throw new Error(`The variants are ${Object.keys(VARIANTS).join(", ")}.`);
mkdirSync(folder, { recursive: true });
const concurrency = Number(flags.concurrency);
const own = benchModel(concurrency);
const model = flags.share ? sharingReplies(own, flags.share) : own;
const [lat, lng] = flags.near?.split(",").map(Number) ?? [];
const [tableName, path = ""] = flags.table?.split(/=(.*)/) ?? [];
const [sourceName, url = ""] = flags.source?.split(/=(.*)/) ?? [];

async function openEngine(variant: Variant): Promise<Engine> {
  const parts = await configure(
    {
      model: variant.model?.(model) ?? model,
      tables: tableName ? { [tableName]: { path } } : {},
      sources: sourceName ? { [sourceName]: url } : {},
      places: flags.places ? [{ path: flags.places }] : [],
      providers: flags["plans-only"] ? refusingProviders() : {},
      limits: LIMITS,
      env: SETTINGS,
    },
    { embedded: false },
  );
  const library = await parts.exampleCache.library();
  if (variant.search) library.search = variant.search(library.search.bind(library));
  return assembleEngine(parts);
}

const sharedEngine = await openEngine({});
const journalOf = (set: string, name: string): string => join(folder, `${basename(set, ".jsonl")}.${name}.jsonl`);

async function measure(set: string, name: string, variant: Variant): Promise<Measured> {
  const { strategy, isBudgeted } = variant;
  const engine = variant.model || variant.search ? await openEngine(variant) : sharedEngine;
  const cases = parseCases(readFileSync(set, "utf8")).filter((each) => strategy || suitsDirectPrompt(each));
  const asked = cases.slice(0, flags.limit ? Number(flags.limit) : undefined);
  const spent = isBudgeted ? await readJournal(journalOf(set, "auto")) : undefined;
  const budgetOf = (question: string, options: AskOptions): number | undefined => {
    const rowsOf = ({ tables }: AskOptions): unknown => Object(tables?.T).rows;
    const { id = "" } =
      asked.find((each) => each.question === question && rowsOf(each.options) === rowsOf(options)) ?? {};
    const usage = spent?.get(id)?.usage;
    if (spent && !usage) throw new Error(`Run auto first: it has not answered ${id}.`);
    return usage && usage.inputTokens + usage.outputTokens;
  };
  const summary = await evaluate(cases, {
    answer: (question, options) =>
      own.inTurn(() =>
        strategy
          ? engine.ask(question, { ...PRESENT, ...options, strategy })
          : askDirectly({ engine, model }, question, options, budgetOf(question, options)),
      ),
    journal: { file: journalOf(set, name), setup: { model: model.name, variant: name } },
    limit: asked.length,
    concurrency,
    location: lat === undefined || lng === undefined ? undefined : { lat, lng },
    folder: dirname(set),
  });
  console.log(`== ${basename(set)}, ${name}, ${model.name}\n${summaryText(summary, { misses: !!flags.misses })}\n`);
  if (summary.answered < summary.cases) process.exitCode = 1;
  if (engine !== sharedEngine) await engine.close();
  const recorded = await readJournal(journalOf(set, name));
  const entries = asked.flatMap(({ id }) => recorded.get(id) ?? []);
  return { set: basename(set, ".jsonl"), variant: name, asked: asked.length, entries, isBaseline: !strategy };
}

const runs = sets.flatMap((set) => names.map((name) => ({ set, name })));
console.log(
  figuresTable(await mapRuns(runs, concurrency, ({ set, name }) => measure(set, name, VARIANTS[name] ?? {}))),
);
await sharedEngine.close();
await own.close?.();
