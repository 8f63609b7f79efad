import { z } from "zod";
import { MissingTable, type Source } from "../../kit/sql.ts";
import { defineStep, type Step, StepError, sql, table } from "../../kit/steps.ts";
import { queryAsMeant } from "./as-meant.ts";
import { SQL_EXAMPLES } from "./examples.ts";
import { tableVariables } from "./pieces.ts";
import { sourceExamples } from "./source-examples.ts";

export const SOURCES_SETUP = "Give --source NAME=URL, or `sources` in the library.";

/** The engine's sources are the choices of `source`. With none, the model is not told of that argument. */
export function sqlStepOver(sources: readonly Source[]): Step {
  const names = sources.map(({ name }) => name);
  const [first] = names;
  const sourceName = first === undefined ? z.string().meta({ steplineUnoffered: true }) : z.enum(names);
  return defineStep({
    name: "SQL",
    summary: `One DuckDB SELECT over the tables${first === undefined ? "" : ", or with source, one SELECT in that source"}.`,
    input: z.object({
      source: sourceName.optional().describe("Runs the query in this source, in its dialect and over its tables."),
      query: sql().describe("It names tables by their variables. `{NAME}` is a bound parameter."),
    }),
    output: table(),
    reads: "tables",
    examples: [...SQL_EXAMPLES, ...(first === undefined ? [] : sourceExamples(first))],
    async run({ source: name, query }, context) {
      const source = sources.find((each) => each.name === name);
      if (source) return source.query(query, context);
      if (name !== undefined)
        throw new StepError(`The source ${name} is not set up. ${SOURCES_SETUP}`, { code: "missing_setting" });
      const tables = tableVariables(context);
      return context.sql(await queryAsMeant(query, tables, context), tables).catch((error: unknown) => {
        if (!(error instanceof MissingTable) || first === undefined) throw error;
        const choices = names.map((each) => `source="${each}"`).join(" or ");
        throw new StepError(`${error.message} For a table of a source, give ${choices}.`, { code: error.code });
      });
    },
  });
}

export const sqlStep = sqlStepOver([]);
