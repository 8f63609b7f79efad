import { didYouMean, suggest } from "../runtime/checking/suggest.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { StepInfo } from "../runtime/steps/step-info.ts";
import { stepsNamedBy } from "./calls.ts";
import { type Case, expectationsOf } from "./cases.ts";

/** A misspelt name in `mustNotCall` would make a case that cannot fail, and one in `mustCall` a case that cannot pass. */
export function requireKnownSteps(cases: readonly Case[], steps: readonly StepInfo[]): void {
  const argumentsOf = new Map(steps.map((step) => [step.name, step.arguments.map(({ name }) => name)]));
  const expectations = cases.flatMap((each) => expectationsOf(each).map((expect) => ({ id: each.id, expect })));
  for (const { id, expect } of expectations) {
    const unknown = stepsNamedBy(expect).find((name) => !argumentsOf.has(name));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, argumentsOf.keys()) ?? "Load it with --steps.";
      throw new OptionsError(`Case ${id} names ${unknown}, which is no step. ${hint}`);
    }
    for (const { step, arguments: wanted = {} } of expect.mustCall ?? []) {
      const known = argumentsOf.get(step) ?? [];
      const wrong = Object.keys(wanted).find((name) => !known.includes(name));
      if (wrong !== undefined)
        throw new OptionsError(
          `Case ${id}: ${step} has no argument \`${wrong}\`. ${suggest(wrong, known) ?? ""}`.trim(),
        );
    }
  }
}
