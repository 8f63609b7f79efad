import { type ColumnSpec, type Place, type RowRecord, Table } from "../../../kit/values.ts";

/** A row of a route or a plan, and the place at which it ends. */
export interface LegRow {
  readonly cells: RowRecord;
  readonly place: Place;
}

/** The `fixed` columns, then those that only some rows have. */
export function tableOfLegs(rows: readonly LegRow[], fixed: readonly Exclude<ColumnSpec, string>[]): Table {
  const records = rows.map(({ cells }) => cells);
  const others = new Set(records.flatMap(Object.keys));
  for (const { header } of fixed) others.delete(header);
  return Table.fromRecords(records, [...fixed, ...others]);
}
