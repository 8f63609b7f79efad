import { MissingTable } from "../../sql/faults.ts";
import { nodesOf, type SyntaxTree } from "./syntax-tree.ts";

const TABLE_FUNCTIONS = new Set(["range", "generate_series", "unnest", "json_each", "json_tree"]);
const REFUSED_FUNCTIONS =
  /^(current_setting|getenv|getvariable|nextval|write_log|json_execute_serialized_sql|json_serialize_plan)$/i;

/**
 * Throws unless the SQL is one SELECT over the given tables. The instance is locked down as well, but it lets a
 * statement write to any path that it may read.
 */
export function ensureReadOnly(root: SyntaxTree, tables: readonly string[]): void {
  const nodes = nodesOf(root);
  // SUMMARIZE and DESCRIBE have a query, which is checked like any other. SHOW reads the catalogue.
  const changesData = nodes.some(
    ({ type, query }) =>
      (type === "SHOW_REF" && !query) || /^(INSERT|UPDATE|DELETE|MERGE|COPY)\w*_NODE$/.test(String(type)),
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
