import { z } from "zod";
import { SqlText } from "../sql.ts";
import type { Place } from "../values/place.ts";
import { Table } from "../values/table.ts";
import type { Value } from "../values/value.ts";

/** The kinds of argument that the runtime prepares itself before a step sees them. */
export type SpecialKind = "table" | "place" | "places" | "sql" | "sql_list" | "raw" | "expression" | "any" | "wording";

function special<T>(kind: SpecialKind, accepts: (value: unknown) => boolean): z.ZodType<T, T> {
  return z.custom<T>(accepts).meta({ steplineKind: kind });
}

const isGiven = (value: unknown): boolean => value !== undefined;

/**
 * A table. A list arrives as a table with one column, `name`, and a row as a table with one row.
 *
 * @example
 * const input = z.object({ rows: table() });
 */
export function table(): z.ZodType<Table, Table> {
  return special("table", (value) => value instanceof Table);
}

/**
 * One place, given as a name, `"lat,lng"`, a row or a table, and looked up before the step runs.
 * With `orHere`, leaving the argument out means `GPS`.
 *
 * @example
 * const input = z.object({ from: place({ orHere: true }), to: place() });
 */
export function place(options: { orHere?: boolean } = {}): z.ZodType<Place, Place> {
  return z.custom<Place>(isGiven).meta({ steplineKind: "place", steplineOrHere: options.orHere === true });
}

/**
 * Any number of places, given as one place, a list of them or a table. With `orHere`, as for `place`.
 *
 * @example
 * const input = z.object({ stops: places() });
 */
export function places(options: { orHere?: boolean } = {}): z.ZodType<Place[], Place[]> {
  return z.custom<Place[]>(Array.isArray).meta({ steplineKind: "places", steplineOrHere: options.orHere === true });
}

/**
 * SQL, which a program must write as a literal. Its placeholders arrive as parameters.
 *
 * @example
 * const input = z.object({ where: sql() });
 */
export function sql(): z.ZodType<SqlText, SqlText> {
  return special("sql", (value) => value instanceof SqlText);
}

/**
 * One piece of SQL or a list of them.
 *
 * @example
 * const input = z.object({ by: sqlList() });
 */
export function sqlList(): z.ZodType<SqlText[], SqlText[]> {
  return special("sql_list", Array.isArray);
}

/**
 * Text in which braces mean nothing.
 *
 * @example
 * const input = z.object({ pattern: raw() });
 */
export function raw(): z.ZodType<string, string> {
  return special("raw", (value) => typeof value === "string");
}

/**
 * A value that may be written as an expression in quotes, whose placeholders are references.
 *
 * @example
 * const input = z.object({ test: expression() });
 */
export function expression(): z.ZodType<Value, Value> {
  return special("expression", isGiven);
}

/**
 * Any value, as it is. Unless the argument is optional, that includes `None`.
 *
 * @example
 * const input = z.object({ data: anyValue() });
 */
export function anyValue(): z.ZodType<Value, Value> {
  return special("any", isGiven);
}

/** Text that becomes the answer when its line is the last. The runtime fills it in, and the step never sees it. */
export function wording(): z.ZodType<Value, Value> {
  return special("wording", isGiven);
}

/** A list of lists, each of which begins with a place that is looked up before the step runs. */
export function placeRows<Row extends z.ZodType>(row: Row): z.ZodArray<Row> {
  return z.array(row).meta({ steplineLeadsWithPlace: true });
}
