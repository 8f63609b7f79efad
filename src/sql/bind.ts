import type { SqlParameter } from "../runtime/sql.ts";
import { Table } from "../runtime/values/table.ts";
import { isList, textOf } from "../runtime/values/value.ts";
import { type Dialect, quoteName, type Scalar } from "./dialects.ts";
import { sqlFault } from "./faults.ts";
import { HOLE, isWord, joinTokens, type Token, wordOf } from "./lexer.ts";
import { exactNumber, isMany, notOneValue, scalarOf } from "./scalar.ts";

export interface Statement {
  readonly sql: string;
  readonly values: readonly Scalar[];
}

/** With the tables that its placeholders stand for, which only the workspace can take. */
type Bound = Statement & { readonly tables: ReadonlyMap<string, Table> };

const LONGEST_INLINE_LIST = 200;
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** Turns each placeholder into a bound parameter or table, so that no value ever becomes SQL. */
export async function bind(tokens: readonly Token[], dialect: Dialect): Promise<Bound> {
  const binder = new Binder(tokens, dialect);
  // For each open bracket, the position of the IN that opened it.
  const brackets: (number | undefined)[] = [];
  for (const [index, { kind, text, parameters }] of tokens.entries()) {
    if (kind === "mark" && dialect.ownMarkers.includes(text))
      throw sqlFault(`Write a value, or {NAME} for a variable, in place of ${text}.`);
    if (text === "(" || text === "[")
      brackets.push(text === "(" && isWord(tokens[index - 1], "in") ? index - 1 : undefined);
    if (text === ")" || text === "]") brackets.pop();
    if (parameters[0]) await binder.bind(index, parameters[0], brackets.at(-1));
  }
  return { sql: String(joinTokens(tokens, binder.texts)).trim(), values: binder.values, tables: binder.tables };
}

class Binder {
  readonly texts: string[] = [];
  readonly values: Scalar[] = [];
  readonly tables = new Map<string, Table>();
  readonly #tokens: readonly Token[];
  readonly #dialect: Dialect;

  constructor(tokens: readonly Token[], dialect: Dialect) {
    this.#tokens = tokens;
    this.#dialect = dialect;
  }

