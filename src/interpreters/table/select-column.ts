import { z } from "zod";
import { quoteName } from "../../kit/sql.ts";
import { defineStep, hasColumn, table } from "../../kit/steps.ts";
import { handleOf, Table } from "../../kit/values.ts";
import { literalTexts, unknownColumn } from "./checks.ts";
import { SELECT_COLUMN_EXAMPLES } from "./examples.ts";
import { compose, POSITION } from "./pieces.ts";

/** One name may be several with commas between, unless a column is called just that. */
function namesIn(names: readonly string[], columns: readonly string[]): string[] {
  return names.flatMap((name) => (hasColumn(columns, name) ? name : name.split(/[,、]/).map((part) => part.trim())));
}

export const selectColumn = defineStep({
  name: "SELECT_COLUMN",
  summary: "Keeps some columns.",
  input: z.object({
    table: table(),
    columns: z.array(z.string()).min(1).describe("Handles or headers, in the order wanted."),
  }),
  output: table(),
  columns(known) {
    const [given, columns] = [literalTexts(known, "columns"), known.columns("table")];
    return given && columns && namesIn(given, columns).map((name) => (columns.includes(name) ? name : handleOf(name)));
  },
  check(known) {
    const columns = known.columns("table");
    if (!columns) return [];
    const names = namesIn(literalTexts(known, "columns") ?? [], columns);
    return names.filter((name) => !hasColumn(columns, name)).map((name) => unknownColumn("columns", name, columns));
  },
  needsColumns: true,
  examples: SELECT_COLUMN_EXAMPLES,
  async run({ table, columns }, context) {
    const positions = [...new Set(namesIn(columns, table.handles).map((name) => table.require(name)))];
    const kept = positions.flatMap((position) => table.columns[position] ?? []);
    // A column with an empty or repeated header would get another handle in its new place.
    const named = kept.map(({ header, handle, type, unit }) => ({
      header: handleOf(header) === handle ? header : handle,
      type,
      unit,
    }));
    if (!table.storage) return new Table(named, await table.rows({ columns: positions }));
    const result = await context.sql(
      compose`SELECT ${kept.map(({ handle }) => quoteName(handle))}, ${POSITION} FROM data`,
      { data: table },
    );
    return new Table(named, result.storage ?? result.head);
  },
});
