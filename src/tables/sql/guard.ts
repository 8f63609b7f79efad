import type { DuckDBConnection } from "@duckdb/node-api";
import { MissingTable } from "../../sql/faults.ts";

const TABLE_FUNCTIONS = new Set(["range", "generate_series", "unnest", "json_each", "json_tree"]);
const REFUSED_FUNCTIONS =
  /^(current_setting|getenv|getvariable|nextval|write_log|json_execute_serialized_sql|json_serialize_plan)$/i;

/** As much of a node of DuckDB's syntax tree as is looked at. */
interface TreeNode {
  readonly type?: string;
  readonly table_name?: string;
  readonly schema_name?: string;
  readonly function_name?: string;
  readonly function?: TreeNode;
  readonly cte_map?: { readonly map: readonly { readonly key: string }[] };
  readonly error_type?: string;
  readonly error_message?: string;
  readonly statements?: readonly unknown[];
}

/**
 * Throws unless the SQL is one SELECT over the given tables. The instance is locked down as well, but it lets a
 * statement write to any path that it may read.
 */
export async function ensureReadOnly(
  connection: DuckDBConnection,
  sql: string,
  tables: readonly string[],
): Promise<void> {
  const serialized = await connection.runAndReadAll("SELECT json_serialize_sql($1::VARCHAR)", [sql]);
  const nodes: TreeNode[] = [];
  const root: TreeNode = JSON.parse(String(serialized.value(0, 0)), (_key, value: unknown) => {
    if (typeof value === "object" && value !== null && !Array.isArray(value)) nodes.push(value);
    return value;
  });
  if (root.error_type === "parser") throw new Error(`Parser Error: ${root.error_message}`);
  const changesData = nodes.some(
    ({ type }) => typeof type === "string" && /^(SHOW_REF|(INSERT|UPDATE|DELETE|MERGE|COPY)\w*_NODE)$/.test(type),
  );
  if (root.statements?.length !== 1 || changesData) throw new Error("Only one SELECT statement is allowed.");

  const defined = nodes.flatMap((node) => node.cte_map?.map.map(({ key }) => key) ?? []);
  const known = new Set([...tables, ...defined].map((name) => name.toLowerCase()));
  for (const { type, table_name = "", schema_name, function_name = "", function: called } of nodes) {
    if (type === "BASE_TABLE" && (schema_name || !known.has(table_name.toLowerCase())))
      throw new MissingTable(table_name);
    const reader = type === "TABLE_FUNCTION" ? (called?.function_name ?? "") : undefined;
    if ((reader !== undefined && !TABLE_FUNCTIONS.has(reader.toLowerCase())) || REFUSED_FUNCTIONS.test(function_name))
      throw new Error(
        `The function ${reader ?? function_name} is not allowed: a query sees only the program's tables.`,
      );
  }
}
