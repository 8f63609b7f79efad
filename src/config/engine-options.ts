import { z } from "zod";
import { type TableInput, tableSchema, tablesSchema } from "../options.ts";
import type { NewExample } from "../prompts/examples.ts";
import type { EndpointInput } from "../providers/endpoints/endpoint.ts";
import type { McpServerInput } from "../providers/mcp/server-input.ts";
import type { AiSdkModel } from "../providers/model/ai-sdk-model.ts";
import type { Providers } from "../providers/providers.ts";
import type { Settings } from "../providers/settings.ts";
import type { SourceInput } from "../providers/sources/from-options.ts";
import { DEFAULT_LIMITS, type Limits } from "../runtime/limits.ts";
import type { Model } from "../runtime/model/model.ts";
import type { Step } from "../runtime/steps/step.ts";

export interface EngineOptions {
  /** Added to the built-in steps. One with a built-in step's name replaces it. */
  readonly steps?: readonly Step[];
  /** `false` for none of the built-in steps, or the names of those to keep. */
  readonly builtins?: boolean | readonly string[];
  /** In place of the model that the settings describe. It may be a model of the Vercel AI SDK. */
  readonly model?: Model | AiSdkModel;
  /** In place of the providers that the settings describe. */
  readonly providers?: Partial<Providers>;
  /** Tables that every call sees, read once. */
  readonly tables?: Readonly<Record<string, TableInput>>;
  /** Databases, sheets and connectors, by the names that `SQL(source=...)` gives them. */
  readonly sources?: Readonly<Record<string, SourceInput>>;
  /** The HTTP endpoints that `HTTP_JSON` and `HTTP_SEND` may call, by name. */
  readonly endpoints?: Readonly<Record<string, EndpointInput>>;
  /** MCP servers whose tools become steps, by the names that start those steps' names. */
  readonly mcpServers?: Readonly<Record<string, McpServerInput>>;
  /** Your own places, which are searched before any provider's. */
  readonly places?: readonly TableInput[];
  /** The folder of a region that `stepline region build` made: its places, addresses, streets and timetables. */
  readonly region?: string;
  /** The app's service area: a town, a region or a country, or `[west, south, east, north]`. Names resolve inside it first. */
  readonly area?: string | readonly [west: number, south: number, east: number, north: number];
  /** An email address or URL. It turns on the keyless public services, which ask for one. */
  readonly contact?: string;
  readonly examples?: readonly NewExample[];
  /** Where saved programs and examples are kept: a SQLite file or a PostgreSQL URL. By default, in memory. */
  readonly store?: string;
  /** Offers the steps that declare `writes` to the model. */
  readonly allowWrites?: boolean;
  readonly limits?: Partial<Limits>;
  /** The settings. By default, the process's environment. */
  readonly env?: Settings;
}

const limit = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .optional();

export const engineOptionsSchema = z.strictObject({
  steps: z.array(z.unknown()).optional(),
  builtins: z.union([z.boolean(), z.array(z.string())]).optional(),
  model: z.unknown().optional(),
  endpoints: z.record(z.string(), z.unknown()).optional(),
  mcpServers: z.record(z.string(), z.unknown()).optional(),
  providers: z.looseObject({}).optional(),
  tables: tablesSchema.optional(),
  sources: z.record(z.string(), z.unknown()).optional(),
  places: z.array(tableSchema).optional(),
  region: z.string().min(1).optional(),
  area: z.union([z.string().min(1).max(500), z.tuple([z.number(), z.number(), z.number(), z.number()])]).optional(),
  contact: z.string().optional(),
  examples: z.array(z.unknown()).optional(),
  store: z.string().optional(),
  allowWrites: z.boolean().optional(),
  limits: z.strictObject(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, limit]))).optional(),
  env: z.custom((env) => typeof env === "object").optional(),
});

export function withoutUndefined<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
