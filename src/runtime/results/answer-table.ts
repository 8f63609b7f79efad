import { hasCatalogue } from "../../messages/index.ts";
import { decimalText } from "../../text/format.ts";
import { escapeMarkdown, oneLine } from "../../text/markdown.ts";
import type { RowRecord } from "../values/table.ts";
import type { Meaning } from "./meaning.ts";
import type { Writer } from "./writer.ts";

export interface TableColumn {
  readonly handle: string;
  readonly label: string;
  readonly meaning: Meaning;
  text(row: RowRecord): string;
}

/** Once a table has an amount this large, its amounts are easier to compare when rounded. */
const LARGE = 1_000_000;
const SMALLEST_ROUNDED = 10_000;

/** A figure that its column's scale would leave with fewer than two digits, or with more than five, is written its own way. */
const DIGITS = { least: 10, most: 100_000 };

const figuresOf = ({ handle }: TableColumn, rows: readonly RowRecord[]): number[] =>
  rows.flatMap((row) => (typeof row[handle] === "number" ? row[handle] : []));

/** A column's figures are written alike: in one scale, with the same decimals, and all signed or none. */
function cellsOf(column: TableColumn, rows: readonly RowRecord[], rounds: boolean, writer: Writer): string[] {
  const { handle, meaning, text } = column;
  const { language } = writer.reader;
  const figures = figuresOf(column, rows);
  const typical = figures.map(Math.abs).sort((a, b) => a - b)[(figures.length - 1) >> 1] ?? 0;
  const isRounded = rounds && meaning.kind === "money" && typical >= SMALLEST_ROUNDED;
  const [size, word] = (isRounded && writer.words.units.scales.find(([size]) => typical >= size)) || [];
  const isShare = meaning.kind === "percent" || meaning.kind === "fraction";
  const toPercent = meaning.kind === "fraction" ? 100 : 1;
  const shareDecimals = figures.every((figure) => Math.abs(figure * toPercent) < 1) ? 2 : 1;
  const isSigned = (isShare || meaning.kind === "money") && figures.some((figure) => figure < 0);
  return rows.map((row) => {
    const cell = row[handle];
    if (typeof cell !== "number") return text(row) || "–";
    const sign = isSigned && cell > 0 ? "+" : "";
    if (isShare) {
      const percent = cell * toPercent;
      const isLost = percent !== 0 && Math.abs(percent) < 10 ** -shareDecimals;
      return sign + (isLost ? text(row) : `${decimalText(percent, shareDecimals, language)}%`);
    }
    if (!size) return sign + text(row);
    const decimals = Math.max(0, 2 - Math.floor(Math.log10(typical / size)));
    const scaled = Math.abs(cell) / size;
    if (scaled * 10 ** decimals < DIGITS.least || scaled >= DIGITS.most)
      return sign + (Math.abs(cell) < SMALLEST_ROUNDED ? text(row) : writer.short(meaning, cell, row));
    return sign + text(row).replace(/\d[\d,.]*/, decimalText(scaled, decimals, language) + word);
  });
}

/** A label leaves out its unit, which alone may tell `change_pct` from `change_yen`. */
function headingOf({ label, meaning }: TableColumn, columns: readonly TableColumn[]): string {
  const isShared = columns.filter((other) => other.label === label).length > 1;
  const mark = isShared && (meaning.kind === "percent" || meaning.kind === "fraction") ? " (%)" : "";
  return label.charAt(0).toUpperCase() + label.slice(1) + mark;
}

/** Rows as a Markdown table. */
export function answerTable(columns: readonly TableColumn[], rows: readonly RowRecord[], writer: Writer): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(oneLine).map(escapeMarkdown).join(" | ")} |`;
  const amounts = columns.flatMap((column) => (column.meaning.kind === "money" ? figuresOf(column, rows) : []));
  // Only a catalogue has the words for a scale.
  const rounds = hasCatalogue(writer.reader.language) && amounts.some((amount) => Math.abs(amount) >= LARGE);
  const cells = columns.map((column) => cellsOf(column, rows, rounds, writer));
  return [
    line(columns.map((column) => headingOf(column, columns))),
    `|${"---|".repeat(columns.length)}`,
    ...rows.map((_, index) => line(cells.map((column) => column[index] ?? ""))),
  ].join("\n");
}
