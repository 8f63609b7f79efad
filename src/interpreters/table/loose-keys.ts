import { quoteName } from "../../kit/sql.ts";
import { invalid, type StepContext } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { type Column, Table } from "../../kit/values.ts";
import type { KeyPair } from "./join-keys.ts";
import { NameMatcher } from "./loose-names.ts";
import { handlesIn, POSITION } from "./pieces.ts";

const MAX_NAMES = 50_000;
const PAIRS_NAMED = 10;

const listed = (items: readonly string[]): string =>
  items.slice(0, PAIRS_NAMED).join("; ") + (items.length > PAIRS_NAMED ? `; … (${items.length})` : "");

async function namesIn(table: Table, { handle }: Column, context: StepContext): Promise<string[]> {
  const name = quoteName(handle);
  const query = `SELECT ${name} COLLATE C FROM data WHERE ${name} IS NOT NULL GROUP BY 1 ORDER BY min(${POSITION})`;
  const found = await context.sql(query, { data: table });
  if (found.rowCount > MAX_NAMES)
    throw invalid(`A loose match takes at most ${MAX_NAMES} different keys, and ${handle} has ${found.rowCount}.`);
  return (await found.rows()).map(([cell]) => String(cell));
}

/** Each left name that matches, with the right name that it stands for. */
function respell(names: readonly string[], others: readonly string[], context: StepContext): string[][] {
  const matcher = new NameMatcher(others);
  const [sure, doubtful, open]: [string[], string[], string[]] = [[], [], []];
  const rows = names.flatMap((name) => {
    const { candidates = [], isSure = false } = matcher.find(name) ?? {};
    const [match, rival] = candidates;
    const pair = `"${name}" = "${match}"`;
    if (rival !== undefined) open.push(`${pair} or "${rival}"`);
    if (match === undefined || rival !== undefined) return [];
    if (match !== name) (isSure ? sure : doubtful).push(pair);
    return [[name, match]];
  });
  if (sure.length > 0) context.warn("keys_loosened", `Matched although written differently: ${listed(sure)}.`);
  if (doubtful.length > 0)
    context.warn("doubtful_match", `Matched by likeness, which may be wrong: ${listed(doubtful)}.`, {
      text: messages(context.language).tables.doubtfulPairs(listed(doubtful)),
    });
  if (open.length > 0) context.warn("doubtful_match", `Left unmatched, since several fit: ${listed(open)}.`);
  if (matcher.isSpent)
    context.warn("doubtful_match", "There are too many unmatched keys to look for misspellings in all.", {
      partial: true,
    });
  return rows;
}

/** Gives the left table, for each pair of text keys, a further column with the right table's spelling of its key. */
export async function withLooseKeys(
  left: Table,
  right: Table,
  pairs: readonly KeyPair[],
  context: StepContext,
): Promise<{ left: Table; pairs: KeyPair[] }> {
  let keyed = left;
  const respelt: KeyPair[] = [];
  for (const pair of pairs) {
    if (pair.left.type !== "text" || pair.right.type !== "text") {
      respelt.push(pair);
      continue;
    }
    const [names, others] = await Promise.all([namesIn(left, pair.left, context), namesIn(right, pair.right, context)]);
    const spellings = new Table(["name", "other"], respell(names, others, context));
    const own = `l.${quoteName(pair.left.handle)}`;
    const on = `${own} COLLATE C = s.name COLLATE C`;
    const added = await context.sql(
      `SELECT ${handlesIn(keyed, "l.").join(", ")}, coalesce(s.other, ${own}) FROM l LEFT JOIN s ON ${on} ORDER BY l.${POSITION}`,
      { l: keyed, s: spellings },
    );
    keyed = new Table([...keyed.columns, { header: "loose key", type: "text" }], added.storage ?? added.head);
    respelt.push({ ...pair, respelt: keyed.columns.at(-1), keepsCase: true });
  }
  return { left: keyed, pairs: respelt };
}
