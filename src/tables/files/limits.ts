import { OptionsError } from "../../runtime/errors.ts";

const MB = 2 ** 20;
const MAX_COLUMNS = 2_000;
/** For a table that is held as JavaScript rows. */
const MAX_CELLS = 10_000_000;

/** Delimited text above either size is read by DuckDB. */
export const LARGE_TEXT_LINES = 500_000;
export const LARGE_TEXT_BYTES = 8 * MB;
/** Up to this size, a large file that DuckDB cannot read as one table is read in memory after all. */
export const MAX_TEXT_BYTES_IN_MEMORY = 32 * MB;
/** How much of a file's start, and of a large one's end, tells its encoding and its layout. */
export const SAMPLE_BYTES = 65_536;
const MAX_BYTES = {
  "CSV or Parquet file": 16_384 * MB,
  "JSON file": 128 * MB,
  "KML or GPX file": 32 * MB,
  "workbook, once unzipped,": 128 * MB,
};

export function checkBytes(bytes: number, kind: keyof typeof MAX_BYTES): void {
  if (bytes <= MAX_BYTES[kind]) return;
  const limit = `A ${kind} may hold at most ${MAX_BYTES[kind] / MB} MB, and this one holds ${Math.ceil(bytes / MB)} MB.`;
  throw new OptionsError(kind === "CSV or Parquet file" ? limit : `${limit} Save it as CSV or Parquet.`);
}

export function checkSize(rows: number, columns: number): void {
  if (columns > MAX_COLUMNS)
    throw new OptionsError(`A table may have at most ${MAX_COLUMNS} columns, and this one has ${columns}.`);
  if (rows * columns > MAX_CELLS)
    throw new OptionsError(
      `${columns > 1 ? `${rows} rows of ${columns} columns are` : "There are"} more than ${MAX_CELLS} cells. Use a CSV or Parquet file.`,
    );
}
