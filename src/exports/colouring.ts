import { z } from "zod";
import type { RowRecord } from "../runtime/values/table.ts";
import { numberOf } from "../runtime/values/value.ts";
import { cellText } from "./cell-text.ts";

const hex = z.string().regex(/^#[0-9a-f]{6}$/i);
export const colouring = z.object({
  column: z.string().default(""),
  default: hex,
  classes: z
    .array(z.object({ value: z.string(), color: hex }))
    .max(100)
    .default([]),
  ranges: z
    .array(z.object({ min: z.number(), max: z.number(), color: hex }))
    .max(100)
    .default([]),
});
export type Colouring = z.infer<typeof colouring>;

export function colourOf(properties: RowRecord | null, style: Colouring): string {
  const cell = properties?.[style.column] ?? null;
  if (cell === null) return style.default;
  const [text, number] = [cellText(cell), numberOf(cell) ?? NaN];
  const entry =
    style.classes.find(({ value }) => value === text) ??
    style.ranges.find(({ min, max }) => number >= min && number <= max);
  return entry?.color ?? style.default;
}
