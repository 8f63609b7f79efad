import { extname } from "node:path";
import { OptionsError, StepError } from "../../runtime/errors.ts";
import { type Column, type RowRecord, Table } from "../../runtime/values/table.ts";
import { ProcessPool } from "../sql/process-pool.ts";
import type { OwnedSession } from "../sql/workspace.ts";
import type { readInlineTable } from "./inline-table.ts";
import type { ReadOptions } from "./read-options.ts";
import { readTables } from "./read-tables.ts";
import type { Sheet } from "./typed-table.ts";

/** Smaller files are read sooner than a process could be told of them. */
const SMALL_BYTES = 64 * 1024;
/** Zip and xls. A small one may unpack to far more, or be damaged so that it takes minutes. */
const ARCHIVE = /^(PK|\xd0\xcf)/;
const READING_S = 120;

type Inline = Parameters<typeof readInlineTable>[0];

/** A file, whose bytes travel apart, or rows. */
export type ReadJob = { readonly options: ReadOptions } & ({ readonly name: string } | { readonly inline: Inline });

/** The sheets' rows travel apart, one sheet after another. */
type SentSheet = Omit<Sheet, "table"> & {
  readonly table: { readonly columns: readonly Column[]; readonly rowCount: number; readonly style?: RowRecord };
};

export type ReadReply =
  | { readonly sheets: readonly SentSheet[] }
  | { readonly fault: string; readonly isFileFault: boolean }
  | { readonly needsDuckDb: true };

const readers = new ProcessPool({
  entry: new URL(`./read-process${extname(import.meta.url)}`, import.meta.url),
  most: 3,
  kept: 0,
  heapMb: 2_048,
});

/** As `readTables`, but in another process unless the file is small, so that a server goes on answering. */
export async function readUpload(
  file: { readonly name: string; readonly bytes: Uint8Array },
  options: ReadOptions,
  session: OwnedSession,
): Promise<Sheet[]> {
  const { name, bytes } = file;
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if ((bytes.length <= SMALL_BYTES && !ARCHIVE.test(magic)) || magic === "PAR1")
    return readTables(file, options, session);
  // DuckDB has processes of its own.
  return (await readApart({ name, options }, session, bytes)) ?? readTables(file, options, session);
}

/** Gives nothing for a file that only DuckDB can read. */
export async function readApart(job: ReadJob, session: OwnedSession, file?: Uint8Array): Promise<Sheet[] | undefined> {
  const late = `It could not be read within ${READING_S} s.`;
  const bounds = { signal: session.closing, timeoutMs: READING_S * 1000, late };
  const { reply, rows } = await readers.run<ReadReply>(job, session, bounds, { file }).catch((error: unknown) => {
    if (!(error instanceof StepError) || session.closing.aborted) throw error;
    const problem = error.code === "budget_exceeded" ? late : "Its reader stopped, most likely for lack of memory.";
    throw new OptionsError(`${problem} Save it as CSV or Parquet.`);
  });
  if ("needsDuckDb" in reply) return undefined;
  if ("fault" in reply) throw new (reply.isFileFault ? OptionsError : Error)(reply.fault);
  let end = 0;
  return reply.sheets.map(({ table: { columns, rowCount, style }, ...sheet }) => {
    end += rowCount;
    const units = sheet.units.map((unit) => unit ?? undefined);
    return { ...sheet, units, table: new Table(columns, rows.slice(end - rowCount, end), style) };
  });
}
