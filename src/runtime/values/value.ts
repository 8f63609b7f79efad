import { readPlainNumber } from "../../text/amount.ts";
import { handleOf } from "./handles.ts";
import { Table } from "./table.ts";

/** What a variable can hold. */
export type Value = null | boolean | number | string | Table | readonly Value[] | ValueRecord;
export type ValueRecord = { readonly [key: string]: Value };

export type ValueType = "none" | "boolean" | "number" | "text" | "list" | "record" | "table";

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

export function isRecord(value: unknown): value is ValueRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Table);
}

export function typeOfValue(value: Value): ValueType {
  if (value === null) return "none";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "number") return "number";
  if (typeof value === "string") return "text";
  if (value instanceof Table) return "table";
  return isList(value) ? "list" : "record";
}

export function isEmpty(value: Value): boolean {
  return value === null || (value instanceof Table ? value.rowCount === 0 : isList(value) && value.length === 0);
}

/** A one-cell table acts as its value. */
export function unwrap(value: Value): Value {
  if (value instanceof Table && value.rowCount === 1 && value.columns.length === 1) return value.head[0]?.[0] ?? null;
  return value;
}

/** A record's own field, by key or by handle. Nothing inherited is ever reached. */
export function fieldOf(record: ValueRecord, name: string): Value | undefined {
  if (Object.hasOwn(record, name)) return record[name];
  const handle = handleOf(name);
  const key = Object.keys(record).find((candidate) => handleOf(candidate) === handle);
  return key === undefined || handle === "" ? undefined : record[key];
}

/** The number that a value stands for, if any: numeric text counts. */
export function numberOf(value: Value): number | undefined {
  const single = unwrap(value);
  if (typeof single === "number") return single;
  return typeof single === "string" ? readPlainNumber(single) : undefined;
}

/** The truth value that a value spells out, if any: `"yes"` and `"no"` count. */
export function booleanOf(value: Value): boolean | undefined {
  const single = unwrap(value);
  if (typeof single === "boolean") return single;
  if (typeof single !== "string") return undefined;
  if (/^\s*(yes|true)\s*$/i.test(single)) return true;
  return /^\s*(no|false)\s*$/i.test(single) ? false : undefined;
}

export function isTruthy(value: Value): boolean {
  const single = unwrap(value);
  if (single instanceof Table) return single.rowCount > 0;
  // `TABLE.open` of a one-row table is `[False]`, and a condition on it means the cell.
  if (isList(single)) return single.length > 1 || (single.length === 1 && single[0] !== false);
  return booleanOf(single) ?? Boolean(numberOf(single) ?? single);
}

/** A value as it reads inside a sentence. A row reads as its name, and a table as its names or its first column. */
export async function textOf(value: Value): Promise<string> {
  if (value === null) return "";
  if (value instanceof Table) {
    const name = value.indexOf("name") >= 0 ? "name" : value.columns[0]?.handle;
    return name === undefined ? "" : textOf(await value.column(name));
  }
  if (isList(value)) return (await Promise.all(value.map(textOf))).join(", ");
  if (!isRecord(value)) return String(value);
  const name = fieldOf(value, "name");
  return typeof name === "string" ? name : textOf(Object.values(value));
}
