/** Runs one statement, in the SQL that SQLite and PostgreSQL share. Parameters are written `?`. */
export type Query = <Row = never>(sql: string, parameters?: readonly (string | number | null)[]) => Promise<Row[]>;

export interface Database {
  readonly query: Query;
  /** Writers take turns, across processes too. Once this resolves, the work is on disk. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
  /** A query with one parameter, a table's name, that gives a row if the table exists. */
  readonly findTable: string;
  /** Sets up a database that is about to be written for the first time. */
  prepare?(): Promise<void>;
  close(): Promise<void>;
}

/** How long a writer waits for its turn, and any statement for its answer. */
export const WAIT_MS = 15_000;

const ROWS_A_STATEMENT = 200;

/** Runs a statement over many rows, a batch at a time. `sqlFor` is given a batch's `(?, ?), (?, ?)`. */
export async function inBatches<Row = never>(
  query: Query,
  sqlFor: (values: string) => string,
  rows: readonly (readonly (string | number)[])[],
): Promise<Row[]> {
  const found: Row[] = [];
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const batch = rows.slice(start, start + ROWS_A_STATEMENT);
    const values = batch.map((row) => `(${row.map(() => "?").join(", ")})`).join(", ");
    found.push(...(await query<Row>(sqlFor(values), batch.flat())));
  }
  return found;
}
