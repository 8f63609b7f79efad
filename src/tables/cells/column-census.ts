import type { Cell } from "../../runtime/values/table.ts";
import { type Amount, type DecimalMark, readAmount } from "../../text/amount.ts";
import { MAX_VALUE_CHARACTERS, plainText, withoutFootnote } from "../../text/plain-text.ts";
import { DATE_ORDERS, type DateOrder, readMoment } from "./read-date.ts";

/** Empty in any column. */
export const EMPTY_MARKS = [
  "",
  "-",
  "--",
  "---",
  "‐",
  "‑",
  "–",
  "—",
  "―",
  "−",
  "－",
  "ー",
  "N/A",
  "n/a",
  "N/a",
  "#N/A",
];
/** Empty only among numbers, dates or booleans: in text, NA is Namibia. */
export const MISSING_MARKS = [
  "NA",
  "na",
  "n.a.",
  "N.A.",
  "NaN",
  "nan",
  "null",
  "NULL",
  "None",
  "\\N",
  "?",
  "…",
  "...",
  "..",
];
/** Spreadsheet errors, which leave a number or a date empty, with a warning. */
export const ERROR_MARKS = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
/** How statistics offices mark a figure that is unknown or secret. It is left empty, with a warning. */
export const WITHHELD_MARKS = [
  ...[":", ": b", ": c", ": d", ": u", ": z", ": @C", ": @N", ".", "x", "X", "ｘ", "Ｘ", "***", "///", "×"],
  ...["[x]", "[c]", "[z]", "[u]", "(NA)", "(D)", "(S)", "(X)"],
];
/** Eurostat's flags, such as `p` for provisional. */
export const FLAGS = /(?<=\d) [bcdefnprsuz]{1,3}$/;

const EMPTY = new Set(EMPTY_MARKS);
const MISSING = new Set([...MISSING_MARKS, ...ERROR_MARKS, ...WITHHELD_MARKS]);
/** 0042, a telephone number, or more digits than a 64-bit integer holds. */
const CODE = /^(0\d|\+\d{9,}$|-?\d{19,}$)/;
export const LONG_INTEGER = /^-?\d{16,18}$/;

export function isEmpty(cell: Cell | undefined): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && EMPTY.has(cell.trim()));
}

export function isMissing(text: string): boolean {
  return MISSING.has(text);
}

/** What a column's cells could all be. The order and the repeats of the cells do not change the outcome. */
export class ColumnCensus {
  /** The decimal marks under which every cell is a number, each with whether all the numbers are whole. */
  readonly marks = new Map<DecimalMark, boolean>([
    [".", true],
    [",", true],
  ]);
  /** The orders under which every cell is a date. */
  readonly orders = new Set<DateOrder>(DATE_ORDERS);
  /** Cells that the two marks read differently, and cells that only one can read. */
  readonly markedCells: { either?: string; "."?: string; ","?: string } = {};
  /** Cells such as 01/02/2024, whose reading takes an order: one for each set of orders that they fit. */
  readonly orderedCells = new Map<string, string>();
  readonly units = new Set<string>();
  hasValues = false;
  hasMissing = false;
  hasTimes = false;
  hasNested = false;
  isBoolean = true;
  /** Whether every number would be a day from 1954 to 2064, as spreadsheets count days. */
  mayBeDayCounts = true;
  footnoted: string | undefined;
  spreadsheetError: string | undefined;
  withheld: string | undefined;
  flagged: string | undefined;
  /** The first cell that is no number under either mark. */
  stray: string | undefined;
  /** Whether a cell such as 379 shows that the column does not always have three decimals. */
  hasHundreds = false;
  /** The cells such as 1.1 and 1.10, while every cell could be a section's number. */
  sections: Set<string> | undefined = new Set();
  #hasBareNumber = false;
  #isAllBracketed = true;

  /** No further text can change a column that is text. */
  get isText(): boolean {
    return !this.isBoolean && this.marks.size === 0 && this.orders.size === 0;
  }

