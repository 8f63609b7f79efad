import type { Cell, Row } from "./table.ts";

const LONGEST_CELL = 120;

/** A cell for a model to read. Text is quoted and bounded, so it cannot pass for part of the prompt. */
export function quoteCell(cell: Cell, longest: number = LONGEST_CELL): string {
  if (cell === null) return "";
  if (typeof cell === "number" || typeof cell === "boolean") return String(cell);
  const text = typeof cell === "string" ? cell : JSON.stringify(cell);
  return JSON.stringify(text.length > longest ? `${text.slice(0, longest).replace(/\p{Cs}$/u, "")}…` : text);
}

/** Rows under their column names, separated by pipes. */
export function pipeTable(columns: readonly string[], rows: readonly Row[], longestCell?: number): string {
  const names = columns.map((name) => name.replace(/[\s|]+/g, " ").slice(0, LONGEST_CELL));
  return [names, ...rows.map((row) => row.map((cell) => quoteCell(cell, longestCell)))]
    .map((cells) => cells.join(" | "))
    .join("\n");
}
