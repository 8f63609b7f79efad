import type { TableJson } from "../results/result.ts";
import { CustomValue } from "./custom-value.ts";
import { Holdings } from "./size.ts";
import { type Json, type Row, Table } from "./table.ts";
import { isList, isRecord, type Value } from "./value.ts";

const PREVIEW_ITEMS = 20;
const PREVIEW_CHARACTERS = 300;

function tableJson(table: Table, rows: readonly Row[]): TableJson {
  return {
    header: table.columns.map((column) => column.header),
    columns: table.columns.map(({ handle, type, carried }) => ({ handle, type, ...(carried && { carried }) })),
    rows,
    rowCount: table.rowCount,
    truncated: rows.length < table.rowCount,
  };
}

/** A value as a Result carries it, with at most `maxRows` rows of each table. */
export async function toJson(value: Value, maxRows: number, held = new Holdings("The Result")): Promise<Json> {
  if (value instanceof Table) {
    const rows = await value.rows({ limit: maxRows });
    if (value.storage) held.add(rows);
    return tableJson(value, rows);
  }
  // One table at a time, so that the limit is met before they are all read.
  const convert = async (items: readonly Value[]): Promise<Json[]> => {
    const converted: Json[] = [];
    for (const item of items)
      converted.push(typeof item === "object" && item ? await toJson(item, maxRows, held) : (item ?? null));
    return converted;
  };
  if (isList(value)) return convert(value);
  if (!isRecord(value)) return value ?? null;
  const fields = await convert(Object.values(value));
  return {
    ...Object.fromEntries(Object.keys(value).map((key, at) => [key, fields[at] ?? null])),
    ...ownPreview(value),
  };
}

/** The beginning of a value, small enough to send with every step. */
export function previewOf(value: Value, depth = 0): Json {
  if (typeof value === "string") {
    return value.length > PREVIEW_CHARACTERS ? `${value.slice(0, PREVIEW_CHARACTERS).replace(/\p{Cs}$/u, "")}…` : value;
  }
  if (typeof value !== "object" || value === null) return value ?? null;
  if (depth > 2) return "…";
  const shorten = (item: Value): Json => previewOf(item, depth + 1);
  if (value instanceof Table)
    return tableJson(
      value,
      value.head.slice(0, PREVIEW_ITEMS).map((row) => row.map(shorten)),
    );
  if (isList(value)) return value.slice(0, PREVIEW_ITEMS).map(shorten);
  const fields = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shorten(item)]));
  return depth === 0 ? { ...fields, ...ownPreview(value) } : fields;
}

function ownPreview(value: object): { preview?: Json } {
  return value instanceof CustomValue ? { preview: value.preview() } : {};
}
