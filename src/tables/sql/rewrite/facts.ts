import type { Cell, ColumnType } from "../../../runtime/values/table.ts";
import { decimalsOf } from "../../../text/decimals.ts";
import type { DateOrder } from "../../cells/read-date.ts";

/** A column of one of the query's tables. */
export interface Origin {
  readonly table: string;
  readonly handle: string;
  readonly type: ColumnType;
}

/** What is known of an expression's values, beyond the type that DuckDB gives it. */
export interface Facts {
  /** Its values are decimal numbers with at most this many places. */
  readonly decimals?: number;
  /** DuckDB holds it as a double. */
  readonly isFloat?: boolean;
  /**
   * `offset` is text such as 2026-04-01T09:30+09:00, since no type of DuckDB's keeps a time's own offset. `local` is
   * such text without an offset, `typed` a DATE or TIMESTAMP, and `unseen` text of which only blanks were seen.
   */
  readonly time?: "offset" | "local" | "typed" | "unseen";
  readonly unit?: string;
  /** The value of a literal or a parameter. */
  readonly value?: Cell;
  /** The columns whose cells it passes on. */
  readonly origins?: readonly Origin[];
  /** The order of day and month that a text column's other cells show. */
  readonly dateOrder?: DateOrder;
}

const LOCAL_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?/;
const OFFSET_TIME = new RegExp(`${LOCAL_TIME.source} ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)$`);

export const hasOffset = (cell: Cell | undefined): boolean => typeof cell === "string" && OFFSET_TIME.test(cell);

export function factsOfValue(value: Cell): Facts {
  if (typeof value === "number") return { value, decimals: decimalsOf([value]), isFloat: !Number.isSafeInteger(value) };
  if (typeof value !== "string" || !LOCAL_TIME.test(value)) return { value };
  return { value, time: hasOffset(value) ? "offset" : "local" };
}

/** What holds of a value that may come from any of several expressions. */
export function either(choices: readonly Facts[]): Facts {
  const all = choices.filter(({ value }) => value !== null);
  const [first] = all;
  if (!first) return {};
  // A literal is in the unit of what it stands beside.
  const units = new Set(all.filter(({ value }) => value === undefined).map(({ unit }) => unit));
  const places = all.map(({ decimals }) => decimals);
  return {
    decimals: places.every((each) => each !== undefined) ? Math.max(...places) : undefined,
    isFloat: all.some(({ isFloat }) => isFloat),
    time: all.every(({ time }) => time === first.time) ? first.time : undefined,
    unit: units.size === 1 ? [...units][0] : undefined,
    origins: all.flatMap(({ origins = [] }) => origins),
    dateOrder: all.every(({ dateOrder }) => dateOrder === first.dateOrder) ? first.dateOrder : undefined,
  };
}

export interface Field {
  /** In lower case, as is `owner`, the name of its table in the query. */
  readonly name: string;
  readonly owner?: string;
  readonly facts: Facts;
}

/** The columns of a table or a query, as far as they can be told. */
export interface Relation {
  readonly fields: readonly Field[];
  /** It may have other columns, or fewer, so positions mean nothing and a name may be its own. */
  readonly isPartial?: boolean;
}

export const hasInstants = (fields: readonly Field[]): boolean => fields.some(({ facts }) => facts.time === "offset");
