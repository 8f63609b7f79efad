import Papa from "papaparse";
import { cellText } from "./cell-text.ts";
import { creditsOf, type Exportable, tableOf, wordsFor } from "./exportable.ts";

/** What a spreadsheet would run: text that starts like a formula, unless it is a plain negative number. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** What Excel turns into a different number on opening a CSV file, quoted or not. */
const CODE = /^(?:0\d+|-?\d{16,})$/;
/** Without it, Excel reads UTF-8 in the system's own encoding. */
const BYTE_ORDER_MARK = "\uFEFF";

export function writeCsv(result: Exportable, notes: Set<string>): string {
  const { columns, head } = tableOf(result);
  const words = wordsFor(result);
  const shape = columns.findIndex(({ type }) => type === "geometry");
  const header = columns.map((column, index) => (index === shape ? "WKT" : column.header));
  const rows = [header, ...head.map((row) => columns.map((column, index) => cellText(row[index], column)))];

  if (rows.some((row) => row.some((text) => FORMULA.test(text)))) {
    notes.add(words.formulas);
  }
  if (rows.some((row) => row.some((text) => CODE.test(text)))) {
    notes.add(words.codes);
  }
  for (const credit of creditsOf(result)) notes.add(words.credit(credit));
  // Unquoted, the only cell of a row would be a blank line when it is empty.
  const quotes = (text: string): boolean => CODE.test(text) || (columns.length === 1 && text === "");
  return `${BYTE_ORDER_MARK}${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes })}\r\n`;
}
