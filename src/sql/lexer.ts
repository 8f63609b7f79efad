import { HOLE, nameOf, type SqlToken, scanSql, unquote } from "../parser/sql-tokens.ts";
import { type SqlParameter, SqlText } from "../runtime/sql.ts";
import { type Dialect, DUCKDB } from "./dialects.ts";
import { sqlFault } from "./faults.ts";

export { HOLE, nameOf, unquote };

export interface Token {
  readonly kind: Exclude<SqlToken["kind"], "space">;
  /** As written, with `HOLE` in each parameter's place. */
  readonly text: string;
  readonly parameters: readonly SqlParameter[];
  /** Whether space or a comment came before it. */
  readonly isSpaced: boolean;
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
  for (const { kind, text } of scanSql(whole, dialect)) {
    const parameters = waiting.splice(0, text.split(HOLE).length - 1);
    // MySQL reads `--x` as two signs. Side by side, they would become a comment once a space came after them.
    isSpaced ||= text.startsWith("-") && tokens.at(-1)?.text === "-";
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
