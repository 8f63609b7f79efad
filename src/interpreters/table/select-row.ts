import { z } from "zod";
import { defineStep, invalid, type StepContext, sql, table } from "../../kit/steps.ts";
import type { Table } from "../../kit/values.ts";
import { hasSubquery, hasWindow, overWholeTable } from "./aggregates.ts";
import { asMeant } from "./as-meant.ts";
import { askRows } from "./ask-rows.ts";
import { oneOf, unknownColumns } from "./checks.ts";
import { SELECT_ROW_EXAMPLES } from "./examples.ts";
import { compose, handlesIn, POSITION, scopeOf, styledLike } from "./pieces.ts";

export const selectRow = defineStep({
  name: "SELECT_ROW",
  summary: "Keeps some rows.",
  input: z.object({
    table: table(),
    where: sql()
      .optional()
      .describe("A SQL condition. An aggregate in it, as in `points = max(points)`, is over the whole table."),
    rows: z.array(z.int()).optional().describe("Positions from 1; -1 is the last row."),
    ask: z.string().min(1).optional().describe("A condition in words, which the model judges for each row."),
  }),
  output: table(),
  reads: "tables",
  columns: (known) => known.columns("table"),
  check: (known) => [...oneOf(known, "where", "rows", "ask"), ...unknownColumns(known, "where")],
  needsColumns: true,
  roles: { where: "condition" },
  examples: SELECT_ROW_EXAMPLES,
  async run({ table, where, rows, ask }, context) {
    if (rows) return styledLike(await atPositions(table, rows, context), table);
    if (ask) {
      const { tables, on } = await askRows(table, ask, "boolean", context);
      const query = compose`SELECT ${handlesIn(table, '"ROWS".')} FROM "ROWS" JOIN ANSWERS ON ${on} WHERE ANSWERS.answer ORDER BY "ROWS".${POSITION}`;
      return styledLike(await context.sql(query, tables), table);
    }
    if (!where) throw invalid("`where` is None, so there is nothing to select by.");
    const { from, tables } = scopeOf(table, context);
    const condition = await asMeant(overWholeTable(where, from), [table], context);
    // DuckDB keeps the order of a plain filter, but not always of one that it turns into a join or a window.
    const order = hasWindow(condition) || hasSubquery(condition) ? `ORDER BY ${POSITION}` : "";
    const query = compose`SELECT ${handlesIn(table)}, ${POSITION} FROM ${from} ${hasWindow(condition) ? "QUALIFY" : "WHERE"} (${condition}) ${order}`;
    return styledLike(await context.sql(query, tables), table);
  },
});

function atPositions(table: Table, rows: readonly number[], context: StepContext): Promise<Table> {
  if (rows.includes(0)) throw invalid("`rows` counts from 1, so there is no row 0.");
  const missing = rows.filter((row) => Math.abs(row) > table.rowCount);
  if (missing.length > 0)
    context.warn(
      "no_such_row",
      `The table has ${table.rowCount} rows, so there is no row ${missing.slice(0, 5).join(", ")}.`,
    );
  const positions = rows.map((row) => (row < 0 ? table.rowCount + 1 + row : row));
  return context.sql(
    `SELECT ${handlesIn(table).join(", ")} FROM data WHERE row_no IN (${[0, ...positions].join(", ")}) ORDER BY row_no`,
    { data: table },
  );
}
