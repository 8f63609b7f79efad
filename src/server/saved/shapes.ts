import { z } from "zod";
import { exampleSchema } from "../../prompts/examples.ts";
import { historySchema } from "../../saved/contents.ts";
import { parameterSchema } from "../../saved/definition.ts";
import { triggersSchema } from "../../saved/triggers.ts";

export const savedProgram = z.object({
  name: z.string(),
  version: z.int(),
  summary: z.string(),
  parameters: z.array(parameterSchema),
  triggers: triggersSchema.optional(),
  program: z.string(),
  savedAt: z.string(),
  latestVersion: z.int(),
  publishedVersion: z.int().nullable(),
});

export const storedExample = z.object({ ...exampleSchema.shape, id: z.string() });
export const deletion = z.object({ deleted: z.boolean() });
export const examplePreview = z.object({
  shape: z.array(z.union([z.string(), z.object({ slot: z.string() })])).nullable(),
  unasked: z.array(z.string()),
  unused: z.array(z.string()),
  replaces: storedExample.nullable(),
});
export const deletedItem = z.object({
  id: z.string(),
  deletedAt: z.string(),
  program: historySchema.optional(),
  example: storedExample.optional(),
});
export const importReport = z.object({
  programs: z.int(),
  examples: z.int(),
  skipped: z.int(),
  warnings: z.array(z.string()),
});

/** A whole number in a query string. */
export const count = z
  .string()
  .regex(/^\d{1,9}$/, "must be a whole number")
  .transform(Number);
