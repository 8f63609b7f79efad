import { createWriteStream } from "node:fs";
import { appendFile, open, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import iconv from "iconv-lite";
import { OptionsError } from "../../../runtime/errors.ts";
import { quoteText } from "../../../sql/dialects.ts";
import type { WorkspaceSession } from "../../sql/workspace.ts";
import { delimiterOf, escapesQuotes, parseRows, withUnixLines } from "../csv.ts";
import { checkDecoded, ENCODING_OPTION, type Encoding } from "../decode.ts";
import { findLayout, type Layout, startOfNotes } from "../layout.ts";
import type { ReadOptions } from "../read-options.ts";
import { filledIn, isBlank } from "../row-kinds.ts";
import { findLayouts } from "../several-tables.ts";
import type { Source } from "../source.ts";
import type { SourceRow } from "../typed-table.ts";
import { columnAt } from "./sql-text.ts";

/** A large file as UTF-8, and what its first and last rows tell. */
export interface Sample {
  readonly path: string;
  readonly delimiter: string;
  /** Whether a quote inside a cell is written `\"`. */
  readonly hasBackslashes: boolean;
  readonly hasSeveralTables: boolean;
  /** Its body is the first rows only. */
  readonly layout: Layout;
  /** The last rows before the notes, and the notes. Their numbers count from the start of the tail. */
  readonly tail: readonly SourceRow[];
  readonly notes: readonly SourceRow[];
}

/** The text is more than DuckDB can read as one table. */
export class IrregularText extends OptionsError {}

export const END_MARK = "\x03\x04";
const HEAD_BYTES = 262_144;
const TAIL_BYTES = 65_536;
const TAIL_STARTS = 50;

/** A copy in UTF-8 with one kind of line ending, which is all that DuckDB reads. */
export async function cleanCopy(source: Source, encoding: Encoding, session: WorkspaceSession): Promise<string> {
  const path = await session.temporaryFile("csv");
  async function* clean(chunks: AsyncIterable<string | Buffer>): AsyncIterable<string> {
    let pending = "";
    for await (const chunk of chunks) {
      if (!encoding.isChosen && chunk.includes("\ufffd"))
        throw new OptionsError(`Part of the file is not ${encoding.name} text. ${ENCODING_OPTION}`);
      const text = pending + chunk;
      // The \n of a \r\n may be in the next chunk.
      pending = text.endsWith("\r") ? "\r" : "";
      yield withUnixLines(pending ? text.slice(0, -1) : text);
    }
  }
  await pipeline(source.stream(), iconv.decodeStream(encoding.name), clean, createWriteStream(path));
  return path;
}

/** A last row, by which to tell that the whole copy was read. */
export async function markEnd(copy: string): Promise<void> {
  await appendFile(copy, `\n${END_MARK}\n`);
}

async function endsOf(path: string): Promise<string[]> {
  const { size } = await stat(path);
  const file = await open(path);
  try {
    const head = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    const tail = await file.read(Buffer.alloc(TAIL_BYTES), 0, TAIL_BYTES, Math.max(0, size - TAIL_BYTES));
    return [head, tail].map(({ buffer, bytesRead }) =>
      withUnixLines(iconv.decode(buffer.subarray(0, bytesRead), "utf8")),
    );
  } finally {
    await file.close();
  }
}

/** The tail may begin inside a quoted cell, so its first lines are dropped until it parses into rows of the right width. */
function tailRows(text: string, delimiter: string, width: number): SourceRow[] {
  const lines = text.split("\n");
  for (let start = 1; start < Math.min(TAIL_STARTS, lines.length); start++) {
    try {
      const rows = parseRows(lines.slice(start).join("\n"), delimiter).filter(({ cells }) => !isBlank(cells));
      if (rows[0]?.cells.length === width) return rows;
    } catch (error) {
      if (!(error instanceof OptionsError)) throw error;
    }
  }
  return [];
}

export async function sampleOf(path: string, encoding: Encoding, options: ReadOptions): Promise<Sample> {
  const [start = "", end = ""] = await endsOf(path);
  const head = checkDecoded(start.slice(0, start.lastIndexOf("\n") + 1), encoding);
  const delimiter = delimiterOf(head, options.delimiter);
  const rows = parseRows(head, delimiter, true);
  if (rows.filter(({ cells }) => !isBlank(cells)).length < 2)
    throw new OptionsError(`The first ${HEAD_BYTES / 1024} KB do not hold two rows. A quote may be left open.`);
  const [layout = findLayout(rows), another] = findLayouts(rows, options.headerRow);
  const last = tailRows(end, delimiter, layout.body[0]?.cells.length ?? 0);
  const notesAt = startOfNotes(last, filledIn(layout.names).length || layout.names.length);
  return {
    path,
    delimiter,
    hasBackslashes: escapesQuotes(head, delimiter, true),
    hasSeveralTables: another !== undefined,
    layout,
    tail: last.slice(0, notesAt),
    notes: last.slice(notesAt),
  };
}

export function rowsAbove({ header, titles, captions }: Layout): number {
  return Math.max(0, ...[...titles, ...header, ...captions].map(({ number }) => number));
}

/** The call that reads the rows under the header as text. */
export function readCsvCall(sample: Sample, width: number, settings: string): string {
  const { path, delimiter, layout, hasBackslashes } = sample;
  const columns = Array.from({ length: width }, (_, position) => `'${columnAt(position)}': 'VARCHAR'`);
  return `read_csv(${quoteText(path)}, auto_detect = false, header = false, skip = ${rowsAbove(layout)}, delim = ${quoteText(delimiter)},
    quote = '"', escape = '${hasBackslashes ? "\\" : '"'}', compression = 'none', hive_partitioning = false, columns = {${columns.join(", ")}}, ${settings})`;
}
