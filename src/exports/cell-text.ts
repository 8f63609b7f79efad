import type { Cell, Column, RowRecord } from "../runtime/values/table.ts";
import { geometrySchema, wktOf } from "./geometry.ts";

/** A cell as text: a shape as well-known text, and a list or an object as JSON. */
export function cellText(cell: Cell | undefined, column?: Column): string {
  if (typeof cell !== "object" || cell === null) return String(cell ?? "");
  const shape = column?.type === "geometry" ? geometrySchema.safeParse(cell).data : undefined;
  return shape ? wktOf(shape) : JSON.stringify(cell);
}

/** What to call a feature: by the column that MAP labels with, its name, a leg's end, or its first text. */
export function featureName(properties: RowRecord | null, style: unknown, answer = ""): string {
  const label = (style as { label?: { column?: unknown } } | null | undefined)?.label?.column;
  const cells = new Map(Object.entries(properties ?? {}).map(([key, cell]) => [key.toLowerCase(), cell]));
  // A Result does not record its language. An answer with names in Japanese and no Japanese of its own is not Japanese.
  const isEnglish = /[a-z]{2} [a-z]{2}/.test(answer) && !/です|ます|ません|件|ください/.test(answer);
  const translated = isEnglish && /[^\p{Script=Latin}\P{L}]/u.test(String(cells.get("name"))) ? ["name_en"] : [];
  const keys = [
    ...(typeof label === "string" && label !== "name" ? [label.toLowerCase()] : []),
    ...translated,
    "name",
    "名称",
    "名前",
    "destination",
  ];
  const named = keys.map((key) => cells.get(key) ?? null).find((cell) => cell !== null);
  return cellText(named ?? [...cells.values()].find((cell) => typeof cell === "string"));
}
