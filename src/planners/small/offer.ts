import { StepIndex, topicOf } from "../../prompts/step-index.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { Signature } from "../../runtime/steps/signature.ts";
import type { Example } from "../../runtime/steps/step.ts";
import type { Planning } from "../planning.ts";
import { type Candidate, candidatesFor, chooseExamples, mayStopWith, outlookOf } from "./choose-examples.ts";
import { jobOf, measuredRows, onlyWords } from "./jobs.ts";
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
}

/** Nothing if one of the caller's own steps bears on the question, since the rules cannot tell what it is for. */
export async function offerFor(planning: Planning, reading: Reading, tableCount: number): Promise<Offer | undefined> {
  const { run, request, prompter } = planning;
  const outlook = outlookOf(reading, tableCount);
  const candidates = await candidatesFor(planning, reading, outlook);
  const chosen = chooseExamples(candidates, reading, outlook);
  // A follow-up may call for the last turn's steps again.
  const last = request.history.at(-1)?.program;
  const shown = shownIn([...chosen, { lines: last ? planning.check(last).lines : [], isPointed: false }]);

  const steps = [...prompter.offered.values()].filter((signature) => !onlyWords(signature));
  const own = steps.filter(({ step }) => run.services.addedSteps?.has(step.name));
  const isOwnExample = ({ isBuiltIn, isPointed, lines }: Candidate): boolean =>
    !isBuiltIn && isPointed && lines.some(({ signature }) => !jobOf(signature));
  if (new StepIndex(own).search(topicOf(request.question)).length > 0 || chosen.some(isOwnExample)) return undefined;
  const bears = (signature: Signature): boolean => {
    if (signature.step.stops) return mayStopWith(signature, outlook);
    return !own.includes(signature) && (jobOf(signature) !== undefined || shown.has(signature.step.name));
  };
  return {
    steps: steps.filter(bears),
    measurer: steps.find(measuredRows),
    examples: chosen.map(({ example, lines }) => prompter.asShown(example, lines, run)),
    shown,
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
