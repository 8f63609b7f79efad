import { foldCase } from "../../text/fold.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import { handleOf } from "../values/handles.ts";
import { ADDRESS_PARTS } from "../values/row-address.ts";
import { type Column, Table } from "../values/table.ts";
import { tablesReadBy, textsOf } from "./lineage.ts";
import { type Meaning, meaningOf } from "./meaning.ts";
import { nameColumn } from "./writer.ts";

const WORD = /"[^"]+"|[\p{L}_][\p{L}\p{N}\p{M}_]*/gu;
const ASKS_COORDINATES = /coordinate|latitude|longitude|\blat\b|\bgps\b|緯度|経度|座標/i;
const ASKS_WHERE = /\bwhere\b|どこ|場所/i;
/** Columns that serve the map or the next step, and say little to a reader. */
const UNSPOKEN = /^(precision|estimated|currency|local_name|alt_name|name_[a-z]{2}|名称_.*)$/;
/** What a search adds to a row says nothing of which row it is. */
const MEASURED = /^(nearest_|nearby_count|distance_m|along_m)/;
const AGGREGATE = /^(?:(?:round|coalesce|abs|num)_)*(?:sum|avg|mean|median|min|max)_(?:num_)?(.+?)(?:_\d)?$/;
const ADDRESS_HANDLES = Object.values(ADDRESS_PARTS).flatMap((part) => part.split(" "));
/** A table this narrow is shown whole. */
const NARROW = 4;
const MOST_SHOWN = 8;
const LARGEST_FRACTION = 2;

