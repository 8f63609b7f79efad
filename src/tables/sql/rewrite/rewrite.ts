import type { DuckDBConnection } from "@duckdb/node-api";
import type { Doubt, Query } from "../protocol.ts";
import { nodesOf, printSql, type SyntaxTree, serialize } from "../syntax-tree.ts";
import type { Facts } from "./facts.ts";
import { findMergedKeys } from "./merged-keys.ts";
import { rewriteQuery } from "./queries.ts";
import { survey } from "./survey.ts";

export interface Rewritten {
  /** Missing when the query needs no change, or is nested too deeply for one. */
  readonly sql?: string;
  /** Whether the result's columns all have names of their own, which rewriting leaves alone. */
  readonly keepsNames: boolean;
  /** What is known of a column of the result. */
  factsOf(name: string, position: number): Facts;
  readonly doubts: readonly Doubt[];
  /** Whether some key must be composed to equal another, as a decomposed é must. */
  readonly hasDecomposedKeys: boolean;
}

/** Whether the query has a letter that Unicode can spell in two ways. */
export function hasAccents({ sql, parameters, tables }: Query): boolean {
  const text = [
    sql,
    ...parameters,
    ...tables.flatMap(({ source }) => (typeof source === "string" ? source : [])),
  ].join();
  return text.normalize("NFD") !== text.normalize("NFC");
}

/** Makes a query treat decimals, instants and dates in text as what they are, and looks for keys that it merges. */
export async function rewrite(connection: DuckDBConnection, tree: SyntaxTree, query: Query): Promise<Rewritten> {
  const [before, root] = [serialize(tree), tree.statements?.[0]?.node ?? {}];
  const keepsNames = root.select_list?.every((item) => item.alias || item.column_names) ?? false;
  const doubts: Doubt[] = [];
  const keys: (readonly Facts[])[] = [];
  const { fields, isPartial } = rewriteQuery(root, {
    parameters: query.parameters,
    hasAccents: hasAccents(query),
    key: (parts) => keys.push(parts),
    tables: await survey(connection, query, nodesOf(root), doubts),
    visible: [],
  });
  const after = serialize(tree);
  return {
    sql: after === before ? undefined : await printSql(connection, after).catch(() => undefined),
    factsOf: (name, position) =>
      (isPartial ? fields.find((field) => field.name === name.toLowerCase()) : fields[position])?.facts ?? {},
    hasDecomposedKeys: query.checksKeys === true && (await findMergedKeys(connection, keys, query.tables, doubts)),
    doubts,
    keepsNames,
  };
}
