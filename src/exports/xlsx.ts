import writeExcelFile, { type Cell as SheetCell } from "write-excel-file/node";
import { OptionsError } from "../runtime/errors.ts";
import type { Cell, Column } from "../runtime/values/table.ts";
import { cellText } from "./cell-text.ts";
import { creditsOf, type Exportable, tableOf, wordsFor } from "./exportable.ts";
import { legalXml } from "./xml.ts";

const MAX_ROWS = 1_048_575;
const MAX_CHARACTERS = 32_767;
/** Excel's calendar is wrong before March 1900, and has nothing before that year. */
const FIRST_DATE = "1900-03-01";

/** The text format keeps a cell text even after someone edits it. */
function textCell(whole: string, notes: Set<string>): SheetCell {
  if (whole.length > MAX_CHARACTERS)
    notes.add(`Cells longer than Excel's ${MAX_CHARACTERS} characters were cut short.`);
  const text = whole.length > MAX_CHARACTERS ? `${whole.slice(0, MAX_CHARACTERS - 1)}…` : whole;
  // A workbook reads `_x0041_` as an escape for "A", unless its underscore is escaped in turn.
  const value = legalXml(text).replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
  return { type: String, value, format: "@" };
}

function sheetCell(cell: Cell, column: Column, notes: Set<string>): SheetCell {
  if (cell === null || typeof cell === "number" || typeof cell === "boolean") return cell;
  if (column.type === "date" && typeof cell === "string" && cell >= FIRST_DATE) {
    const date = new Date(cell);
    if (date.toJSON() === `${cell}T00:00:00.000Z`) return { type: Date, value: date, format: "yyyy-mm-dd" };
  }
  return textCell(cellText(cell, column), notes);
}

export async function writeXlsx(result: Exportable, notes: Set<string>): Promise<Uint8Array> {
  const { columns, head } = tableOf(result);
  if (head.length > MAX_ROWS) throw new OptionsError(`An Excel sheet holds at most ${MAX_ROWS} rows. Export csv.`);
  const data = [
    columns.map(({ header }) => textCell(header, notes)),
    ...head.map((row) => columns.map((column, index) => sheetCell(row[index] ?? null, column, notes))),
  ];
  const credits = creditsOf(result).map((credit) => [textCell(credit, notes)]);
  return writeExcelFile([
    { sheet: wordsFor(result).result, data, stickyRowsCount: 1, columns: columns.map(() => ({ width: 16 })) },
    ...(credits.length > 0 ? [{ sheet: wordsFor(result).sources, data: credits }] : []),
  ]).toBuffer();
}
