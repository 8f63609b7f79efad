import { z } from "zod";
import { quoteName } from "../../kit/sql.ts";
import { defineStep, invalid, type StepContext, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { type Column, Table } from "../../kit/values.ts";
import { COMBINE_EXAMPLES } from "./examples.ts";
import { handlesIn, POSITION } from "./pieces.ts";

interface Pair {
  readonly left?: Column;
  readonly right?: Column;
}

export const combine = defineStep({
  name: "COMBINE",
  summary: "Two tables' rows as one.",
  input: z.object({
    left: table(),
    right: table().describe("Columns are paired by name, or by position when no name is shared."),
    how: z
      .enum(["union", "intersect", "except", "append"])
      .default("union")
      .describe(
        "`union` keeps equal rows once, and `append` keeps them all. `intersect` and `except` compare the paired columns and keep left rows.",
      ),
  }),
  output: table(),
  examples: COMBINE_EXAMPLES,
  async run({ left, right, how }, context) {
    const pairs = pairColumns(ownColumns(left), ownColumns(right));
    for (const pair of pairs) warnOfUnits(pair, context);
    const tables = { l: left, r: right };
    if (how === "intersect" || how === "except") {
      const same = pairs
        .filter((pair) => pair.left && pair.right)
        .map((pair) => `${cell(pair, "left")} IS NOT DISTINCT FROM ${cell(pair, "right")}`);
      const from = `l ${how === "except" ? "ANTI" : "SEMI"} JOIN r ON ${same.join(" AND ")}`;
      return context.sql(
        `SELECT ${handlesIn(left, "l.").join(", ")} FROM ${from} GROUP BY ALL ORDER BY min(l.${POSITION})`,
        tables,
      );
    }

    const lopsided = pairs.flatMap((pair) =>
      pair.left && pair.right ? [] : ((pair.left ?? pair.right)?.header ?? []),
    );
    if (lopsided.length > 0)
      context.warn("columns_differ", `Only one table has ${lopsided.join(", ")}; the other's rows are empty there.`);
    const all = [...pairs, ...carriedPairs(left, right, pairs)];
    const names = all.map((pair) => quoteName(handleOfPair(pair)));
    // Rows that differ only in what they carry are equal.
    const picked = names.map((name, index) =>
      how === "union" && index >= pairs.length ? `arg_min(${name}, "#place") AS ${name}` : name,
    );
    const half = (side: keyof Pair): string =>
      `SELECT ${all.map((pair, index) => `${cell(pair, side)} AS ${names[index]}`).join(", ")}, ('${side}', ${POSITION}) AS "#place" FROM ${side[0]}`;
    const ordering = how === "union" ? 'GROUP BY ALL ORDER BY min("#place")' : 'ORDER BY "#place"';
    const result = await context.sql(
      `SELECT ${picked.join(", ")} FROM (${half("left")} UNION ALL ${half("right")}) ${ordering}`,
      tables,
    );
    const repeats = left.rowCount + right.rowCount - result.rowCount;
    if (repeats > 0)
      context.warn(
        "repeats_dropped",
        `Repeated rows were kept once, which leaves out ${repeats}. how="append" keeps them all.`,
      );
    const columns = result.columns.map((column, index) => ({ ...column, carried: index >= pairs.length }));
    return new Table(columns, result.storage ?? result.head);
  },
});

/** A plain number may be in the other table's currency, but 0.05 beside 5% is likely to be on another scale. */
function warnOfUnits({ left, right }: Pair, context: StepContext): void {
  if (!left || !right || left.unit === right.unit) return;
  const areNumbers = [left, right].every(({ type }) => type === "integer" || type === "number");
  if (!areNumbers || (!(left.unit && right.unit) && (left.unit ?? right.unit) !== "%")) return;
  const units = (say: { plainNumbers: string }): [string, string] => [
    left.unit ?? say.plainNumbers,
    right.unit ?? say.plainNumbers,
  ];
  const say = messages(context.language).tables;
  const [one, other] = units(messages("en").tables);
  context.warn(
    "units_differ",
    `${left.header} is in ${one} on the left and in ${other} on the right. Convert one with ADD_COLUMN first.`,
    { text: say.unitsDiffer(...units(say)) },
  );
}

const handleOfPair = ({ left, right }: Pair): string => (left ?? right)?.handle ?? "";

/** A table's shape without the columns that only came along with its places, unless it has no others. */
function ownColumns(table: Table): Table {
  const own = table.columns.filter(({ carried }) => !carried);
  return own.length > 0 && own.length < table.columns.length ? new Table(own, []) : table;
}

function carriedPairs(left: Table, right: Table, paired: readonly Pair[]): Pair[] {
  const taken = new Set(paired.map(handleOfPair));
  const carriedBy = ({ columns }: Table, handle: string): Column | undefined =>
    columns.find((column) => column.carried && column.handle === handle);
  return [...new Set([...left.handles, ...right.handles])]
    .map((handle) => ({ left: carriedBy(left, handle), right: carriedBy(right, handle) }))
    .filter((pair) => (pair.left ?? pair.right) && !taken.has(handleOfPair(pair)));
}

function pairColumns(left: Table, right: Table): Pair[] {
  const byName = left.columns.map((column) => ({
    left: column,
    right: right.columns.find(({ handle }) => handle === column.handle),
  }));
  if (byName.some((pair) => pair.right) || left.columns.length === 0 || right.columns.length === 0)
    return [
      ...byName,
      ...right.columns.filter(({ handle }) => !left.handles.includes(handle)).map((column) => ({ right: column })),
    ];
  if (left.columns.length !== right.columns.length)
    throw invalid("The tables share no column name and differ in width, so their columns cannot be paired.");
  return left.columns.map((column, index) => ({ left: column, right: right.columns[index] }));
}

/** Text paired with another type is compared as text. */
function cell(pair: Pair, side: keyof Pair): string {
  const column = pair[side];
  if (!column) return "NULL";
  const hasText = pair.left?.type === "text" || pair.right?.type === "text";
  return `${side[0]}.${quoteName(column.handle)}${hasText && column.type !== "text" ? "::VARCHAR" : ""}`;
}
