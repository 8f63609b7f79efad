import { z } from "zod";
import { type RunOptions, runFields, runOptionsSchema, type TableInput, validate } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { Run } from "../runtime/executing/run.ts";
import { runProgram } from "../runtime/executing/run-program.ts";
import type { Conclusion } from "../runtime/results/build-result.ts";
import type { Result } from "../runtime/results/result.ts";
import type { Json, Table } from "../runtime/values/table.ts";
import { isRecord, type Value } from "../runtime/values/value.ts";
import { variablesOf } from "./as-step.ts";
import { type ProgramParameter, type SavedProgram, versionSchema } from "./definition.ts";
import { typed } from "./parameters.ts";

export interface CallOptions extends Omit<RunOptions, "variables"> {
  /** By parameter, in either case. A table is `{header, rows}` here, or goes in `tables` in any of its forms. */
  readonly arguments?: Readonly<Record<string, Json>>;
  readonly version?: number;
}

/** Sets up a run as the engine does for any program, and makes its Result. */
export type StartRun = (
  program: string,
  options: RunOptions,
  work: (run: Run) => Promise<Conclusion>,
) => Promise<Result>;

export const callFields = { arguments: runFields.variables, version: versionSchema.optional() };
export const callOptionsSchema = z.strictObject({ ...runOptionsSchema.omit({ variables: true }).shape, ...callFields });

function usage({ name, parameters }: SavedProgram): string {
  const names = parameters.map((parameter) => `${parameter.name.toLowerCase()} (${parameter.type})`);
  return `${name} takes ${names.join(", ") || "no arguments"}.`;
}

/** Sorts what the caller gave into plain values and tables to be read, each under its name in lower case. */
function sortArguments(saved: SavedProgram, options: CallOptions) {
  const values = new Map<string, Value>();
  const tables = new Map<string, TableInput>();
  const claim = (given: string): [string, ProgramParameter] => {
    const key = given.toLowerCase();
    const parameter = saved.parameters.find(({ name }) => name.toLowerCase() === key);
    if (!parameter) throw new OptionsError(`There is no argument \`${given}\`. ${usage(saved)}`);
    if (values.has(key) || tables.has(key)) throw new OptionsError(`\`${key}\` is given twice.`);
    return [key, parameter];
  };
  for (const [name, value] of Object.entries(options.arguments ?? {})) {
    const [key, { type }] = claim(name);
    // Only the inline form is read from JSON, so that a request cannot name a file.
    const isTable = type === "table" && isRecord(value) && ("header" in value || "rows" in value);
    if (isTable) tables.set(key, validate(runFields.tables, { [key]: value }, key)?.[key] as TableInput);
    else values.set(key, value);
  }
  for (const [name, table] of Object.entries(options.tables ?? {})) tables.set(claim(name)[0], table);
  return { values, tables };
}

export function callProgram(
  saved: SavedProgram,
  options: CallOptions,
  shared: ReadonlyMap<string, Table>,
  start: StartRun,
): Promise<Result> {
  const { values, tables } = sortArguments(saved, options);
  const { arguments: _given, version: _version, ...rest } = options;
  return start(saved.program, { ...rest, tables: Object.fromEntries(tables) }, async (outer) => {
    const given = new Map<string, Value>();
    for (const parameter of saved.parameters) {
      const key = parameter.name.toLowerCase();
      const own = tables.has(key) ? outer.input.variables.get(key) : values.get(key);
      const value = own ?? [...shared].find(([name]) => name.toLowerCase() === key)?.[1];
      if (tables.has(key) && !own) throw new OptionsError(`\`${key}\` has several sheets. Choose one with \`sheet\`.`);
      if (value !== undefined && (own != null || parameter.type === "table")) given.set(key, typed(parameter, value));
      else if (parameter.default === undefined) throw new OptionsError(`\`${key}\` is missing. ${usage(saved)}`);
    }
    const variables = variablesOf(saved, given, outer.input.variables, shared);
    const run = new Run(outer.services, { ...outer.input, variables }, outer);
    return runProgram(run, saved.program).finally(() => run.close());
  });
}
