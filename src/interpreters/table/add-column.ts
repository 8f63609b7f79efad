import { z } from "zod";
import { isWord, joinTokens, type SqlText, tokenize } from "../../kit/sql.ts";
import { anyValue, defineStep, invalid, sql, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { type Cell, handleOf, isList, Table, type Value } from "../../kit/values.ts";
import { hasSubquery, hasWindow, overWholeTable } from "./aggregates.ts";
import { asMeant } from "./as-meant.ts";
import { askRows } from "./ask-rows.ts";
import { oneOf, unknownColumns } from "./checks.ts";
import { ADD_COLUMN_EXAMPLES } from "./examples.ts";
import { asHandle, compose, handlesIn, POSITION, scopeOf } from "./pieces.ts";

export const addColumn = defineStep({
  name: "ADD_COLUMN",
  summary: "Adds a column, computed by sql or filled in by asking you.",
  input: z.object({
    table: table(),
    name: z
      .string()
      .refine((name) => handleOf(name) !== "", "needs a letter or a digit")
      .describe("Its header. A column of that name is replaced."),
    sql: sql()
      .optional()
      .describe("A SQL expression. An aggregate in it, as in `sales / sum(sales)`, is over the whole table."),
    ask: z
      .string()
      .min(1)
      .optional()
      .describe("What the model should fill in. It sees the columns named here, or else all."),
    values: anyValue().optional().describe("A list with a value for each row."),
  }),
  output: table(),
  reads: "tables",
  columns(known) {
    const [columns, name] = [known.columns("table"), known.literal("name")];
    return columns && typeof name === "string" ? [...new Set([...columns, handleOf(name)])] : undefined;
  },
  check: (known) => [...oneOf(known, "sql", "ask", "values"), ...unknownColumns(known, "sql")],
  needsColumns: true,
  roles: { sql: "formula" },
  examples: ADD_COLUMN_EXAMPLES,
  async run({ table, name, sql, ask, values }, context) {
    const existing = table.indexOf(name);
    const target = existing >= 0 ? existing : table.columns.length;
    const selecting = (added: string | SqlText, prefix?: string): (string | SqlText)[] =>
      (handlesIn(table, prefix) as (string | SqlText)[]).toSpliced(target, 1, compose`(${added}) AS "#added"`);

    let result: Table;
    if (sql) {
      const { from, tables } = scopeOf(table, context);
      const written = withoutAlias(sql);
      // 'Sales' is a label, even beside a column of that name.
      const isLabel = tokenize(written)[0]?.kind === "string";
      const expression = await asMeant(
        overWholeTable(isLabel ? written : asHandle(table, written), from),
        [table],
        context,
      );
      const order = hasWindow(expression) || hasSubquery(expression) ? `ORDER BY ${POSITION}` : "";
      result = await context.sql(compose`SELECT ${selecting(expression)} FROM ${from} ${order}`, tables);
    } else if (ask) {
      const { tables, on, isFromMemory } = await askRows(table, ask, "text", context);
      if (isFromMemory) {
        const text = messages(context.language).answer.filledFromMemory(name.replaceAll("_", " "));
        context.warn("model_knowledge", `The model filled in \`${name}\` with values that the rows do not hold.`, {
          text,
        });
      }
      const query = compose`SELECT ${selecting("ANSWERS.answer", '"ROWS".')} FROM "ROWS" LEFT JOIN ANSWERS ON ${on} ORDER BY "ROWS".${POSITION}`;
      result = await context.sql(query, tables);
    } else {
      return table.beside(await givenColumn(name, values ?? null, table.rowCount));
    }
    if (existing >= 0) context.warn("column_replaced", `The column \`${name}\` was replaced.`);
    const columns = result.columns.map(({ type, unit }, index) => ({
      header: table.columns[index]?.header ?? name,
      type,
      unit,
    }));
    return new Table(columns, result.storage ?? result.head, table.style);
  },
});

/** Models often end the expression with `AS name`. */
function withoutAlias(expression: SqlText): SqlText {
  const tokens = tokenize(expression);
  return isWord(tokens.at(-2), "as") ? joinTokens(tokens.slice(0, -2)) : expression;
}

async function givenColumn(name: string, values: Value, rowCount: number): Promise<Table> {
  const items = values instanceof Table && values.columns.length === 1 ? (await values.rows()).flat() : values;
  if (!isList(items) || items.some((item) => item instanceof Table))
    throw invalid("`values` must be a list of plain values.");
  if (items.length !== rowCount)
    throw invalid(`\`values\` has ${items.length} items, and the table has ${rowCount} rows.`);
  return new Table(
    [name],
    items.map((item) => [item as Cell]),
  );
}
