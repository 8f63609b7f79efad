import { StepError } from "../../../runtime/errors.ts";
import type { WorkspaceSession } from "../../sql/workspace.ts";
import { checkRowLengths, NO_DELIMITER, tooManyCells } from "../csv.ts";
import type { Encoding } from "../decode.ts";
import { layoutWarnings, rowsSetAsideAbove } from "../layout.ts";
import { MAX_TEXT_BYTES_IN_MEMORY } from "../limits.ts";
import type { ReadOptions } from "../read-options.ts";
import type { Source } from "../source.ts";
import type { Sheet } from "../typed-table.ts";
import { scanFully } from "./full-scan.ts";
import { holdsOtherTables } from "./other-tables.ts";
import { scanPlainly } from "./plain-scan.ts";
import { cleanCopy, IrregularText, markEnd, sampleOf } from "./sample.ts";

/** DuckDB's message goes on to name the file and suggest settings that nobody can pass here. */
function faultOf(error: unknown): unknown {
  if (!(error instanceof StepError)) return error;
  const [, line, width, cells] = /Line: (\d+).*Columns: (\d+) Found: (\d+)/s.exec(error.message) ?? [];
  if (cells) return tooManyCells(Number(line), Number(cells), Number(width));
  return new IrregularText(
    `The file cannot be read: ${error.message.split(/\s*Possible (?:fixes|Solution)/)[0]?.slice(0, 300)}`,
  );
}

/**
 * Reads delimited text into DuckDB without making JavaScript rows of it. It gives nothing for a file that is better read
 * in memory and fits there: one with several tables, or with quotes that DuckDB is stricter about.
 */
export async function readLargeCsv(
  source: Source,
  encoding: Encoding,
  options: ReadOptions,
  session: WorkspaceSession,
): Promise<Omit<Sheet, "name"> | undefined> {
  try {
    return await scan(source, encoding, options, session);
  } catch (error) {
    if (error instanceof IrregularText && source.size <= MAX_TEXT_BYTES_IN_MEMORY) return undefined;
    throw error;
  }
}

/** In one pass if the file is plain, else in several. */
async function scan(
  source: Source,
  encoding: Encoding,
  options: ReadOptions,
  session: WorkspaceSession,
): Promise<Omit<Sheet, "name">> {
  const isUtf8 = /^utf-?8$/i.test(encoding.name);
  const path = isUtf8 ? await source.path(session, "csv") : await cleanCopy(source, encoding, session);
  const sample = await sampleOf(path, encoding, options);
  const { layout, delimiter } = sample;
  const refuseSeveral = (): never => {
    throw new IrregularText("This large file holds several tables. Give each its own file.");
  };
  if (sample.hasSeveralTables) refuseSeveral();
  checkRowLengths(layout);
  const conventions = { ...options, hasSemicolons: delimiter === ";" };
  try {
    let typed = await scanPlainly(sample, conventions, session);
    if (!typed) {
      const copy = isUtf8 ? await cleanCopy(source, encoding, session) : path;
      if (options.headerRow === undefined && (await holdsOtherTables({ ...sample, path: copy }))) refuseSeveral();
      await markEnd(copy);
      typed = await scanFully({ ...sample, path: copy }, conventions, session);
    }
    const aside = [...rowsSetAsideAbove(layout), ...typed.setAside].sort((one, other) => one.row - other.row);
    const others = aside.filter(({ reason }) => reason !== "total");
    return {
      ...typed,
      format: "CSV",
      delimiter: delimiter === NO_DELIMITER ? undefined : delimiter,
      headerRows: layout.header.map(({ number }) => number),
      setAside: aside,
      warnings: [...layoutWarnings(others, layout, options.headerRow), ...typed.warnings],
    };
  } catch (error) {
    throw faultOf(error);
  }
}
