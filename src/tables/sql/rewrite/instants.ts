// Times with an offset are held as text, so that results keep the offset. They become instants where they are compared.
import { argumentsOf, call, columnAt, functionOf, select, type TreeNode, tableOf, wrap } from "../syntax-tree.ts";
import type { Facts } from "./facts.ts";

/** `as_key` tells values apart, so that words among the times, such as "pending", do not all count as blank. */
export const INSTANT_MACROS = String.raw`
  CREATE MACRO as_instant(x) AS coalesce(TRY_CAST(x AS TIMESTAMPTZ),
    TRY_CAST(regexp_replace(x::VARCHAR, ' ([+-][\d:]+)$', '\1') AS TIMESTAMPTZ));
  CREATE MACRO as_key(x) AS coalesce(epoch_us(as_instant(x))::VARCHAR, x::VARCHAR);
  CREATE MACRO as_local(x) AS TRY_CAST(regexp_replace(x::VARCHAR, '(:\d\d(\.\d+)?) ?(Z|UTC|[+-][\d:]+)$', '\1') AS TIMESTAMP);`;

const OF_INSTANTS = /^([-+]|age|date_?(add|diff|sub)|epoch(_[mun]s)?|timezone)$/;
const OF_LOCAL_TIMES =
  /^(year|quarter|month|week|day|hour|minute|second|dayname|monthname|dayof\w+|isodow|weekday|last_day|strftime|date_?(part|trunc)|time_bucket)$/;
const GIVES_TIME =
  /^(now|today|ago|current_(date|local)?(timestamp)?|localtimestamp|\w+_timestamp(tz)?|make_date|date_of|date_?trunc|last_day|(try_)?strptime|time_bucket|timezone)$/;

/** A column's name as its query was written, where only the rewritten query can run. */
export const withoutCasts = (name: string): string => name.replace(/as_(?:instant|key|local)\(([^()]*)\)/g, "$1");

export const givesTime = (name: string): boolean => GIVES_TIME.test(name);

const isCells = ({ time, value }: Facts): boolean => (time === "offset" || time === "unseen") && value === undefined;

const isText = (facts: Facts): boolean => isCells(facts) || facts.value === null || typeof facts.value === "string";

/** A bound without an offset is on the cell's own clock. */
export function compareInstants(type: string, nodes: readonly TreeNode[], operands: readonly Facts[]): void {
  if (!operands.some(isCells)) return;
  const count = (...kinds: readonly Facts["time"][]): number =>
    operands.filter(({ time }) => kinds.includes(time)).length;
  const areInstants = count("offset", "typed") > 0 && count("offset", "typed", "unseen") > 1;
  if (!areInstants && !(count("offset") === 1 && count("local") === operands.length - 1)) return;
  const areKeys = /(_|NOT)(EQUAL|IN|DISTINCT_FROM)$/.test(type) && operands.every(isText);
  const cast = areInstants ? (areKeys ? "as_key" : "as_instant") : "as_local";
  for (const [index, node] of nodes.entries()) if (operands[index]?.time !== "typed") wrap(node, cast);
}

/** For IN, ANY and ALL, given what is known of the value that is sought and of the subquery's column. */
export function compareWithSubquery(
  { child, subquery, comparison_type = "" }: TreeNode,
  operands: readonly Facts[],
): void {
  if (!child || !subquery) return;
  const column = columnAt(0);
  compareInstants(comparison_type, [child, column], operands);
  if (column.function_name) subquery.node = select([column], tableOf(subquery.node, "#given"));
}

/** For a value that tells rows apart. */
export function asKey(node: TreeNode, { time }: Facts = {}): TreeNode {
  if (time === "offset") wrap(node, "as_key");
  return node;
}

/** For a key that sorts. */
export function asInstant(node: TreeNode, { time }: Facts): void {
  if (time === "offset") wrap(node, "as_instant");
}

/** Rewrites a call whose operands may be times. */
export function withInstants(node: TreeNode, operands: readonly Facts[]): void {
  const name = functionOf(node);
  const nodes = argumentsOf(node);
  const [first] = nodes;
  if (/^(min|max)$/.test(name) && first && nodes.length === 1 && operands[0]?.time === "offset") {
    const { function_name, qualified_name, arguments: given } = call(`arg_${name}`, first, call("as_instant", first));
    Object.assign(node, { function_name, qualified_name, arguments: given });
    return;
  }
  const hasTyped = operands.some(({ time }) => time === "typed");
  for (const [index, operand] of nodes.entries()) {
    const { time, value } = operands[index] ?? {};
    // Beside a typed time, DuckDB reads a literal as one of that type.
    if (time !== "offset" || (value !== undefined && hasTyped)) continue;
    if (OF_INSTANTS.test(name)) wrap(operand, "as_instant");
    else if (name === "count" && node.distinct) wrap(operand, "as_key");
    else if (/^arg_?(min|max)$|^(min|max)_by$/.test(name) && index === 1) wrap(operand, "as_instant");
    else if (OF_LOCAL_TIMES.test(name)) wrap(operand, "as_local");
  }
}
