import { columnAt, columnOf, copyOf, functionOf, nodesOf, replace, type TreeNode } from "../syntax-tree.ts";
import { rewriteExpression, type Surroundings } from "./expressions.ts";
import { either, type Facts, type Field, hasInstants, type Relation } from "./facts.ts";
import { joinByInstants, type SharedNames, useSharedNames } from "./instant-joins.ts";
import { distinctKeys, groupByInstant, selectFromSet, spellOutGroups } from "./instant-keys.ts";
import { asInstant, asKey } from "./instants.ts";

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
  if (!first.isPartial && selectFromSet(node, fields))
    for (const { expression } of node.modifiers?.flatMap(({ orders = [] }) => orders) ?? []) {
      const position = expression.literal
        ? Number(expression.literal.text) - 1
        : fields.findIndex(({ name }) => name === columnOf(expression));
      if (position >= 0) replace(expression, () => columnAt(position));
      asInstant(expression, fields[position]?.facts ?? {});
    }
  return { ...first, fields };
}

/** Without `shared`, a USING stays as it is. */
function rewriteFrom(node: TreeNode | undefined, scope: Scope, shared?: SharedNames): Relation {
  if (!node || node.type === "EMPTY") return { fields: [] };
  if (node.type === "BASE_TABLE") {
    const table = scope.tables.get(node.table_name?.toLowerCase() ?? "") ?? UNKNOWN;
    return renamed(table, node.alias || node.table_name, node.column_name_alias);
  }
  if (node.subquery) {
    const relation = rewriteQuery(node.subquery.node, scope);
    // A join by instants names its tables. No two that it can see have the same number of columns before them.
    if (hasInstants(relation.fields)) node.alias ||= `#after ${scope.visible.flatMap(({ fields }) => fields).length}`;
    return renamed(relation, node.alias, node.column_name_alias);
  }
  if (node.type === "PIVOT") {
    const around = within(scope, rewriteFrom(node.source, scope));
    for (const aggregate of node.aggregates ?? []) rewriteExpression(aggregate, around);
    for (const key of node.pivots?.flatMap((pivot) => pivot.pivot_expressions) ?? [])
      if (key.column_names) scope.key([around.column(key.column_names) ?? {}]);
  }
  if (node.type !== "JOIN") return UNKNOWN;
  const left = rewriteFrom(node.left, scope, shared);
  const right = rewriteFrom(node.right, { ...scope, visible: [left, ...scope.visible] }, shared);
  const dropsColumns =
    Boolean(node.using_columns?.length) || /NATURAL|SEMI|ANTI/.test(`${node.ref_type} ${node.join_type}`);
  const both = {
    fields: [...left.fields, ...right.fields],
    isPartial: left.isPartial || right.isPartial || dropsColumns,
  };
  if (node.condition) rewriteExpression(node.condition, within(scope, both));
  for (const name of node.using_columns ?? []) scope.key([either(lookUp(both, [name]))]);
  if (shared) joinByInstants(node, left, right, shared);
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
  const items = node.select_list ?? [];
  // A pattern of columns would find a shared name twice.
  const shared: SharedNames | undefined = nodesOf(items).some(({ columns }) => columns === true)
    ? undefined
    : new Map();
  const from = rewriteFrom(node.from_table, scope, shared);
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
  if (shared) useSharedNames(node, shared);
  const hasStar = isPartial || items.some((item) => item.class === "STAR");
  const positionOf = ({ literal }: TreeNode): number =>
    literal?.kind === "INTEGER" && !hasStar ? Number(literal.text) - 1 : -1;
  const keyOf = (key: TreeNode): Facts => fields[positionOf(key)]?.facts ?? rewriteExpression(key, around());

  for (const clause of [node.where_clause, node.having, node.qualify]) if (clause) rewriteExpression(clause, around());
  if (node.aggregate_handling === "FORCE_AGGREGATES" && !hasStar) spellOutGroups(node, fields);
  const groups = node.group_expressions ?? [];
  const keys = groups.map(keyOf);
  scope.key(keys);
  const everyField = fields.map(({ facts }) => facts);
  if (node.aggregate_handling === "FORCE_AGGREGATES") scope.key(everyField.filter(({ origins }) => origins?.length));
  /** A position cannot be an argument, so its item is written out. */
  const cast = (key: TreeNode, as: (key: TreeNode, facts: Facts) => void): Facts => {
    const [facts, item] = [keyOf(key), items[positionOf(key)]];
    if (item && facts.time === "offset") replace(key, () => copyOf(item));
    as(key, facts);
    return facts;
  };
  for (const modifier of node.modifiers ?? []) {
    const { type, distinct_on_targets: targets = [], orders = [] } = modifier;
    for (const { expression } of orders) cast(expression, asInstant);
    if (type !== "DISTINCT_MODIFIER") continue;
    scope.key(targets.length > 0 ? targets.map((target) => cast(target, asKey)) : everyField);
    if (targets.length === 0 && !isPartial && hasInstants(fields))
      modifier.distinct_on_targets = distinctKeys(hasStar ? [] : items, fields);
  }
  for (const [index, group] of groups.entries()) {
    if (keys[index]?.time !== "offset") continue;
    const isAlias = group.column_names !== undefined && lookUp(from, group.column_names).length === 0;
    const aliased = isAlias ? items.find(({ alias }) => alias?.toLowerCase() === columnOf(group)) : undefined;
    groupByInstant(node, group, items[positionOf(group)] ?? aliased ?? group);
  }
  return { fields, isPartial };
}
