import { type Range, read, set_cptable, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { messageOf, OptionsError } from "../../runtime/errors.ts";
import type { Cell } from "../../runtime/values/table.ts";
import { chooseSheets } from "./choose-sheets.ts";
import { type Layout, tableOf } from "./layout.ts";
import { checkSize } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { isBlank } from "./row-kinds.ts";
import { findLayouts, namedInTurn } from "./several-tables.ts";
import type { Sheet } from "./typed-table.ts";
import { boundedArchive } from "./workbook-archive.ts";
import { cellOf, type Format, formatOf } from "./workbook-cells.ts";

type WorkbookFormat = "xlsx" | "xls" | "ods";

interface Grid {
  readonly name: string;
  /** An empty row is a hole, so a far cell costs no more than a near one. */
  readonly rows: Cell[][];
  readonly merges: readonly Range[];
  /** For each row that has any, the currency of each cell that is formatted with one. */
  readonly currencies: readonly (string | undefined)[][];
  /** The address of a formula that was saved without its result. */
  readonly uncomputed: string | undefined;
}

/** Stubs show the formulas that have no result. */
const PARSING = { dense: true, cellNF: true, cellText: false, cellHTML: false, sheetStubs: true } as const;

async function open(bytes: Uint8Array, isZip: boolean): Promise<{ book: WorkBook; format: WorkbookFormat }> {
  try {
    // Before Excel 97, text was in the machine's code page.
    if (!isZip) set_cptable(await import("@e965/xlsx/dist/cpexcel.full.mjs"));
    const { archive, format } = isZip ? boundedArchive(bytes) : { archive: bytes, format: "xls" as const };
    const buffer = Buffer.from(archive.buffer, archive.byteOffset, archive.length);
    const book = read(buffer, { ...PARSING, sheetStubs: format === "xlsx" });
    // SheetJS passes over a sheet that it cannot parse.
    const lost = book.SheetNames.find((name) => !book.Sheets[name]);
    if (lost !== undefined) throw new Error(`The sheet "${lost}" cannot be read.`);
    return { book, format };
  } catch (error) {
    if (error instanceof OptionsError) throw error;
    if (/password|encrypt/i.test(messageOf(error)))
      throw new OptionsError("The workbook has a password. Save it without one.");
    throw new OptionsError(`The workbook is damaged: ${messageOf(error)}`);
  }
}

function gridOf(name: string, sheet: WorkSheet, countsFrom1904: boolean): Grid {
  const formats = new Map<string, Format>();
  const [filled, currencies]: [Cell[][], (string | undefined)[][]] = [[], []];
  let [width, uncomputed] = [0, undefined as string | undefined];
  // Both arrays have holes, which forEach skips.
  sheet["!data"]?.forEach((cells: WorkSheet[string][] | undefined, r: number) => {
    cells?.forEach((cell, c) => {
      if (cell?.t === "z" && cell.f) uncomputed ??= utils.encode_cell({ r, c });
      const code = String(cell?.z ?? "");
      const format = formats.get(code) ?? formatOf(code);
      formats.set(code, format);
      const value = cell ? cellOf(cell, format, countsFrom1904) : null;
      if (value === null || value === "") return;
      width = Math.max(width, c + 1);
      // One far cell is enough, because every cell before it is filled in.
      checkSize(r + 1, width);
      filled[r] ??= [];
      filled[r][c] = value;
      if (!format.currency) return;
      currencies[r] ??= [];
      currencies[r][c] = format.currency;
    });
  });
  const rows = filled.map((row) => Array.from({ length: width }, (_, column) => row[column] ?? null));
  return { name, rows, merges: sheet["!merges"] ?? [], currencies, uncomputed };
}

/** A label merged down over several rows belongs to each. A number stays in its first row, so that sums hold. */
function fillMerges({ rows, merges }: Grid, { body }: Layout): void {
  const [first = 0, last = 0] = [body[0]?.number, body.at(-1)?.number];
  for (const { s: start, e: end } of merges) {
    const value = rows[start.r]?.[start.c];
    const isLabel = typeof value === "string" || start.c === 0;
    if (!isLabel || value === undefined || start.r + 1 < first || start.r >= last) continue;
    for (const row of rows.slice(start.r + 1, end.r + 1)) if (row && !isBlank(row)) row[start.c] = value;
  }
}

/** The currency that a column's cells are formatted with, where they agree. */
function unitsOf({ currencies }: Grid, { names, body, units }: Layout): (string | undefined)[] {
  return names.map((_, column) => {
    const [only, another] = new Set(body.flatMap(({ number }) => currencies[number - 1]?.[column] ?? []));
    return units[column] ?? (another ? undefined : only);
  });
}

function tablesOf(grid: Grid, format: WorkbookFormat, options: ReadOptions): Sheet[] {
  const numbered = grid.rows.flatMap((cells, index) => ({ number: index + 1, cells }));
  const message = `Formulas such as ${grid.uncomputed} have no saved result, and were left empty. Open the workbook and save it again.`;
  const tables = findLayouts(numbered, options.headerRow).map((layout) => {
    fillMerges(grid, layout);
    const typed = tableOf(grid.currencies.length > 0 ? { ...layout, units: unitsOf(grid, layout) } : layout, options);
    const warnings = [...typed.warnings, ...(grid.uncomputed ? [{ code: "uncomputed_formulas", message }] : [])];
    return { ...typed, warnings, format };
  });
  return namedInTurn(tables, grid.name, `${grid.name} `);
}

/** The tables of every sheet that is visible and holds anything, or of the one that `sheet` names. */
export async function readWorkbook(bytes: Uint8Array, isZip: boolean, options: ReadOptions): Promise<Sheet[]> {
  const { book, format } = await open(bytes, isZip);
  const all = book.SheetNames.map((name, index) => ({ name, isHidden: book.Workbook?.Sheets?.[index]?.Hidden }));
  const filled = chooseSheets(all, options.sheet)
    .filter(
      ({ name, isHidden }) => book.Sheets[name]?.["!type"] !== "chart" && (options.sheet !== undefined || !isHidden),
    )
    .map(({ name }) => gridOf(name, book.Sheets[name] ?? {}, Boolean(book.Workbook?.WBProps?.date1904)))
    .filter(({ rows }) => !rows.every(isBlank));
  if (filled.length === 0) throw new OptionsError(options.sheet ? "The sheet is empty." : "The workbook is empty.");
  const sheets = filled.flatMap((grid) => {
    try {
      return tablesOf(grid, format, options);
    } catch (error) {
      if (!(error instanceof OptionsError) || filled.length === 1) throw error;
      throw new OptionsError(`Sheet "${grid.name}": ${error.message} To read one sheet, set sheet (--sheet).`);
    }
  });
  // The first sheet takes the table's name, which a cover or a page of notes should not.
  const isCover = ({ table }: Sheet): number => Number(table.columns.length < 2 || table.rowCount === 0);
  return sheets.sort((one, other) => isCover(one) - isCover(other));
}
