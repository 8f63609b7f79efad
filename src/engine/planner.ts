import type { AskOptions } from "../options.ts";
import type { Reuse } from "../planners/reuse/reuse.ts";
import type { Prompter } from "../prompts/prompter.ts";
import { StoreError } from "../runtime/errors.ts";
import type { Run, Services } from "../runtime/executing/run.ts";
import { once } from "../runtime/once.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import type { EngineParts } from "./parts.ts";

type Planner = (question: string, options: AskOptions, run: Run) => Promise<Conclusion>;

// `import()` is slow even for a module that is loaded.
const loadPlanners = once(() => Promise.all([import("../prompts/prompter.ts"), import("../planners/plan.ts")]));

/** Loads the planners at the first question, and keeps what they share between questions. */
export function createPlanner({ exampleCache, allowWrites, reuse, warm }: EngineParts): Planner {
  let reuser: Reuse | undefined;
  // A prompter lasts until a program is published or withdrawn.
  const prompters = new WeakMap<Services, Prompter>();

  return async (question, options, run) => {
    const [{ Prompter }, { plan }] = await loadPlanners();
    await exampleCache.refresh().catch((error: unknown) => {
      // `published.current` warns of a store that is unavailable.
      if (!(error instanceof StoreError)) throw error;
    });
    const library = await exampleCache.library();
    const prompter = prompters.get(run.services) ?? new Prompter(run.services, library, allowWrites);
    prompters.set(run.services, prompter);
    if (reuse && !reuser) {
      const { Reuse } = await import("../planners/reuse/reuse.ts");
      reuser ??= new Reuse(library, reuse);
    }
    const { strategy = "auto", history = [], eager = true } = options;
    return plan(strategy, run, { ...options, question, history, eager }, prompter, { warm, reuse: reuser });
  };
}
