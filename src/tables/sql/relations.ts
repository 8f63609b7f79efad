import { quoteName, quoteText } from "../../sql/dialects.ts";
import { type BoundTable, ORDER, type Query } from "./protocol.ts";

/** A Parquet file's columns, followed by `ORDER`. */
export function parquetRelation(path: string): string {
  // DuckDB would take a folder named `key=value` as one more column.
  return `SELECT *, file_row_number AS ${quoteName(ORDER)} FROM read_parquet(${quoteText(path)}, hive_partitioning = false)`;
}

/** A relation under a table's handles, with the hidden columns that a query asks for. */
export function tableView(relation: string, columns: BoundTable["columns"], hidden: Query["hidden"]): string {
  const handles = columns.map(({ handle }) => quoteName(handle));
  const order = quoteName(ORDER);
  const selected = [
    ...handles,
    ...(hidden.rowNo ? ["row_number() OVER () AS row_no"] : []),
    ...(hidden.order ? [order] : []),
  ];
  return `SELECT ${selected.join(", ")} FROM (${relation}) AS stored(${[...handles, order].join(", ")})`;
}
