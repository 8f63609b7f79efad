import {
  joinTokens,
  type NamedTables,
  nameOf,
  ORDER,
  quoteName,
  SqlText,
  splitAtCommas,
  tokenize,
} from "../../kit/sql.ts";
import type { StepContext } from "../../kit/steps.ts";
import { foldCase } from "../../kit/text.ts";
import { type Column, Table } from "../../kit/values.ts";

export const POSITION = quoteName(ORDER);

type Piece = string | number | SqlText | readonly (string | SqlText)[];

/** Joins pieces of SQL, keeping their parameters apart from their text. A list is joined with commas. */
export function compose(literals: TemplateStringsArray, ...pieces: readonly Piece[]): SqlText {
  const partsOf = (piece: Piece): SqlText["parts"] => {
    if (piece instanceof SqlText) return joinTokens(tokenize(piece)).parts;
    return typeof piece === "object"
      ? piece.flatMap((item, index) => [index > 0 ? ", " : "", ...partsOf(item)])
      : [String(piece)];
  };
  return new SqlText(literals.flatMap((literal, index) => [literal, ...partsOf(pieces[index] ?? "")]));
}

export function handlesIn(table: Table, prefix = ""): string[] {
  return table.handles.map((handle) => prefix + quoteName(handle));
}

export function tableVariables({ variables }: StepContext): Record<string, Table> {
  return Object.fromEntries(
    Object.entries(variables).filter((entry): entry is [string, Table] => entry[1] instanceof Table),
  );
}

/** The tables that a step's query may name, and the name of its own. That is its variable's, where the SQL uses it. */
export function scopeOf(table: Table, context: StepContext): { from: string; tables: NamedTables } {
  const tables = tableVariables(context);
  const name = Object.keys(tables).find((variable) => tables[variable] === table) ?? "#table";
  return { from: quoteName(name), tables: { ...tables, [name]: table } };
}

/** The column that a piece of SQL is no more than, by its handle or by its header, quoted or not. */
export function columnIn(table: Table, piece: SqlText): Column | undefined {
  const text = String(piece).trim();
  const [only, next] = tokenize(piece);
  const byHeader = table.columns.find(({ header }) => foldCase(header) === foldCase(text));
  const name = next ? undefined : only?.kind === "string" ? only.text.slice(1, -1) : nameOf(only);
  return (
    table.columns.find(({ handle }) => handle === text) ??
    byHeader ??
    (name ? table.columns[table.indexOf(name)] : undefined)
  );
}

/** Each column or expression of a list, in which one piece may hold several, as in "region, year". */
export function itemsIn(table: Table, pieces: readonly SqlText[]): SqlText[] {
  return pieces
    .flatMap((piece) =>
      columnIn(table, piece) ? [piece] : splitAtCommas(tokenize(piece)).map((item) => joinTokens(item)),
    )
    .map((item) => asHandle(table, item));
}

export function asHandle(table: Table, item: SqlText): SqlText {
  const column = columnIn(table, item);
  return column ? new SqlText([quoteName(column.handle)]) : item;
}

/** The same rows under the headers of `like`, whose map style still applies. */
export function styledLike(result: Table, like: Table): Table {
  return like.style ? new Table(result.columns, result.storage ?? result.head, like.style) : result;
}
