import { z } from "zod";
import { type ArgumentFault, CHART_KINDS, defineStep, hasColumn, type KnownArguments, table } from "../../kit/steps.ts";
import { CHART_EXAMPLES } from "./chart-examples.ts";
import { literalTexts, unknownColumn } from "./checks.ts";

function check(known: KnownArguments): ArgumentFault[] {
  const columns = known.columns("table");
  if (!columns) return [];
  return ["x", "y", "color"].flatMap((argument) =>
    (literalTexts(known, argument) ?? [])
      .filter((name) => !hasColumn(columns, name))
      .map((name) => unknownColumn(argument, name, columns)),
  );
}

export const chart = defineStep({
  name: "CHART",
  summary: "Shows a chart of figures, for a trend, a comparison or a breakdown. Its value is the same table.",
  input: z.object({
    table: table().describe("One row for each bar or point, so group it first."),
    x: z.string().describe("The column of names, times or numbers to draw along."),
    y: z.array(z.string()).min(1).max(10).describe("The column of figures, or several, each a series."),
    kind: z.enum(CHART_KINDS).optional().describe("By default a line for times, a scatter for numbers, else bars."),
    color: z.string().optional().describe("The column that splits the rows into series."),
  }),
  output: table(),
  columns: (known) => known.columns("table"),
  check,
  roles: { x: "column", y: "column", color: "column" },
  needsColumns: true,
  examples: CHART_EXAMPLES,
  async run({ table, ...options }, context) {
    await context.showChart(table, options);
    return table;
  },
});
