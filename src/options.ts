import { z } from "zod";
import { OptionsError } from "./runtime/errors.ts";
import type { Payer } from "./runtime/executing/meter.ts";
import { localIso } from "./runtime/executing/start-variables.ts";
import { MAX_TURNS, type Turn } from "./runtime/history.ts";
import { type RunEvent, STATUSES } from "./runtime/results/result.ts";
import { CustomValue } from "./runtime/values/custom-value.ts";
import { coordinateFault, type LatLng } from "./runtime/values/place.ts";
import type { Json } from "./runtime/values/table.ts";
import { type ReadOptions, readOptionsSchema } from "./tables/files/read-options.ts";

export const STRATEGIES = ["auto", "program", "stepwise", "agents"] as const;
export const SCHEDULERS = ["finite-state", "round-robin", "model-chosen"] as const;
export const MOST_ROUNDS = 100;
export const ANSWER_FORMS = ["short", "boolean", "sentence"] as const;
export const MAX_QUESTION_CHARACTERS = 4_000;
const MAX_INSTRUCTION_CHARACTERS = 8_000;
export const MAX_JSON_DEPTH = 32;
const MAX_VARIABLES = 100;

/** A table given as its rows, as a file on this machine, or as a file's name and bytes. */
export type TableInput =
  | ({ readonly header: readonly string[]; readonly rows: readonly (readonly Json[])[] } & ReadOptions)
  | ({ readonly path: string } & ReadOptions)
  | ({ readonly name: string; readonly bytes: Uint8Array } & ReadOptions);

/** What a caller may see and spend. */
export interface Access {
  /** The only sources that exist for this caller. By default, all of them. */
  readonly sources?: readonly string[];
  readonly payer?: Payer;
}

export interface RunOptions {
  /** Where the user is: the variable `GPS`. */
  readonly location?: LatLng;
  /** A tag such as `ja` or `en-GB`. By default it is told from the question. */
  readonly language?: string;
  /** An IANA name such as `Asia/Tokyo`. By default, this machine's. */
  readonly timezone?: string;
  /** The present, for "tomorrow" and "open now". */
  readonly now?: Date | string;
  readonly variables?: Readonly<Record<string, Json | CustomValue>>;
  readonly tables?: Readonly<Record<string, TableInput>>;
  /** Earlier turns, oldest first, as `addTurn` keeps them. Their values are `TURN1`, `TURN2`, … and the last is `PREVIOUS`. */
  readonly history?: readonly Turn[];
  /** Aborting rejects the call and cancels its model, provider and SQL work. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** Adds `calls` to each of the Result's `steps`: the arguments as the step received them. */
  readonly traceArguments?: boolean;
  /** For a Result to export: its table is cut at `limits.exportRows`, in place of `limits.resultRows`. */
  readonly allRows?: boolean;
  /** `createApp` sets it from the request's key. A wrapper that queues or caches calls must pass it on and respect it. */
  readonly access?: Access;
}

export interface AskOptions extends RunOptions {
  readonly strategy?: (typeof STRATEGIES)[number];
  /** How the agents decide who speaks next; `finite-state` by default. */
  readonly scheduler?: (typeof SCHEDULERS)[number];
  /** The most turns that the agents may take: by default 20, or 8 when `auto` calls them in. */
  readonly maxRounds?: number;
  /** Asks for a short answer, for true or false on a statement, or for sentences, rather than the rows themselves. */
  readonly answerForm?: (typeof ANSWER_FORMS)[number];
  /** Adds this namespace's examples to those that the model may be shown. */
  readonly namespace?: string;
  /** Standing guidance for the model, such as what the data means. */
  readonly instructions?: string;
  /** With `false`, no line starts until the whole program is written and checked. */
  readonly eager?: boolean;
}

function isJson(value: unknown, depth: number): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null)
    return value === null || typeof value === "string" || typeof value === "boolean";
  if (depth >= MAX_JSON_DEPTH) return false;
  if (!Array.isArray(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value))) return false;
  return (Array.isArray(value) ? value : Object.values(value)).every((item) => isJson(item, depth + 1));
}

function isTimezone(name: string): boolean {
  try {
    return Boolean(localIso(new Date(0), name));
  } catch {
    return false;
  }
}

const isBadCell = (cell: unknown): boolean => !isJson(cell, 0);
const NOT_JSON = `must be JSON, nested at most ${MAX_JSON_DEPTH} deep`;
const json = z.unknown().refine((value) => isJson(value, 0), { error: NOT_JSON, abort: true });

/** The names are checked first, so that a million of them are refused before any item is read. */
function byName<Item extends z.ZodType>(item: Item): z.ZodType<Record<string, z.output<Item>>> {
  const checkNames = (record: unknown, context: z.RefinementCtx): unknown => {
    const names = typeof record === "object" && record && !Array.isArray(record) ? Object.keys(record) : [];
    if (names.length > MAX_VARIABLES) return context.addIssue(`has more than ${MAX_VARIABLES} names`);
    for (const name of names) {
      if (
        !/^[\p{L}_][\p{L}\p{N}\p{M}_]{0,63}$/u.test(name) ||
        /^(GPS|[Tt]rue|[Ff]alse|[Nn]one|null|if|else|in|is|not|and|x?or)$/.test(name)
      ) {
        context.addIssue(`"${name.slice(0, 80)}" cannot name a variable: use letters, digits and _, as in SHOPS`);
      }
    }
    return record;
  };
  return z.preprocess(checkNames, z.record(z.string(), item));
}

