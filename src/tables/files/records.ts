import { OptionsError } from "../../runtime/errors.ts";
import type { Json, RowRecord } from "../../runtime/values/table.ts";
import { checkSize } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { type TypedTable, typeTable } from "./typed-table.ts";

const FLATTENED_LEVELS = 3;
const MAX_DEPTH = 64;

export function isRecord(value: Json | undefined): value is RowRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function checkDepth(value: Json, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= MAX_DEPTH) throw new OptionsError(`The JSON is nested more than ${MAX_DEPTH} deep.`);
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

/** A column for each key, in order of first appearance. `{"shop": {"city": …}}` gives the column `shop.city`. */
export function tableOfRecords(records: readonly RowRecord[], options: ReadOptions): TypedTable {
  const header: string[] = [];
  // Keyed by path, so that the key "a.b" and the key "b" inside "a" stay apart.
  const columns = new Map<string, number>();
  const parents = new Set<string>();
  function spread(record: RowRecord, cells: Json[], path: string, level: number): Json[] {
    for (const [key, value] of Object.entries(record)) {
      const own = path + key;
      if (
        isRecord(value) &&
        level < FLATTENED_LEVELS &&
        !("coordinates" in value && "type" in value) &&
        !("geometries" in value)
      ) {
        parents.add(own);
        spread(value, cells, `${own}\0`, level + 1);
        continue;
      }
      if (!columns.has(own)) {
        columns.set(own, header.push(own) - 1);
        checkSize(records.length, header.length);
      }
      cells[columns.get(own) ?? 0] = value;
    }
    return cells;
  }
  const rows = records.map((record) => spread(record, [], "", 0));
  // A null in place of an object is no column of its own.
  const kept = [...header.entries()].filter(
    ([column, path]) => !parents.has(path) || rows.some((row) => (row[column] ?? null) !== null),
  );
  const body = rows.map((row, index) => ({ number: index + 1, cells: kept.map(([column]) => row[column] ?? null) }));
  return typeTable(
    kept.map(([, path]) => path.replaceAll("\0", ".")),
    body,
    options,
  );
}
