import { quoteText } from "../../sql/dialects.ts";
import { isWord, joinTokens, nameOf, type Token, tokenize, unquote } from "../../sql/lexer.ts";
import { foldCase } from "../../text/fold.ts";

/** A column that SQL compares with a fixed text. Names are as the SQL spells them, with any quotes. */
export interface Comparison {
  readonly qualifier: string | undefined;
  readonly column: string;
  readonly text: string;
  /** A condition on the bare column that holds where this comparison does. */
  readonly condition: string;
  readonly isPattern: boolean;
}

export interface NamedTable {
  readonly name: string;
  readonly alias: string | undefined;
}

export function unquoted(name: string): string {
  return /^["`[]/.test(name) ? unquote(name) : name;
}

export function isSameName(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && foldCase(unquoted(a)) === foldCase(unquoted(b));
}

/** A table's name without its catalog and schema. */
export function lastPart(name: string): string | undefined {
  return nameOf(tokenize(name).at(-1))?.split(".").at(-1);
}

/**
 * The `=`, `LIKE` and `IN` tests of a column against text. Anything more elaborate is passed over. With `namesAreText`,
 * a compared `"Tokyo"` is a text and not a name.
 */
export function comparisonsIn(tokens: readonly Token[], namesAreText: boolean): Comparison[] {
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  const isText = (index: number): boolean =>
    /^['"]/.test(textAt(index)) && (tokens[index]?.kind === "string" || (namesAreText && textAt(index + 1) !== "."));
  const callBefore = (index: number, ...names: string[]): string | undefined =>
    textAt(index - 1) === "(" && isWord(tokens[index - 2], ...names) ? textAt(index - 2) : undefined;
  const called = (call: string | undefined, sql: string): string => (call ? `${call}(${sql})` : sql);

  /** The positions of the texts that the operator at a position compares with. */
  function operands(at: number): number[] {
    if (isWord(tokens[at], "in") && textAt(at + 1) === "(") {
      const items = [at + 2];
      for (let comma = at + 3; textAt(comma) === ","; comma += 2) items.push(comma + 1);
      return items.every(isText) && textAt(at + 1 + 2 * items.length) === ")" ? items : [];
    }
    if (!/^(=|i?like)$/i.test(textAt(at))) return [];
    const start = at + (textAt(at + 1) === "=" ? 2 : 1);
    if (callBefore(start + 2, "lower", "upper"))
      return isText(start + 2) && textAt(start + 3) === ")" ? [start + 2] : [];
    return isText(start) && textAt(start + 1) !== "||" ? [start] : [];
  }

  return tokens.flatMap((token, index) => {
    if (nameOf(token) === undefined || isWord(token, "not") || textAt(index + 1) === ".") return [];
    let first = index;
    while (textAt(first - 1) === ".") first -= 2;
    const at = index + (textAt(index + 1) === ")" ? 2 : 1);
    const isPattern = isWord(tokens[at], "like", "ilike");
    const test = `${called(callBefore(first, "lower", "upper", "trim"), token.text)} ${isPattern ? textAt(at) : "="}`;
    const qualifier = first < index ? textAt(index - 2) : undefined;
    return operands(at).flatMap((operand) => {
      const text = unquote(textAt(operand));
      const condition = `${test} ${called(callBefore(operand, "lower", "upper"), quoteText(text))}`;
      // A placeholder's value came from the data, not from the model. Dialects differ on what a backslash means.
      const isFixed = /[\p{L}\p{N}]/u.test(text) && !/[{\\]/.test(text);
      return isFixed ? { qualifier, column: token.text, text, condition, isPattern } : [];
    });
  });
}

/** The stored tables after `FROM` and `JOIN`. An alias may be a keyword, which no column is ever qualified with. */
export function tablesIn(tokens: readonly Token[]): NamedTable[] {
  const nameAt = (index: number): string | undefined => nameOf(tokens[index]) && tokens[index]?.text;
  const defined = tokens.filter((_, index) => isWord(tokens[index + 1], "as") && tokens[index + 2]?.text === "(");
  function listFrom(start: number): NamedTable[] {
    if (!nameAt(start)) return [];
    let end = start + 1;
    while (tokens[end]?.text === "." && nameAt(end + 1)) end += 2;
    const name = String(joinTokens(tokens.slice(start, end))).trim();
    if (isWord(tokens[end], "as")) end++;
    const alias = isWord(tokens[end], "join") ? undefined : nameAt(end);
    if (alias) end++;
    return [{ name, alias }, ...(tokens[end]?.text === "," ? listFrom(end + 1) : [])];
  }
  return tokens
    .flatMap((token, index) => (isWord(token, "from", "join") ? listFrom(index + 1) : []))
    .filter(({ name }) => !defined.some(({ text }) => isSameName(text, name)));
}
