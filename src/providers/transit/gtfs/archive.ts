import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { unzipSync } from "fflate";
import Papa from "papaparse";
import { messageOf, OptionsError } from "../../../runtime/errors.ts";
import { foldCase } from "../../../text/fold.ts";
import { Row } from "./row.ts";

const MB = 2 ** 20;
const MAX_UNZIPPED_BYTES = 1024 * MB;
/** A quote that is never closed would make one row of all the rest. */
const MAX_ROW_CHARACTERS = 4 * MB;
const HEADER_WITHIN_LINES = 10;

export interface ReadProgress {
  readonly signal?: AbortSignal;
  /** Gets the share that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

interface Entry {
  readonly path: string;
  readonly size: number;
}

const columnName = (cell: string): string => foldCase(cell).replaceAll('"', "").trim().replace(/[ -]+/g, "_");

/** The files of a GTFS zip, which may lie in a folder inside it. */
export class Archive {
  readonly name: string;
  readonly #zip: Uint8Array;
  readonly #progress: ReadProgress;
  readonly #entries = new Map<string, Entry>();
  readonly #notes = new Map<string, { count: number; example: string }>();
  #total = 0;
  #done = 0;

  static async open(path: string, progress: ReadProgress): Promise<Archive> {
    const file = await stat(path).catch(() => undefined);
    if (!file) throw new OptionsError(`There is no file ${path}.`);
    if (file.isDirectory()) throw new OptionsError(`${path} is a folder. Give the feed as a zip of its .txt files.`);
    checkSize(path, file.size);
    return new Archive(basename(path), await readFile(path), progress);
  }

  constructor(name: string, zip: Uint8Array, progress: ReadProgress) {
    this.name = name;
    this.#zip = zip;
    this.#progress = progress;
    const listed: Entry[] = [];
    this.#unzip((entry) => {
      listed.push(entry);
      return false;
    });
    for (const entry of listed) {
      const file = /(?:^|[/\\])(\w+)\.txt$/i.exec(entry.path)?.[1]?.toLowerCase();
      if (!file) continue;
      if (this.#entries.has(file))
        throw new OptionsError(`${name} holds more than one ${file}.txt. Give each feed as a zip of its own.`);
      this.#entries.set(file, entry);
      this.#total += entry.size;
    }
    checkSize(name, this.#total);
  }

  has(file: string): boolean {
    return this.#entries.has(file);
  }

  /** Counts a flaw that the feed can be used in spite of. */
  note(flaw: string, example: string): void {
    const note = this.#notes.get(flaw) ?? { count: 0, example };
    note.count++;
    this.#notes.set(flaw, note);
  }

  get warnings(): string[] {
    return [...this.#notes].map(
      ([flaw, { count, example }]) => `${this.name}: ${flaw} (${count > 1 ? `${count}, such as ` : ""}${example}).`,
    );
  }

  /** Visits the rows of a file, if it is there. */
  async read(file: string, required: readonly string[], visit: (row: Row) => void): Promise<void> {
    const entry = this.#entries.get(file);
    if (!entry) return;
    const where = `${this.name}: ${file}.txt`;
    const bytes = this.#unzip(({ path }) => path === entry.path)[entry.path] ?? new Uint8Array();
    const header = findHeader(new TextDecoder().decode(bytes.subarray(0, 65_536)), required, where);
    if (!header) return;
    const { columns, delimiter, line, width } = header;
    let [number, unparsed] = [0, 0];
    const input = Readable.from(this.#decode(bytes, where));
    await new Promise<void>((resolve, reject) => {
      input.on("data", (text: string) => {
        unparsed += text.length;
        if (unparsed > MAX_ROW_CHARACTERS) input.destroy(unclosedQuote(where, number + 1));
      });
      Papa.parse<string[]>(input, {
        delimiter,
        newline: "\n",
        chunk({ data }) {
          if (data.length > 0) unparsed = 0;
          for (const cells of data) {
            if (++number <= line || cells.every((cell) => !cell.trim())) continue;
            // GTFS allows no line break in a cell, so one means that a quote has swallowed the rows after it.
            if (cells.some((cell) => cell.includes(`\n`) && cell.split(delimiter).length >= width))
              throw unclosedQuote(where, number);
            const row = new Row(where, columns, cells, number);
            if (cells.length > width && cells.slice(width).some((cell) => cell.trim()))
              throw row.fault(`it has ${cells.length} cells, but the header has ${width}. Quote a cell with a comma.`);
            visit(row);
          }
        },
        complete: () => resolve(),
        error: reject,
      });
    }).finally(() => input.destroy());
  }

  async *#decode(bytes: Uint8Array, where: string): AsyncGenerator<string> {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    for (let start = 0; start < bytes.length; start += MB) {
      await setImmediate();
      this.#progress.signal?.throwIfAborted();
      const chunk = bytes.subarray(start, start + MB);
      let text: string;
      try {
        text = decoder.decode(chunk, { stream: start + MB < bytes.length });
      } catch {
        throw notUtf8(where);
      }
      yield text.replace(/\r+\n|\r(?!$)/g, "\n");
      this.#done += chunk.length;
      this.#progress.onProgress?.(this.#done / this.#total);
    }
  }

  #unzip(wanted: (entry: Entry) => boolean): Record<string, Uint8Array> {
    try {
      return unzipSync(this.#zip, { filter: ({ name, originalSize }) => wanted({ path: name, size: originalSize }) });
    } catch (cause) {
      const isZip = this.#zip[0] === 0x50 && this.#zip[1] === 0x4b;
      const problem = isZip
        ? `is cut short or damaged (${messageOf(cause)}). Download it again.`
        : "is not a zip file. A GTFS feed is a zip of .txt files.";
      throw new OptionsError(`${this.name} ${problem}`, { cause });
    }
  }
}

function checkSize(name: string, bytes: number): void {
  if (bytes <= MAX_UNZIPPED_BYTES) return;
  const limit = `A feed may hold at most ${MAX_UNZIPPED_BYTES / MB} MB once unzipped`;
  throw new OptionsError(`${limit}, and ${name} holds ${Math.ceil(bytes / MB)} MB. Cut it down to the region.`);
}

function unclosedQuote(where: string, row: number): OptionsError {
  return new OptionsError(`${where}, row ${row}: a quote is not closed where its cell ends.`);
}

function notUtf8(where: string): OptionsError {
  return new OptionsError(`${where} is not UTF-8 text, which GTFS requires. Save it as UTF-8.`);
}

interface Header {
  readonly columns: Map<string, number>;
  readonly delimiter: string;
  readonly line: number;
  readonly width: number;
}

/** The first line that has the required columns. An empty file has none. */
function findHeader(head: string, required: readonly string[], where: string): Header | undefined {
  if (!head.trim()) return undefined;
  if (head.includes("\0")) throw notUtf8(where);
  let missing = required;
  for (const [index, line] of head.split(/\r*\n|\r/, HEADER_WITHIN_LINES).entries()) {
    const delimiter = /[,;\t|]/.exec(line)?.[0] ?? ",";
    const names = line.split(delimiter).map(columnName);
    const lacking = required.filter((name) => !names.includes(name));
    const columns = new Map(names.map((name, column) => [name, column]));
    if (lacking.length === 0) return { columns, delimiter, line: index + 1, width: names.length };
    if (lacking.length < missing.length) missing = lacking;
  }
  throw new OptionsError(`${where} has no column ${missing.join(", ")}.`);
}
