import { DateTime } from "luxon";
import { OptionsError } from "../../../runtime/errors.ts";
import { coordinateFault, type LatLng } from "../../../runtime/values/place.ts";

const TIME = /^(\d{1,3}):([0-5]\d)(?::([0-5]\d))?$/;
const DATE = /^(\d{4})(?:(\d\d)(\d\d)|[-/.](\d\d?)[-/.](\d\d?))$/;
/** A decimal comma is taken as one, unless it could be a thousands separator. */
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+)(?:e[-+]?\d+)?$/i;

/** One row of a GTFS file. A cell that cannot be read is an error that says where it is. */
export class Row {
  readonly #file: string;
  readonly #columns: ReadonlyMap<string, number>;
  readonly #cells: readonly string[];
  readonly #number: number;

  constructor(file: string, columns: ReadonlyMap<string, number>, cells: readonly string[], number: number) {
    this.#file = file;
    this.#columns = columns;
    this.#cells = cells;
    this.#number = number;
  }

  fault(problem: string): OptionsError {
    return new OptionsError(`${this.#file}, row ${this.#number}: ${problem}`);
  }

  /** Empty when the cell is, or the file has no such column. */
  text(column: string): string {
    const index = this.#columns.get(column);
    return index === undefined ? "" : (this.#cells[index]?.trim() ?? "");
  }

  number(column: string): number {
    const text = this.text(column);
    if (!NUMBER.test(text)) throw this.#notA(column, "a number");
    return Number(text.replace(",", "."));
  }

  optionalNumber(column: string): number | undefined {
    return this.text(column) ? this.number(column) : undefined;
  }

  /** One of the numbered choices from 0 to `highest`. An empty cell is 0. */
  choice(column: string, highest: number): number {
    const value = this.optionalNumber(column) ?? 0;
    if (!Number.isInteger(value) || value < 0 || value > highest) throw this.#notA(column, `one of 0 to ${highest}`);
    return value;
  }

  /** Seconds from the start of the service day, which may be more than 24 hours. */
  time(column: string): number {
    const [, hours, minutes, seconds = 0] = TIME.exec(this.text(column)) ?? [];
    if (!hours) throw this.#notA(column, "a time such as 08:05:00 or 25:10:00");
    return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  }

  optionalTime(column: string): number | undefined {
    return this.text(column) ? this.time(column) : undefined;
  }

  date(column: string): string {
    const [year, month = 0, day = 0] = DATE.exec(this.text(column))?.slice(1).filter(Boolean).map(Number) ?? [];
    const date = year && DateTime.utc(year, month, day).toISODate();
    if (!date) throw this.#notA(column, "a date such as 20260117");
    return date;
  }

  point(latitude: string, longitude: string): LatLng {
    const point = { lat: this.number(latitude), lng: this.number(longitude) };
    const fault = coordinateFault(point);
    if (fault) throw this.fault(fault);
    return point;
  }

  #notA(column: string, expected: string): OptionsError {
    return this.fault(`${column} is "${this.text(column).slice(0, 40)}", which is not ${expected}.`);
  }
}
