import { sqlFault } from "../providers/sources/faults.ts";
import type { SqlParameter, SqlText } from "../runtime/sql.ts";
import type { Dialect } from "./dialects.ts";

const KINDS = ["space", "string", "name", "number", "word", "parameter", "mark"] as const;

export interface Lexeme {
  /** A `name` is a quoted identifier. */
  readonly kind: Exclude<(typeof KINDS)[number], "space">;
  /** As written, with `HOLE` in each parameter's place. */
  readonly text: string;
  readonly parameters: readonly SqlParameter[];
  /** Whether space or a comment came before it. */
  readonly isSpaced: boolean;
}

export const HOLE = "\0";

function patternOf({ comment, string, quotedName }: Dialect): RegExp {
  const sources = {
    space: `\\s+|${comment.source}`,
    string: string.source,
    name: quotedName.source,
    number: /\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/.source,
    // Databases take every character beyond ASCII as part of a name.
    word: /[A-Za-z_](?:[\w$]|[^\p{ASCII}\s])*|[^\p{ASCII}\s](?:[\w$]|[^\p{ASCII}\s])*/u.source,
    parameter: HOLE,
    mark: /\/\*|[\s\S]/.source,
  };
  return new RegExp(KINDS.map((kind) => `(?<${kind}>${sources[kind]})`).join("|"), "gu");
}

/**
 * Splits a query by its dialect's rules. Comments are dropped, and the query that is sent is put together from what is
 * left, so the database reads nothing that the checks did not.
 */
export function lex({ parts }: SqlText, dialect: Dialect): Lexeme[] {
  if (parts.some((part) => typeof part === "string" && part.includes(HOLE)))
    throw sqlFault("SQL cannot hold a NUL character.");
  const waiting = parts.filter((part) => typeof part !== "string");
  const whole = parts.map((part) => (typeof part === "string" ? part : HOLE)).join("");
  const lexemes: Lexeme[] = [];
  let isSpaced = false;
  for (const { 0: text, groups = {} } of whole.matchAll(patternOf(dialect))) {
    const kind = KINDS.find((each) => groups[each] !== undefined) ?? "mark";
    const parameters = waiting.splice(0, text.split(HOLE).length - 1);
    if (kind === "mark" && /^(['"]|\/\*)$/.test(text)) throw sqlFault(`A ${text} is never closed.`);
    if (kind === "mark" && dialect.foreignMarks.includes(text))
      throw sqlFault(`A query cannot have ${text} outside quotes. Write a value, or {NAME} for a variable.`);
    if (kind !== "space") lexemes.push({ kind, text, parameters, isSpaced });
    isSpaced = kind === "space";
  }
  while (lexemes.at(-1)?.text === ";") lexemes.pop();
  return lexemes;
}

/** The word in lower case, or nothing for anything else. */
export function wordOf(lexeme: Lexeme | undefined): string {
  return lexeme?.kind === "word" ? lexeme.text.toLowerCase() : "";
}

/** What a word or a quoted identifier names. */
export function nameOf(lexeme: Lexeme | undefined): string | undefined {
  if (lexeme?.kind !== "name") return lexeme?.kind === "word" ? lexeme.text : undefined;
  const quote = lexeme.text.slice(-1);
  return lexeme.text.slice(1, -1).replaceAll(quote + quote, quote);
}
