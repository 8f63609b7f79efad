import { z } from "zod";
import { quoteName } from "../../kit/sql.ts";
import { defineStep, hasColumn, type StepContext, table } from "../../kit/steps.ts";
import { type Column, handlesOf, Table } from "../../kit/values.ts";
import { literalTexts, unknownColumn } from "./checks.ts";
import { JOIN_EXAMPLES } from "./examples.ts";
import { bareNames, keyNames, keyPairs, type Matching, matchKeys, type Tally } from "./join-keys.ts";
import { withLooseKeys } from "./loose-keys.ts";
import { handlesIn, POSITION } from "./pieces.ts";

const HOW = ["inner", "left", "full", "anti"] as const;

export const join = defineStep({
  name: "JOIN",
  summary: 'Matches two tables\' rows, as in on="code=shop_code".',
  input: z.object({
    left: table(),
    right: table(),
    on: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('A column that both have, or "left=right", or a list. By default, every column that both have.'),
    how: z.enum(HOW).default("inner").describe("`anti` keeps the left rows that match nothing."),
    match: z
      .enum(["exact", "loose"])
      .optional()
      .describe("`exact` minds case. `loose` allows for word order, punctuation and slips in names."),
  }),
  output: table(),
  columns(known) {
    const [left, right] = [known.columns("left"), known.columns("right")];
    if (known.literal("how") === "anti") return left;
    // A key that both sides share is kept once, so the last of these may not come to be.
    return left && right && handlesOf([...left, ...right]);
  },
  check(known) {
    const [left, right] = [known.columns("left"), known.columns("right")];
    if (!left || !right) return [];
    const has = (columns: readonly string[], name: string): boolean =>
      bareNames(name).some((bare) => hasColumn(columns, bare));
    return keyNames(literalTexts(known, "on") ?? []).flatMap(([first, second]) => {
      if ((has(left, first) && has(right, second)) || (has(left, second) && has(right, first))) return [];
      return has(left, first) ? unknownColumn("on", second, right) : unknownColumn("on", first, left);
    });
  },
  roles: { on: "key" },
  examples: JOIN_EXAMPLES,
  async run({ left, right, on, how, match }, context) {
    const pairs = keyPairs(left, right, on).map((pair) => ({ ...pair, keepsCase: match === "exact" }));
    const keyed = match === "loose" ? await withLooseKeys(left, right, pairs, context) : { left, pairs };
    const matching = await matchKeys(keyed.left, right, keyed.pairs, context);
    report(matching, how, context);
    const tables = { l: keyed.left, r: right };
    if (how === "anti")
      return context.sql(
        `SELECT ${handlesIn(left, "l.").join(", ")} FROM l ANTI JOIN r ON ${matching.on} ORDER BY l.${POSITION}`,
        tables,
      );

    const shared = pairs.filter((pair) => pair.left.handle === pair.right.handle);
    const added = right.columns.filter((column) => !shared.some((pair) => pair.right === column));
    const sources = carriedLast([
      ...left.columns.map((column) => ({ ...column, isLeft: true })),
      ...added.map((column) => ({ ...column, isLeft: false })),
    ]);
    const cells = sources.map((column) => {
      const handle = quoteName(column.handle);
      if (!column.isLeft) return `r.${handle}`;
      const other = how === "full" ? shared.find((pair) => pair.left.handle === column.handle)?.right : undefined;
      const cast = other?.type === column.type ? "" : "::VARCHAR";
      return other ? `coalesce(l.${handle}${cast}, r.${handle}${cast}) AS ${handle}` : `l.${handle}`;
    });
    const result = await context.sql(
      `SELECT ${cells.join(", ")} FROM l ${how} JOIN r ON ${matching.on} ORDER BY l.${POSITION} NULLS LAST, r.${POSITION}`,
      tables,
    );
    const handles = handlesOf(sources.map(({ handle }) => handle));
    const columns = result.columns.map(({ type, unit }, index) => {
      const source = sources[index];
      return {
        header: (source?.handle === handles[index] && source?.header) || (handles[index] ?? ""),
        type,
        unit,
        carried: source?.carried,
      };
    });
    return new Table(columns, result.storage ?? result.head);
  },
});

/** Carried columns go last, and are dropped where another column has their name. */
function carriedLast<Source extends Column>(columns: readonly Source[]): Source[] {
  const kept = columns.filter(({ carried }) => !carried);
  for (const column of columns) {
    if (column.carried && !kept.some(({ handle }) => handle === column.handle)) kept.push(column);
  }
  return kept;
}

function report(
  { unmatchedLeft, unmatchedRight, multiplied, loosened }: Matching,
  how: (typeof HOW)[number],
  context: StepContext,
): void {
  if (loosened)
    context.warn("keys_loosened", "The keys were matched without leading zeros and outer spaces, as in 42 and 0042.");
  if (how === "anti") return;
  const tell = (code: string, { count, keys }: Tally, side: string, trait: string): void => {
    if (count > 0)
      context.warn(code, `${count} ${count === 1 ? "row" : "rows"} of the ${side} table ${trait}: ${keys}.`);
  };
  const fate = (isKept: boolean): string => `matched nothing (${isKept ? "kept, with empty cells" : "left out"})`;
  tell("unmatched_rows", unmatchedLeft, "left", fate(how !== "inner"));
  tell("unmatched_rows", unmatchedRight, "right", fate(how === "full"));
  tell("rows_multiplied", multiplied, "left", "matched several right rows, and so appeared several times");
}
