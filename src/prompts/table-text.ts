import type { Run } from "../runtime/executing/run.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import type { Column, Row, Table } from "../runtime/values/table.ts";
import { type ColumnProfile, MOST_COLUMNS, profileOf } from "./table-profile.ts";
import { tokensIn } from "./tokens.ts";

/** A table within both of these is small, and is shown whole. */
const WHOLE_ROWS = 100;
const WHOLE_TOKENS = 2_500;
/** What a larger one may take, so that a wide table costs little more than a narrow one. */
const PREVIEW_TOKENS = 1_500;
const LONGEST_CAPTION = 300;
const LONGEST_VALUE = 40;
/** Ever shorter previews. The first that fits is shown. */
const PREVIEWS = [
  { first: 4, last: 2, longestCell: 80, values: true },
  { first: 2, last: 1, longestCell: 30, values: true },
  { first: 1, last: 1, longestCell: 20, values: false },
];

function shownColumns({ columns }: Table): [number, Column][] {
  return [...columns.slice(0, MOST_COLUMNS).entries()].filter(([, { type }]) => type !== "geometry");
}

export function tableHeading(name: string, table: Table): string {
  return `Table ${name}: ${shownColumns(table)
    .map(([, { handle }]) => handle)
    .join(" | ")}`;
}

export function blanksText(share: number): string {
  if (!(share > 0)) return "";
  return share === 1 ? "(all blank)" : `(${Math.min(99, Math.max(1, Math.round(100 * share)))}% blank)`;
}

/** A caller's table, in about `tokens` at most: its columns, then all of its rows or its first and last. */
export async function tableText(
  name: string,
  table: Table,
  tokens: number,
  run: Run,
): Promise<{ text: string; isWhole: boolean }> {
  const { rowCount, head, notes } = table;
  const profile = await profileOf(table, run);
  const shown = shownColumns(table);
  const hidden = table.columns.length - MOST_COLUMNS;
  const caption = notes?.caption ? `, caption ${quoteCell(notes.caption, LONGEST_CAPTION)}` : "";
  const top = (withValues: boolean): string[] => {
    const columns = shown.map(([index, column]) => {
      const own = profile.columns[index] ?? { blankShare: 0 };
      const contents = withValues ? contentsText(own, profile.isSampled) : "";
      return [column.handle, column.type, unitText(column, column.unit), blanksText(own.blankShare), contents]
        .filter(Boolean)
        .join(" ");
    });
    return [
      `Table ${name}, ${rowCount} ${rowCount === 1 ? "row" : "rows"}${caption}`,
      columns.join(" | ") + (hidden > 0 ? ` (${hidden} more columns)` : ""),
    ];
  };
  const rowLines = (rows: readonly Row[], longestCell?: number): string[] =>
    rows.map((row) => shown.map(([index]) => quoteCell(row[index] ?? null, longestCell)).join(" | "));

  if (rowCount <= WHOLE_ROWS && head.length === rowCount) {
    const text = [...top(false), ...rowLines(head)].join("\n");
    if (tokensIn(text) <= Math.min(tokens, WHOLE_TOKENS)) return { text, isWhole: true };
  }
  for (const { first, last, longestCell, values } of PREVIEWS) {
    const start = head.slice(0, first);
    const end = rowCount >= start.length + last ? profile.lastRows.slice(-last) : [];
    const between = rowCount - start.length - end.length;
    const gap = between > 0 ? [`(${between} more rows)`] : [];
    const text = [...top(values), ...rowLines(start, longestCell), ...gap, ...rowLines(end, longestCell)].join("\n");
    if (tokensIn(text) <= Math.min(tokens, PREVIEW_TOKENS)) return { text, isWhole: false };
  }
  return { text: top(false).join("\n"), isWhole: false };
}

/** The cells' unit, or else a header that says more than its handle does, as `Share (%)` beside `share`. */
function unitText({ header }: Column, unit: string | undefined): string {
  if (unit) return `in ${quoteCell(unit, LONGEST_VALUE)}`;
  return /[%‰#°\p{Sc}]/u.test(header) ? `headed ${quoteCell(header, LONGEST_VALUE)}` : "";
}

function contentsText({ values, range }: ColumnProfile, isSampled: boolean): string {
  if (range && !isSampled) return `from ${quoteCell(range[0])} to ${quoteCell(range[1])}`;
  if (!values) return "";
  return `${isSampled ? "such as" : "one of"} ${values.map((value) => quoteCell(value, LONGEST_VALUE)).join(", ")}`;
}
