import { argumentsOf, call, columnOf, functionOf, nodesOf, replace, type TreeNode, wrap } from "../syntax-tree.ts";
import { rewriteExpression, type Surroundings } from "./expressions.ts";
import { either, type Facts } from "./facts.ts";
import { asInstant } from "./instants.ts";

export interface Field {
  /** In lower case, as is `owner`, the name of its table in the query. */
  readonly name: string;
  readonly owner?: string;
  readonly facts: Facts;
}

/** The columns of a table or a query, as far as they can be told. */
export interface Relation {
  readonly fields: readonly Field[];
  /** It may have other columns, or fewer, so positions mean nothing and a name may be its own. */
  readonly isPartial?: boolean;
}

export interface Scope extends Pick<Surroundings, "parameters" | "hasAccents" | "key"> {
  readonly tables: ReadonlyMap<string, Relation>;
  /** The relations whose columns can be named, the nearest first. */
  readonly visible: readonly Relation[];
}

const UNKNOWN: Relation = { fields: [], isPartial: true };

function lookUp({ fields }: Relation, path: readonly string[]): Facts[] {
  const [name, owner] = path.map((part) => part.toLowerCase()).reverse();
  return fields.flatMap((field) => (field.name === name && (!owner || field.owner === owner) ? field.facts : []));
}

function within(scope: Scope, relation: Relation): Surroundings {
  const visible = [relation, ...scope.visible];
  return {
    ...scope,
    column(path) {
      const nearest = visible.find((each) => lookUp(each, path).length > 0 || each.isPartial);
      const found = nearest ? lookUp(nearest, path) : [];
      return found.length > 0 ? either(found) : undefined;
    },
    subquery: (query) => rewriteQuery(query, { ...scope, visible }).fields[0]?.facts ?? {},
  };
}

function renamed(relation: Relation, owner: string | undefined, names: readonly string[] = []): Relation {
  if (relation.isPartial && names.length > 0) return UNKNOWN;
  const fields = relation.fields.map(({ name, facts }, index) => ({
    name: names[index]?.toLowerCase() ?? name,
    owner: owner?.toLowerCase(),
    facts,
  }));
  return { ...relation, fields };
}

/** Rewrites every expression of a query where it stands, and tells what is known of the query's columns. */
export function rewriteQuery(node: TreeNode, outer: Scope): Relation {
  const tables = new Map(outer.tables);
  const scope = { ...outer, tables };
  for (const { key, value } of node.cte_map?.map ?? []) {
    if (value.query_node.type === "RECURSIVE_CTE_NODE") tables.set(key.toLowerCase(), UNKNOWN);
    tables.set(key.toLowerCase(), renamed(rewriteQuery(value.query_node, scope), key, value.aliases));
  }
  if (node.type === "SELECT_NODE") return rewriteSelect(node, scope);

  const parts = (node.children ?? [node.left, node.right]).flatMap((part) => (part ? rewriteQuery(part, scope) : []));
  const [first = UNKNOWN] = parts;
  const namesOf = ({ fields }: Relation): string => fields.map(({ name }) => name).join();
  const isByPosition = !parts.some(({ isPartial }) => isPartial) && node.setop_type !== "UNION_BY_NAME";
  if (!node.setop_type || !(isByPosition || parts.every((part) => namesOf(part) === namesOf(first)))) return UNKNOWN;
  const fields = first.fields.map(({ name }, index) => ({
    name,
    facts: either(parts.map((part) => part.fields[index]?.facts ?? {})),
  }));
  if (!node.setop_all) scope.key(fields.map(({ facts }) => facts));
  return { ...first, fields };
}

function rewriteFrom(node: TreeNode | undefined, scope: Scope): Relation {
  if (!node || node.type === "EMPTY") return { fields: [] };
  if (node.type === "BASE_TABLE") {
    const table = scope.tables.get(node.table_name?.toLowerCase() ?? "") ?? UNKNOWN;
    return renamed(table, node.alias || node.table_name, node.column_name_alias);
  }
  if (node.subquery) return renamed(rewriteQuery(node.subquery.node, scope), node.alias, node.column_name_alias);
  if (node.type === "PIVOT") {
    const around = within(scope, rewriteFrom(node.source, scope));
    for (const aggregate of node.aggregates ?? []) rewriteExpression(aggregate, around);
    for (const key of node.pivots?.flatMap((pivot) => pivot.pivot_expressions) ?? [])
      if (key.column_names) scope.key([around.column(key.column_names) ?? {}]);
  }
  if (node.type !== "JOIN") return UNKNOWN;
  const left = rewriteFrom(node.left, scope);
  const right = rewriteFrom(node.right, { ...scope, visible: [left, ...scope.visible] });
  const dropsColumns =
    Boolean(node.using_columns?.length) || /NATURAL|SEMI|ANTI/.test(`${node.ref_type} ${node.join_type}`);
  const both = {
    fields: [...left.fields, ...right.fields],
    isPartial: left.isPartial || right.isPartial || dropsColumns,
  };
  if (node.condition) rewriteExpression(node.condition, within(scope, both));
  for (const name of node.using_columns ?? []) scope.key([either(lookUp(both, [name]))]);
  return both;
}