/** The SQL that works a column out, where the program has it. */
function formulaOf(handle: string, lines: readonly FinishedLine[]): string | undefined {
  for (const { line } of lines) {
    const sql = textsOf(line, "sql")
      .join(", ")
      .replace(/'[^']*'/g, "''");
    const alias = [...sql.matchAll(/\bas\s+("[^"]+"|[\p{L}\p{N}\p{M}_]+)/giu)].findLast(
      ([, name = ""]) => handleOf(name) === handle,
    );
    if (alias) return lastItem(sql.slice(0, alias.index));
    if (sql && textsOf(line, "plain").some((text) => handleOf(text) === handle)) return sql;
  }
  return undefined;
}

/** The last expression of a select list. */
function lastItem(sql: string): string {
  let [depth, start] = [0, sql.length];
  while (start > 0 && (depth > 0 || !",(".includes(sql.charAt(start - 1)))) {
    start--;
    depth += Number(sql[start] === ")") - Number(sql[start] === "(");
  }
  return sql.slice(start).replace(/^\s*select\s+(distinct\s+)?/i, "");
}

/** Whether a quotient is already in per cent. A column that is named so is believed, unless it looks like a fraction. */
function scaleOf(handle: string, formula: string, lines: readonly FinishedLine[]): "percent" | "fraction" {
  if (/\*\s*100\b|\b100(\.0*)?\s*\*/.test(formula)) return "percent";
  const cells = lines.flatMap(({ outcome: { value } }) =>
    value instanceof Table ? value.head.map((row) => row[value.indexOf(handle)]) : [],
  );
  const isScaled = /\d00\b/.test(formula) || cells.some((cell) => Math.abs(Number(cell)) > LARGEST_FRACTION);
  return meaningOf(handle).kind === "percent" && isScaled ? "percent" : "fraction";
}

/** A column's meaning, by its name, its file's unit and the way that the program worked it out. */
export function columnMeaning(handle: string, lines: readonly FinishedLine[], depth = 0): Meaning {
  const formula = formulaOf(handle, lines);
  const tables = lines.flatMap(tablesReadBy);
  const unit = formula ? undefined : tables.map((table) => unitOf(table, handle)).find(Boolean);
  const scale = formula?.includes("/") ? scaleOf(handle, formula, lines) : undefined;
  const own = meaningOf(handle, unit, scale);
  if (/^\s*date_trunc\(/i.test(formula ?? "") && /month|月/.test(handle)) return { kind: "month" };
  const [, inner] = AGGREGATE.exec(handleOf(formula ?? handle)) ?? [];
  if (own.unit || !["plain", "money"].includes(own.kind) || !inner || scale || depth > 2) return own;
  // A total or an average is in the unit of what it is taken over.
  const inherited = columnMeaning(inner, lines, depth + 1);
  const isColumn = tables.some((table) => table.indexOf(inner) >= 0);
  return isColumn && (inherited.unit || inherited.kind !== "plain") ? inherited : own;
}

function unitOf(table: Table, handle: string): string | undefined {
  const index = table.handles.indexOf(handle);
  return table.columns[index]?.unit ?? (/[(（]%[)）]|%$/.test(table.columns[index]?.header ?? "") ? "%" : undefined);
}

/** The column that names each row, if any, and the others that are worth saying. */
export interface Focus {
  readonly label: Column | undefined;
  readonly details: readonly Column[];
}

/** The columns that a program sorted by, filtered on, chose or worked out, and those that its steps show. */
function handlesUsed(table: Table, lines: readonly FinishedLine[]): Set<string> {
  const used = lines.flatMap((finished) => {
    const { line, outcome } = finished;
    const sql = textsOf(line, "sql")
      .join(" ")
      .replace(/'[^']*'/g, "");
    const given = new Set(tablesReadBy(finished).flatMap(({ handles }) => handles));
    const made =
      sql && !sql.includes("*") && outcome.value === table ? table.handles.filter((each) => !given.has(each)) : [];
    // A step that finds places takes the name of a column only to look its cells up.
    const named = line.signature.step.needs?.length
      ? []
      : textsOf(line, "plain").flatMap((text) => [text, ...text.split(",")]);
    return [...(sql.match(WORD) ?? []), ...named, ...made, ...(line.signature.step.shows ?? [])];
  });
  return new Set([...used, ...used.map(handleOf)]);
}

/** What the question is about, told from the program and from the question's own words. */
export function focusOf(
  table: Table,
  lines: readonly FinishedLine[],
  question: string,
  also: readonly string[] = [],
): Focus {
  const readable = table.columns.filter(({ type }) => type !== "geometry");
  const kinds = new Map(readable.map((column) => [column, meaningOf(column.handle).kind]));
  const kindOf = (column: Column): Meaning["kind"] => kinds.get(column) ?? "plain";
  const isPlace = readable.some((column) => kindOf(column) === "coordinate");
  const spoken = readable.filter(
    (column) => !UNSPOKEN.test(column.handle) && !["link", "coordinate"].includes(kindOf(column)),
  );
  const isNarrow = spoken.length <= NARROW && !isPlace;
  const used = handlesUsed(table, lines);
  const asked = ` ${handleOf(question).replaceAll("_", " ")} `;
  const isAsked = (column: Column): boolean => {
    if (kindOf(column) === "coordinate") return ASKS_COORDINATES.test(question);
    const words = column.handle.replaceAll("_", " ").trim();
    return words.length > 1 && asked.includes(/^[ -~]+$/.test(words) ? ` ${words} ` : words);
  };
  const nameable = spoken.filter(({ handle }) => !MEASURED.test(handle));
  const ownLabels = labelsBeforeLookUp(lines);
  const label =
    readable.length > 1
      ? (nameable.find((column) => ownLabels.includes(column.handle) && isAsked(column)) ??
        labelOf(nameable, isNarrow, table.rowCount))
      : undefined;
  const sql = foldCase(lines.flatMap(({ line }) => textsOf(line, "sql")).join(" "));
  const cells = (column: Column): Set<unknown> =>
    new Set(table.head.map((row) => row[table.columns.indexOf(column)] ?? null));
  /** The program asked for this very text, or no row has anything. */
  const saysNothing = (column: Column): boolean => {
    const [only, ...others] = cells(column);
    if (others.length > 0) return false;
    return only === null ? kindOf(column) !== "open" : typeof only === "string" && sql.includes(`'${foldCase(only)}'`);
  };
  const isChosen = readable.every(({ handle }) => used.has(handle));
  const candidates = readable.filter((column) => column !== label && !saysNothing(column));
  const wanted = candidates.filter((column) => {
    if (isChosen) return true;
    if (kindOf(column) === "coordinate") return used.has(column.handle) || isAsked(column);
    return (
      spoken.includes(column) &&
      (isNarrow || used.has(column.handle) || also.includes(column.handle) || isAsked(column))
    );
  });
  const others = candidates.filter((column) => spoken.includes(column) && kindOf(column) !== "label");
  const wasLookedUp = lines.some(
    ({ line: { signature } }) => signature.step.needs?.length || signature.step.uses?.length,
  );
  const needsNoMore = isPlace && label && (table.rowCount > 1 || wasLookedUp || ASKS_WHERE.test(question));
  const fallback = needsNoMore
    ? []
    : (others.length > 0 ? others : candidates).slice(0, table.rowCount === 1 ? MOST_SHOWN : 3);
  // What the last line was about comes first.
  const order = [...used];
  const rank = ({ handle }: Column): number =>
    isChosen || isNarrow ? 0 : used.has(handle) ? order.indexOf(handle) : order.length;
  return {
    label,
    details: (wanted.length > 0 ? wanted.sort((a, b) => rank(a) - rank(b)) : fallback).slice(0, MOST_SHOWN),
  };
}

/** A row with no `name` gets that of the place found for it. A store is still known by its own first text, not by its town. */
function labelsBeforeLookUp(lines: readonly FinishedLine[]): string[] {
  return lines.flatMap((finished) => {
    const lookedUp = [...textsOf(finished.line, "plain").map(handleOf), ...ADDRESS_HANDLES];
    return (finished.line.signature.step.carriesColumns ? tablesReadBy(finished) : []).flatMap(
      ({ columns, handles }) => {
        const first = columns.find(({ type }) => type === "text")?.handle;
        return first && !nameColumn(handles) && !lookedUp.includes(first) ? first : [];
      },
    );
  });
}

function labelOf(columns: readonly Column[], isNarrow: boolean, rowCount: number): Column | undefined {
  const [first] = columns;
  const isFigure = ({ type, handle }: Column): boolean =>
    (type === "number" || type === "integer") && meaningOf(handle).kind !== "label";
  const name = nameColumn(columns.map(({ handle }) => handle));
  if (name) return columns.find(({ handle }) => handle === name);
  // A series begins with its key, which may be a year or an hour.
  if (first && isNarrow && (!isFigure(first) || (rowCount > 1 && first.type === "integer" && columns.every(isFigure))))
    return first;
  const texts = columns.filter(({ type }) => type === "text");
  return (
    texts.find(({ handle }) => meaningOf(handle).kind !== "label") ??
    texts[0] ??
    (isNarrow ? undefined : columns.find((column) => column.type === "integer" && !isFigure(column)))
  );
}
