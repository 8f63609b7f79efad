import type { Prompter } from "../prompts/prompter.ts";
import type { Request } from "../prompts/request-text.ts";
import type { Run } from "../runtime/executing/run.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import { planAgents } from "./agents/plan-agents.ts";
import { callsInAgents, planAuto } from "./auto.ts";
import { Planning } from "./planning.ts";
import { planProgram } from "./program.ts";
import type { Reuse } from "./reuse/reuse.ts";
import { planStepwise } from "./stepwise.ts";

const PLANNERS = { auto: planAuto, program: planProgram, stepwise: planStepwise, agents: planAgents };

interface Shortcuts {
  readonly reuse?: Reuse;
  /** Starts what the program is likely to need, so that it loads while the model thinks. Returns how to call that off. */
  readonly warm?: (run: Run) => () => void;
}

/** Has a model write a program for the request, and runs it. Rejects only on the caller's abort. */
export async function plan(
  strategy: keyof typeof PLANNERS,
  run: Run,
  asked: Request,
  prompter: Prompter,
  { reuse, warm }: Shortcuts = {},
): Promise<Conclusion> {
  const request = { ...asked, mayLook: strategy === "auto" && !callsInAgents(asked) };
  let planning = new Planning(run, request, prompter);
  try {
    const reuser = strategy === "auto" ? reuse : undefined;
    const reused = await reuser?.answer(planning);
    if (reused) return request.mayLook ? await planAuto(planning, reused) : reused;
    const focused = await prompter.focus(request, run);
    if (focused) planning = new Planning(run, focused.request, focused.prompter);
    const stopWarming = warm?.(run);
    const conclusion = await PLANNERS[strategy](planning).finally(stopWarming);
    await reuser?.learn(planning, conclusion);
    return conclusion;
  } catch (error) {
    return planning.fail(error);
  }
}