/** `* REPLACE`, `* RENAME` and `COLUMNS(...)` give columns that are not their table's. */
function starFields(star: TreeNode, from: Relation): readonly Field[] {
  const changes = Object.entries(star).filter(([key]) => /^(replace_list|rename_list|expr)$/.test(key));
  if (nodesOf(changes).length > 0) return [];
  return from.fields.filter(({ owner }) => !star.relation_name || owner === star.relation_name.toLowerCase());
}

/** Whether an item gives other columns than `fields` counts for it. */
function shiftsPositions(item: TreeNode, from: Relation): boolean {
  if (item.class !== "STAR")
    return nodesOf(item).some((inner) => inner.columns === true || functionOf(inner) === "unnest");
  const excludes = Object.entries(item).some(([key, list]) => key.endsWith("exclude_list") && list.length > 0);
  return from.isPartial === true || excludes || starFields(item, from).length === 0;
}

function rewriteSelect(node: TreeNode, scope: Scope): Relation {
  const from = rewriteFrom(node.from_table, scope);
  const items = node.select_list ?? [];
  const aliases: Field[] = [];
  // An alias can be used later in its query. Where a column has the same name, either may be meant.
  const around = (): Surroundings => within(scope, { ...from, fields: [...from.fields, ...aliases] });
  const fields = items.flatMap((item) => {
    if (item.class === "STAR") return starFields(item, from);
    const name = item.alias?.toLowerCase() || (columnOf(item) ?? "");
    const field = { name, facts: rewriteExpression(item, around()) };
    if (item.alias) aliases.push(field);
    return field;
  });
  const isPartial = items.some((item) => shiftsPositions(item, from));
  const hasStar = isPartial || items.some((item) => item.class === "STAR");
  const positionOf = ({ literal }: TreeNode): number =>
    literal?.kind === "INTEGER" && !hasStar ? Number(literal.text) - 1 : -1;
  const keyOf = (key: TreeNode): Facts => fields[positionOf(key)]?.facts ?? rewriteExpression(key, around());

  for (const clause of [node.where_clause, node.having, node.qualify]) if (clause) rewriteExpression(clause, around());
  const groups = node.group_expressions ?? [];
  const keys = groups.map(keyOf);
  scope.key(keys);
  const everyField = fields.map(({ facts }) => facts);
  if (node.aggregate_handling === "FORCE_AGGREGATES") scope.key(everyField.filter(({ origins }) => origins?.length));
  for (const { type, distinct_on_targets: targets = [], orders = [] } of node.modifiers ?? []) {
    if (type === "DISTINCT_MODIFIER") scope.key(targets.length > 0 ? targets.map(keyOf) : everyField);
    for (const { expression } of orders) {
      const [facts, item] = [keyOf(expression), items[positionOf(expression)]];
      if (item && facts.time === "offset") replace(expression, () => ({ ...item, alias: "" }));
      asInstant(expression, facts);
    }
  }
  for (const [index, group] of groups.entries())
    if (keys[index]?.time === "offset") groupByInstant(node, group, items[positionOf(group)] ?? group);
  return { fields, isPartial };
}

/** One instant may be written with two offsets. Its group shows the first of them in the order of text. */
function groupByInstant(query: TreeNode, group: TreeNode, key: TreeNode): void {
  const name = columnOf(key);
  const usesOf = (part: unknown): TreeNode[] => nodesOf(part).filter((inner) => columnOf(inner) === name);
  const shown = query.select_list?.filter((item) => columnOf(item) === name) ?? [];
  const sorted = nodesOf(query.modifiers)
    .filter((inner) => inner.function_name === "as_instant")
    .flatMap(argumentsOf);
  const uses = usesOf([query.select_list, query.having, query.qualify, query.modifiers]);
  // Any other use of the column needs the column itself to be the key.
  if (!name || shown.length === 0 || uses.some((use) => !shown.includes(use) && !sorted.includes(use))) return;
  const column = { ...key, alias: "" };
  replace(group, () => call("as_key", column));
  for (const use of sorted.filter((each) => uses.includes(each))) wrap(use, "min");
  for (const item of shown) {
    item.alias ||= item.column_names?.at(-1);
    wrap(item, "min");
  }
}
