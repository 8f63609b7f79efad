import type { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Engine } from "../engine/index.ts";
import { type AskOptions, askFields, jsonSchemaOf, type RunOptions, validate } from "../options.ts";
import { parseProgram } from "../parser/parse.ts";
import { suggest } from "../runtime/checking/suggest.ts";
import { OptionsError } from "../runtime/errors.ts";
import { addTurn, type Turn } from "../runtime/history.ts";
import type { Result } from "../runtime/results/result.ts";
import type { Json, Table } from "../runtime/values/table.ts";
import type { ProgramParameter, SavedProgram } from "../saved/definition.ts";
import { ASK_DESCRIPTION, questionField } from "./as-tool.ts";

export interface McpSetup {
  /** The caller is a model, so without this it can reach no step that writes. */
  readonly allowWrites: boolean;
  /** The tables that every call sees. */
  readonly tables: ReadonlyMap<string, Table>;
  readonly sources: readonly string[];
  /** For every call that does not say otherwise. */
  readonly runOptions: RunOptions;
  readonly planning: AskOptions;
}

export interface McpTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Record<string, unknown>;
  readonly readOnly: boolean;
  call(given: Record<string, unknown>, options: Pick<RunOptions, "signal" | "onEvent">): Promise<Result | object>;
}

/** One client's histories, by the names that it gave them. */
type Conversations = LRUCache<string, readonly Turn[]>;

const COLUMNS_NAMED = 30;
const RUN_DESCRIPTION = `Checks and runs a Stepline program, with no planning. Change a program that ask returned, or write one with the steps tool's help.
One step a line: NAME=STEP(argument=value). The last line's value is the answer. Text is in quotes; variables are not.
A[0] is a table's first row and A.name a column. Conditions on rows are DuckDB SQL. For example:
A=GEOCODE(query=["Kyoto", "Sendai"])
B=SORT_BY(table=A, by="lat", order="desc", limit=1)`;

// As over HTTP, a table is always inline, so that a caller cannot name a file.
const inlineTable = z.strictObject({ header: z.array(z.string()), rows: z.array(z.array(z.unknown())) });
const runOptionFields = {
  location: askFields.location.describe("Where the user is."),
  language: askFields.language,
  timezone: askFields.timezone.describe("An IANA name."),
  tables: z.record(z.string(), inlineTable).optional().describe("More tables, by names such as SALES."),
};
const askInput = z.strictObject({
  question: questionField,
  conversation: z
    .string()
    .min(1)
    .max(100)
    .optional()
    .describe("Any name. Questions that share it follow each other up."),
  ...runOptionFields,
});
const runInput = z.strictObject({ program: z.string(), ...runOptionFields });
const stepsInput = z.strictObject({ name: z.string().optional().describe("One step, to see with its examples.") });

/** The tools as they stand now: `ask`, `run`, `steps`, and one for each published program that can run here. */
export function mcpTools(
  engine: Engine,
  setup: McpSetup,
  programs: readonly SavedProgram[],
  conversations: Conversations,
): McpTool[] {
  const all = engine.steps();
  const usable = all.filter(({ available, writes }) => available && (setup.allowWrites || !writes));
  const readOnly = !usable.some(({ writes }) => writes);
  const ask: McpTool = {
    name: "ask",
    description: [
      `${ASK_DESCRIPTION} It remembers only the questions of a named conversation.`,
      ...dataLines(setup),
    ].join("\n"),
    inputSchema: jsonSchemaOf(askInput),
    readOnly,
    async call(given, options) {
      const { question, conversation, ...runOptions } = validate(askInput, given, "arguments");
      const earlier = (): readonly Turn[] => (conversation && conversations.get(conversation)) || [];
      const result = await engine.ask(question, {
        ...setup.runOptions,
        ...setup.planning,
        ...(runOptions as RunOptions),
        ...options,
        history: earlier(),
      });
      if (conversation) conversations.set(conversation, addTurn(earlier(), question, result));
      return result;
    },
  };
  const run: McpTool = {
    name: "run",
    description: [RUN_DESCRIPTION, ...dataLines(setup)].join("\n"),
    inputSchema: jsonSchemaOf(runInput),
    readOnly,
    call(given, options) {
      const { program, ...runOptions } = validate(runInput, given, "arguments");
      const called = parseProgram(program).statements.flatMap((line) => (line.kind === "call" ? line.step : []));
      const barred = all.find(({ name, writes }) => writes && !setup.allowWrites && called.includes(name));
      if (barred) throw new OptionsError(`${barred.name} writes, and this server was started without --allow-writes.`);
      return engine.run(program, { ...setup.runOptions, ...(runOptions as RunOptions), ...options });
    },
  };
  const steps: McpTool = {
    name: "steps",
    description: "Lists the steps that a program for run can call, or explains one.",
    inputSchema: jsonSchemaOf(stepsInput),
    readOnly: true,
    async call(given) {
      const { name } = validate(stepsInput, given, "arguments");
      const one = usable.find((step) => step.name === name?.toUpperCase());
      if (one) return one;
      const names = usable.map((step) => step.name);
      if (name !== undefined) throw new OptionsError(`There is no step ${name}. ${suggest(name, names) ?? ""}`);
      const lines = usable.map(
        (step) =>
          `${step.name}(${step.arguments.map((each) => each.name + (each.required ? "" : "?")).join(", ")}) ${step.summary}`,
      );
      return { steps: lines };
    },
  };
  const saved = programs.flatMap((program) => {
    const step = program.publishedVersion === null ? undefined : usable.find(({ name }) => name === program.name);
    return step ? savedTool(engine, setup, program, !step.writes) : [];
  });
  return [ask, run, steps, ...saved];
}

function dataLines({ tables, sources }: McpSetup): string[] {
  const listed = [...tables].map(
    ([name, { handles }]) =>
      `${name}(${handles.slice(0, COLUMNS_NAMED).join(", ")}${handles.length > COLUMNS_NAMED ? ", …" : ""})`,
  );
  return [
    ...(listed.length > 0 ? [`Tables: ${listed.join("; ")}.`] : []),
    ...(sources.length > 0 ? [`Sources: ${sources.join(", ")}.`] : []),
  ];
}

const PARAMETER_SCHEMAS: Readonly<Record<ProgramParameter["type"], z.ZodType>> = {
  text: z.string(),
  number: z.number(),
  boolean: z.boolean(),
  list: z.array(z.unknown()),
  place: z.string().describe('A name, or "lat,lng".'),
  table: inlineTable,
};

function savedTool(engine: Engine, setup: McpSetup, program: SavedProgram, readOnly: boolean): McpTool {
  const shared = [...setup.tables.keys()].map((name) => name.toLowerCase());
  const fields = program.parameters.map(({ name, type, choices, columns, description, default: fallback }) => {
    const base = choices ? z.enum(choices) : PARAMETER_SCHEMAS[type];
    const about = [description, base.description, columns && `Columns: ${columns.join(", ")}.`]
      .filter(Boolean)
      .join(" ");
    const schema = base.meta({ ...(about && { description: about }), ...(fallback != null && { default: fallback }) });
    const isOptional = fallback !== undefined || (type === "table" && shared.includes(name.toLowerCase()));
    return [name.toLowerCase(), isOptional ? schema.optional() : schema];
  });
  const { name, summary, version } = program;
  return {
    name,
    description: summary || `Runs the saved program ${name}.`,
    inputSchema: jsonSchemaOf(z.strictObject(Object.fromEntries(fields))),
    readOnly,
    call: (given, options) =>
      engine.programs.run(name, { ...setup.runOptions, ...options, version, arguments: given as Record<string, Json> }),
  };
}
