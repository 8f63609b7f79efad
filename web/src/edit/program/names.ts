import { Dot, Name, OpenParen, Text } from "../../../../src/parser/lexer.ts";
import { decodeString, encodeString } from "../../../../src/parser/strings.ts";
import { splitTemplate } from "../../../../src/parser/template.ts";
import { splice, tokensOf } from "./tokens.ts";

/** How an argument's strings are read: as text with placeholders, as wording whose placeholders are expressions, and so on. */
export type Reading = "text" | "wording" | "expression" | "raw";

type Rename = (name: string) => string;

const PLACEHOLDER = /\{\{|(?<!\\[pPNx])\{([\p{L}_][\p{L}\p{N}\p{M}_]*)((?:\.[\p{L}\p{N}\p{M}_]+|\[-?\d+\]){0,8})\}/gu;

function inPlaceholders(text: string, rename: Rename): string {
  return text.replace(PLACEHOLDER, (whole, written: string | undefined, path: string) => {
    if (written === undefined) return whole;
    const name = written.normalize("NFKC");
    const next = rename(name);
    return next === name ? whole : `{${next}${path}}`;
  });
}

function inWording(text: string, rename: Rename): string {
  let at = 0;
  const changes = splitTemplate(text).flatMap((part) => {
    if (typeof part === "string") {
      // Each brace in it stands for one or two in the text.
      for (const unit of part.split("")) at += "{}".includes(unit) && text[at + 1] === unit ? 2 : 1;
      return [];
    }
    const from = at + 1;
    at = from + part.source.length + 1;
    // What follows the colon is a format or a list of columns.
    const code = part.source.slice(0, part.source.trimEnd().length - part.format.length).replace(/:\s*$/, "");
    return part.expression ? [{ from, to: from + code.length, insert: mapNames(code, "wording", rename) }] : [];
  });
  return splice(text, ...changes);
}

function inLiteral(literal: string, change: (text: string) => string): string {
  const text = decodeString(literal);
  const next = change(text);
  if (next === text) return literal;
  if (literal.includes("\\")) return encodeString(next);
  const quotes = (literal.length - text.length) / 2;
  return literal.slice(0, quotes) + next + literal.slice(-quotes);
}

/** Passes each variable that a value's source may name through `rename`, and leaves the rest as it was written. */
export function mapNames(source: string, reading: Reading, rename: Rename): string {
  const tokens = tokensOf(source);
  const changes = tokens.flatMap(({ tokenType, image, from, to }, index) => {
    let insert = image;
    if (tokenType === Name && tokens[index - 1]?.tokenType !== Dot && tokens[index + 1]?.tokenType !== OpenParen) {
      insert = rename(image);
    } else if (tokenType === Text) {
      const own = tokens.length === 1 || reading === "wording" ? reading : "text";
      if (own === "expression") insert = inLiteral(image, (text) => mapNames(text, "text", rename));
      else if (own === "wording") insert = inLiteral(image, (text) => inWording(text, rename));
      else if (own === "text") insert = inLiteral(image, (text) => inPlaceholders(text, rename));
    }
    return insert === image ? [] : [{ from, to, insert }];
  });
  return splice(source, ...changes);
}

export function namesIn(source: string, reading: Reading): string[] {
  const names = new Set<string>();
  mapNames(source, reading, (name) => {
    names.add(name);
    return name;
  });
  return [...names];
}

/** Whether SQL or Python seems to name a variable. The editor does not parse those, so it never rewrites them. */
export function isNamedInCode(code: string, name: string): boolean {
  const word = `${name}(?![\\p{L}\\p{N}_])`;
  return (
    new RegExp(`(?<![\\p{L}\\p{N}_{.])${word}`, "u").test(code) ||
    new RegExp(`\\b(?:from|join)\\s+"?${word}`, "iu").test(code)
  );
}

export function isName(text: string): boolean {
  const [token, second] = tokensOf(text);
  return token?.tokenType === Name && token.image === text && !second && text !== "len";
}
