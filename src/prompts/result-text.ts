import { meaningOf } from "../runtime/results/meaning.ts";
import { toJson } from "../runtime/values/json.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import { type Cell, Table } from "../runtime/values/table.ts";
import { isList, isRecord, type Value } from "../runtime/values/value.ts";
import { tokensIn } from "./tokens.ts";

const MOST_ROWS = 40;
const SHORT_ROWS = 15;
/** The first columns say what a row is, and are always shown. */
const LEADING_COLUMNS = 2;
const MOST_COLUMNS = 60;
const LONGEST_TEXT = 1_500;
/** Long cells are cut before any row is left out. */
const CELL_LENGTHS = [300, 120, 50];

/** Six decimals of a ratio or a coordinate are plenty, and the rest cost tokens. */
const rounded = (cell: Cell): Cell =>
  typeof cell === "number" && Math.abs(cell) > 0.01 ? Number(cell.toFixed(6)) : cell;

/**
 * A value that a program gave, in about `tokens` at most: all of a short one, and the start of a long one.
 * `told` gathers what one message has said of each place, so that its texts are shown once.
 */
export async function resultText(name: string, value: Value, tokens: number, told: Set<string>): Promise<string> {
  if (value instanceof Table) return tableText(name, value, tokens, told);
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

const WORTH = { none: 0, carried: 1, own: 2, sought: 3 } as const;
/** What a visitor asks of a place, whatever its sheet calls it. */
const SOUGHT = /price|fee|料金|hours|時間|日時|曜日|^(open|closes|last_entry|name_en)$/;
const CODE = /^no$|コード$|_カナ$|_latn$/;

/** How much a column is missed when it is left out. `texts` has every column's cells. */
function worthOf(handle: string, isCarried: boolean, index: number, texts: readonly string[][]): number {
  const cells = texts[index] ?? [];
  const isCopy = texts.slice(0, index).some((other) => other.every((cell, row) => cell === cells[row]));
  if (isCopy || CODE.test(handle)) return WORTH.none;
  if (SOUGHT.test(handle)) return WORTH.sought;
  return isCarried && meaningOf(handle).kind === "plain" ? WORTH.carried : WORTH.own;
}

async function tableText(name: string, table: Table, tokens: number, told: Set<string>): Promise<string> {
  const positions = table.columns
    .flatMap(({ type }, index) => (type === "geometry" ? [] : index))
    .slice(0, MOST_COLUMNS);
  const handles = positions.map((index) => table.handles[index] ?? "");
  if (table.rowCount === 0 || handles.length === 0)
    return `Table ${name}, ${rowsText(table.rowCount)}: ${handles.join(" | ")}`;
  const rows = await table.rows({ limit: MOST_ROWS, columns: positions });
  const isBlank = (index: number): boolean => rows.every((row) => (row[index] ?? "") === "");
  const [lat, lng] = [handles.indexOf("lat"), handles.indexOf("lng")];
  const factOf = (row: readonly Cell[], index: number): string =>
    `${row[lat]},${row[lng]} ${handles[index]} ${row[index]}`;
  const isRepeated = (index: number): boolean =>
    lat >= 0 &&
    index >= LEADING_COLUMNS &&
    rows.every((row) => row[index] === null || (typeof row[index] === "string" && told.has(factOf(row, index))));
  const repeated = [...handles.keys()].filter((index) => !isBlank(index) && isRepeated(index));
  const filled = [...handles.keys()].filter((index) => !isBlank(index) && !repeated.includes(index));
  const top = (columns: readonly number[]): string =>
    `Table ${name}, ${rowsText(table.rowCount)}: ${columns.map((index) => handles[index]).join(" | ")}`;
  const cellsAt = (length: number): string[][] =>
    rows.map((row) => row.map((cell) => quoteCell(rounded(cell), length)));
  const linesOf = (cells: readonly string[][], columns: readonly number[]): string[] =>
    cells.map((row) => columns.map((index) => row[index]).join(" | "));
  const room = tokens - tokensIn(top([...handles.keys()]));
  const fits = (cells: readonly string[][], columns: readonly number[]): boolean =>
    tokensIn(linesOf(cells, columns).join("\n")) <= room;

  let cells: string[][] = [];
  for (const length of CELL_LENGTHS) {
    cells = cellsAt(length);
    if (fits(cells, filled)) break;
  }
  // A short result keeps its rows at the cost of columns: the least useful go first, and of those the wordiest.
  const first = cells.slice(0, SHORT_ROWS);
  const texts = handles.map((_, index) => linesOf(first, [index]));
  const worth = handles.map((handle, index) =>
    worthOf(handle, table.columns[positions[index] ?? 0]?.carried === true, index, texts),
  );
  const costs = texts.map((column) => tokensIn(column.join("")));
  const spare = filled
    .slice(LEADING_COLUMNS)
    .filter((index) => (worth[index] ?? 0) < WORTH.own || table.rowCount <= SHORT_ROWS)
    .sort((a, b) => (worth[a] ?? 0) - (worth[b] ?? 0) || (costs[b] ?? 0) - (costs[a] ?? 0));
  let shown = filled;
  for (const index of spare) if (!fits(first, shown)) shown = shown.filter((other) => other !== index);

  let left = room;
  const lines = linesOf(cells, shown).filter((line, index) => {
    left -= tokensIn(line);
    return index === 0 || left >= 0 || (index < SHORT_ROWS && fits(first, shown));
  });
  for (const [at, row] of rows.slice(0, lines.length).entries())
    for (const index of shown) if (!cells[at]?.[index]?.endsWith('…"')) told.add(factOf(row, index));
  const note = (label: string, has: (index: number) => boolean): string[] => {
    const named = handles.filter((_, index) => has(index));
    return named.length > 0 ? [`(${label}: ${named.join(", ")})`] : [];
  };
  const hidden = table.rowCount - lines.length;
  return [
    top(shown),
    ...lines,
    ...(hidden > 0 ? [`(${hidden} more rows)`] : []),
    ...note("blank in these rows", isBlank),
    ...note("as shown for these places already", (index) => repeated.includes(index)),
    ...note("columns not shown", (index) => filled.includes(index) && !shown.includes(index)),
  ].join("\n");
}
