import { readAmount, readNumber } from "../../kit/text.ts";
import type { Column, Table } from "../../kit/values.ts";

const SAMPLED_CELLS = 50;
const CHECKED_CELLS = 1_000;
/** The share of a text column's cells that must be numbers or dates for it to be ordered as such. */
const MOSTLY = 0.6;
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const DATE_START = /^\W*(\d|[A-Z][a-z]+\.? \d|[令平昭大明])/;
const NUMERIC_DATE = /^\d\d?[-/.]\d\d?[-/.]\d{2,4}$/;
const MEASURE = /^[^\p{L}\d]{0,2}[\d.,:]+\s?([\p{L}/²³°]{1,6})(\s*\(.*)?$/u;

/** The SQL to put around a cell to get the value that orders it. */
export interface Reading {
  readonly kind: "number" | "date" | "instant";
  readonly open: string;
  readonly close: string;
  /** Why the order may still be wrong. */
  readonly doubt?: string;
}

/** As text, "9 (2 pens)" would come after "12", and "DNF" would be the longest jump. */
export async function readingOf(table: Table, column: Column): Promise<Reading | undefined> {
  if (column.type !== "text") return undefined;
  const index = table.columns.indexOf(column);
  const cells = table.head.flatMap((row) => (row[index] === null ? [] : String(row[index]))).slice(0, CHECKED_CELLS);
  const sample = cells.slice(0, SAMPLED_CELLS);
  // Codes of one length are in order as they are, and may be too long for a double.
  if (cells.every((cell) => /^\d+$/.test(cell) && cell.length === cells[0]?.length)) return undefined;
  const { findDate } = await import("../../kit/cells.ts");
  const mostly = (test: (cell: string) => boolean): boolean => sample.filter(test).length > sample.length * MOSTLY;
  const isNumber = (cell: string): boolean => readNumber(cell.replace(/\s*[(（[].*/s, "")) !== undefined;
  const isDate = (cell: string): boolean =>
    NUMERIC_DATE.test(cell) || (cell.length < 40 && DATE_START.test(cell) && findDate(cell) !== undefined);

  if (mostly((cell) => INSTANT.test(cell))) return { kind: "instant", open: "TRY_CAST(", close: " AS TIMESTAMPTZ)" };
  if (!mostly(isNumber) && mostly(isDate)) {
    // One cell such as 20/03/2024 tells date_of how to read the others.
    const hasOrder = cells.some((cell) => NUMERIC_DATE.test(cell) && findDate(cell) !== undefined);
    const unread = cells.find((cell) => /\d/.test(cell) && !(hasOrder && NUMERIC_DATE.test(cell)) && !findDate(cell));
    const doubt = unread && `${column.header} was ordered as dates, and cells such as "${unread}" count as empty.`;
    return { kind: "date", open: "date_of(", close: ")", doubt };
  }
  if (!mostly((cell) => isNumber(cell) || MEASURE.test(cell))) return undefined;
  const unitOf = (cell: string): string => readAmount(cell, ".")?.unit ?? MEASURE.exec(cell)?.[1] ?? "";
  const units = [...new Set(cells.map(unitOf))].filter(Boolean);
  const doubt = `${column.header} was ordered by its numbers, whose units differ: ${units.slice(0, 5).join(", ")}.`;
  return { kind: "number", open: "num(", close: ")", doubt: units.length > 1 ? doubt : undefined };
}
