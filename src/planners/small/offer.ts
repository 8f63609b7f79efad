import { StepIndex, topicOf } from "../../prompts/step-index.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { Signature } from "../../runtime/steps/signature.ts";
import type { Example } from "../../runtime/steps/step.ts";
import type { Planning } from "../planning.ts";
import { candidatesFor, chooseExamples, mayStopWith, outlookOf, speaksToAnyone, termsOf } from "./choose-examples.ts";
import { declines, jobOf, measuredRows, onlyWords, takesQuery } from "./jobs.ts";
import type { Reading } from "./reading.ts";

/** How the examples use a step. */
interface Shown {
  readonly given: ReadonlySet<string>;
  /** The arguments given in examples that have a telling word in common with the question. */
  readonly pointed: ReadonlySet<string>;
  /** Whether it ever comes after another line. */
  readonly follows: boolean;
}

/** The steps and examples that bear on one question. */
export interface Offer {
  readonly steps: readonly Signature[];
  /** The step that adds distances to a table. */
  readonly measurer: Signature | undefined;
  /** The best first. */
  readonly examples: readonly Example[];
  /** By the step's name. */
  readonly shown: ReadonlyMap<string, Shown>;
  /** The built-in reasons for declining, which are sounder than a small model's own. */
  readonly reasons: readonly string[];
  /** The names of the caller's own steps. */
  readonly added: ReadonlySet<string>;
}

const ADDED_STEPS = 3;

export async function offerFor(planning: Planning, reading: Reading, tableCount: number): Promise<Offer> {
  const { run, request, prompter } = planning;
  const outlook = outlookOf(reading, tableCount);
  const candidates = await candidatesFor(planning, reading, outlook);
  const chosen = chooseExamples(candidates, reading, outlook);
  // A follow-up may call for the last turn's steps again.
  const last = request.history.at(-1)?.program;
  const shown = shownIn([...chosen, { lines: last ? planning.check(last).lines : [], isPointed: false }]);

  const steps = [...prompter.offered.values()].filter((signature) => !onlyWords(signature));
  const own = steps.filter(({ step }) => run.services.addedSteps?.has(step.name));
  const byWords = new StepIndex(own).search(topicOf(request.question)).slice(0, ADDED_STEPS);
  const terms = termsOf(reading.rest);
  const bears = (signature: Signature): boolean => {
    const { name, stops, specialized } = signature.step;
    if (jobOf(signature) || shown.has(name) || byWords.includes(name)) return true;
    // Words cannot tell what a step is for in a question of another language, so a few are always there.
    if (own.includes(signature)) return own.length <= ADDED_STEPS && outlook.jobs.size === 0;
    if (stops) return mayStopWith(signature, outlook);
    if (takesQuery(signature)) return Boolean(run.services.sources?.length);
    return specialized === true && terms.includes(name.toLowerCase());
  };
  return {
    steps: steps.filter(bears),
    measurer: steps.find(measuredRows),
    examples: chosen.map(({ example, lines }) => prompter.asShown(example, lines, run)),
    shown,
    reasons: candidates
      .filter((each) => each.isBuiltIn && speaksToAnyone(each, reading))
      .flatMap(({ lines }) => lines.filter(({ signature }) => declines(signature)))
      .map((line) => String(line.arguments[0]?.literal)),
    added: new Set(own.map(({ step }) => step.name)),
  };
}

function shownIn(programs: readonly { lines: readonly CheckedLine[]; isPointed: boolean }[]): Map<string, Shown> {
  const shown = new Map<string, Shown>();
  for (const { lines, isPointed } of programs) {
    for (const [index, { call }] of lines.entries()) {
      const { given = [], pointed = [], follows = false } = shown.get(call.step) ?? {};
      const names = call.arguments.map(({ name }) => name);
      shown.set(call.step, {
        given: new Set([...given, ...names]),
        pointed: new Set([...pointed, ...(isPointed ? names : [])]),
        follows: follows || index > 0,
      });
    }
  }
  return shown;
}
