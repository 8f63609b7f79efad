import { z } from "zod";
import type { Cell, ColumnType, Row } from "../../../runtime/values/table.ts";
import { exactNumber } from "../../../sql/scalar.ts";
import { hex, type ResultColumn } from "../collector.ts";

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly mode?: string;
  readonly description?: string;
  readonly fields?: readonly Field[];
}

export const fieldSchema: z.ZodType<Field> = z.object({
  name: z.string(),
  type: z.string(),
  mode: z.string().optional(),
  description: z.string().optional(),
  fields: z.lazy(() => z.array(fieldSchema)).optional(),
});

export const recordSchema = z.object({ f: z.array(z.object({ v: z.unknown() })) });
const listSchema = recordSchema.shape.f;

const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^INT(EGER|64)$/, "integer"],
  [/^FLOAT|NUMERIC$/, "number"],
  [/^BOOL/, "boolean"],
  [/^DATE$/, "date"],
  [/^TIME$/, "time"],
  [/^(TIMESTAMP|DATETIME)$/, "timestamp"],
  [/^(RECORD|STRUCT|JSON)$/, "json"],
];

export function columnOf({ name, type, mode }: Field): ResultColumn {
  const own = TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? "text";
  return { header: name, type: mode === "REPEATED" ? "json" : own };
}

export function rowOf({ f }: z.infer<typeof recordSchema>, fields: readonly Field[]): Row {
  return fields.map((field, index) => cellOf(f[index]?.v, field));
}

function cellOf(value: unknown, field: Field): Cell {
  if (value === null || value === undefined) return null;
  if (field.mode === "REPEATED")
    return listSchema.parse(value).map(({ v }) => cellOf(v, { ...field, mode: undefined }));
  if (field.fields) {
    const cells = rowOf(recordSchema.parse(value), field.fields);
    return Object.fromEntries(field.fields.map(({ name }, index) => [name, cells[index] ?? null]));
  }
  const text = String(value);
  const { type } = columnOf(field);
  if (type === "boolean") return text === "true";
  if (field.type === "TIMESTAMP") return fromMicroseconds(BigInt(text));
  if (field.type === "BYTES") return hex(Buffer.from(text, "base64"));
  return (type === "integer" || type === "number") && Number.isFinite(Number(text)) ? exactNumber(text) : text;
}

function fromMicroseconds(total: bigint): string {
  const micros = ((total % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const seconds = new Date(Number((total - micros) / 1000n)).toISOString().slice(0, 19);
  return `${seconds}.${String(micros).padStart(6, "0")}+00:00`;
}
