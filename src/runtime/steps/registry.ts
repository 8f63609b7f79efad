import { OptionsError } from "../errors.ts";
import { type Signature, signatureOf } from "./signature.ts";
import type { Step } from "./step.ts";

const STEP_NAME = /^[A-Z][A-Z0-9_]*$/;
const ARGUMENT_NAME = /^[A-Za-z_]\w*$/;

/** The steps that programs can call, by name. */
export type Registry = ReadonlyMap<string, Signature>;

/** A later step replaces an earlier one of the same name. */
export function createRegistry(steps: Iterable<Step>): Registry {
  const registry = new Map<string, Signature>();
  for (const step of steps) {
    if (typeof step?.run !== "function" || step.input?.def?.type !== "object" || !step.output?.def) {
      throw new OptionsError(
        `${step?.name ?? "A step"} needs \`input\` (a z.object), \`output\` and \`run\`: use defineStep.`,
      );
    }
    if (!STEP_NAME.test(step.name)) {
      throw new OptionsError(`"${step.name}" cannot name a step: use capitals, digits and _, as in WEATHER.`);
    }
    const unusable = Object.keys(step.input.shape).find((name) => name === "only_if" || !ARGUMENT_NAME.test(name));
    if (unusable !== undefined) throw new OptionsError(`${step.name} cannot have an argument named "${unusable}".`);
    registry.set(step.name, signatureOf(step));
  }
  return registry;
}
