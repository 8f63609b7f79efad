import type { DuckDBConnection } from "@duckdb/node-api";

/** As much of a node of DuckDB's syntax tree as is looked at: an expression, a query, a table or a modifier. */
export interface TreeNode {
  class?: string;
  type?: string;
  alias?: string;

  column_names?: string[];
  literal?: { kind: string; text?: string };
  identifier?: string;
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
  relation_name?: string;
  columns?: boolean;

  cte_map?: { map: { key: string; value: { aliases: string[]; query_node: TreeNode } }[] };
  select_list?: TreeNode[];
  from_table?: TreeNode;
  where_clause?: TreeNode;
  having?: TreeNode;
  qualify?: TreeNode;
  group_expressions?: TreeNode[];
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

export async function parseSql(connection: DuckDBConnection, sql: string): Promise<SyntaxTree> {
  const serialized = await connection.runAndReadAll("SELECT json_serialize_sql($1::VARCHAR)", [sql]);
  const tree: SyntaxTree = JSON.parse(String(serialized.value(0, 0)));
  if (tree.error_type === "parser") throw new Error(`Parser Error: ${tree.error_message}`);
  return tree;
}

/** Positions in the text are left out: a missing one is 2^64 - 1, which JavaScript has rounded. */
export function serialize(tree: object): string {
  return JSON.stringify(tree, (key, value: unknown) => (key.startsWith("query_location") ? undefined : value));
}

export async function printSql(connection: DuckDBConnection, serialized: string): Promise<string> {
  return String((await connection.runAndReadAll("SELECT json_deserialize_sql($1::JSON)", [serialized])).value(0, 0));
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

function constant(value: number | string): TreeNode {
  const kind = typeof value === "string" ? "STRING" : "INTEGER";
  return { class: "CONSTANT", type: "VALUE_CONSTANT", literal: { kind, text: String(value) } };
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
