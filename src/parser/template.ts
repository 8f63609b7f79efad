import { parseExpression } from "./parse.ts";
import type { Expression } from "./syntax-tree.ts";

/** A placeholder in text for people. As in Python's f-strings, it is any expression, and a format may follow a colon. */
export interface Field {
  /** As written, without the braces. */
  readonly source: string;
  /** Missing when the source does not parse. */
  readonly expression: Expression | undefined;
  readonly format: string;
}

/** Splits text at its placeholders. `{{` and `}}` are braces. */
export function splitTemplate(text: string): (string | Field)[] {
  const parts: (string | Field)[] = [];
  let literal = "";
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const isDoubled = "{}".includes(character) && text[at + 1] === character;
    if (character !== "{" || isDoubled) {
      literal += character;
      if (isDoubled) at++;
      continue;
    }
    const { end, colon = end } = fieldAt(text, at);
    const parsed = end < text.length ? parseExpression(text.slice(at + 1, colon)) : undefined;
    const expression = parsed && "node" in parsed ? parsed.node : undefined;
    parts.push(literal, { source: text.slice(at + 1, end), expression, format: text.slice(colon + 1, end).trim() });
    literal = "";
    at = end;
  }
  return [...parts, literal].filter((part) => part !== "");
}

function fieldAt(text: string, start: number): { end: number; colon?: number } {
  let quote = "";
  let depth = 0;
  let colon: number | undefined;
  for (let at = start + 1; at < text.length; at++) {
    const character = text.charAt(at);
    if (quote) {
      if (character === "\\") at++;
      else if (character === quote) quote = "";
    } else if ("'\"".includes(character)) quote = character;
    else if (character === "}" && depth === 0) return { end: at, colon };
    else if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    else if (character === ":" && depth === 0) colon ??= at;
  }
  return { end: text.length };
}

/** The operands of an expression that may end up in the text: a condition's branches, and each side of `+` and `or`. */
export function spokenParts(node: Expression): readonly Expression[] {
  if (node.kind === "conditional") return [node.ifTrue, node.ifFalse];
  return node.kind === "binary" && (node.operator === "+" || node.operator === "or") ? [node.left, node.right] : [];
}

/** Every placeholder in an expression's texts, however deep. */
export function fieldsIn(node: Expression): Field[] {
  if (node.kind !== "text") return spokenParts(node).flatMap(fieldsIn);
  return splitTemplate(node.value).flatMap((part) =>
    typeof part === "string" ? [] : [part, ...(part.expression ? fieldsIn(part.expression) : [])],
  );
}

/** Python's `.1f`, `,` and `.1%`, `short`, a currency's code, or a part of a time. Any other format is a list of columns. */
export const FORMAT =
  /^(?:(?<sign>\+)?,?(?:\.(?<decimals>\d))?(?<type>[df%]|short)?|(?<currency>[A-Z]{3})|(?<time>time|date))$/;

export function columnsIn(format: string): string[] {
  return format.split(/[,、]/).flatMap((name) => name.trim() || []);
}
