import { OptionsError } from "../../runtime/errors.ts";
import type { Row } from "../../runtime/values/table.ts";
import { checkSize } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { type TypedTable, typeTable } from "./typed-table.ts";

/** Types rows that a caller passed, by the rules for files. A short row ends in empty cells. */
export function readInlineTable(
  { header, rows }: { readonly header: readonly string[]; readonly rows: readonly Row[] },
  options: ReadOptions = {},
): TypedTable {
  checkSize(rows.length, header.length);
  const long = rows.findIndex((row) => row.length > header.length);
  if (long >= 0)
    throw new OptionsError(`Row ${long + 1} has ${rows[long]?.length} cells, but the header has ${header.length}.`);
  const body = rows.map((cells, index) => ({ number: index + 1, cells }));
  return typeTable(header, body, { ...options, keepsAmbiguousDates: true });
}
