// Looking for keys that merge costs a scan of a large table. A grouping saves it by keeping each spelling apart: its
// result then shows whether any two would have merged, and is the true result if none would.
import type { BoundTable, Rows } from "../protocol.ts";
import { columnOf, copyOf, functionOf, nodesOf, type TreeNode } from "../syntax-tree.ts";
import { foldTogether } from "./merged-keys.ts";

interface SpeltGroups {
  readonly query: TreeNode;
  /** Whether the result shows that grouping without case would give the same. */
  areDistinct(result: Rows): boolean;
}

/** For a query that shows every group of one large table, by columns of which some are text. */
export function groupedBySpelling(root: TreeNode, [table, other]: readonly BoundTable[]): SpeltGroups | undefined {
  const { select_list: items = [], group_expressions: groups = [], modifiers = [] } = root;
  const showsAll =
    root.from_table?.type === "BASE_TABLE" &&
    !root.from_table.column_name_alias?.length &&
    !root.cte_map?.map.length &&
    !(root.where_clause || root.having || root.qualify) &&
    root.group_sets?.length === 1 &&
    modifiers.every(({ type }) => type === "ORDER_MODIFIER") &&
    !nodesOf(items).some((node) => node.class === "STAR" || functionOf(node) === "unnest");
  if (!showsAll || typeof table?.source !== "string" || other) return undefined;

  const texts: number[] = [];
  for (const group of groups) {
    const position = group.literal
      ? Number(group.literal.text) - 1
      : items.findIndex((item) => item.column_names && columnOf(item) === columnOf(group));
    const column = table.columns.find(({ handle }) => handle.toLowerCase() === columnOf(items[position] ?? {}));
    if (!column) return undefined;
    if (column.type === "text") texts.push(position);
  }
  if (texts.length === 0) return undefined;
  const spellings = texts.map((at) => ({
    class: "COLLATE",
    type: "COLLATE",
    child: copyOf(items[at] ?? {}),
    collation: "C",
  }));
  const keys = [...groups, ...spellings];
  return {
    query: { ...root, group_expressions: keys, group_sets: [[...keys.keys()]] },
    areDistinct: ({ rows, rowCount }) =>
      rowCount === rows.length && !texts.some((at) => foldTogether(new Set(rows.map((row) => String(row[at]))))),
  };
}
