// Accuracy of the model that the settings name, under each variant, with reuse off. A stopped run resumes.
// Usage: npx tsx bench/accuracy.ts JOURNAL_FOLDER SET.jsonl --variants auto,direct [--limit N] [--misses] [--share FOLDER]
//   [--places FILE] [--near LAT,LNG] [--plans-only]
import { mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { configure } from "../src/config.ts";
import { assembleEngine, type Engine } from "../src/engine/index.ts";
import { evaluate, parseCases, summaryText } from "../src/evaluation/index.ts";
import type { AskOptions } from "../src/options.ts";
import type { ExampleLibrary } from "../src/prompts/example-library.ts";
import { modelFromSettings } from "../src/providers/model/from-settings.ts";
import type { Providers } from "../src/providers/providers.ts";
import { StepError } from "../src/runtime/errors.ts";
import type { Model } from "../src/runtime/model/model.ts";
import type { Result } from "../src/runtime/results/result.ts";
import { sharingReplies } from "./shared-replies.ts";

interface Variant {
  readonly ask?: (engine: Engine, question: string, options: AskOptions) => Promise<Result>;
  readonly model?: (model: Model) => Model;
  readonly search?: (search: ExampleLibrary["search"]) => ExampleLibrary["search"];
}

const planner = (strategy: AskOptions["strategy"]): Variant => ({
  ask: (engine, question, options) => engine.ask(question, { ...options, strategy }),
});

const VARIANTS: Readonly<Record<string, Variant>> = {
  auto: {},
  program: planner("program"),
  stepwise: planner("stepwise"),
  // One prompt with the whole table, and no program.
  direct: {
    ask: (engine, Q, { tables, answerForm }) =>
      engine.run(`A=ANSWER(question=Q, data=T, form="${answerForm}")`, { tables, variables: { Q } }),
  },
  "no-grammar": {
    ...planner("program"),
    model: (model) => ({ ...model, generate: (request) => model.generate({ ...request, grammar: undefined }) }),
  },
  // As many examples, but the same for every question.
  "no-retrieval": { ...planner("program"), search: (search) => (_question, options) => search("", options) },
};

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
    places: text,
    near: text,
    share: text,
    "plans-only": { type: "boolean" },
    misses: { type: "boolean" },
  },
});
const [folder, ...sets] = positionals;
const own = modelFromSettings(process.env, { embedded: true });
if (!folder || sets.length === 0 || !own) throw new Error("Name a folder for the journals, then the sets.");
for (const path of [folder, flags.share ?? folder]) mkdirSync(path, { recursive: true });
const model = flags.share ? sharingReplies(own, flags.share) : own;
const [lat, lng] = flags.near?.split(",").map(Number) ?? [];

for (const set of sets) {
  for (const name of flags.variants.split(",")) {
    const variant = VARIANTS[name];
    if (!variant) throw new Error(`The variants are ${Object.keys(VARIANTS).join(", ")}.`);
    const parts = await configure(
      {
        model: variant.model?.(model) ?? model,
        places: flags.places ? [{ path: flags.places }] : [],
        providers: flags["plans-only"] ? refusingProviders() : {},
        limits: { deadlineMs: 1_800_000 },
        env: { ...process.env, STEPLINE_REUSE: "off" },
      },
      { embedded: false },
    );
    const library = await parts.exampleCache.library();
    if (variant.search) library.search = variant.search(library.search.bind(library));
    const engine = assembleEngine(parts);
    const summary = await evaluate(parseCases(readFileSync(set, "utf8")), {
      answer: (question, options) => variant.ask?.(engine, question, options) ?? engine.ask(question, options),
      journal: {
        file: join(folder, `${basename(set, ".jsonl")}.${name}.jsonl`),
        setup: { model: model.name, variant: name },
      },
      limit: flags.limit ? Number(flags.limit) : undefined,
      location: lat === undefined || lng === undefined ? undefined : { lat, lng },
      folder: dirname(set),
    });
    console.log(
      `== ${basename(set)}, ${name}, ${model.name}\n${summaryText(summary, { misses: flags.misses === true })}\n`,
    );
    await engine.close();
  }
}
await own.close?.();
