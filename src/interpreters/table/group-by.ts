import { z } from "zod";
import { isWord, joinTokens, nameOf, quoteName, type SqlText, splitAtCommas, tokenize } from "../../kit/sql.ts";
import { defineStep, hasColumn, sqlList, table } from "../../kit/steps.ts";
import { handleOf } from "../../kit/values.ts";
import { asMeant } from "./as-meant.ts";
import { literalTexts, unknownColumns } from "./checks.ts";
import { GROUP_BY_EXAMPLES } from "./examples.ts";
import { columnIn, compose, itemsIn, POSITION, scopeOf } from "./pieces.ts";

const COUNT = "count(*) AS count";

/** The name that an item gives its column, when that is plain from the item alone. */
function nameGiven(item: string | SqlText): string | undefined {
  const tokens = tokenize(item);
  return tokens.length === 1 || isWord(tokens.at(-2), "as") ? nameOf(tokens.at(-1)) : undefined;
}

/** DuckDB would name `year(opened)` with quotes and casts that nobody wrote. */
function named(item: SqlText): SqlText {
  const tokens = tokenize(item);
  if (tokens.at(-1)?.text !== ")") return item;
  const written = String(item).trim();
  return compose`${item} AS ${quoteName(/^count\(\s*\*?\s*\)$/i.test(written) ? "count" : written)}`;
}

export const groupBy = defineStep({
  name: "GROUP_BY",
  summary: "One row per group, with its count or the sql aggregates. Without by, totals.",
  input: z.object({
    table: table(),
    by: sqlList().optional().describe("Columns or expressions. Groups come in the order of their first rows."),
    sql: sqlList().optional().describe("Aggregates, such as `sum(amount) AS total`. By default, a `count` column."),
  }),
  output: table(),
  columnsHint: "by, then count or the aggregates' AS names",
  reads: "tables",
  columns(known) {
    const columns = known.columns("table") ?? [];
    const [by, sql] = [
      known.has("by") ? literalTexts(known, "by") : [],
      known.has("sql") ? literalTexts(known, "sql") : [COUNT],
    ];
    if (!by || !sql || [...by, ...sql].some((text) => text.includes("\0"))) return undefined;
    const names = [...by, ...sql].flatMap((text) =>
      handleOf(text) && hasColumn(columns, text)
        ? text
        : splitAtCommas(tokenize(text)).map((item) => nameGiven(joinTokens(item))),
    );
    return names.every((name) => name !== undefined) ? names : undefined;
  },
  check: (known) => [...unknownColumns(known, "by"), ...unknownColumns(known, "sql")],
  needsColumns: true,
  roles: { by: "column", sql: "aggregate" },
  examples: GROUP_BY_EXAMPLES,
  async run({ table, by = [], sql }, context) {
    const { from, tables } = scopeOf(table, context);
    const keys = itemsIn(table, by).map(named);
    const isKey = (item: SqlText): boolean =>
      columnIn(table, item) !== undefined && keys.some((key) => String(key) === String(item));
    const totals = sql
      ? itemsIn(table, sql)
          .filter((item) => !isKey(item))
          .map(named)
      : [COUNT];
    const grouping =
      keys.length > 0 ? `GROUP BY ${keys.map((_, index) => index + 1).join(", ")} ORDER BY min(${POSITION})` : "";
    const items = await Promise.all([...keys, ...totals].map((item) => asMeant(compose`${item}`, [table], context)));
    return context.sql(compose`SELECT ${items} FROM ${from} ${grouping}`, tables);
  },
});
