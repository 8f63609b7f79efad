import { OptionsError } from "../../runtime/errors.ts";
import type { Warning } from "../../runtime/results/result.ts";
import type { Row } from "../../runtime/values/table.ts";
import type { Conventions } from "../cells/column-plan.ts";
import { findHeader } from "./find-header.ts";
import { checkSize } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { columnKinds, filledIn, isBlank, isTyped, kindOf, readsAsNote, roleOf, textOf } from "./row-kinds.ts";
import { totalLabelOf } from "./total-rows.ts";
import { listRows, type RowSetAside, type SourceRow, setAside, type TypedTable, typeTable } from "./typed-table.ts";
import { type UnderHeader, underHeader } from "./under-header.ts";

/** Where the table is, among a file's rows. */
export interface Layout {
  /** A name, perhaps empty, for every position in a row. */
  readonly names: readonly string[];
  readonly header: readonly SourceRow[];
  readonly titles: readonly SourceRow[];
  /** Rows between the header and the data, such as one of units. */
  readonly captions: readonly SourceRow[];
  readonly unitsRow?: number;
  /** For each position, the unit that the file gives it apart from its cells. */
  readonly units: readonly (string | undefined)[];
  readonly body: readonly SourceRow[];
  readonly notes: readonly SourceRow[];
}

const MAX_NOTE_ROWS = 30;
const MAX_APPENDIX_ROWS = 200;
const SAMPLE_ROWS = 50;

/** Where the notes under the table start. */
export function startOfNotes(body: readonly SourceRow[], width: number): number {
  return startOfShortNotes(body.slice(0, startOfAppendix(body)), width);
}

/** An appendix opens as a note does, after an empty row, and has no figure in any of the table's columns of figures. */
function startOfAppendix(body: readonly SourceRow[]): number {
  const firstRun = body.slice(0, SAMPLE_ROWS).filter(({ number }, index) => number === (body[0]?.number ?? 0) + index);
  const kinds = columnKinds(firstRun.map(({ cells }) => cells));
  let start = body.length;
  for (let index = body.length - 1; index > Math.max(0, body.length - MAX_APPENDIX_ROWS); index--) {
    const { number = 0, cells = [] } = body[index] ?? {};
    if (!kinds.some(isTyped) || cells.some((cell, at) => isTyped(kinds[at]) && isTyped(kindOf(cell)))) break;
    const opening = textOf(cells[filledIn(cells)[0] ?? 0]);
    const isApart = number > (body[index - 1]?.number ?? 0) + 1;
    if (isApart && (readsAsNote(opening) || /^[-_=]{5}/.test(opening))) start = index;
  }
  return start;
}

