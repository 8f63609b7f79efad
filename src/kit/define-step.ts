import type { z } from "zod";
import type { Providers } from "../providers/providers.ts";
import type { Step, StepDefinition } from "../runtime/steps/step.ts";

/**
 * Declares a step. From this one declaration come its argument types, the checker's rules, its line in the prompt,
 * its part of the decoding grammar and its reference entry.
 *
 * @example
 * const hemisphere = defineStep({
 *   name: "HEMISPHERE",
 *   summary: "Whether a place is north or south of the equator.",
 *   input: z.object({ at: place() }),
 *   output: z.string(),
 *   run: ({ at }) => (at.lat < 0 ? "south" : "north"),
 * });
 */
export function defineStep<
  Input extends z.ZodObject,
  Output extends z.ZodType,
  Needed extends keyof Providers = never,
  Used extends keyof Providers = never,
>(
  definition: StepDefinition<Input, Output, Pick<Providers, Needed> & Partial<Pick<Providers, Used>>> & {
    readonly needs?: readonly Needed[];
    readonly uses?: readonly Used[];
  },
): Step {
  // The executor validates the input and supplies the declared providers, so the precise types can be forgotten here.
  return definition as unknown as Step;
}
