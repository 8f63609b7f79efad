import { z } from "zod";
import { StepError } from "../../runtime/errors.ts";
import type { NamedTables } from "../../runtime/sql.ts";
import { type Cell, type ColumnSpec, type Json, type Row, Table } from "../../runtime/values/table.ts";
import type { Value } from "../../runtime/values/value.ts";

const MAX_CELLS = 1_000_000;
const MAX_DEPTH = 32;

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((item) => isShallow(item, depth + 1));
}

const tableSchema = z
  .object({
    header: z.array(z.string()),
    types: z.array(z.enum(["integer", "number", "date", "time", "timestamp"]).nullable()),
    rows: z.array(z.custom<Row>(Array.isArray)),
  })
  .refine(({ header, rows }) => rows.every((row) => row.length === header.length));

/** The code runs in the process that writes the reply, so the reply is no more trusted than the code. */
const replySchema = z.union([
  z.strictObject({ error: z.string().max(1_000) }),
  z.strictObject({ outOfMemory: z.literal(true) }),
  z.strictObject({ table: tableSchema }),
  z.strictObject({ value: z.custom<Json>((value) => value !== undefined) }),
]);

export async function jobOf(code: string, tables: NamedTables): Promise<string> {
  const cells = Object.values(tables).reduce((sum, table) => sum + table.rowCount * table.columns.length, 0);
  if (cells > MAX_CELLS) {
    const message = `PYTHON takes at most ${MAX_CELLS} cells, and these tables have ${cells}. Filter or group them first.`;
    throw new StepError(message, { code: "invalid_argument" });
  }
  const entries = Object.entries(tables).map(async ([name, table]) => [
    name,
    { handles: table.handles, types: table.columns.map(({ type }) => type), rows: await table.rows() },
  ]);
  return JSON.stringify({ code, tables: Object.fromEntries(await Promise.all(entries)) });
}

export function replyIn(output: string): z.infer<typeof replySchema> | undefined {
  try {
    const json: unknown = JSON.parse(output);
    return isShallow(json) ? replySchema.safeParse(json).data : undefined;
  } catch {
    return undefined;
  }
}

/** A column that was passed through gets back its header, and its type if that is one that travels as text. */
export async function tableOf(
  { header, types, rows }: z.infer<typeof tableSchema>,
  given: NamedTables,
): Promise<Value> {
  const inferred = new Table(header, rows).columns;
  const columns = header.map(async (key, index): Promise<ColumnSpec> => {
    const type = types[index] ?? inferred[index]?.type ?? "text";
    const source = Object.values(given).find((table) => table.handles.includes(key));
    const original = source?.columns[source.indexOf(key)];
    if (!source || !original) return { header: key, type };
    if (type !== "text" || original.type === "text") return { header: original.header, type };
    const held = new Set<Cell>([null, ...(await source.column(key))]);
    return { header: original.header, type: rows.every((row) => held.has(row[index] ?? null)) ? original.type : type };
  });
  return new Table(await Promise.all(columns), rows);
}
