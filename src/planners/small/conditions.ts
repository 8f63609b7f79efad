import { choice, type Pattern, sequence } from "../../prompts/grammar-notation.ts";
import type { Table } from "../../runtime/values/table.ts";
import { quoteText } from "../../sql/dialects.ts";
import { datesOf, figuresOf, firstFilled } from "./columns.ts";
import type { Bound } from "./cues.ts";
import { areListed, type CellMention, type Mention, textsOf, YES_OR_NO } from "./mentions.ts";
import { mentioned } from "./named-columns.ts";
import type { Reading } from "./reading.ts";

/** Something that the question says of the rows it wants. */
export interface Filter {
  /** Whether the arguments written so far have taken it up. */
  isMet(written: string): boolean;
  /** The ways to write it for a table. None if the table lacks the column. `anchor` holds the place compared with. */
  testsOn(table: Table, anchor?: string): Pattern[];
}

const NOT_BEFORE =
  /(?:\b(?:not|non|no|except|excluding|other than|outside|besides|without|apart from)|\b\w+n['’]t)[- ](?:(?:in|at|from|for|of|a|an|the|have) )*$/i;
const NOT_AFTER = /^(?:以外|を除|(?:じゃ|では|で)な[いく]|[がのは]?(?:ない|なし|無い?))/;

/** The words that deny a mention, or the list that it stands in. */
function denialOf({ question, cells }: Reading, mention: Mention): Mention | undefined {
  let { start, end } = mention;
  for (const cell of cells.toSorted((a, b) => b.start - a.start))
    if (cell.end <= start && areListed(question, cell, { ...mention, start })) start = cell.start;
  for (const cell of cells.toSorted((a, b) => a.start - b.start))
    if (cell.start >= end && areListed(question, cell, { ...mention, end })) end = cell.end;
  const [before] = NOT_BEFORE.exec(question.slice(0, start)) ?? [];
  if (before) return { value: before, start: start - before.length, end: start };
  const [after] = NOT_AFTER.exec(question.slice(end)) ?? [];
  return after ? { value: after, start: end, end: end + after.length } : undefined;
}

const isDenied = (reading: Reading, mention: Mention): boolean => denialOf(reading, mention) !== undefined;

/** The words of denial that a filter takes up. */
export function denialsIn(reading: Reading, tables: readonly Table[]): Mention[] {
  const flags = reading.groups ? [] : reading.columns.filter((column) => flagFilter(column, reading, tables));
  return [...reading.cells, ...flags].flatMap((mention) => denialOf(reading, mention) ?? []);
}

/** What the question certainly asks of the rows: the cells that it spells out, its bounds, and its yes-or-no columns. */
export function filtersOf(reading: Reading, tables: readonly Table[]): Filter[] {
  const alike = new Map<string, CellMention[]>();
  for (const cell of reading.cells) {
    const columns = reading.cells.filter(({ start }) => start === cell.start).map(({ column }) => column);
    const key = JSON.stringify([[...new Set(columns)], isDenied(reading, cell)]);
    alike.set(key, [...(alike.get(key) ?? []), cell]);
  }
  return [
    ...[...alike.values()].map((cells) => cellFilter(cells, reading)),
    ...reading.bounds.map((bound) => boundFilter(bound, reading, tables)),
    ...(reading.groups ? [] : reading.columns.flatMap((column) => flagFilter(column, reading, tables) ?? [])),
  ];
}

function cellFilter(cells: readonly CellMention[], reading: Reading): Filter {
  const values = [...new Set(cells.map(({ value }) => quoteText(value)))];
  const denied = cells.some((cell) => isDenied(reading, cell));
  const test =
    values.length > 1 ? `${denied ? " NOT" : ""} IN (${values.join(", ")})` : `${denied ? " != " : " = "}${values}`;
  const columns = [...new Set(cells.map(({ column }) => column))];
  return {
    isMet: (written) => cells.some(({ value }) => written.includes(quoteText(value)) || written.includes(`"${value}"`)),
    testsOn: ({ handles }) => columns.filter((column) => handles.includes(column)).map((column) => column + test),
  };
}

function boundFilter({ operator, value, metres, axis, at }: Bound, reading: Reading, tables: readonly Table[]): Filter {
  if (typeof value !== "number") {
    const start = `${axis} ${operator} {`;
    return {
      isMet: (written) => written.includes(start),
      testsOn({ handles }, anchor) {
        const point = value === "here" ? "GPS" : anchor && `${anchor}[0]`;
        return point && axis && handles.includes(axis) ? [`${start}${point}.${axis}}`] : [];
      },
    };
  }
  const isDistance = metres !== undefined && reading.measures;
  const figure = isDistance ? metres : value;
  return {
    isMet: (written) => (written.match(/-?\d+(?:\.\d+)?/g) ?? []).some((digits) => Number(digits) === figure),
    testsOn(table) {
      const fixed = isDistance ? "distance_m" : axis;
      if (fixed) return table.handles.includes(fixed) ? [`${fixed} ${operator} ${figure}`] : [];
      const figures = figuresOf(table);
      const spanning = figures.filter((handle) => spans(table, handle, value));
      const years = value >= 1800 && value < 2200 ? datesOf(table).map((handle) => `year(${handle})`) : [];
      const named = mentioned(figures, reading, at);
      // In "staff over 10", nothing but the comparison stands between the two.
      const beside = reading.columns.filter(({ start, end }) =>
        /^[\sがはの]*(?:is|are|of)?\s*$/.test(reading.rest.slice(Math.min(end, at), Math.max(start, at))),
      );
      const likely = firstFilled(
        mentioned(figures, { ...reading, columns: beside }, at).slice(0, 1),
        named.filter((handle) => spanning.includes(handle)).slice(0, 1),
        [...spanning, ...years],
        named.slice(0, 1),
      );
      const fitsElsewhere = tables.some((other) =>
        figuresOf(other).some((handle) => !figures.includes(handle) && spans(other, handle, value)),
      );
      return firstFilled(likely, tables.length > 0 && !fitsElsewhere ? figures : []).map(
        (column) => `${column} ${operator} ${value}`,
      );
    },
  };
}

/** Whether a bound would part a column's rows. */
function spans(table: Table, handle: string, value: number): boolean {
  const index = table.indexOf(handle);
  const cells = table.head.flatMap((row) => (row[index] === null ? [] : Number(row[index])));
  return cells.some((cell) => cell <= value) && cells.some((cell) => cell >= value);
}

/** "With parking" means the rows whose `parking` is yes. */
function flagFilter(column: Mention, reading: Reading, tables: readonly Table[]): Filter | undefined {
  const table = tables.find(({ handles }) => handles.includes(column.value));
  const index = table?.indexOf(column.value) ?? -1;
  const texts = table ? textsOf(table, index) : [];
  const denied = isDenied(reading, column);
  const wanted = texts.find((text) => /^(?:n|f|なし|無|いいえ|不可|×)/i.test(text) === denied);
  const isFlag = wanted !== undefined && texts.every((text) => YES_OR_NO.test(text));
  const value = table?.columns[index]?.type === "boolean" ? String(!denied) : isFlag ? quoteText(wanted) : undefined;
  const test = `${column.value} = ${value}`;
  return value === undefined
    ? undefined
    : {
        isMet: (written) => written.includes(test),
        testsOn: ({ handles }) => (handles.includes(column.value) ? [test] : []),
      };
}

/** One of the ways to write each test. The model chooses the joint if the question has an "or". */
export function conditionOf(tests: readonly Pattern[][], { question }: Reading): Pattern | undefined {
  const joint = /\bor (?!more|less|fewer|above|below)|または|もしくは/.test(question)
    ? choice(" AND ", " OR ")
    : " AND ";
  const [first, ...rest] = tests.map((ways) => choice(...ways));
  return first && sequence(first, ...rest.flatMap((test) => [joint, test]));
}
