import type { DuckDBConnection } from "@duckdb/node-api";
import { quoteName } from "../../../sql/dialects.ts";
import type { BoundTable, Doubt } from "../protocol.ts";
import type { Facts, Origin } from "./facts.ts";

/** The columns that make up a key, once for each table whose rows it compares. */
type Key = readonly (readonly Origin[])[];

/** Columns are looked at together if they are one table's, since rows that differ in any of them stay apart. */
function keysOf(parts: readonly Facts[]): Key[] {
  const origins = parts.map((part) => part.origins ?? []).filter((each) => each.length > 0);
  const sides = origins[0]?.map((_, side) => origins.flatMap((each) => each[side] ?? [])) ?? [];
  const areRows =
    origins.every(({ length }) => length === sides.length) &&
    sides.every((side) => side.every(({ table }) => table === side[0]?.table));
  return areRows ? [sides] : origins.map((each) => each.map((origin) => [origin]));
}

/** Whether two texts may count as one. It folds a little more than DuckDB does, whose σ and İ are not JavaScript's. */
export function foldTogether(texts: ReadonlySet<string>): boolean {
  const fold = (text: string): string => text.normalize("NFD").toLowerCase().toUpperCase().replaceAll("\u0307", "");
  return new Set([...texts].map(fold)).size < texts.size;
}

/** Saves a query where the rows are at hand, and no two texts fold to the same. */
function mayMerge(key: Key, tables: readonly BoundTable[]): boolean {
  const texts = new Set<string>();
  for (const origin of key.flat().filter(({ type }) => type === "text")) {
    const { source = "", columns = [] } = tables.find(({ name }) => name === origin.table) ?? {};
    if (typeof source === "string") return true;
    const index = columns.findIndex(({ handle }) => handle === origin.handle);
    for (const row of source) texts.add(String(row[index]));
  }
  return foldTogether(texts);
}

/**
 * Finds keys that count as one only because text compares without case. Tells whether any key has a letter in
 * Unicode's decomposed form.
 */
export async function findMergedKeys(
  connection: DuckDBConnection,
  uses: readonly (readonly Facts[])[],
  tables: readonly BoundTable[],
  doubts: Doubt[],
): Promise<boolean> {
  let isDecomposed = false;
  for (const key of new Map(uses.flatMap(keysOf).map((each) => [JSON.stringify(each), each])).values()) {
    const [columns = []] = key;
    if (!mayMerge(key, tables)) continue;
    const rows = key.map((side) => {
      const cells = side.map(({ handle }, index) => `${quoteName(handle)}::VARCHAR COLLATE C AS k${index}`);
      return `SELECT DISTINCT ${cells.join(", ")} FROM ${quoteName(side[0]?.table ?? "")}`;
    });
    const names = columns.map((_, index) => `k${index}`);
    const composed = (name: string): string => `nfc_normalize(${name}) COLLATE C`;
    const groups = `SELECT ${names.map((name) => `min(${composed(name)}) AS least_${name}, max(${composed(name)}) AS most_${name}`).join(", ")},
        bool_or(${names.map((name) => `strlen(${composed(name)}) <> strlen(${name})`).join(" OR ")}) AS decomposed
      FROM (${rows.join(" UNION ALL ")}) GROUP BY ${names.map((name) => `lower(${composed(name)}) COLLATE C`).join(", ")} HAVING count(*) > 1`;
    const pairs = names.map(
      (name) =>
        `to_json(min([least_${name}, most_${name}]) FILTER (least_${name} COLLATE C <> most_${name} COLLATE C))::VARCHAR`,
    );
    const found = await connection.runAndReadAll(`SELECT bool_or(decomposed), ${pairs.join(", ")} FROM (${groups})`);
    const [decomposed, ...examples] = found.getRows()[0] ?? [];
    isDecomposed ||= decomposed === true;
    for (const [index, { handle }] of columns.entries()) {
      const cells: string[] | null = JSON.parse(String(examples[index]));
      if (cells) doubts.push({ code: "keys_merged", column: handle, cells });
    }
  }
  return isDecomposed;
}
