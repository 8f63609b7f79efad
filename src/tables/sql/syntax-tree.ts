import type { DuckDBConnection } from "@duckdb/node-api";

/** As much of a node of DuckDB's syntax tree as is looked at: an expression, a query, a table or a modifier. */
export interface TreeNode {
  class?: string;
  type?: string;
  alias?: string;

  column_names?: string[];
  literal?: { kind: string; text?: string };
  identifier?: string;
  index?: number;
  collation?: string;
  function_name?: string;
  qualified_name?: { path: string[] };
  arguments?: { expression: TreeNode }[];
  distinct?: boolean;
  order_bys?: TreeNode;
  orders?: { expression: TreeNode }[];
  partitions?: TreeNode[];
  child?: TreeNode;
  children?: TreeNode[];
  left?: TreeNode;
  right?: TreeNode;
  input?: TreeNode;
  lower?: TreeNode;
  upper?: TreeNode;
  case_checks?: { then_expr: TreeNode }[];
  else_expr?: TreeNode;
  type_expr?: { type_name?: string };
  subquery?: { node: TreeNode };
  subquery_type?: string;
  comparison_type?: string;
  relation_name?: string;
  columns?: boolean;
  exclude_list?: string[];
  qualified_exclude_list?: { table: string; column: string }[];
  replace_list?: { key: string; value: TreeNode }[];

  cte_map?: { map: { key: string; value: { aliases: string[]; query_node: TreeNode } }[] };
  select_list?: TreeNode[];
  from_table?: TreeNode;
  where_clause?: TreeNode;
  having?: TreeNode;
  qualify?: TreeNode;
  group_expressions?: TreeNode[];
  group_sets?: number[][];
  aggregate_handling?: string;
  modifiers?: TreeNode[];
  distinct_on_targets?: TreeNode[];
  setop_type?: string;
  setop_all?: boolean;

  table_name?: string;
  schema_name?: string;
  column_name_alias?: string[];
  function?: TreeNode;
  condition?: TreeNode;
  join_type?: string;
  ref_type?: string;
  using_columns?: string[];
  source?: TreeNode;
  aggregates?: TreeNode[];
  pivots?: { pivot_expressions: TreeNode[] }[];
  query?: TreeNode;
}

export interface SyntaxTree {
  readonly error_type?: string;
  readonly error_message?: string;
  readonly statements?: readonly { readonly node: TreeNode }[];
}

/** DuckDB's own parser and printer. */
export interface Syntax {
  parse(sql: string): Promise<SyntaxTree>;
  print(serialized: string): Promise<string>;
}

/** Keeps the connection. Preparing each statement anew would take longer than a small query does. */
export async function syntaxOf(connection: DuckDBConnection): Promise<Syntax> {
  const prepared = async (call: string): Promise<(text: string) => Promise<string>> => {
    const statement = await connection.prepare(`SELECT ${call}`);
    return async (text) => {
      statement.bindVarchar(1, text);
      return String((await statement.runAndReadAll()).value(0, 0));
    };
  };
  const toJson = await prepared("json_serialize_sql($1::VARCHAR)");
  return {
    async parse(sql) {
      const tree: SyntaxTree = JSON.parse(await toJson(sql));
      if (tree.error_type === "parser") throw new Error(`Parser Error: ${tree.error_message}`);
      return tree;
    },
    print: await prepared("json_deserialize_sql($1::VARCHAR::JSON)"),
  };
}

/** Positions in the text are left out: a missing one is 2^64 - 1, which JavaScript has rounded. */
export function serialize(tree: object): string {
  return JSON.stringify(tree, (key, value: unknown) => (key.startsWith("query_location") ? undefined : value));
}

/** Every object in a tree, the root too. */
export function nodesOf(value: unknown, found: TreeNode[] = []): TreeNode[] {
  if (typeof value !== "object" || value === null) return found;
  if (!Array.isArray(value)) found.push(value);
  for (const inner of Object.values(value)) nodesOf(inner, found);
  return found;
}

export const argumentsOf = (node: TreeNode): TreeNode[] => node.arguments?.map(({ expression }) => expression) ?? [];

export const functionOf = (node: TreeNode): string => node.function_name?.toLowerCase() ?? "";

export const columnOf = (node: TreeNode): string | undefined => node.column_names?.at(-1)?.toLowerCase();

export function constant(value: number | string): TreeNode {
  const kind = typeof value === "string" ? "STRING" : "INTEGER";
  return { class: "CONSTANT", type: "VALUE_CONSTANT", literal: { kind, text: String(value) } };
}

export const columnRef = (...path: string[]): TreeNode => ({
  class: "COLUMN_REF",
  type: "COLUMN_REF",
  column_names: path,
});

/** The column of a query's FROM at a position from 0. */
export const columnAt = (position: number): TreeNode => ({
  class: "POSITIONAL_REFERENCE",
  type: "POSITIONAL_REFERENCE",
  index: position + 1,
});

/** An expression that can stand in another place, and be changed there. */
export const copyOf = (node: TreeNode): TreeNode => ({ ...structuredClone(node), alias: "" });

export const comparison = (type: string, left: TreeNode, right: TreeNode): TreeNode => ({
  class: "COMPARISON",
  type,
  left,
  right,
});

export const allOf = (children: TreeNode[]): TreeNode => ({ class: "CONJUNCTION", type: "CONJUNCTION_AND", children });

export const tableOf = (node: TreeNode, alias: string): TreeNode => ({ type: "SUBQUERY", alias, subquery: { node } });

export function select(items: TreeNode[], from: TreeNode): TreeNode {
  return {
    type: "SELECT_NODE",
    select_list: items,
    from_table: from,
    aggregate_handling: "STANDARD_HANDLING",
    cte_map: { map: [] },
  };
}

/** The nearest expressions below a node, whatever fields hold them, but not those of a subquery. */
export function operandsOf(value: object): TreeNode[] {
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]) => {
    if (typeof inner !== "object" || inner === null || key === "subquery") return [];
    return "class" in inner ? [inner as TreeNode] : operandsOf(inner);
  });
}

export function call(name: string, ...operands: readonly TreeNode[]): TreeNode {
  return {
    class: "FUNCTION",
    type: "FUNCTION",
    function_name: name,
    qualified_name: { path: [name] },
    order_bys: { type: "ORDER_MODIFIER" },
    arguments: operands.map((expression) => ({ expression })),
  };
}

/** Turns a node, where it stands and under its alias, into what `build` makes of it. */
export function replace(node: TreeNode, build: (old: TreeNode) => TreeNode): void {
  const { alias, ...old } = node;
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
  Object.assign(node, build(old), { alias });
}

/** Makes a node the first argument of a function. */
export function wrap(node: TreeNode, name: string, ...others: readonly (number | string)[]): void {
  replace(node, (old) => call(name, old, ...others.map(constant)));
}
