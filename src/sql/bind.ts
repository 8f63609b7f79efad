import { exactNumber } from "../providers/sources/collector.ts";
import { sqlFault } from "../providers/sources/faults.ts";
import { isMany, notOneValue, scalarOf } from "../runtime/executing/sql-scalar.ts";
import type { SqlParameter } from "../runtime/sql.ts";
import { Table } from "../runtime/values/table.ts";
import { isList, textOf } from "../runtime/values/value.ts";
import { type Dialect, MYSQL, POSTGRES, type Scalar, SQLITE } from "./dialects.ts";
import { HOLE, type Lexeme, wordOf } from "./lexer.ts";

export interface Statement {
  readonly sql: string;
  readonly values: readonly Scalar[];
}

/** Every database here takes at least this many. */
const MAX_PARAMETERS = 10_000;
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** Turns each placeholder into a bound parameter, so that no value ever becomes SQL. */
export async function bind(lexemes: readonly Lexeme[], dialect: Dialect): Promise<Statement> {
  const values: Scalar[] = [];
  const add = (value: Scalar): string => {
    // PostgreSQL matches an expression with the one in GROUP BY only if both have the same parameter.
    const earlier = dialect === POSTGRES && typeof value === "number" ? values.indexOf(value) : -1;
    if (earlier >= 0) return dialect.marker(earlier + 1, value);
    if (values.length === MAX_PARAMETERS) throw tooMany();
    return dialect.marker(values.push(value), value);
  };
  const pieces = lexemes.map(({ text }) => text);

  for (const [index, lexeme] of lexemes.entries()) {
    const [parameter] = lexeme.parameters;
    const [previous, next] = [lexemes[index - 1], lexemes[index + 1]];
    if (lexeme.kind === "mark" && (lexeme.text === "$" || (lexeme.text === "?" && dialect !== POSTGRES)))
      throw sqlFault(`Write a value, or {NAME} for a variable, in place of ${lexeme.text}.`);
    if (!parameter) continue;
    const isBare = lexeme.kind === "parameter";
    if (!isBare && (lexeme.kind !== "string" || !/^'(?!'')/.test(lexeme.text)))
      throw sqlFault("A placeholder stands for a value, so it goes outside quotes or inside '...'.");
    if (isBare && ["from", "join"].includes(wordOf(previous)) && parameter.value instanceof Table)
      throw sqlFault(`A source cannot see the table ${parameter.name}. Query the source first, then use JOIN.`);

    const isAlone = lexeme.text === `'${HOLE}'`;
    const inBrackets = previous?.text === "(" && next?.text === ")";
    const keyword = index - (inBrackets ? 2 : 1);
    if (wordOf(lexemes[keyword]) === "in" && (isBare || (isAlone && isMany(parameter.value)))) {
      const items = (await itemsOf(parameter)).flatMap<Scalar>((item) =>
        isSqliteTime(item, dialect) ? [item, item.replace("T", " ")] : item,
      );
      const list = items.length > 0 ? items.map(add).join(", ") : dialect.nothing;
      pieces[index] = inBrackets ? list : `(${list})`;
      if (items.length === 0 && dialect === POSTGRES) {
        const isNegated = wordOf(lexemes[keyword - 1]) === "not";
        if (isNegated) pieces[keyword - 1] = "";
        pieces[keyword] = isNegated ? " <> ALL" : " = ANY";
      }
    } else if (isBare) {
      const value = scalarOf(parameter.name, parameter.value);
      if (isSqliteTime(value, dialect) && isCompared(previous, next)) throw timeAsText(parameter.name);
      const marker = add(dialect === MYSQL && isCount(lexemes, index) && value !== null ? String(value) : value);
      // In SQLite, any text is greater than any sum.
      pieces[index] = dialect === SQLITE && isLongNumber(value) ? ` (${marker} + 0) ` : ` ${marker} `;
    } else {
      // In '%{X}%', a % or _ in X is part of what is looked for.
      const isPattern =
        !isAlone && /^i?like$/.test(wordOf(previous)) && next?.text !== "|" && wordOf(next) !== "escape";
      const texts = await Promise.all(lexeme.parameters.map(({ value }) => textOf(value)));
      const markers = texts.map((text) => add(isPattern ? text.replace(/[%_\\]/g, "\\$&") : text));
      const literals = lexeme.text.slice(1, -1).split(HOLE);
      if (literals.slice(0, -1).some((literal) => /(?<!\\)(\\\\)*\\$/.test(literal)))
        throw sqlFault("A placeholder cannot follow a backslash.");
      const parts = literals.flatMap((literal, at) => [`'${literal}'`, ...markers.slice(at, at + 1)]);
      const joined = isAlone ? markers.join("") : dialect.concat(parts);
      const typeWords = typeBefore(lexemes, index, dialect);
      const type = typeWords.join(" ");
      pieces.fill("", index - typeWords.length, index);
      if (isAlone && isSqliteTime(texts[0], dialect) && isCompared(lexemes[index - typeWords.length - 1], next))
        throw timeAsText(parameter.name);
      pieces[index] = ` ${type ? cast(joined, type, dialect) : joined}${isPattern ? dialect.likeEscape : ""} `;
    }
  }
  return { sql: pieces.map((piece, index) => (lexemes[index]?.isSpaced ? ` ${piece}` : piece)).join(""), values };
}

/** The type's words in `DATE '...'` and the like, which take only a literal and so become a cast. */
function typeBefore(lexemes: readonly Lexeme[], index: number, dialect: Dialect): string[] {
  const words = lexemes.slice(Math.max(0, index - 4), index).map((lexeme) => wordOf(lexeme) || "?");
  const type = /(?<!\S)(date|time(stamp)?(tz| with(out)? time zone)?|interval)$/.exec(words.join(" "))?.[0];
  if (type !== "interval") return type?.split(" ") ?? [];
  // With a unit after it, as in INTERVAL '3' DAY, a cast would mean something else.
  const hasUnit = /^(year|month|day|hour|minute|second)$/.test(wordOf(lexemes[index + 1]));
  return dialect === POSTGRES && !hasUnit ? [type] : [];
}

/** Where MySQL takes a bare parameter and no expression. */
function isCount(lexemes: readonly Lexeme[], index: number): boolean {
  const before = wordOf(lexemes[index - (lexemes[index - 1]?.text === "," ? 3 : 1)]);
  return /^(limit|offset)$/.test(before);
}

/** A number that travels as text because a double would round it, and that SQLite can hold. */
function isLongNumber(value: Scalar): boolean {
  const isNumeral = typeof value === "string" && /^-?(0|[1-9]\d{0,17})(\.\d+)?$/.test(value);
  return isNumeral && typeof exactNumber(value) === "string";
}

/** SQLite keeps times as text, most often with a space where a result has its T. */
function isSqliteTime(value: unknown, dialect: Dialect): value is string {
  return dialect === SQLITE && typeof value === "string" && ISO_TIME.test(value);
}

function isCompared(previous: Lexeme | undefined, next: Lexeme | undefined): boolean {
  return /^([=<>]|between|and)$/i.test(previous?.text ?? "") || /^([=<>!]|between)$/i.test(next?.text ?? "");
}

function timeAsText(name: string): Error {
  return sqlFault(`SQLite would compare the time {${name}} as text. Write datetime(column) and datetime({${name}}).`);
}

function cast(sql: string, type: string, dialect: Dialect): string {
  if (dialect === SQLITE) return sql;
  return `CAST(${sql} AS ${dialect === MYSQL && type === "timestamp" ? "datetime(6)" : type})`;
}

async function itemsOf({ name, value }: SqlParameter): Promise<Scalar[]> {
  if (value instanceof Table) {
    const column = value.columns.length === 1 ? value.columns[0] : value.columns[value.indexOf("name")];
    if (!column) throw notOneValue(name);
    return itemsOf({ name, value: await value.column(column.handle) });
  }
  const items = (isList(value) ? value : [value]).map((item) => scalarOf(name, item));
  // One NULL in the list would make NOT IN match nothing.
  return [...new Set(items)].filter((item) => item !== null);
}

function tooMany(): Error {
  return sqlFault(`A query takes at most ${MAX_PARAMETERS} values. Aggregate at the source, then use JOIN.`);
}
