import { z } from "zod";
import type { Step } from "../runtime/steps/step.ts";

/** When a published program runs unasked. Every condition that is given must hold. */
export interface Trigger {
  /** In OpenStreetMap's syntax, on the place's own clock. It fires once in each opening. */
  readonly hours?: string;
  /** It fires on entering this circle, and again only after the user has clearly left it. */
  readonly near?: { readonly lat: number; readonly lng: number; readonly radiusM: number };
  /** It fires at first, and again this many metres from where it last did. */
  readonly movedM?: number;
  /** It shows nothing, and only reads the program's web pages, so that later questions are answered sooner. */
  readonly ahead?: boolean;
}

const MAX_TRIGGERS = 20;
const metres = z.number().min(1).max(20_000_000);

export const triggersSchema = z
  .array(
    z
      .strictObject({
        hours: z.string().trim().min(1).max(255).optional(),
        near: z
          .strictObject({ lat: z.number().min(-90).max(90), lng: z.number().min(-180).max(180), radiusM: metres })
          .optional(),
        movedM: metres.optional(),
        ahead: z.boolean().optional(),
      })
      .refine(({ hours, near, movedM, ahead }) => hours || near || movedM || ahead, "needs hours, near or movedM"),
  )
  .max(MAX_TRIGGERS);

/** Whether a step reads what a look-ahead keeps. */
export const readsTheWeb = (step: Step | undefined): boolean =>
  step?.needs?.some((provider) => provider === "search" || provider === "pages") ?? false;

interface Definition {
  readonly triggers?: readonly Trigger[];
  readonly parameters: readonly { readonly name: string; readonly type: string; readonly default?: unknown }[];
}

/** The parameter in which a look-ahead is told the name of a stop or a town. */
export const placeParameter = ({ parameters }: Definition): string | undefined =>
  parameters.find(({ type, default: fallback }) => type === "text" && fallback === undefined)?.name;

/** Why a program of these steps may not run unasked. */
export function triggerFaults(definition: Definition, steps: readonly Step[]): string[] {
  const { triggers = [], parameters } = definition;
  if (triggers.length === 0) return [];
  const faults: string[] = [];
  const writer = steps.find(({ writes }) => writes);
  if (writer) faults.push(`${writer.name} writes, so a trigger may not run it.`);
  const given = triggers.every(({ ahead }) => ahead) ? placeParameter(definition) : undefined;
  const missing = parameters.find(({ name, default: fallback }) => fallback === undefined && name !== given);
  if (missing) faults.push(`A trigger gives no arguments, so ${missing.name} needs a default.`);
  if (triggers.some(({ ahead }) => ahead) && !steps.some(readsTheWeb))
    faults.push("It neither searches nor reads pages, so there is nothing to do `ahead`.");
  return faults;
}
