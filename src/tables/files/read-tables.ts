import { extname } from "node:path";
import { OptionsError, StepError } from "../../runtime/errors.ts";
import type { WorkspaceSession } from "../sql/workspace.ts";
import { withCoordinates } from "./coordinate-column.ts";
import { checkBytes, LARGE_TEXT_BYTES, LARGE_TEXT_LINES, SAMPLE_BYTES } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { type FileInput, openSource, type Source } from "./source.ts";
import type { Sheet } from "./typed-table.ts";

/** Files that people mistake for tables, by their first bytes. */
const UNREADABLE: readonly (readonly [start: string, message: string])[] = [
  ["\x1f\x8b", "This file is compressed with gzip. Unpack it first."],
  ["%PDF-", "This is a PDF. Save its table as CSV or xlsx."],
  ["SQLite format 3", "This is a SQLite database. Give it as a source, with the address sqlite:PATH."],
];
const XLS_START = "\xd0\xcf\x11\xe0";
const JSON_LINES = [".jsonl", ".ndjson", ".geojsonl"];
const JSON_START = /^\s*(\{\s*"|\[\s*[[{])/;
const MAP_ROOT = /<(kml|gpx)[\s>]/;
const MARKUP_START = /^\s*<(\?xml|!doctype|html|table)\b/i;

async function isLarge(source: Source): Promise<boolean> {
  if (source.size > LARGE_TEXT_BYTES) return true;
  const bytes = await source.bytes();
  return [0x0a, 0x0d].some(
    (ending) => bytes.reduce((lines, byte) => lines + Number(byte === ending), 0) > LARGE_TEXT_LINES,
  );
}

async function readText(
  source: Source,
  head: Buffer,
  name: string,
  options: ReadOptions,
  session: WorkspaceSession,
): Promise<Sheet[]> {
  const { checkDecoded, decode, encodingOf } = await import("./decode.ts");
  const encoding = encodingOf(head, options.encoding);
  const wholeText = async (): Promise<string> => checkDecoded(decode(await source.bytes(), encoding), encoding);
  const start = decode(head, encoding);
  const extension = extname(source.name).toLowerCase();
  const mapFormat = start.trimStart().startsWith("<") ? MAP_ROOT.exec(start)?.[1]?.toUpperCase() : undefined;
  if (mapFormat === "KML" || mapFormat === "GPX") {
    checkBytes(source.size, "KML or GPX file");
    return [(await import("./map-files.ts")).readMapFile(await wholeText(), name, mapFormat, options)];
  }
  if (MARKUP_START.test(start)) throw new OptionsError("This is HTML or XML. Save its table as CSV or xlsx.");

  let sheets: Sheet[];
  if (
    [".json", ".geojson", ...JSON_LINES].includes(extension) ||
    (JSON_START.test(start) && !/^\.[ct]sv$/.test(extension))
  ) {
    checkBytes(source.size, "JSON file");
    sheets = (await import("./json.ts")).readJson(await wholeText(), name, JSON_LINES.includes(extension), options);
  } else {
    const large = (await isLarge(source))
      ? await (await import("./large/read-large-csv.ts")).readLargeCsv(source, encoding, options, session)
      : undefined;
    sheets = large ? [{ ...large, name }] : (await import("./csv.ts")).readCsv(await wholeText(), name, options);
  }
  return (await Promise.all(sheets.map(withCoordinates))).map((sheet) => ({
    ...sheet,
    encoding: encoding.name,
    warnings: [...encoding.warnings, ...sheet.warnings],
  }));
}

async function readParquet(source: Source, name: string, session: WorkspaceSession): Promise<Sheet> {
  try {
    const table = await session.openParquet(await source.path(session, "parquet"));
    return { name, format: "Parquet", table, warnings: [], setAside: [], units: [] };
  } catch (error) {
    throw error instanceof StepError ? new OptionsError(`The Parquet file cannot be read: ${error.message}`) : error;
  }
}

/** Reads each table in a file. Its first bytes tell the format, whatever it is named. */
export async function readTables(input: FileInput, options: ReadOptions, session: WorkspaceSession): Promise<Sheet[]> {
  const source = await openSource(input);
  if (source.size === 0) throw new OptionsError("The file is empty.");
  checkBytes(source.size, "CSV or Parquet file");
  const name = source.name.slice(0, source.name.length - extname(source.name).length);
  const head = await source.slice(0, SAMPLE_BYTES);
  const magic = head.toString("latin1", 0, 16);
  const refusal = UNREADABLE.find(([start]) => magic.startsWith(start));
  if (refusal) throw new OptionsError(refusal[1]);
  if (magic.startsWith("PAR1") && head.includes(0)) return [await readParquet(source, name, session)];
  const isZip = magic.startsWith("PK\x03\x04");
  if (!isZip && !magic.startsWith(XLS_START)) return readText(source, head, name, options, session);
  checkBytes(source.size, "workbook, once unzipped,");
  const bytes = await source.bytes();
  const kml =
    isZip && (/\.kml/i.test(head.toString("latin1")) || /\.kmz$/i.test(source.name))
      ? (await import("./map-files.ts")).kmlInZip(bytes)
      : undefined;
  if (kml)
    return readText(
      await openSource({ name: source.name, bytes: kml }),
      Buffer.from(kml.subarray(0, SAMPLE_BYTES)),
      name,
      options,
      session,
    );
  return Promise.all((await (await import("./workbook.ts")).readWorkbook(bytes, isZip, options)).map(withCoordinates));
}
