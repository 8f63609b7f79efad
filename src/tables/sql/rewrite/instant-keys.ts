// One instant may be written with two offsets. Where rows are grouped or told apart, those are one key.
import {
  allOf,
  call,
  columnAt,
  columnOf,
  columnRef,
  comparison,
  constant,
  copyOf,
  functionOf,
  nodesOf,
  operandsOf,
  replace,
  select,
  serialize,
  type TreeNode,
  tableOf,
  wrap,
} from "../syntax-tree.ts";
import { type Field, hasInstants } from "./facts.ts";
import { asKey } from "./instants.ts";

/** The tree does not tell aggregates from other functions. A query with one that is missing here runs as written. */
const AGGREGATE =
  /^(count\w*|f?sum|kahan_sum|product|f?avg|(geo)?mean|weighted_avg|median|mode|mad|min|max|arg_?(min|max)\w*|(min|max)_by|first|last|any_value|arbitrary|list|\w+_agg|listagg|group_concat|histogram|bool_(and|or)|stddev\w*|var(iance|_pop|_samp)|corr|covar_\w+|regr_\w+|quantile\w*|percentile_\w+|approx_\w+|entropy|kurtosis|skewness)$/;

const isAggregate = (node: TreeNode): boolean => node.class === "FUNCTION" && AGGREGATE.test(functionOf(node));

function isSame(one: TreeNode, other: TreeNode): boolean {
  if (!one.column_names || !other.column_names)
    return serialize({ ...one, alias: undefined }) === serialize({ ...other, alias: undefined });
  const owners = [one, other].flatMap(({ column_names }) => column_names?.at(-2)?.toLowerCase() ?? []);
  return columnOf(one) === columnOf(other) && new Set(owners).size < 2;
}

/** Names the keys of a GROUP BY ALL by their positions, if one of them holds instants. */
export function spellOutGroups(query: TreeNode, fields: readonly Field[]): void {
  const isKey = (item: TreeNode): boolean => {
    const nodes = nodesOf(item);
    return nodes.some(columnOf) && !nodes.some((node) => isAggregate(node) || node.class === "WINDOW");
  };
  const positions = query.select_list?.flatMap((item, position) => (isKey(item) ? position : [])) ?? [];
  if (!positions.some((position) => fields[position]?.facts.time === "offset")) return;
  query.aggregate_handling = "STANDARD_HANDLING";
  query.group_expressions = positions.map((position) => constant(position + 1));
  query.group_sets = [[...positions.keys()]];
}

/** Makes `group`, which stands for `key`, an instant. Each group shows the first of its cells in the order of text. */
export function groupByInstant(query: TreeNode, group: TreeNode, key: TreeNode): void {
  // A subtotal's key must be empty, which its least cell is not.
  if (query.group_sets?.length !== 1) return;
  const cell = copyOf(key);
  const usesIn = (node: TreeNode): TreeNode[] =>
    isSame(node, cell) ? [node] : isAggregate(node) ? [] : operandsOf(node).flatMap(usesIn);
  replace(group, () => call("as_key", cell));
  for (const use of operandsOf([query.select_list, query.having, query.qualify, query.modifiers]).flatMap(usesIn)) {
    if (query.select_list?.includes(use)) use.alias ||= use.column_names?.at(-1);
    wrap(use, "min");
  }
}

/** What a DISTINCT must be ON for a query with these columns, which `items` selects. */
export function distinctKeys(items: readonly TreeNode[], fields: readonly Field[]): TreeNode[] {
  return fields.map(({ name, owner, facts }, position) => {
    if (facts.time !== "offset") return constant(position + 1);
    const item = items[position];
    return asKey(item ? copyOf(item) : owner ? columnRef(owner, name) : columnRef(name), facts);
  });
}

/**
 * Turns a UNION, INTERSECT or EXCEPT with instants into a SELECT from its parts, since it can compare and sort only by
 * whole columns. Tells whether it did.
 */
export function selectFromSet(node: TreeNode, fields: readonly Field[]): boolean {
  const { modifiers = [], cte_map, setop_type = "", setop_all, children: [left, right, third] = [] } = node;
  const isUnion = setop_type.startsWith("UNION");
  if (!hasInstants(fields) || !left || !right || (!isUnion && (setop_all || third))) return false;
  if (setop_all && modifiers.length === 0) return false;
  const keysFrom = (start: number): TreeNode[] => fields.map(({ facts }, at) => asKey(columnAt(start + at), facts));
  const others = keysFrom(fields.length);
  const from = isUnion
    ? tableOf({ ...node, setop_all: true, modifiers: [], cte_map: { map: [] } }, "#rows")
    : {
        type: "JOIN",
        ref_type: "REGULAR",
        join_type: setop_type === "EXCEPT" ? "ANTI" : "SEMI",
        left: tableOf(left, "#rows"),
        right: tableOf(right, "#others"),
        condition: allOf(keysFrom(0).map((key, at) => comparison("COMPARE_NOT_DISTINCT_FROM", key, others[at] ?? key))),
      };
  const distinct = setop_all ? [] : [{ type: "DISTINCT_MODIFIER", distinct_on_targets: keysFrom(0) }];
  replace(node, () => ({
    ...select([{ class: "STAR", type: "STAR" }], from),
    cte_map,
    modifiers: [...distinct, ...modifiers],
  }));
  return true;
}
