import { dirname } from "node:path";
import type { Configuration } from "../config.ts";
import type { Engine } from "../engine/index.ts";
import { evaluate, parseCases, requireKnownSteps, summaryText } from "../evaluation/index.ts";
import { readText } from "./files.ts";
import { type Flags, readOptionsOf } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { EXIT, interruption, ProgressBar, print, printJson } from "./terminal.ts";

interface EvalFlags extends Flags {
  readonly journal?: string;
  readonly limit?: number;
  readonly concurrency?: number;
}

export function modelSetup({ services, settings, reuse }: Configuration): Record<string, string | undefined> {
  const { STEPLINE_MODEL, STEPLINE_GRAMMAR, STEPLINE_EMBEDDING_MODEL, OPENAI_BASE_URL } = settings;
  // A local server answers with the model that it has loaded, so without a name only its address tells them apart.
  const server = !STEPLINE_MODEL && OPENAI_BASE_URL ? new URL(OPENAI_BASE_URL).host : undefined;
  return {
    model: services.model?.name,
    server,
    grammar: STEPLINE_GRAMMAR,
    reasoning: settings.STEPLINE_REASONING,
    embedder: STEPLINE_EMBEDDING_MODEL,
    reuse: reuse && settings.STEPLINE_REUSE,
  };
}

export async function evaluateSet(file: string, flags: EvalFlags): Promise<void> {
  const cases = parseCases(await readText(file));
  const { strategy = "auto", scheduler, maxRounds, table, places, area, steps, config } = flags;
  const measure = async (engine: Engine, configuration: Configuration): Promise<void> => {
    requireKnownSteps(cases, engine.steps());
    // Only their names, since an address may hold a password.
    const sources = flags.source && configuration.sources.map(({ name }) => name);
    const setup = {
      ...modelSetup(configuration),
      strategy,
      scheduler,
      maxRounds,
      table,
      places,
      area,
      steps,
      sources,
      config,
      ...readOptionsOf(flags),
    };
    const signal = interruption();
    const bar = new ProgressBar();
    const summary = await evaluate(cases, {
      answer: (question, options) => engine.ask(question, { ...options, strategy, scheduler, maxRounds }),
      journal: flags.journal === undefined ? undefined : { file: flags.journal, setup },
      limit: flags.limit,
      concurrency: flags.concurrency,
      location: flags.near,
      folder: dirname(file),
      signal,
      onProgress: ({ done, total, meanScore }) =>
        bar.update(
          done,
          total,
          `${done} of ${total}${meanScore === undefined ? "" : `, mean score ${meanScore.toFixed(2)}`}`,
        ),
    });
    if (summary.answered < summary.cases) {
      if (process.stderr.isTTY) bar.update(1, 1, "");
      process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.failed;
    }
    if (flags.json) printJson(summary);
    else print(summaryText(summary));
  };
  // A reused program says nothing about the model that is being measured.
  await withEngine(flags, measure, { STEPLINE_REUSE: "off" });
}
