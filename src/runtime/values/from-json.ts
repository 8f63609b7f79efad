import { z } from "zod";
import { COLUMN_TYPES, type Json, type Row, Table } from "./table.ts";
import type { Value } from "./value.ts";

const tableJson = z.object({
  header: z.array(z.string()),
  columns: z.array(z.object({ type: z.enum(COLUMN_TYPES), carried: z.boolean().optional() })).optional(),
  rows: z.array(z.custom<Row>(Array.isArray)),
  truncated: z.boolean().optional(),
});

/** Reads back a Result's `value`. `truncated` says that a table had more rows than it carries. */
export function fromJson(json: Json): { value: Value; truncated: boolean } {
  const { data } = tableJson.safeParse(json);
  if (!data) return { value: json, truncated: false };
  const columns = data.header.map((header, index) => {
    const column = data.columns?.[index];
    return column ? { header, ...column } : header;
  });
  const rows = data.rows.map((row) => columns.map((_, index) => row[index] ?? null));
  return { value: new Table(columns, rows), truncated: data.truncated === true };
}
