import type { DuckDBConnection } from "@duckdb/node-api";
import type { Doubt, Query, Rows } from "../protocol.ts";
import { nodesOf, type Syntax, type SyntaxTree, serialize } from "../syntax-tree.ts";
import type { Facts } from "./facts.ts";
import { findMergedKeys } from "./merged-keys.ts";
import { rewriteQuery } from "./queries.ts";
import { groupedBySpelling } from "./spelt-groups.ts";
import { survey } from "./survey.ts";

export interface Rewritten {
  /** Missing when the query needs no change, or is nested too deeply for one. */
  readonly sql?: string;
  /** Whether the result's columns all have names of their own, which rewriting leaves alone. */
  readonly keepsNames: boolean;
  /** What is known of a column of the result. */
  factsOf(name: string, position: number): Facts;
  readonly doubts: readonly Doubt[];
  /** Adds to `doubts`, and tells whether some key must be composed to equal another, as a decomposed é must. */
  checkKeys(): Promise<boolean>;
  /** A query whose result may make `checkKeys` needless. */
  readonly bySpelling?: { readonly sql: string; areDistinct(result: Rows): boolean };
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
export async function rewrite(
  connection: DuckDBConnection,
  syntax: Syntax,
  tree: SyntaxTree,
  query: Query,
): Promise<Rewritten> {
  const [before, root] = [serialize(tree), tree.statements?.[0]?.node ?? {}];
  const keepsNames = root.select_list?.every((item) => item.alias || item.column_names) ?? false;
  const doubts: Doubt[] = [];
  const keys: (readonly Facts[])[] = [];
  const { fields, isPartial } = rewriteQuery(root, {
    parameters: query.parameters,
    hasAccents: hasAccents(query),
    key: (parts) => parts.length > 0 && keys.push(parts),
    tables: await survey(connection, query, nodesOf(root), doubts),
    visible: [],
  });
  const after = serialize(tree);
  const print = (serialized: string): Promise<string | undefined> => syntax.print(serialized).catch(() => undefined);
  const spelt = query.checksKeys && keys.length === 1 ? groupedBySpelling(root, query.tables) : undefined;
  const speltSql = spelt && (await print(serialize({ ...tree, statements: [{ node: spelt.query }] })));
  return {
    sql: after === before ? undefined : await print(after),
    bySpelling: spelt && speltSql ? { sql: speltSql, areDistinct: spelt.areDistinct } : undefined,
    factsOf: (name, position) =>
      (isPartial ? fields.find((field) => field.name === name.toLowerCase()) : fields[position])?.facts ?? {},
    checkKeys: async () => query.checksKeys === true && (await findMergedKeys(connection, keys, query.tables, doubts)),
    doubts,
    keepsNames,
  };
}
