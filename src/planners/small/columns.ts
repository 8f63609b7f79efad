import type { Column, Table } from "../../runtime/values/table.ts";
import { IDENTIFIER, textsOf } from "./mentions.ts";

const isNumeric = ({ type }: Column): boolean => type === "integer" || type === "number";
const isDated = ({ type }: Column): boolean => type === "date" || type === "timestamp" || type === "time";

const handlesWhere = (table: Table, test: (column: Column, index: number) => boolean): string[] =>
  table.columns.filter(test).map(({ handle }) => handle);

export const figuresOf = (table: Table): string[] =>
  handlesWhere(table, (column) => isNumeric(column) && !IDENTIFIER.test(column.handle));

export const datesOf = (table: Table): string[] => handlesWhere(table, isDated);

/** Dates, and numbers that are all years. */
export const timesOf = (table: Table): string[] =>
  handlesWhere(
    table,
    (column, index) =>
      isDated(column) ||
      (column.type === "integer" && table.head.every((row) => /^(?:1[5-9]\d\d|20\d\d|null)$/.test(String(row[index])))),
  );

/** The columns in which rows share a value. To group by any other changes nothing. */
export function repeatedIn(table: Table): string[] {
  const isWhole = table.head.length === table.rowCount;
  return handlesWhere(table, (column, index) => {
    if (column.type === "geometry" || column.type === "json" || column.type === "number") return false;
    if (column.type === "integer" && !IDENTIFIER.test(column.handle) && !/year|month|[年月]/.test(column.handle))
      return false;
    return !isWhole || new Set(table.head.map((row) => row[index])).size < table.rowCount;
  });
}

/** The first list that has anything in it. */
export function firstFilled<Item>(...lists: readonly (readonly Item[])[]): readonly Item[] {
  return lists.find((list) => list.length > 0) ?? [];
}

/** The ways to match two tables' rows: by a column of both, or else by two that hold the same values. */
export function keysOf(left: Table, right: Table): string[] {
  const valuesOf = (table: Table, index: number): unknown[] =>
    IDENTIFIER.test(table.handles[index] ?? "") ? table.head.map((row) => row[index]) : textsOf(table, index);
  const pairs = left.handles.flatMap((own, ownIndex) => {
    const values = new Set(valuesOf(left, ownIndex));
    return right.handles.flatMap((other, index) =>
      valuesOf(right, index).some((value) => value !== null && values.has(value)) ? { own, other } : [],
    );
  });
  const shared = left.handles.filter((handle) => right.handles.includes(handle));
  return [
    ...firstFilled(
      pairs.flatMap(({ own, other }) => (own === other ? own : [])).filter((handle) => handle !== "id"),
      pairs.map(({ own, other }) => (own === other ? own : `${own}=${other}`)),
      shared,
    ),
  ];
}
