import { z } from "zod";
import { MAX_PROGRAM_CHARACTERS } from "../parser/parse.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Json } from "../runtime/values/table.ts";
import { PARAMETER_NAME, RESERVED_NAME } from "./parameter-name.ts";
import { type Trigger, triggersSchema } from "./triggers.ts";

export const PARAMETER_TYPES = ["text", "number", "boolean", "list", "place", "table"] as const;
const MAX_PARAMETERS = 32;

export interface ProgramParameter {
  /** The variable that holds it in the program. As a step's argument it is written in lower case. */
  readonly name: string;
  readonly type: (typeof PARAMETER_TYPES)[number];
  readonly description?: string;
  /** Makes the parameter optional. With `null`, it is `None` when left out. */
  readonly default?: Json;
  /** For text: the only values allowed. */
  readonly choices?: readonly string[];
  /** For a table: the columns that it must have. */
  readonly columns?: readonly string[];
}

export interface ProgramDefinition {
  readonly program: string;
  /** One line, by which the model chooses the program once it is published. */
  readonly summary?: string;
  readonly parameters?: readonly ProgramParameter[];
  /** Once it is published, `engine.suggest` runs it when any of these is due. */
  readonly triggers?: readonly Trigger[];
}

/** One version of a saved program. */
export interface SavedProgram extends ProgramDefinition {
  readonly summary: string;
  readonly parameters: readonly ProgramParameter[];
  readonly name: string;
  readonly version: number;
  /** An ISO time. */
  readonly savedAt: string;
  readonly latestVersion: number;
  readonly publishedVersion: number | null;
}

const oneLine = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .regex(/^\P{Cc}*$/u, "must be one line");
const words = z.array(oneLine(200).min(1)).min(1).max(200);

export const parameterSchema = z
  .strictObject({
    name: z
      .string()
      .regex(PARAMETER_NAME, "must be ASCII letters, digits and _, as in CITY")
      .refine((name) => !RESERVED_NAME.test(name), "is reserved"),
    type: z.enum(PARAMETER_TYPES),
    description: oneLine(500).optional(),
    default: z.unknown().optional(),
    choices: words.optional(),
    columns: words.optional(),
  })
  .refine(({ type, choices }) => !choices || type === "text", "only text has `choices`")
  .refine(({ type, columns }) => !columns || type === "table", "only a table has `columns`");

export const definitionFields = {
  program: z.string().max(MAX_PROGRAM_CHARACTERS),
  summary: oneLine(200).optional(),
  triggers: triggersSchema.optional(),
  parameters: z
    .array(parameterSchema)
    .max(MAX_PARAMETERS)
    .refine((all) => new Set(all.map(({ name }) => name.toLowerCase())).size === all.length, "repeats a name")
    .optional(),
};

export const versionSchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** A program's name is its step's. `cafes-near` is another way to write `CAFES_NEAR`. */
export function programName(given: string): string {
  if (typeof given === "string" && /^[A-Za-z][\w-]{0,63}$/.test(given)) return given.toUpperCase().replaceAll("-", "_");
  throw new OptionsError(
    `"${String(given).slice(0, 80)}" cannot name a program: use up to 64 ASCII letters, digits and _, as in CAFES_NEAR.`,
  );
}
