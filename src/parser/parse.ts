import { type IToken, tokenMatcher } from "chevrotain";
import type { Diagnostic } from "./diagnostic.ts";
import { positionOf, StatementParser } from "./grammar.ts";
import * as t from "./lexer.ts";
import { syntaxHint } from "./syntax-errors.ts";
import type { Expression, Statement } from "./syntax-tree.ts";
import { isFunctionName } from "./syntax-tree.ts";

export const MAX_PROGRAM_CHARACTERS = 200_000;
/** These two bound the depth of a syntax tree, and so of every walk over it. */
export const MAX_NESTING = 24;
export const MAX_OPERATORS = 120;

export interface ParsedProgram {
  readonly statements: readonly Statement[];
  readonly diagnostics: readonly Diagnostic[];
}

type Parsed<Node> = { readonly node: Node } | { readonly fault: Diagnostic };

// Building the parser analyses the grammar, so one is kept. It holds nothing from one call to the next.
let parser: StatementParser | undefined;

/** Reads a program. It never throws: a line with an error is reported, and reading resumes at the next one. */
export function parseProgram(text: string): ParsedProgram {
  if (text.length > MAX_PROGRAM_CHARACTERS) {
    const message = `The program is longer than ${MAX_PROGRAM_CHARACTERS} characters.`;
    return { statements: [], diagnostics: [{ code: "syntax", message, line: 1, column: 1 }] };
  }
  const statements: Statement[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const tokens of splitStatements(t.tokenize(text))) {
    const [first, second] = tokens;
    if (!first) continue;
    const parsed = parseWith(tokens, (reader) => reader.call(), true);
    if ("node" in parsed) {
      statements.push(parsed.node);
    } else {
      const variable = first.tokenType === t.Name && second?.tokenType === t.Assign ? first.image : undefined;
      statements.push({ kind: "broken", variable, at: positionOf(first) });
      diagnostics.push(parsed.fault);
    }
  }
  return { statements, diagnostics };
}

/** Reads the text of one expression. Positions count within that text. */
export function parseExpression(text: string): Parsed<Expression> {
  const tokens = t.tokenize(text).filter((token) => token.tokenType !== t.Newline);
  return parseWith(tokens, (reader) => reader.expression(), false);
}

function parseWith<Node>(
  tokens: IToken[],
  rule: (parser: StatementParser) => Node,
  isStatement: boolean,
): Parsed<Node> {
  const excess = findExcess(tokens);
  if (excess) return { fault: excess };
  parser ??= new StatementParser();
  parser.input = tokens;
  const node = rule(parser);
  const [error] = parser.errors;
  if (!error) return { node };
  const index = tokens.indexOf(error.token);
  const last = tokens.at(-1);
  const end = last ? { line: last.startLine ?? 1, column: (last.startColumn ?? 1) + last.image.length } : undefined;
  const at = index >= 0 ? positionOf(error.token) : (end ?? { line: 1, column: 1 });
  const hint = syntaxHint(tokens, index >= 0 ? index : tokens.length, isStatement);
  return { fault: { code: "syntax", message: error.message, ...at, ...(hint && { hint }) } };
}

function nestingChange({ tokenType }: IToken): number {
  if (tokenType === t.OpenParen || tokenType === t.OpenBracket || tokenType === t.OpenBrace) return 1;
  return tokenType === t.CloseParen || tokenType === t.CloseBracket || tokenType === t.CloseBrace ? -1 : 0;
}

/** A call may continue over several lines, but a bracket left open does not swallow the calls after it. */
function splitStatements(tokens: readonly IToken[]): IToken[][] {
  let current: IToken[] = [];
  const statements = [current];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    const isBreak = token.tokenType === t.Newline;
    const ends = isBreak ? depth <= 0 || startsCall(tokens, index + 1) : depth <= 0 && token.tokenType === t.Semicolon;
    if (ends) {
      current = [];
      statements.push(current);
      depth = 0;
    } else if (!isBreak) {
      depth += nestingChange(token);
      current.push(token);
    }
  }
  return statements;
}

function startsCall(tokens: readonly IToken[], start: number): boolean {
  const shape = [t.Name, t.Assign, t.Name, t.OpenParen];
  return (
    shape.every((type, offset) => tokens[start + offset]?.tokenType === type) &&
    !isFunctionName(tokens[start + 2]?.image ?? "")
  );
}

/** Operators are counted along the path into the brackets, so a long list of negative numbers is no excess. */
function findExcess(tokens: readonly IToken[]): Diagnostic | undefined {
  const enclosing: number[] = [];
  let operators = 0;
  for (const token of tokens) {
    const change = nestingChange(token);
    if (tokenMatcher(token, t.Operator) || token.tokenType === t.OpenBracket) operators++;
    if (change > 0) enclosing.push(operators);
    else if (change < 0) operators = enclosing.pop() ?? operators;
    else if (token.tokenType === t.Comma) operators = enclosing.at(-1) ?? 0;

    let message: string | undefined;
    if (enclosing.length > MAX_NESTING) message = `Brackets are nested more than ${MAX_NESTING} deep.`;
    else if (operators > MAX_OPERATORS) message = `A value has more than ${MAX_OPERATORS} operators.`;
    else if (token.tokenType === t.NumberLiteral && Number(token.image) === Infinity)
      message = "The number is too large.";
    // Normalising turns ½ into 1⁄2, which could not be printed and read again.
    else if (token.tokenType === t.Name && !/^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u.test(token.image))
      message = "A name may have only letters, digits and _.";
    if (message) return { code: "syntax", message, ...positionOf(token) };
  }
  return undefined;
}