/** A short last row is data unless something marks it as a note. */
function startOfShortNotes(body: readonly SourceRow[], width: number): number {
  const textsOf = (cells: Row): string[] => [...new Set(filledIn(cells).map((column) => textOf(cells[column])))];
  const isNarrow = ({ cells }: SourceRow): boolean => {
    const texts = textsOf(cells);
    if (width === 1) return readsAsNote(texts[0]) && !/^[#*]/.test(texts[0] ?? "");
    if (texts.length === 1) return kindOf(texts[0]) === "word" && !totalLabelOf(cells);
    const isShort = texts.length <= 3 && (texts.length < width || /[:：]$/.test(texts[0] ?? ""));
    return isShort && readsAsNote(texts[0]) && !texts.some((text) => kindOf(text) === "number");
  };
  let first = body.length;
  while (first > Math.max(1, body.length - MAX_NOTE_ROWS) && isNarrow(body[first - 1] ?? { number: 0, cells: [] }))
    first--;
  if (first === body.length) return first;

  const sample = body.slice(Math.max(0, first - SAMPLE_ROWS), first).map(({ cells }) => cells);
  const kinds = columnKinds(sample);
  const found = body.slice(first).findIndex(({ number, cells }, index) => {
    const [column = 0] = filledIn(cells);
    const text = textOf(cells[column]);
    const longest = Math.max(...sample.map((row) => textOf(row[column]).length));
    const isApart = number > (body[first + index - 1]?.number ?? 0) + 1;
    const isSentence = text.length > longest * 1.5 && /\S+ \S+ \S+ \S+|。/.test(text);
    const isMisplaced = kinds[column] === "number" || kinds[column] === "date";
    return isApart || isSentence || isMisplaced || readsAsNote(text);
  });
  return found < 0 ? body.length : first + found;
}

export function findLayout(all: readonly SourceRow[], headerRow?: number): Layout {
  const rows = all.filter(({ cells }) => !isBlank(cells));
  if (rows.length === 0) throw new OptionsError("The file is empty.");
  checkSize(
    1,
    rows.reduce((most, { cells }) => Math.max(most, cells.length), 0),
  );
  const found = findHeader(rows, headerRow);
  const { start } = found;
  // A rule of dashes under the names belongs to the header.
  const end =
    found.end +
    (found.names.length > 1 && rows[found.end]?.cells.every((cell) => /^:?[-–—=]*:?$/.test(textOf(cell))) ? 1 : 0);
  const isOpen = headerRow === undefined && found.names.length > 1;
  const under: UnderHeader = isOpen ? underHeader(found.names, rows.slice(end)) : { rowCount: 0, names: [] };
  const between = rows.slice(end, end + under.rowCount);
  const names =
    under.header?.cells.map(textOf) ??
    found.names.map((name, column) =>
      [name, ...under.names.map(({ cells }) => textOf(cells[column]))].filter(Boolean).join(" "),
    );
  const rest = rows.slice(end + under.rowCount);
  const notesAt = startOfNotes(rest, filledIn(names).length || filledIn(rest[0]?.cells ?? []).length);
  const body = rest.slice(0, notesAt);
  const width = body.reduce((most, { cells }) => Math.max(most, cells.length), names.length);
  return {
    names: Array.from({ length: width }, (_, column) => names[column] ?? ""),
    header: under.header ? [under.header] : [...rows.slice(start, end), ...under.names],
    titles: rows.slice(0, under.header ? rows.indexOf(under.header) : start),
    captions: under.header ? [] : between.filter((row) => !under.names.includes(row)),
    unitsRow: under.units?.number,
    units: (under.units?.cells ?? []).map((cell) => textOf(cell).replace(/^[(（[]|[)）\]]$/g, "") || undefined),
    body,
    notes: rest.slice(notesAt),
  };
}

export function rowsSetAsideAbove({ titles, captions, unitsRow }: Layout): RowSetAside[] {
  return [
    ...titles.map((row) => setAside(row, "title")),
    ...captions.map((row) => setAside(row, row.number === unitsRow ? "units" : "note")),
  ];
}

/** Files that were joined end to end, and printed reports, repeat their header. */
export function repeatsHeader(cells: Row, { header, names }: Layout): boolean {
  return (
    names.length > 1 && header.some((row) => row.cells.every((cell, column) => textOf(cell) === textOf(cells[column])))
  );
}

export function layoutWarnings(aside: readonly RowSetAside[], { header, body }: Layout, headerRow?: number): Warning[] {
  const warnings: Warning[] = [];
  if (aside.length > 0) {
    const remedy =
      aside[0]?.reason === "title" && headerRow === undefined
        ? " If one is the header, set headerRow (--header-row)."
        : "";
    warnings.push({
      code: "rows_set_aside",
      message: `Set aside as titles, units or notes: ${listRows(aside)}.${remedy}`,
    });
  }
  if (header.length === 0 && headerRow === undefined) {
    const message = `Row ${body[0]?.number} looks like data, so the columns have no names. If it is the header, set headerRow (--header-row).`;
    warnings.push({ code: "no_header", message });
  }
  const second = body.findIndex(({ number, cells }, index) => {
    if (index === 0 || number === (body[index - 1]?.number ?? 0) + 1 || totalLabelOf(cells)) return false;
    if (filledIn(cells).some((column) => kindOf(cells[column]) !== "word")) return false;
    const above = body.slice(Math.max(0, index - SAMPLE_ROWS), index).map((row) => row.cells);
    return !aside.some(({ row }) => row === number) && roleOf(cells, columnKinds(above)) === "names";
  });
  if (second >= 0) {
    const message = `Row ${body[second]?.number} looks like the header of a second table, but was read as data. Give each table its own file or sheet.`;
    warnings.push({ code: "second_table", message });
  }
  return warnings;
}

/** The typed table inside a layout. A column with neither a name nor a value is a margin. */
export function tableOf(layout: Layout, options: ReadOptions & Conventions): TypedTable & { headerRows: number[] } {
  const repeats = new Set(layout.body.filter(({ cells }) => repeatsHeader(cells, layout)));
  const rows = layout.body.filter((row) => !repeats.has(row));
  const kept = layout.names.flatMap((name, column) =>
    name || rows.some(({ cells }) => textOf(cells[column])) ? column : [],
  );
  checkSize(rows.length, kept.length);
  const isWhole = kept.length === layout.names.length;
  const body = isWhole
    ? rows
    : rows.map(({ number, cells }) => ({ number, cells: kept.map((column) => cells[column] ?? null) }));
  const typed = typeTable(
    kept.map((column) => layout.names[column] ?? ""),
    body,
    options,
    kept.map((column) => layout.units[column]),
  );
  const aside = [
    ...rowsSetAsideAbove(layout),
    ...[...repeats].map((row) => setAside(row, "repeated header")),
    ...layout.notes.map((row) => setAside(row, "note")),
  ];
  return {
    ...typed,
    warnings: [...layoutWarnings(aside, layout, options.headerRow), ...typed.warnings],
    setAside: [...aside, ...typed.setAside].sort((one, other) => one.row - other.row),
    headerRows: layout.header.map(({ number }) => number),
  };
}