  /** A bare number may share a column with one currency, but 0.05 may not with 5%. (1), (2) are labels. */
  get isNumeric(): boolean {
    const isMixed = this.units.size > 1 || (this.units.has("%") && this.#hasBareNumber);
    return this.marks.size > 0 && !isMixed && !this.#isAllBracketed;
  }

  add(cell: Cell | undefined): void {
    if (cell === null || cell === undefined) return;
    if (typeof cell === "string") {
      if (!this.isText) this.#addText(cell.trim());
      return;
    }
    this.hasValues = true;
    this.orders.clear();
    this.isBoolean &&= typeof cell === "boolean";
    this.hasNested ||= typeof cell === "object";
    if (typeof cell !== "number") this.marks.clear();
    else {
      this.#isAllBracketed = false;
      for (const mark of this.marks.keys()) this.#count(mark, { value: cell, unit: "", hasFootnote: false }, "");
    }
  }

  #addText(text: string): void {
    if (EMPTY.has(text)) return;
    if (MISSING.has(text)) {
      this.hasMissing = true;
      if (text.startsWith("#")) this.spreadsheetError ??= text;
      else if (WITHHELD_MARKS.includes(text)) this.withheld ??= text;
      return;
    }
    this.hasValues = true;
    this.isBoolean &&= /^(true|false)$/i.test(text);
    if (this.marks.size > 0) {
      const figure = text.replace(FLAGS, "");
      if (figure !== text) this.flagged ??= text;
      this.#addNumber(figure);
    }
    if (this.orders.size > 0) this.#addDate(text);
  }

  #addNumber(text: string): void {
    if (text.length > MAX_VALUE_CHARACTERS || CODE.test(plainText(text))) this.marks.clear();
    if (this.marks.size === 0) return;
    this.#isAllBracketed &&= /^[(（]\d+[)）]$/.test(text);
    if (!/^\d{1,3}(\.[1-9]?\d)?$/.test(text)) this.sections = undefined;
    else if (/\.(\d|\d0)$/.test(text)) this.sections?.add(text);
    this.hasHundreds ||= /^\d{3}$/.test(text);
    const point = readAmount(text, ".");
    const comma = /[.,．，]/.test(text) ? readAmount(text, ",") : point;
    if (!point && !comma) this.stray ??= text;
    if (point?.value !== comma?.value) this.markedCells[point && comma ? "either" : point ? "." : ","] ??= text;
    for (const mark of this.marks.keys()) this.#count(mark, mark === "." ? point : comma, text);
  }

  #count(mark: DecimalMark, amount: Amount | undefined, text: string): void {
    if (!amount) return void this.marks.delete(mark);
    if (!Number.isSafeInteger(amount.value) && !LONG_INTEGER.test(text)) this.marks.set(mark, false);
    this.mayBeDayCounts &&= amount.value >= 20_000 && amount.value < 60_000;
    if (amount.unit) this.units.add(amount.unit);
    else this.#hasBareNumber ||= amount.value !== 0;
    if (amount.hasFootnote) this.footnoted ??= text;
  }

  #addDate(text: string): void {
    const orders = [...this.orders];
    const first = readMoment(text, orders[0]);
    const takesOrder = /^\D*\d\d?[-/.] ?\d\d?[-/.]/.test(plainText(text));
    const readings = orders.map((order, index) => (takesOrder && index > 0 ? readMoment(text, order) : first));
    for (const [index, order] of orders.entries()) if (!readings[index]) this.orders.delete(order);
    const moment = readings.find(Boolean);
    if (!moment) return;
    this.hasTimes ||= moment.length > 10 && !moment.endsWith("T00:00:00");
    if (withoutFootnote(text) !== text) this.footnoted ??= text;
    if (!takesOrder) return;
    // Cells that fall into the same pattern of equal readings tell the same story.
    const all = DATE_ORDERS.map((order) => readMoment(text, order));
    const pattern = all.map((reading) => (reading ? all.indexOf(reading) : "-")).join("");
    if (!this.orderedCells.has(pattern)) this.orderedCells.set(pattern, text);
  }
}
