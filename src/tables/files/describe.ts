import type { Cell, Json } from "../../runtime/values/table.ts";
import type { Sheet } from "./typed-table.ts";

const SHOWN_ROWS = 5;
const REPORTED_ROWS = 20;
const CELL_CHARACTERS = 40;
const DELIMITER_NAMES: Readonly<Record<string, string>> = { ",": "commas", ";": "semicolons", "\t": "tabs" };

/** What `describe --json` prints for a sheet. */
export function sheetReport(sheet: Sheet): Record<string, unknown> {
  const { name, format, encoding, delimiter, headerRows, table, units, setAside, warnings } = sheet;
  const columns = table.columns.map((column, index) => ({ ...column, unit: units[index] }));
  const rows: readonly Json[] = table.head.slice(0, REPORTED_ROWS);
  return { name, format, encoding, delimiter, headerRows, rowCount: table.rowCount, columns, rows, setAside, warnings };
}

function shown(cell: Cell | undefined): string {
  const text = (typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "")).replace(
    /\s+/g,
    " ",
  );
  return text.length > CELL_CHARACTERS ? `${text.slice(0, CELL_CHARACTERS)}…` : text;
}

/** Japanese characters take two places in a terminal. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u3000-\u9fff\uac00-\ud7a3\uff01-\uff60]/g)?.length ?? 0);
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ""))));
  const padded = (text: string, column: number): string => text + " ".repeat((widths[column] ?? 0) - widthOf(text));
  return rows.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd());
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function describeSheet(sheet: Sheet): string {
  const { name, format, encoding, delimiter, headerRows, table, units, setAside, warnings } = sheet;
  const header = headerRows?.length ? `header in row ${headerRows.join(" and ")}` : headerRows && "no header";
  const facts = [format, encoding, delimiter && (DELIMITER_NAMES[delimiter] ?? `separated by ${delimiter}`), header];
  const columns = table.columns.map(({ header, handle, type }, index) => [
    shown(header),
    handle,
    units[index] ? `${type} (${units[index]})` : type,
    table.head
      .slice(0, SHOWN_ROWS)
      .map((row) => shown(row[index]))
      .join(" | "),
  ]);
  const aside = setAside.slice(0, REPORTED_ROWS).map(({ row, reason, text }) => [`row ${row}`, reason, text]);
  const more = setAside.length > REPORTED_ROWS ? [`  and ${setAside.length - REPORTED_ROWS} more`] : [];
  // The list of rows says what these two say.
  const others = warnings.filter(({ code }) => code !== "rows_set_aside" && code !== "total_rows");
  return [
    `${name}: ${counted(table.rowCount, "row")}, ${counted(table.columns.length, "column")} (${facts.filter(Boolean).join(", ")})`,
    "",
    ...aligned([["Header", "Handle", "Type", "First cells"], ...columns]),
    ...(aside.length > 0 ? ["", "Set aside:", ...aligned(aside), ...more] : []),
    ...(others.length > 0 ? ["", ...others.map(({ message }) => `Warning: ${message}`)] : []),
  ].join("\n");
}

export function describeSheets(sheets: readonly Sheet[]): string {
  return sheets.map(describeSheet).join("\n\n");
}
