import { decimalText } from "../../text/format.ts";
import { escapeMarkdown } from "../../text/markdown.ts";
import type { RowRecord } from "../values/table.ts";
import type { Meaning } from "./meaning.ts";
import type { Writer } from "./writer.ts";

export interface TableColumn {
  readonly handle: string;
  readonly label: string;
  readonly meaning: Meaning;
  text(row: RowRecord): string;
}

/** A column with an amount this large is easier to compare when rounded. */
const LARGE = 1_000_000;

/** A column's figures are written alike: all rounded, all with one decimal, or all signed. */
function cellsOf({ handle, meaning, text }: TableColumn, rows: readonly RowRecord[], writer: Writer): string[] {
  const figures = rows.flatMap((row) => (typeof row[handle] === "number" ? row[handle] : []));
  const isLarge = meaning.kind === "money" && figures.some((figure) => Math.abs(figure) >= LARGE);
  const isShare = meaning.kind === "percent" || meaning.kind === "fraction";
  const isSigned = (isShare || meaning.kind === "money") && figures.some((figure) => figure < 0);
  return rows.map((row) => {
    const cell = row[handle];
    if (typeof cell !== "number") return text(row) || "–";
    const sign = isSigned && cell > 0 ? "+" : "";
    if (isShare)
      return `${sign}${decimalText(cell * (meaning.kind === "fraction" ? 100 : 1), 1, writer.reader.language)}%`;
    return sign + (isLarge ? writer.short(meaning, cell, row) : text(row));
  });
}

/** Rows as a Markdown table. */
export function answerTable(columns: readonly TableColumn[], rows: readonly RowRecord[], writer: Writer): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  const cells = columns.map((column) => cellsOf(column, rows, writer));
  return [
    line(columns.map(({ label }) => label.charAt(0).toUpperCase() + label.slice(1))),
    `|${"---|".repeat(columns.length)}`,
    ...rows.map((_, index) => line(cells.map((column) => column[index] ?? ""))),
  ].join("\n");
}
