import type { Cell, Row } from "../../runtime/values/table.ts";
import { readNumber } from "../../text/amount.ts";
import { FLAGS, isEmpty, isMissing } from "../cells/column-census.ts";
import { DATE_ORDERS, readMoment } from "../cells/read-date.ts";

export type CellKind = "empty" | "number" | "date" | "word";

export const isTyped = (kind: CellKind | undefined): boolean => kind === "number" || kind === "date";

export const YEAR = /^(19|20)\d\d$/;
const NOTE =
  /^(?:#(?!\d)|[*†※©]|\/\/|```|[(（]?(?:注|備考|出典|出所|資料|単位|作成|出力)[\d０-９]*[日者]?[)）:：.．\s]|(?:sources?|notes?|units?|quelle|stand) ?\d?[:：]|(?:generated|exported|printed|created|prepared|downloaded|updated|last updated|data as of|as of|copyright|end of|confidential|page \d)\b|\(?\d+ (?:rows?|records?)\b|以上$)/i;

export function textOf(cell: Cell | undefined): string {
  return String(cell ?? "").trim();
}

export function isBlank(row: Row): boolean {
  return row.every((cell) => textOf(cell) === "");
}

/** The positions of the cells that hold anything. */
export function filledIn(row: Row): number[] {
  return row.flatMap((cell, column) => (textOf(cell) === "" ? [] : column));
}

/** Whether text starts as titles, sources and footnotes do. */
export function readsAsNote(cell: Cell | undefined): boolean {
  return NOTE.test(textOf(cell));
}

export function kindOf(cell: Cell | undefined): CellKind {
  if (typeof cell === "number") return "number";
  const text = textOf(cell);
  if (isEmpty(text) || isMissing(text)) return "empty";
  if (readNumber(text.replace(FLAGS, "")) !== undefined) return "number";
  return /\p{Nd}/u.test(text) && DATE_ORDERS.some((order) => readMoment(text, order)) ? "date" : "word";
}

/** For each column, the kind of most of its cells. */
export function columnKinds(rows: readonly Row[]): CellKind[] {
  const width = Math.max(0, ...rows.map((row) => row.length));
  return Array.from({ length: width }, (_, column) => {
    const kinds = rows.map((row) => kindOf(row[column])).filter((kind) => kind !== "empty");
    const most = (["number", "date"] as const).find(
      (kind) => kinds.filter((each) => each === kind).length * 2 > kinds.length,
    );
    return most ?? (kinds.length > 0 ? "word" : "empty");
  });
}

/**
 * Whether a row names the columns of numbers and dates below it, or is one more row of them. Years, and a run such as
 * 1, 2, 3, are names too. Over columns of words there is no telling.
 */
export function roleOf(row: Row, below: readonly CellKind[]): "names" | "data" | "unknown" {
  const typed = [...below.keys()].filter((column) => isTyped(below[column]) && kindOf(row[column]) !== "empty");
  if (typed.length === 0) return "unknown";
  const alike = typed.filter((column) => kindOf(row[column]) === below[column]).map((column) => textOf(row[column]));
  const areYears = alike.every((text) => YEAR.test(text)) && alike.length > 1;
  const isRun = alike.length > 2 && alike.every((text, index) => Number(text) === Number(alike[0]) + index);
  if (alike.length === 0 || areYears || isRun) return "names";
  return alike.length === typed.length ? "data" : "unknown";
}