  async bind(index: number, parameter: SqlParameter, inAt: number | undefined): Promise<void> {
    const [previous, token, next] = [-1, 0, 1].map((offset) => this.#tokens[index + offset]);
    const isBare = token?.kind === "parameter";
    const opening = this.#dialect.hasTripleQuotes ? /^'(?!'')/ : /^'/;
    if (!isBare && (token?.kind !== "string" || !opening.test(token.text)))
      throw sqlFault("A placeholder stands for a value, so it goes outside quotes or inside '...'.");
    const isSeveral = (isBare || token.text === `'${HOLE}'`) && isMany(parameter.value);
    const neighbours = `${previous?.text}${next?.text}`;
    const isWholeList = isWord(previous, "in") || (inAt !== undefined && neighbours === "()");
    const isItem = inAt !== undefined && /^[(,][,)]$/.test(neighbours);

    let sql: string;
    if (isWholeList && (isBare || isSeveral)) sql = await this.#wholeList(index, parameter);
    else if (isItem && (isSeveral || (isBare && parameter.value === null)))
      sql = this.#addAll(await itemsOf(parameter)) || this.#noItem(index, inAt);
    else if (isBare || (isSeveral && this.#dialect.hasLists)) sql = this.#value(index, parameter);
    else sql = await this.#text(index, token, parameter.name);
    this.texts[index] = ` ${sql} `;
  }

  /** `IN {X}` and `IN ({X})`. */
  async #wholeList(index: number, parameter: SqlParameter): Promise<string> {
    const inBrackets = this.#tokens[index - 1]?.text === "(";
    const list = (this.#dialect.seesTables && this.#longList(parameter)) || this.#addAll(await itemsOf(parameter));
    const items = list || this.#emptyList(index - (inBrackets ? 2 : 1));
    return inBrackets ? items : `(${items})`;
  }

  /** An empty item of `IN (...)` takes a comma with it, since a NULL in its place would make NOT IN match nothing. */
  #noItem(index: number, keyword: number): string {
    const comma = [index - 1, index + 1].find((at) => this.#tokens[at]?.text === "," && this.texts[at] !== "");
    if (comma === undefined) return this.#emptyList(keyword);
    this.texts[comma] = "";
    return "";
  }

  #emptyList(keyword: number): string {
    if (this.#dialect.emptyListIsArray) {
      const isNegated = isWord(this.#tokens[keyword - 1], "not");
      if (isNegated) this.texts[keyword - 1] = "";
      this.texts[keyword] = isNegated ? " <> ALL" : " = ANY";
    }
    return this.#dialect.emptyList;
  }

  #longList({ name, value }: SqlParameter): string | undefined {
    const length = value instanceof Table ? value.rowCount : isList(value) ? value.length : 1;
    if (length <= LONGEST_INLINE_LIST) return undefined;
    const rows = isList(value) ? value.map((item) => [scalarOf(name, item)]) : [];
    const table = value instanceof Table ? value : new Table(["item"], rows);
    const column = quoteName(listedColumn(name, table));
    return `SELECT ${column} FROM ${this.#table(name, table)} WHERE ${column} IS NOT NULL`;
  }

  #value(index: number, { name, value }: SqlParameter): string {
    const [tokens, dialect] = [this.#tokens, this.#dialect];
    if (value instanceof Table && isWord(tokens[index - 1], "from", "join")) return this.#table(name, value);
    if (dialect.hasLists && isList(value) && value.length > 1)
      return `[${this.#addAll(value.map((item) => scalarOf(name, item)))}]`;
    const scalar = scalarOf(name, value);
    this.#refuseTimeAsText(name, scalar, index - 1, index + 1);
    const isCount = isWord(tokens[index - (tokens[index - 1]?.text === "," ? 3 : 1)], "limit", "offset");
    const marker = this.#add(dialect.takesLimitAsText && isCount && scalar !== null ? String(scalar) : scalar);
    return dialect.sortsTextAboveNumbers && isLongNumber(scalar) ? `(${marker} + 0)` : marker;
  }

  /** A quoted text with placeholders in it. */
  async #text(index: number, { text, parameters }: Token, name: string): Promise<string> {
    const [previous, next, dialect] = [this.#tokens[index - 1], this.#tokens[index + 1], this.#dialect];
    const isAlone = text === `'${HOLE}'`;
    // In '%{X}%', a % or _ in X is part of what is looked for.
    const isPattern = !isAlone && isWord(previous, "like", "ilike") && next?.text !== "||" && !isWord(next, "escape");
    const { mark, clause } = dialect.likeEscape;
    const escaped = (value: string): string => value.replaceAll(mark, mark + mark).replace(/[%_]/g, `${mark}$&`);
    const values = await Promise.all(parameters.map(({ value }) => textOf(value)));
    const markers = values.map((value) => this.#add(isPattern ? escaped(value) : value));
    const literals = text.slice(1, -1).split(HOLE);
    if (!dialect.hasPlainBackslash && literals.slice(0, -1).some((literal) => /(?<!\\)(\\\\)*\\$/.test(literal)))
      throw sqlFault("A placeholder cannot follow a backslash.");
    const parts = literals.flatMap((literal, at) => [`'${literal}'`, ...markers.slice(at, at + 1)]);
    const joined = isAlone ? markers.join("") : dialect.concat(parts);
    const type = typeBefore(this.#tokens, index, dialect);
    for (let at = index - type.length; at < index; at++) this.texts[at] = "";
    if (isAlone) this.#refuseTimeAsText(name, values[0], index - type.length - 1, index + 1);
    return `${type.length > 0 ? dialect.cast(joined, type.join(" ")) : joined}${isPattern ? clause : ""}`;
  }

  #isTimeAsText(value: unknown): value is string {
    return Boolean(this.#dialect.keepsTimesAsText) && typeof value === "string" && ISO_TIME.test(value);
  }

  #refuseTimeAsText(name: string, value: unknown, before: number, after: number): void {
    const [previous, next] = [this.#tokens[before]?.text ?? "", this.#tokens[after]?.text ?? ""];
    if (this.#isTimeAsText(value) && (/^([=<>]|between|and)$/i.test(previous) || /^([=<>!]|between)$/i.test(next)))
      throw sqlFault(
        `${this.#dialect.name} would compare the time {${name}} as text. Write datetime(column) and datetime({${name}}).`,
      );
  }

  #addAll(items: readonly Scalar[]): string {
    return items
      .flatMap<Scalar>((item) => (this.#isTimeAsText(item) ? [item, item.replace("T", " ")] : item))
      .map((item) => this.#add(item))
      .join(", ");
  }

  #add(value: Scalar): string {
    const { marker, maxParameters, reusesNumbers } = this.#dialect;
    const earlier = reusesNumbers && typeof value === "number" ? this.values.indexOf(value) : -1;
    if (earlier >= 0) return marker(earlier + 1, value);
    if (this.values.length === maxParameters)
      throw sqlFault(`A query takes at most ${maxParameters} values. Aggregate at the source, then use JOIN.`);
    return marker(this.values.push(value), value);
  }

  #table(name: string, table: Table): string {
    if (!this.#dialect.seesTables)
      throw sqlFault(`A source cannot see the table ${name}. Query the source first, then use JOIN.`);
    this.tables.set(name, table);
    return quoteName(name);
  }
}

/** The type's words in `DATE '...'` and the like, which take only a literal and so become a cast. */
function typeBefore(tokens: readonly Token[], index: number, dialect: Dialect): string[] {
  const words = tokens.slice(Math.max(0, index - 4), index).map((token) => wordOf(token) || "?");
  const type = /(?<!\S)(date|time(stamp)?(tz| with(out)? time zone)?|interval)$/.exec(words.join(" "))?.[0];
  if (type !== "interval") return type?.split(" ") ?? [];
  // With a unit after it, as in INTERVAL '3' DAY, a cast would mean something else.
  const hasUnit = /^(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?$/.test(wordOf(tokens[index + 1]));
  return dialect.castsIntervals && !hasUnit ? [type] : [];
}

/** A number that travels as text because a double would round it, and that fits in 64 bits. */
function isLongNumber(value: Scalar): boolean {
  const isNumeral = typeof value === "string" && /^-?(0|[1-9]\d{0,17})(\.\d+)?$/.test(value);
  return isNumeral && typeof exactNumber(value) === "string";
}

/** The column that a table stands for in a list. */
function listedColumn(name: string, table: Table): string {
  const column = table.columns[table.columns.length === 1 ? 0 : table.indexOf("name")];
  if (!column) throw notOneValue(name);
  return column.handle;
}

async function itemsOf({ name, value }: SqlParameter): Promise<Scalar[]> {
  const list = value instanceof Table ? await value.column(listedColumn(name, value)) : value;
  const items = (isList(list) ? list : [list]).map((item) => scalarOf(name, item));
  // One NULL in the list would make NOT IN match nothing.
  return [...new Set(items)].filter((item) => item !== null);
}
