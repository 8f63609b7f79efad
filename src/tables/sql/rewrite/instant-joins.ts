// USING compares whole columns, so a join by instants is given an ON, and its query is told what the shared names mean.
import { allOf, columnOf, columnRef, comparison, copyOf, operandsOf, replace, type TreeNode } from "../syntax-tree.ts";
import type { Field, Relation } from "./facts.ts";
import { compareInstants } from "./instants.ts";

/** A name that USING gave to the columns of several tables. */
interface Shared {
  readonly value: TreeNode;
  /** The table in whose place `*` shows it, then the others. */
  readonly owners: readonly string[];
}

export type SharedNames = Map<string, Shared>;

/** The names by which a join pairs rows, in lower case. */
function namesUsed(join: TreeNode, left: Relation, right: Relation): string[] {
  if (join.ref_type !== "NATURAL") return join.using_columns?.map((name) => name.toLowerCase()) ?? [];
  if (left.isPartial || right.isPartial) return [];
  return right.fields.flatMap(({ name }) => (left.fields.some((field) => field.name === name) ? name : []));
}

export function joinByInstants(join: TreeNode, left: Relation, right: Relation, shared: SharedNames): void {
  const names = namesUsed(join, left, right);
  const pairs = names.flatMap((name) => {
    const [first, second] = [left, right].map(({ fields }) => fields.find((field) => field.name === name));
    if (!first?.owner || !second?.owner) return [];
    const sideOf = ({ owner = "" }: Field): Shared => {
      const earlier = shared.get(name);
      return earlier?.owners.includes(owner) ? earlier : { value: columnRef(owner, name), owners: [owner] };
    };
    const [one, other] = [sideOf(first), sideOf(second)];
    const keys: [TreeNode, TreeNode] = [copyOf(one.value), copyOf(other.value)];
    compareInstants("COMPARE_EQUAL", keys, [first.facts, second.facts]);
    return { name, one, other, keys };
  });
  const hasInstants = pairs.some(({ keys }) => keys.some((key) => key.function_name));
  if (
    pairs.length < names.length ||
    join.ref_type === "ASOF" ||
    !(hasInstants || names.some((name) => shared.has(name)))
  )
    return;

  join.condition = allOf(pairs.map(({ keys }) => comparison("COMPARE_EQUAL", ...keys)));
  join.using_columns = [];
  join.ref_type = "REGULAR";
  if (/SEMI|ANTI/.test(join.join_type ?? "")) return;
  for (const { name, one, other } of pairs) {
    const whichever = { class: "OPERATOR", type: "OPERATOR_COALESCE", children: [one.value, other.value] };
    const value = join.join_type === "FULL" ? whichever : join.join_type === "RIGHT" ? other.value : one.value;
    shared.set(name, { value, owners: [...one.owners, ...other.owners] });
  }
}

const conditionsOf = (from: TreeNode | undefined): unknown[] =>
  from?.type === "JOIN" ? [from.condition, conditionsOf(from.left), conditionsOf(from.right)] : [];

/** Has `*` show each shared name once, and a bare name mean what USING meant by it. */
export function useSharedNames(query: TreeNode, shared: SharedNames): void {
  const items = query.select_list ?? [];
  const usesIn = (node: TreeNode): TreeNode[] =>
    node.column_names?.length === 1 ? [node] : operandsOf(node).flatMap(usesIn);
  for (const [name, { value }] of shared) {
    // In ORDER BY, an alias comes before a column.
    const isAlias = items.some(({ alias }) => alias?.toLowerCase() === name);
    const clauses = [
      items,
      conditionsOf(query.from_table),
      query.where_clause,
      query.group_expressions,
      query.having,
      query.qualify,
    ];
    for (const use of operandsOf([clauses, isAlias ? [] : query.modifiers]).flatMap(usesIn)) {
      if (columnOf(use) !== name) continue;
      if (items.includes(use)) use.alias ||= use.column_names?.[0];
      replace(use, () => copyOf(value));
    }
  }
  if (shared.size > 0)
    query.select_list = items.flatMap((item) => (isBareStar(item) ? starsFor(item, query.from_table, shared) : item));
}

const isBareStar = (item: TreeNode): boolean => item.class === "STAR" && !item.relation_name;

/** The tables that `*` shows, with "" for any whose columns cannot be had by its name. */
function tablesIn(from: TreeNode = {}): string[] {
  if (from.type !== "JOIN") return [(from.alias || from.table_name)?.toLowerCase() ?? ""];
  if (/SEMI|ANTI/.test(from.join_type ?? "")) return tablesIn(from.left);
  return from.using_columns?.length || from.ref_type === "NATURAL" ? [""] : [from.left, from.right].flatMap(tablesIn);
}

function starsFor(star: TreeNode, from: TreeNode | undefined, shared: SharedNames): TreeNode[] {
  const shown = [...shared].filter(([name]) => !star.exclude_list?.some((each) => each.toLowerCase() === name));
  const hidden = shown.flatMap(([column, { owners }]) => owners.slice(1).map((table) => ({ table, column })));
  const changed = shown.flatMap(([key, { value, owners }]) =>
    value.column_names?.[0] === owners[0] ? [] : { key, value, table: owners[0] },
  );
  const starOf = (table: string): TreeNode => {
    const isOwn = (column: { table?: string }): boolean => !table || column.table === table;
    return {
      ...star,
      relation_name: table,
      qualified_exclude_list: [...(star.qualified_exclude_list ?? []), ...hidden.filter(isOwn)],
      replace_list: [...(star.replace_list ?? []), ...changed.filter(isOwn).map(({ key, value }) => ({ key, value }))],
    };
  };
  // One star cannot both leave a name out and replace it. If the tables cannot have one each, the query runs as written.
  const tables = changed.length > 0 ? tablesIn(from) : [""];
  return (tables.includes("") ? [""] : tables).map(starOf);
}