/** One loop over the cells, since a schema for each takes twenty times as long. */
const inlineRows = z
  .unknown()
  .superRefine((rows, context) => {
    const fail = (message: string, ...path: number[]): void => context.addIssue({ code: "custom", message, path });
    if (!Array.isArray(rows)) return fail("must be a list of rows");
    const at = rows.findIndex((row) => !Array.isArray(row) || row.findIndex(isBadCell) >= 0);
    if (at < 0) return;
    return Array.isArray(rows[at])
      ? fail(NOT_JSON, at, rows[at].findIndex(isBadCell))
      : fail("must be a list of cells", at);
  })
  .meta({ type: "array", items: { type: "array", items: {} } });
const inlineTable = z.strictObject({
  header: z.array(z.string()),
  rows: inlineRows,
  ...readOptionsSchema.shape,
});
const fileTable = z.strictObject({ path: z.string().min(1), ...readOptionsSchema.shape });
const uploadedTable = z.strictObject({ name: z.string(), bytes: z.instanceof(Uint8Array), ...readOptionsSchema.shape });

const questionText = z
  .string()
  .trim()
  .max(MAX_QUESTION_CHARACTERS, `is longer than ${MAX_QUESTION_CHARACTERS} characters`);

const attribution = z.object({
  provider: z.string(),
  text: z.string(),
  url: z.string().optional(),
  restrictions: z.array(z.string()).optional(),
});
const turn = z.object({
  question: questionText,
  program: z.string().optional(),
  value: json.optional(),
  answer: z.string().optional(),
  status: z.enum(STATUSES).optional(),
  withheld: z.boolean().optional(),
  attributions: z.array(attribution).optional(),
});

/** The options that can travel as JSON. A table is always inline here, so that a request cannot name a file. */
export const runFields = {
  allRows: z.boolean().optional(),
  location: z
    .object({ lat: z.number(), lng: z.number() })
    .superRefine((point, context) => {
      const fault = coordinateFault(point);
      if (fault) context.addIssue(fault);
    })
    .optional(),
  language: z
    .string()
    .regex(/^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,4}$/, "must be a language tag such as ja or en")
    .optional(),
  timezone: z.string().refine(isTimezone, "must be an IANA time zone such as Asia/Tokyo").optional(),
  now: z
    .string()
    .regex(
      /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/,
      "must be an ISO time with an offset, such as 2026-04-01T09:00+09:00",
    )
    .refine((text) => !Number.isNaN(Date.parse(text)), "is not a real time")
    .optional(),
  variables: byName(json).optional(),
  tables: byName(inlineTable).optional(),
  history: z.array(turn).max(MAX_TURNS).optional(),
};

/** The options that only `ask` takes. HTTP, OpenAPI, the planners and the flags' values all follow this list. */
export const planningFields = {
  strategy: z.enum(STRATEGIES).optional(),
  scheduler: z.enum(SCHEDULERS).optional(),
  maxRounds: z.int().min(1).max(MOST_ROUNDS).optional(),
  answerForm: z.enum(ANSWER_FORMS).optional(),
  namespace: z.string().min(1).max(200).optional(),
  instructions: z.string().max(MAX_INSTRUCTION_CHARACTERS).optional(),
  eager: z.boolean().optional(),
} satisfies { [Name in Exclude<keyof AskOptions, keyof RunOptions>]: z.ZodType<AskOptions[Name]> };

export const askFields = { ...runFields, ...planningFields };

export const questionSchema = questionText.min(1, "is empty");

export const tableSchema = z.union(
  [inlineTable, fileTable, uploadedTable],
  "must be {header, rows}, {path} or {name, bytes}, with any reading options",
);
export const tablesSchema = byName(tableSchema);

export const accessSchema = z.object({ sources: z.array(z.string()).optional(), payer: z.object({}).optional() });

const libraryFields = {
  access: accessSchema.optional(),
  now: z.union([z.date(), runFields.now], "must be a Date, or an ISO time with an offset").optional(),
  tables: tablesSchema.optional(),
  variables: byName(
    z.unknown().refine((value) => value instanceof CustomValue || isJson(value, 0), NOT_JSON),
  ).optional(),
  traceArguments: z.boolean().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onEvent: z.custom((value) => typeof value === "function", "must be a function").optional(),
};

export const runOptionsSchema = z.strictObject({ ...runFields, ...libraryFields });
export const askOptionsSchema = z.strictObject({ ...askFields, ...libraryFields });

export function describeIssues(error: z.ZodError, subject: string): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join(".") || subject}: ${message}`.slice(0, 500))
    .join("; ");
}

/** Returns the parsed value, or throws an `OptionsError` that names `subject`. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new OptionsError(describeIssues(error, subject));
}

/** What a schema accepts, for embedding in an OpenAPI document or a tool's description. */
export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}
