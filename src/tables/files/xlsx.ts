import readWorkbook from "read-excel-file/universal";
import { messageOf, OptionsError } from "../../runtime/errors.ts";
import type { Cell } from "../../runtime/values/table.ts";
import { withoutNoise } from "../../text/amount.ts";
import { chooseSheets } from "./choose-sheets.ts";
import { findLayout, tableOf } from "./layout.ts";
import type { ReadOptions } from "./read-options.ts";
import { isBlank } from "./row-kinds.ts";
import type { Sheet } from "./typed-table.ts";
import { type Merge, openWorkbook, type SheetFacts } from "./xlsx-archive.ts";

/** A time of day, or a duration, is kept as a moment counted from here. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const LONGEST_DURATION_SECONDS = 60 * 86_400;

function momentText(moment: Date): string {
  const elapsed = Math.round((moment.getTime() - DAY_ZERO) / 10) / 100;
  if (elapsed < 0 || elapsed >= LONGEST_DURATION_SECONDS)
    return new Date(Math.round(moment.getTime() / 1000) * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
  const rest = new Date(Math.round(elapsed * 1000)).toISOString().slice(13, 22);
  return String(Math.floor(elapsed / 3600)).padStart(2, "0") + rest.replace(/\.00$/, "");
}

function cellOf(value: unknown): Cell {
  if (value instanceof Date) return momentText(value);
  // Excel shows 15 digits, and what follows them is noise from its arithmetic.
  if (typeof value === "number") return withoutNoise(value);
  return typeof value === "string" || typeof value === "boolean" ? value : null;
}

/** A label merged down over several rows belongs to each. A number stays in its first row, so that sums hold. */
function fillMerges(rows: Cell[][], merges: readonly Merge[]): void {
  for (const { top, left, bottom } of merges) {
    const value = rows[top]?.[left];
    const isLabel = typeof value === "string" || left === 0;
    if (!isLabel || value === undefined) continue;
    for (const row of rows.slice(top + 1, bottom + 1)) if (!isBlank(row)) row[left] = value;
  }
}

function sheetOf(facts: SheetFacts, rows: Cell[][], options: ReadOptions): Sheet {
  const numbered = rows.map((cells, index) => ({ number: index + 1, cells }));
  const layout = findLayout(numbered, options.headerRow);
  const firstOfBody = (layout.body[0]?.number ?? Number.POSITIVE_INFINITY) - 1;
  fillMerges(
    rows,
    facts.merges.filter(({ top }) => top >= firstOfBody),
  );
  const typed = tableOf(layout, options);
  const message = `Formulas such as ${facts.uncomputed} have no saved result, and were left empty. Open the workbook and save it again.`;
  const warnings = [...typed.warnings, ...(facts.uncomputed ? [{ code: "uncomputed_formulas", message }] : [])];
  return { ...typed, warnings, name: facts.name, format: "xlsx" };
}

async function readCells(bytes: Uint8Array, wanted?: string): Promise<{ facts: SheetFacts; rows: Cell[][] }[]> {
  try {
    const { sheets, archive } = openWorkbook(bytes);
    const chosen = chooseSheets(sheets, wanted).filter(({ isHidden }) => wanted !== undefined || !isHidden);
    for (const facts of chosen) facts.checkExtent();
    // The library's types leave out `sheets`.
    const only = { trim: true, sheets: chosen.map(({ name }) => name) };
    const read = await readWorkbook(archive, only);
    return chosen.map((facts, index) => ({ facts, rows: read[index]?.data.map((row) => row.map(cellOf)) ?? [] }));
  } catch (error) {
    throw error instanceof OptionsError ? error : new OptionsError(`The workbook is damaged: ${messageOf(error)}`);
  }
}

/** Every sheet that is visible and holds anything, or the one that `sheet` names. */
export async function readXlsx(bytes: Uint8Array, options: ReadOptions): Promise<Sheet[]> {
  const filled = (await readCells(bytes, options.sheet)).filter(({ rows }) => !rows.every(isBlank));
  if (filled.length === 0) throw new OptionsError(options.sheet ? "The sheet is empty." : "The workbook is empty.");
  const sheets = filled.map(({ facts, rows }) => {
    try {
      return sheetOf(facts, rows, options);
    } catch (error) {
      if (!(error instanceof OptionsError) || filled.length === 1) throw error;
      throw new OptionsError(`Sheet "${facts.name}": ${error.message} To read one sheet, set sheet (--sheet).`);
    }
  });
  // The first sheet takes the table's name, which a cover or a page of notes should not.
  const isCover = ({ table }: Sheet): number => Number(table.columns.length < 2 || table.rowCount === 0);
  return sheets.sort((one, other) => isCover(one) - isCover(other));
}
