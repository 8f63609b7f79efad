import { previewOf } from "../runtime/values/json.ts";
import { pipeTable, quoteCell } from "../runtime/values/pipe-table.ts";
import { Table } from "../runtime/values/table.ts";
import { isRecord, type Value } from "../runtime/values/value.ts";

const MAX_COLUMNS = 60;
/** Rows are dropped until a preview is this short, so that a wide table costs no more than a narrow one. */
const MAX_CHARACTERS = 1_500;

/** A variable for a planner to read: a table's handles and first rows, or a short form of another value. */
export function describeValue(name: string, value: Value, maxRows: number): string {
  // A copy has only the fields, which leaves out a custom value's preview.
  if (isRecord(value)) return `${name} = ${quoteCell(previewOf({ ...value }))}`;
  if (!(value instanceof Table)) return `${name} = ${value === null ? "None" : quoteCell(previewOf(value))}`;
  const shown = [...value.columns.entries()].filter(([, { type }]) => type !== "geometry").slice(0, MAX_COLUMNS);
  const handles = shown.map(([, { handle }]) => handle);
  const rows = value.head.slice(0, maxRows).map((row) => shown.map(([index]) => row[index] ?? null));
  while (rows.length > 1 && pipeTable(handles, rows).length > MAX_CHARACTERS) rows.pop();
  const hidden = value.rowCount - rows.length;
  const notes = [
    ...(value.rowCount === 0 ? ["(no rows)"] : []),
    ...(hidden > 0 ? [`(${hidden} more rows)`] : []),
    ...(value.columns.length > MAX_COLUMNS ? [`(${value.columns.length - shown.length} more columns)`] : []),
  ];
  return [`Table ${name}: ${pipeTable(handles, rows)}`, ...notes].join("\n");
}
