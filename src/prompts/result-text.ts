import { toJson } from "../runtime/values/json.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import { type Cell, type Row, Table } from "../runtime/values/table.ts";
import { isList, isRecord, type Value } from "../runtime/values/value.ts";
import { tokensIn } from "./tokens.ts";

const MOST_ROWS = 40;
const MOST_COLUMNS = 60;
const LONGEST_TEXT = 1_500;
/** Long cells are cut before any row is left out. */
const CELL_LENGTHS = [300, 120, 50];

/** Six decimals of a ratio or a coordinate are plenty, and the rest cost tokens. */
const rounded = (cell: Cell): Cell =>
  typeof cell === "number" && Math.abs(cell) > 0.01 ? Number(cell.toFixed(6)) : cell;

/** A value that a program gave, in about `tokens` at most: all of a short one, and the start of a long one. */
export async function resultText(name: string, value: Value, tokens: number): Promise<string> {
  if (value instanceof Table) return tableText(name, value, tokens);
  if (value === null) return `${name} = None`;
  const longest = Math.max(100, Math.min(LONGEST_TEXT, tokens));
  if (isList(value)) return `${name} = ${quoteCell(await toJson(value, MOST_ROWS), longest)}`;
  if (!isRecord(value)) return `${name} = ${quoteCell(rounded(value), longest)}`;
  // A copy has only the fields, which leaves out a custom value's preview.
  const fields = Object.entries((await toJson({ ...value }, MOST_ROWS)) ?? {}).slice(0, MOST_COLUMNS);
  const texts = CELL_LENGTHS.map((length) =>
    fields.map(([key, cell]) => `${quoteCell(key, 40)}: ${quoteCell(rounded(cell), length) || "None"}`).join(", "),
  );
  return `${name} = {${texts.find((text) => tokensIn(text) <= tokens) ?? texts.at(-1)}}`;
}

/** A table's size and columns, and none of its cells. */
export function outlineText(name: string, value: Value): string {
  if (!(value instanceof Table)) return `${name} is not shown.`;
  return `Table ${name}, ${rowsText(value.rowCount)} (not shown): ${value.handles.slice(0, MOST_COLUMNS).join(" | ")}`;
}

const rowsText = (count: number): string => `${count} ${count === 1 ? "row" : "rows"}`;

async function tableText(name: string, table: Table, tokens: number): Promise<string> {
  const positions = table.columns
    .flatMap(({ type }, index) => (type === "geometry" ? [] : index))
    .slice(0, MOST_COLUMNS);
  const handles = positions.map((index) => table.handles[index] ?? "");
  if (table.rowCount === 0 || handles.length === 0)
    return `Table ${name}, ${rowsText(table.rowCount)}: ${handles.join(" | ")}`;
  const rows = await table.rows({ limit: MOST_ROWS, columns: positions });
  const isBlank = handles.map((_, index) => rows.every((row) => (row[index] ?? "") === ""));
  const filled = <Item>(items: readonly Item[]): Item[] => items.filter((_, index) => !isBlank[index]);
  const blank = handles.filter((_, index) => isBlank[index]);
  const top = `Table ${name}, ${rowsText(table.rowCount)}: ${filled(handles).join(" | ")}`;
  const bottom = blank.length > 0 ? [`(blank in these rows: ${blank.join(", ")})`] : [];
  const rowText = (row: Row, length: number): string =>
    filled(row)
      .map((cell) => quoteCell(rounded(cell), length))
      .join(" | ");

  let lines: string[] = [];
  for (const length of CELL_LENGTHS) {
    let left = tokens - tokensIn(top + bottom.join(""));
    lines = rows
      .map((row) => rowText(row, length))
      .filter((line, index) => {
        left -= tokensIn(line);
        return index === 0 || left >= 0;
      });
    if (left >= 0) break;
  }
  const hidden = table.rowCount - lines.length;
  return [top, ...lines, ...(hidden > 0 ? [`(${hidden} more rows)`] : []), ...bottom].join("\n");
}
