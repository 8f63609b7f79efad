import { type Cell, type ColumnType, type Row, Table } from "../../runtime/values/table.ts";
import { sqlFault } from "../../sql/faults.ts";
import { DIGITS_IN_A_DOUBLE, exactNumber } from "../../sql/scalar.ts";
import type { Job } from "./driver.ts";

export interface ResultColumn {
  readonly header: string;
  readonly type: ColumnType;
}

const MAX_MEGABYTES = 64;
const CELL_BYTES = 8;

const ISO: Partial<Record<ColumnType, RegExp>> = {
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?$/,
  timestamp: /^\d{4}-\d\d-\d\dT([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/,
};

function isReal(text: string, type: ColumnType): boolean {
  if (!ISO[type]?.test(text)) return false;
  const day = text.slice(0, 10);
  // `Date` turns 31 February into a day in March.
  return type === "time" || (!day.startsWith("0000") && new Date(day).getUTCDate() === Number(day.slice(8)));
}

export function tooManyRows(maxRows: number): Error {
  return sqlFault(
    `The result has more than ${maxRows} rows. Aggregate or filter at the source, with GROUP BY or WHERE.`,
  );
}

/** Gathers a result's rows as they arrive, and throws as soon as there are too many. Nothing is ever cut. */
export class Collector {
  readonly #job: Pick<Job, "maxRows" | "warn">;
  readonly #rows: Row[] = [];
  #bytes = 0;
  columns: readonly ResultColumn[] = [];

  constructor(job: Pick<Job, "maxRows" | "warn">) {
    this.#job = job;
  }

  /** Takes a row whose numbers, dates and JSON may still be the database's text. */
  add(row: Row): void {
    if (this.#rows.length >= this.#job.maxRows) throw tooManyRows(this.#job.maxRows);
    for (const cell of row) {
      this.#bytes += CELL_BYTES + (typeof cell === "object" ? JSON.stringify(cell) : String(cell)).length;
    }
    if (this.#bytes > MAX_MEGABYTES * 1e6)
      throw sqlFault(
        `The result is larger than ${MAX_MEGABYTES} MB. Aggregate at the source, or select fewer columns.`,
      );
    this.#rows.push(this.columns.map((column, index) => this.#cell(row[index] ?? null, column)));
  }

  /** A column with a date that no calendar has, such as `infinity` or `0000-00-00`, stays as text. */
  table(): Table {
    const columns = this.columns.map(({ header, type }, index): ResultColumn => {
      const fits = !ISO[type] || this.#rows.every((row) => row[index] === null || isReal(String(row[index]), type));
      return { header, type: fits ? type : "text" };
    });
    return new Table(columns, this.#rows);
  }

  #cell(cell: Cell, { header, type }: ResultColumn): Cell {
    if (cell === null) return null;
    if (type === "integer" || type === "number") {
      if (Number.isFinite(Number(cell))) return typeof cell === "string" ? exactNumber(cell) : cell;
      this.#job.warn("not_a_number", `The column ${header} holds NaN or infinity, which is left empty.`);
      return null;
    }
    if (typeof cell !== "string") return cell;
    if (type === "timestamp") return isoTimestamp(cell);
    return type === "json" ? (parseExactly(cell) as Cell) : cell;
  }
}

function isoTimestamp(text: string): string {
  return text
    .replace(/^([\d-]{10}) /, "$1T")
    .replace(/(:\d\d)(?:\.0+|(\.\d*[1-9])0+)(?!\d)/, "$1$2")
    .replace(/(?<=:\d\d(\.\d+)?)[+-]\d\d$/, "$&:00");
}

/** Like `JSON.parse`, but a number that a double cannot hold arrives as its text. */
export function parseExactly(json: string): unknown {
  const quoted = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.length <= DIGITS_IN_A_DOUBLE || token.startsWith('"') ? token : JSON.stringify(exactNumber(token)),
  );
  return JSON.parse(quoted);
}

export function hex(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes).toString("hex")}`;
}
