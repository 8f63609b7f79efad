import { z } from "zod";
import {
  type AskOptions,
  askOptionsSchema,
  questionSchema,
  type RunOptions,
  runOptionsSchema,
  validate,
} from "../options.ts";
import { checkProgram } from "../runtime/checking/checker.ts";
import { OptionsError } from "../runtime/errors.ts";
import { Meter } from "../runtime/executing/meter.ts";
import { Run, type RunInput, type Services } from "../runtime/executing/run.ts";
import { runProgram } from "../runtime/executing/run-program.ts";
import { detectLanguage, programLanguage } from "../runtime/language.ts";
import { once } from "../runtime/once.ts";
import { buildResult, type Conclusion } from "../runtime/results/build-result.ts";
import type { Result } from "../runtime/results/result.ts";
import { describeSteps } from "../runtime/steps/step-info.ts";
import { manageExamples } from "../saved/examples.ts";
import { managePrograms, saveSchema } from "../saved/programs.ts";
import { manageStore } from "../saved/whole-store.ts";
import type { Engine } from "./engine.ts";
import { withInheritance } from "./inheritance.ts";
import { openFiles } from "./opened-files.ts";
import type { EngineParts, LoadedTables } from "./parts.ts";
import { createPlanner } from "./planner.ts";
import { offerPlaces, startOf } from "./run-start.ts";

/** Question in, Result out, over all the sources in `parts`. */
export function createCore(parts: EngineParts): Engine {
  const { published, exampleCache, loadTables } = parts;
  const plan = createPlanner(parts);
  let closed = false;
  let localZone: string | undefined;

  async function withTables<T>(options: RunOptions, use: (loaded: LoadedTables) => Promise<T> | T): Promise<T> {
    if (closed) throw new OptionsError("The engine has been closed.");
    options.signal?.throwIfAborted();
    const { tables, opened } = await openFiles(options, published.services.registry);
    const loaded = await loadTables(tables, options.signal, options.access?.payer);
    try {
      options.signal?.throwIfAborted();
      return await use({ ...loaded, opened });
    } finally {
      await loaded.session?.close();
    }
  }

  function answer(
    text: string,
    question: string | undefined,
    options: AskOptions,
    work: (run: Run) => Promise<Conclusion>,
    chosen?: Services,
  ): Promise<Result> {
    localZone ??= Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
    const timezone = options.timezone ?? localZone;
    return withTables(options, async (loaded) => {
      const { services, warnings: stale } = chosen ? { services: chosen, warnings: [] } : await published.current();
      options.signal?.throwIfAborted();
      const { variables, earlier, now, warnings } = startOf(question, { ...options, timezone }, loaded);
      offerPlaces(variables, services);
      const input: RunInput = {
        variables,
        earlier,
        now,
        timezone,
        language:
          options.language?.split(/[-_]/)[0]?.toLowerCase() ?? (question ? detectLanguage : programLanguage)(text),
        trustedText: question && [question, ...(options.history ?? []).map((turn) => turn.question)].join("\n"),
        signal: options.signal,
        onEvent: options.onEvent,
        traceArguments: options.traceArguments,
        allRows: options.allRows,
        meter: new Meter(options.access?.payer),
        sql: loaded.session,
      };
      const run = new Run(services, input);
      run.warnings.push(...warnings, ...stale);
      try {
        return await run.budget.meter.run(question ? "ask" : "run", async () =>
          withInheritance(await buildResult(run, await work(run)), earlier),
        );
      } finally {
        await run.close();
      }
    });
  }

  const programs = managePrograms(published, (program, options, work) => answer(program, undefined, options, work));
  const suggester = once(async () => {
    const { Suggester } = await import("./suggest/suggester.ts");
    return new Suggester(
      parts,
      (services) => (text, options, work) => answer(text, undefined, options, work, services),
    );
  });

  return {
    async ask(asked, options = {}) {
      const question = validate(questionSchema, asked, "question");
      validate(askOptionsSchema, options, "options");
      return answer(question, question, options, (run) => plan(question, options, run));
    },
    async run(program, options = {}) {
      validate(z.string(), program, "program");
      validate(runOptionsSchema, options, "options");
      return answer(program, undefined, options, (run) => runProgram(run, program));
    },
    async check(program, options = {}) {
      validate(z.string(), program, "program");
      validate(runOptionsSchema, options, "options");
      return withTables(options, async (loaded) => {
        const { services } = await published.current();
        const { variables } = startOf("", options, loaded);
        offerPlaces(variables, services);
        return { diagnostics: checkProgram(program, services.registry, variables).diagnostics };
      });
    },
    async suggest(options = {}) {
      if (closed) throw new OptionsError("The engine has been closed.");
      return (await suggester()).suggest(options);
    },
    steps: () => describeSteps(published.services),
    examples: manageExamples(
      published,
      exampleCache,
      (tables) => withTables({ tables }, (loaded) => loaded.tables),
      parts.reuse !== undefined,
    ),
    store: manageStore(published),
    programs: {
      ...programs,
      async save(name, definition) {
        const { triggers } = validate(saveSchema, definition, "definition");
        if (triggers?.length) await (await import("./suggest/hours.ts")).checkHours(triggers);
        return programs.save(name, definition);
      },
    },
    async close() {
      closed = true;
      await parts.close();
    },
  };
}
