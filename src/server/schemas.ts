import { z } from "zod";
import { chartSchema } from "../exports/chart-schema.ts";
import { askFields, questionSchema, runFields } from "../options.ts";
import { COLUMN_TYPES } from "../runtime/values/table.ts";

export const askBody = z.strictObject({ question: questionSchema, ...askFields });
export const programBody = z.strictObject({ program: z.string(), ...runFields });

const diagnostic = z.object({
  code: z.string(),
  message: z.string(),
  line: z.int(),
  column: z.int(),
  hint: z.string().optional(),
});
const forUser = { text: z.string().optional(), choices: z.array(z.string()).optional() };
const error = z.object({
  code: z.string(),
  reason: z.literal("unusable_reply").optional(),
  message: z.string(),
  ...forUser,
  line: z.int().optional(),
  diagnostics: z.array(diagnostic).optional(),
});
const attribution = z.object({
  provider: z.string(),
  text: z.string(),
  url: z.string().optional(),
  restrictions: z.array(z.string()).optional(),
});

const table = z.object({
  header: z.array(z.string()),
  columns: z.array(z.object({ handle: z.string(), type: z.enum(COLUMN_TYPES), carried: z.boolean().optional() })),
  rows: z.array(z.array(z.unknown())),
  rowCount: z.int(),
  truncated: z.boolean(),
});

export const refusal = z.object({ error });
export const checked = z.object({ diagnostics: z.array(diagnostic) });

export const result = z.object({
  status: z.enum(["ok", "empty", "partial", "needs_input", "unsupported", "failed"]),
  answer: z.string(),
  choices: z.array(z.string()).optional(),
  value: z.union([table, z.unknown()]),
  valueType: z.enum(["none", "boolean", "number", "text", "list", "record", "table"]),
  display: z
    .object({
      columns: z.array(z.string()),
      links: z.array(z.object({ label: z.string(), url: z.string() })),
      markdown: z.string().optional(),
      anchors: z.array(z.object({ name: z.string(), lat: z.number(), lng: z.number() })).optional(),
    })
    .optional(),
  program: z.string(),
  strategy: z.string().nullable(),
  steps: z.array(
    z.object({
      line: z.int(),
      name: z.string(),
      variable: z.string(),
      status: z.enum(["ok", "failed", "skipped", "not_run"]),
      ms: z.number(),
      preview: z.unknown(),
      picture: z.string().optional(),
      inputs: z.array(z.object({ name: z.string(), preview: z.unknown().optional() })).optional(),
      error: error.optional(),
    }),
  ),
  attempts: z.array(
    z.object({ program: z.string(), diagnostics: z.array(diagnostic).optional(), critique: z.string().optional() }),
  ),
  geojson: z.looseObject({ type: z.literal("FeatureCollection"), features: z.array(z.looseObject({})) }).nullable(),
  chart: chartSchema.optional(),
  warnings: z.array(
    z.object({
      code: z.string(),
      message: z.string(),
      ...forUser,
      subject: z.string().optional(),
      line: z.int().optional(),
    }),
  ),
  attributions: z.array(attribution),
  usage: z.object({ modelCalls: z.int(), inputTokens: z.int(), outputTokens: z.int(), cachedTokens: z.int() }),
  error: error.optional(),
});

export const exportBody = result
  .pick({ value: true, valueType: true, geojson: true, chart: true, attributions: true })
  .extend(
    result.pick({ answer: true, status: true, program: true, steps: true, warnings: true, display: true }).partial()
      .shape,
  )
  .extend({ question: z.string().optional(), language: z.string().optional() });

export const stepList = z.object({
  steps: z.array(
    z.object({
      name: z.string(),
      summary: z.string(),
      arguments: z.array(
        z.object({
          name: z.string(),
          type: z.string(),
          required: z.boolean(),
          choices: z.array(z.string()).optional(),
          description: z.string().optional(),
          raw: z.boolean().optional().describe("Braces in its text are no placeholders."),
          code: z.boolean().optional().describe("It is code, such as SQL, that may name the program's tables."),
        }),
      ),
      returns: z.string().nullable(),
      columns: z.array(z.string()).optional(),
      writes: z.boolean(),
      available: z.boolean(),
      setup: z.string().optional(),
      examples: z.array(
        z.object({
          question: z.string(),
          program: z.string(),
          tables: z.record(z.string(), z.array(z.string())).optional(),
        }),
      ),
    }),
  ),
});

export const health = z.object({ status: z.literal("ok") });

export const described = z.object({
  sheets: z.array(
    z.object({
      name: z.string(),
      format: z.string(),
      encoding: z.string().optional(),
      delimiter: z.string().optional(),
      headerRows: z.array(z.int()).optional(),
      rowCount: z.int(),
      columns: z.array(
        z.object({ header: z.string(), handle: z.string(), type: z.enum(COLUMN_TYPES), unit: z.string().nullish() }),
      ),
      rows: z.array(z.array(z.unknown())),
      setAside: z.array(z.object({ row: z.int(), reason: z.string(), text: z.string() })),
      warnings: z.array(z.object({ code: z.string(), message: z.string() })),
    }),
  ),
});
