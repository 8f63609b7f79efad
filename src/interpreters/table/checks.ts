import { isWord, nameOf, type Token, tokenize } from "../../kit/sql.ts";
import { type ArgumentFault, hasColumn, type KnownArguments, suggest } from "../../kit/steps.ts";
import { handleOf, isList } from "../../kit/values.ts";

/** Words of an expression that name no column. Reserved words are told by their handles. */
const KEYWORDS = new Set(
  `row_no between escape interval over partition rows range groups preceding following unbounded current row nulls first
  last filter within respect ignore exists zone date time timestamp current_date current_time current_timestamp unknown
  exclude ties others no localtime localtimestamp precision`.split(/\s+/),
);

/** The texts given for an argument, when they are all written out. */
export function literalTexts(known: KnownArguments, argument: string): readonly string[] | undefined {
  const literal = known.literal(argument);
  const items = isList(literal) ? literal : [literal];
  return items.every((item) => typeof item === "string") ? items : undefined;
}

export function unknownColumn(argument: string, name: string, columns: readonly string[]): ArgumentFault {
  return { code: "unknown_column", argument, message: `There is no column \`${name}\`.`, hint: suggest(name, columns) };
}

/** The names in an argument's SQL that are certainly not columns of `table`. What is in doubt is left to DuckDB. */
export function unknownColumns(known: KnownArguments, argument: string): ArgumentFault[] {
  const columns = known.columns("table");
  if (!columns) return [];
  return (literalTexts(known, argument) ?? []).flatMap((text) => {
    if (text.includes("\0") || hasColumn(columns, text.replace(/\s+(asc|desc)\s*$/i, ""))) return [];
    const tokens = tokenize(text);
    if (tokens.at(-1)?.kind === "unclosed") return [];
    // These bring names of their own.
    if (tokens.some((token) => isWord(token, "select", "lambda", "for") || /^(->|[{:])$/.test(token.text))) return [];
    const aliases = tokens.flatMap((token, index) =>
      isWord(tokens[index - 1], "as") ? handleOf(nameOf(token) ?? "") : [],
    );
    const names = tokens.flatMap((token, index) =>
      isReference(token, tokens[index - 1], tokens[index + 1]) ? (nameOf(token) ?? []) : [],
    );
    const unknown = [...new Set(names)].filter((name) => !hasColumn([...columns, ...aliases], name));
    return unknown.map((name) => unknownColumn(argument, name, columns));
  });
}

function isReference(token: Token, previous: Token | undefined, next: Token | undefined): boolean {
  if (token.kind === "word" && (KEYWORDS.has(token.text.toLowerCase()) || handleOf(token.text).endsWith("_")))
    return false;
  if (next?.text === "(" || next?.text === "." || next?.kind === "string" || isWord(next, "from")) return false;
  // After a value comes an operator, an alias or a unit, never a column.
  const followsValue =
    previous && (previous.kind === "string" || previous.kind === "name" || /^[\d)\].]|^::$/.test(previous.text));
  const followsName =
    previous?.kind === "word" &&
    !isWord(previous, "and", "or", "not", "when", "then", "else", "case", "by", "distinct", "between");
  return !followsValue && !followsName;
}

/** Faults unless exactly one of the arguments is given. */
export function oneOf(known: KnownArguments, ...names: readonly string[]): ArgumentFault[] {
  const given = names.filter((name) => known.has(name));
  const choices = names.map((name) => `\`${name}\``).join(", ");
  if (given.length === 0) return [{ code: "missing_argument", message: `Give one of ${choices}.` }];
  return given
    .slice(1)
    .map((argument) => ({ code: "unknown_argument", argument, message: `Give only one of ${choices}.` }));
}
