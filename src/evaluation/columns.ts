import type { Result, TableJson } from "../runtime/results/result.ts";
import type { Json } from "../runtime/values/table.ts";

type Answered = Pick<Result, "value" | "valueType">;

const isObject = (value: Json): value is { readonly [key: string]: Json } =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Any value as columns: a single value is one cell, a list one column, a row one cell a column. */
export function columnsOf({ value, valueType }: Answered): Json[][] {
  if (valueType === "table") {
    const { header, rows, truncated } = value as TableJson;
    // The rows that were cut off are unknown, so no column can be said to hold exactly anything.
    return truncated ? [] : header.map((_, index) => rows.map((row) => row[index] ?? null));
  }
  const items: readonly Json[] = Array.isArray(value) ? value : value === null ? [] : [value];
  if (items.length === 0 || !items.every(isObject)) return [[...items]];
  return [...new Set(items.flatMap(Object.keys))].map((key) => items.map((item) => item[key] ?? null));
}

/** Every cell that holds something. */
export function cellsOf(result: Answered): Json[] {
  return columnsOf(result)
    .flat(2)
    .filter((cell) => cell !== null);
}
