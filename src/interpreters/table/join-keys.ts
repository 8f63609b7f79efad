import { quoteName } from "../../kit/sql.ts";
import { invalid, type StepContext } from "../../kit/steps.ts";
import type { Column, Table } from "../../kit/values.ts";
import { POSITION } from "./pieces.ts";

export interface KeyPair {
  readonly left: Column;
  readonly right: Column;
  /** The left key in the right table's spelling, which is compared in its place. */
  readonly respelt?: Column;
  readonly keepsCase?: boolean;
}

/** How many rows have some trait, with the first few of their keys. */
export interface Tally {
  readonly count: number;
  readonly keys: string;
}

export interface Matching {
  /** The condition, over tables named `l` and `r`. */
  readonly on: string;
  readonly unmatchedLeft: Tally;
  readonly unmatchedRight: Tally;
  /** Left rows that match several right rows. */
  readonly multiplied: Tally;
  /** Whether keys were matched without their leading zeros and outer spaces. */
  readonly loosened: boolean;
}

const KEYS_NAMED = 5;

/** The names in `on`: "code", "code=shop_code", or several of those. */
export function keyNames(on: readonly string[]): [string, string][] {
  return on
    .flatMap((text) => text.split(/,|\s+and\s+/i))
    .map((pair) => {
      const [left = "", right = left] = pair.split(/==?/).map((name) => name.trim());
      return [left, right];
    });
}

/** A name as given, or without the table's name before it. */
export function bareNames(name: string): string[] {
  return [name, name.replace(/^[\p{L}\p{N}_]+\./u, "")];
}

export function keyPairs(left: Table, right: Table, on: readonly string[] | undefined): KeyPair[] {
  const [lefts, rights] = [left, right].map(({ columns }) =>
    columns.flatMap(({ handle, carried }) => (carried ? [] : handle)),
  );
  const shared = lefts?.filter((handle) => rights?.includes(handle)) ?? [];
  const find = (table: Table, name: string): Column | undefined =>
    bareNames(name)
      .map((bare) => table.columns[table.indexOf(bare)])
      .find(Boolean);
  const pairs = keyNames(on ?? shared).flatMap(([first, second]) => {
    const isStraight = find(left, first) && find(right, second);
    const isSwapped = !isStraight && find(left, second) && find(right, first);
    const [leftName, rightName] = isSwapped ? [second, first] : [first, second];
    const pair = {
      left: find(left, leftName) ?? left.columns[left.require(leftName)],
      right: find(right, rightName) ?? right.columns[right.require(rightName)],
    };
    return pair.left && pair.right ? { left: pair.left, right: pair.right } : [];
  });
  if (pairs.length === 0)
    throw invalid('The tables have no column in common. Name the keys, as in on="code=shop_code".');
  return pairs;
}

const isNumeric = ({ type }: Column): boolean => type === "integer" || type === "number";
const isTemporal = ({ type }: Column): boolean => type === "date" || type === "timestamp";

function keySql(pair: KeyPair, side: "left" | "right", loose: boolean): string {
  const { left, right } = pair;
  const cell = `${side[0]}.${quoteName(((side === "left" && pair.respelt) || pair[side]).handle)}`;
  if (pair.keepsCase && left.type === "text" && right.type === "text") return `nfc_normalize(${cell}) COLLATE C`;
  const areAlike =
    left.type === right.type || (isNumeric(left) && isNumeric(right)) || (isTemporal(left) && isTemporal(right));
  if (areAlike && !(loose && left.type === "text")) return cell;
  const text =
    pair[side].type === "number" ? String.raw`regexp_replace(${cell}::VARCHAR, '\.0+$', '')` : `${cell}::VARCHAR`;
  return loose ? String.raw`regexp_replace(trim(${text}), '^0+(\d+)$', '\1')` : text;
}

/**
 * Compares the two sides' keys. A spreadsheet drops the zeros of `0042`, so keys are matched without them if that
 * matches more rows and makes no two keys of one side equal.
 */
export async function matchKeys(
  l: Table,
  r: Table,
  pairs: readonly KeyPair[],
  context: StepContext,
): Promise<Matching> {
  const exact = await survey(l, r, pairs, false, context);
  const hasText = pairs.some(({ left, right }) => left.type === "text" || right.type === "text");
  if (!hasText || exact.unmatchedLeft.count === 0 || exact.unmatchedRight.count === 0) return exact;
  const loose = await survey(l, r, pairs, true, context);
  return loose.distinctKeys === exact.distinctKeys && loose.unmatchedLeft.count < exact.unmatchedLeft.count
    ? loose
    : exact;
}

async function survey(
  l: Table,
  r: Table,
  pairs: readonly KeyPair[],
  loose: boolean,
  context: StepContext,
): Promise<Matching & { distinctKeys: unknown }> {
  const groups = (side: "left" | "right"): string => {
    const keys = pairs.map((pair, index) => `${keySql(pair, side, loose)} AS k${index}`);
    const label = pairs
      .map((pair) => `coalesce(${side[0]}.${quoteName(pair[side].handle)}::VARCHAR, '(empty)')`)
      .join(" || '/' || ");
    return `(SELECT ${keys.join(", ")}, count(*) AS n, min(${POSITION}) AS first, any_value(${label}) AS label FROM ${side[0]} GROUP BY ALL)`;
  };
  const tally = (side: string, condition: string): string =>
    `coalesce(sum(${side}.n) FILTER (${condition}), 0), arg_min(left(${side}.label, 40), ${side}.first, ${KEYS_NAMED + 1}) FILTER (${condition})`;
  const { head } = await context.sql(
    `SELECT ${tally("a", "b.n IS NULL")}, ${tally("b", "a.n IS NULL")}, ${tally("a", "b.n > 1")}, count(a.n) + count(b.n)
     FROM ${groups("left")} AS a FULL JOIN ${groups("right")} AS b ON ${pairs.map((_, index) => `a.k${index} = b.k${index}`).join(" AND ")}`,
    { l, r },
  );
  const cells = head[0] ?? [];
  const tallyAt = (index: number): Tally => {
    const labels = [cells[index + 1] ?? []].flat();
    return {
      count: Number(cells[index]),
      keys: labels.slice(0, KEYS_NAMED).join(", ") + (labels.length > KEYS_NAMED ? ", …" : ""),
    };
  };
  return {
    on: pairs.map((pair) => `${keySql(pair, "left", loose)} = ${keySql(pair, "right", loose)}`).join(" AND "),
    unmatchedLeft: tallyAt(0),
    unmatchedRight: tallyAt(2),
    multiplied: tallyAt(4),
    loosened: loose,
    distinctKeys: cells[6],
  };
}
