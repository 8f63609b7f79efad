import { type SqlParameter, SqlText } from "../runtime/sql.ts";
import { type Dialect, DUCKDB } from "./dialects.ts";
import { sqlFault } from "./faults.ts";

const KINDS = ["space", "string", "name", "number", "word", "parameter", "unclosed", "mark"] as const;

export interface Token {
  /** A `name` is a quoted identifier. An `unclosed` quote or comment runs to the end. */
  readonly kind: Exclude<(typeof KINDS)[number], "space">;
  /** As written, with `HOLE` in each parameter's place. */
  readonly text: string;
  readonly parameters: readonly SqlParameter[];
  /** Whether space or a comment came before it. */
  readonly isSpaced: boolean;
}

export const HOLE = "\0";

const patterns = new Map<Dialect, RegExp>();

function patternOf(dialect: Dialect): RegExp {
  const sources = {
    space: `\\s+|${dialect.comment.source}`,
    string: dialect.string.source,
    name: dialect.quotedName.source,
    number: /\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/.source,
    // Databases take every character beyond ASCII as part of a name.
    word: /(?:[A-Za-z_]|[^\p{ASCII}\s])(?:[\w$]|[^\p{ASCII}\s])*/u.source,
    parameter: HOLE,
    unclosed: /(?:['"]|\/\*)[\s\S]*/.source,
    mark: /::|->>?|\|\||[\s\S]/.source,
  };
  const pattern = new RegExp(KINDS.map((kind) => `(?<${kind}>${sources[kind]})`).join("|"), "gu");
  patterns.set(dialect, pattern);
  return pattern;
}

/**
 * Splits SQL by its dialect's rules. Comments are dropped, and the query that is sent is put together from what is
 * left, so the database reads nothing that the checks did not.
 */
export function tokenize(sql: string | SqlText, dialect: Dialect = DUCKDB): Token[] {
  const parts = typeof sql === "string" ? [sql] : sql.parts;
  if (parts.some((part) => typeof part === "string" && part.includes(HOLE)))
    throw sqlFault("SQL cannot hold a NUL character.");
  const waiting = parts.filter((part) => typeof part !== "string");
  const whole = parts.map((part) => (typeof part === "string" ? part : HOLE)).join("");
  const tokens: Token[] = [];
  let isSpaced = false;
  for (const { 0: text, groups = {} } of whole.matchAll(patterns.get(dialect) ?? patternOf(dialect))) {
    const kind = KINDS.find((each) => groups[each] !== undefined) ?? "mark";
    const parameters = waiting.splice(0, text.split(HOLE).length - 1);
    if (kind !== "space") tokens.push({ kind, text, parameters, isSpaced });
    isSpaced = kind === "space";
  }
  while (tokens.at(-1)?.text === ";") tokens.pop();
  return tokens;
}

/** Puts tokens together again. `texts` has what to write in the place of some, by position. */
export function joinTokens(tokens: readonly Token[], texts: readonly (string | undefined)[] = []): SqlText {
  return new SqlText(
    tokens.flatMap(({ text, parameters, isSpaced }, index) =>
      `${isSpaced ? " " : ""}${texts[index] ?? text}`
        .split(HOLE)
        .flatMap((piece, at) => (at === 0 ? piece : [...parameters.slice(at - 1, at), piece])),
    ),
  );
}

/** The word in lower case, or nothing for anything else. */
export function wordOf(token: Token | undefined): string {
  return token?.kind === "word" ? token.text.toLowerCase() : "";
}

export function isWord(token: Token | undefined, ...words: readonly string[]): boolean {
  return words.includes(wordOf(token));
}

/** What a word or a quoted identifier names. */
export function nameOf(token: Token | undefined): string | undefined {
  if (token?.kind === "name") return unquote(token.text);
  return token?.kind === "word" ? token.text : undefined;
}

export function unquote(quoted: string): string {
  const quote = quoted.slice(-1);
  return quoted.slice(1, -1).replaceAll(quote + quote, quote);
}

export function depthChange({ kind, text }: Token): number {
  if (kind !== "mark") return 0;
  return "([{".includes(text) ? 1 : ")]}".includes(text) ? -1 : 0;
}

/** Splits at the commas that are outside every bracket. */
export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const items: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth === 0 && token.text === ",") items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter((item) => item.length > 0);
}
