import { resolve } from "node:path";
import { z } from "zod";
import {
  type AskOptions,
  askFields,
  describeIssues,
  questionSchema,
  type TableInput,
  tablesSchema,
} from "../options.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { type Expectation, expectationSchema } from "./expectation.ts";
import { CATEGORIES, type PlanRules } from "./plan-rules.ts";

/** Questions that are asked in turn. A model can judge them all, and those with `expect` are also scored. */
export interface Conversation {
  readonly kind: "conversation";
  readonly turns: readonly { readonly question: string; readonly expect?: Expectation }[];
  /** What the judge should know of this conversation, besides the general rubric. */
  readonly rubric?: string;
}

export type Gold =
  | { readonly kind: "short"; readonly answers: readonly string[]; readonly canon?: readonly string[] }
  | { readonly kind: "boolean"; readonly label: boolean }
  | { readonly kind: "sentence"; readonly sentence: string }
  | ({ readonly kind: "planning"; readonly needsLocation: boolean } & PlanRules)
  | { readonly kind: "general"; readonly expect: Expectation };

/** A question, the options that it is asked with, and what counts as right. */
export interface Case {
  readonly id: string;
  readonly question: string;
  readonly options: AskOptions;
  readonly gold: Gold | Conversation;
}

const id = z.union([z.string().min(1), z.number()]).transform(String);
const asked = z.object({ id, question: questionSchema });
const titledTable = {
  title: z.string().optional(),
  table: z.object({ header: z.array(z.string()), rows: z.array(z.array(z.string())) }),
};

function onTable(
  { id, question, title, table }: z.infer<typeof asked & z.ZodObject<typeof titledTable>>,
  gold: Extract<Gold, { kind: AskOptions["answerForm"] }>,
): Case {
  return { id, question, options: { tables: { T: table }, instructions: title, answerForm: gold.kind }, gold };
}

const { location, now, timezone, language, history, variables, namespace, instructions } = askFields;
const MAX_TURNS = 100;
const turn = z.strictObject({ question: questionSchema, expect: expectationSchema.optional() });

/** Each format under the field that tells it apart, in the order tried. */
const FORMATS: Readonly<Record<string, z.ZodType<Case>>> = {
  expect: asked
    .extend({ location, now, timezone, history, variables, namespace })
    .extend({ tables: tablesSchema.optional(), expect: expectationSchema })
    .transform(
      ({ id, question, expect, ...options }): Case => ({
        id,
        question,
        options: { ...options, ...(expect.mustCall && { traceArguments: true }) } as AskOptions,
        gold: { kind: "general", expect },
      }),
    ),
  must_mention: asked
    .extend({ category: z.enum(CATEGORIES), needs_location: z.boolean().optional(), must_mention: z.array(z.string()) })
    .transform(
      ({ id, question, category, needs_location = false, must_mention }): Case => ({
        id,
        question,
        options: {},
        gold: { kind: "planning", category, needsLocation: needs_location, mustMention: must_mention },
      }),
    ),
  statement: z
    .object({ id, statement: questionSchema, label: z.boolean(), ...titledTable })
    .transform((line) => onTable({ ...line, question: line.statement }, { kind: "boolean", label: line.label })),
  answers: asked
    .extend({ answers: z.array(z.string()).min(1), canon: z.array(z.string()).optional(), ...titledTable })
    .refine(({ answers, canon = answers }) => canon.length === answers.length, "canon must be as long as answers")
    .transform((line) => onTable(line, { kind: "short", answers: line.answers, canon: line.canon })),
  answer: asked
    .extend({ answer: z.string().min(1), ...titledTable })
    .transform((line) => onTable(line, { kind: "sentence", sentence: line.answer })),
  turns: z
    .object({ id, turns: z.array(turn).min(1).max(MAX_TURNS), rubric: z.string().optional() })
    .extend({ location, now, timezone, language, variables, namespace, instructions, tables: tablesSchema.optional() })
    .transform(
      ({ id, turns, rubric, ...options }): Case => ({
        id,
        question: turns.map(({ question }) => question).join(" / "),
        options: options as AskOptions,
        gold: { kind: "conversation", turns, rubric },
      }),
    ),
};

/** Reads a whole JSON Lines set, so that a faulty line is refused before the first question is paid for. */
export function parseCases(text: string): Case[] {
  const cases = new Map<string, Case>();
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    try {
      const parsed = parseCase(JSON.parse(line.trim()));
      if (cases.has(parsed.id)) throw new Error(`the id ${parsed.id} is used twice`);
      cases.set(parsed.id, parsed);
    } catch (error) {
      throw new OptionsError(`Line ${index + 1} of the set: ${messageOf(error)}`);
    }
  }
  if (cases.size === 0) throw new OptionsError("The set has no cases.");
  return [...cases.values()];
}

function parseCase(line: unknown): Case {
  const [, format] = Object.entries(FORMATS).find(([field]) => field in Object(line)) ?? [];
  if (!format) throw new Error(`a case needs one of the fields ${Object.keys(FORMATS).join(", ")}`);
  const { data, error } = format.safeParse(line);
  if (error) throw new Error(describeIssues(error, "case"));
  return data;
}

export function expectationsOf({ gold }: Case): Expectation[] {
  if (gold.kind === "conversation") return gold.turns.flatMap(({ expect }) => expect ?? []);
  return gold.kind === "general" ? [gold.expect] : [];
}

/** A conversation that expects nothing is left to the judge. */
export const isScored = (each: Case): boolean => each.gold.kind !== "conversation" || expectationsOf(each).length > 0;

/** A case's options, with the paths of its table files taken from `folder`. */
export function optionsIn(folder: string, { options, gold }: Case): AskOptions {
  if (!options.tables) return options;
  if (gold.kind === options.answerForm) {
    // The case keeps a benchmark's title under `instructions`, because journals hold a hash of the cases.
    const { instructions: caption, tables, ...rest } = options;
    return { ...rest, tables: { T: { ...(tables.T as TableInput), caption } } };
  }
  const tables = Object.entries(options.tables).map(([name, table]) => [
    name,
    "path" in table ? { ...table, path: resolve(folder, table.path) } : table,
  ]);
  return { ...options, tables: Object.fromEntries(tables) };
}
