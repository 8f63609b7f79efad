import { z } from "zod";
import { isWord, joinTokens, MAX_ROWS_IN_MEMORY, type SqlText, tokenize } from "../../kit/sql.ts";
import { defineStep, invalid, type StepContext, sqlList, table } from "../../kit/steps.ts";
import { Table } from "../../kit/values.ts";
import { unknownColumns } from "./checks.ts";
import { describeRanking } from "./describe-ranking.ts";
import { SORT_BY_EXAMPLES } from "./examples.ts";
import { asHandle, columnIn, compose, handlesIn, itemsIn, POSITION, scopeOf, styledLike } from "./pieces.ts";
import { readingOf } from "./text-order.ts";

interface Key {
  readonly expression: SqlText;
  readonly direction: string;
}

export const sortBy = defineStep({
  name: "SORT_BY",
  summary: "Sorts rows, and keeps the first limit.",
  input: z.object({
    table: table(),
    by: sqlList().describe(
      "Columns or expressions, each with its own `ASC` or `DESC` if need be. Text that is mostly numbers or dates sorts as those.",
    ),
    order: z.enum(["asc", "desc"]).default("asc").describe("Equal rows keep their order, and empty cells come last."),
    limit: z.int().min(0).optional().describe("How many rows to keep. A cut through equal rows gives a warning."),
  }),
  output: table(),
  reads: "tables",
  columns: (known) => known.columns("table"),
  check: (known) => unknownColumns(known, "by"),
  needsColumns: true,
  roles: { by: "column" },
  examples: SORT_BY_EXAMPLES,
  describe: describeRanking,
  async run({ table, by, order, limit }, context) {
    const { from, tables } = scopeOf(table, context);
    const keys = await Promise.all(itemsIn(table, by).map((item) => keyOf(table, item, order, context)));
    if (keys.length === 0) throw invalid("`by` names nothing to sort by.");
    const ordering = [
      ...keys.map(({ expression, direction }) => compose`(${expression}) ${direction} NULLS LAST`),
      POSITION,
    ];
    if (limit === undefined || limit === 0 || limit >= MAX_ROWS_IN_MEMORY) {
      const query = compose`SELECT ${handlesIn(table)} FROM ${from} ORDER BY ${ordering} LIMIT ${limit ?? "ALL"}`;
      return styledLike(await context.sql(query, tables), table);
    }

    // One row more, and the keys, show whether the cut falls between equals.
    const shownKeys = keys.map(({ expression }, index) => compose`(${expression}) AS "#key ${index}"`);
    const query = compose`SELECT ${[...handlesIn(table), ...shownKeys]} FROM ${from} ORDER BY ${ordering} LIMIT ${limit + 1}`;
    const { head } = await context.sql(query, tables);
    const width = table.columns.length;
    const [last, next] = [head[limit - 1], head[limit]].map((row) => JSON.stringify(row?.slice(width)));
    if (next !== undefined && last === next)
      context.warn("tie", `Row ${limit} ties with a row that the limit leaves out.`);
    return new Table(
      table.columns,
      head.slice(0, limit).map((row) => row.slice(0, width)),
      table.style,
    );
  },
});

async function keyOf(table: Table, item: SqlText, order: string, context: StepContext): Promise<Key> {
  const tokens = tokenize(item);
  const last = tokens.at(-1);
  const own = isWord(last, "asc", "desc") ? last : undefined;
  const expression = own ? asHandle(table, joinTokens(tokens.slice(0, -1))) : item;
  const direction = own?.text ?? order;
  const column = columnIn(table, expression);
  if (!column && /^\s*\d+\s*$/.test(String(expression)))
    throw invalid(`\`by\` takes a column's name, not its position. Choose from: ${table.handles.join(", ")}.`);
  const reading = column && (await readingOf(table, column));
  if (reading?.doubt) context.warn("doubtful_order", reading.doubt);
  return { expression: reading ? compose`${reading.open}${expression}${reading.close}` : expression, direction };
}
