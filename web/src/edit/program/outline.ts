import type { StepInfo } from "stepline/client";
import type { Position } from "../../../../src/parser/diagnostic.ts";
import { CloseParen, Comma, Newline, Semicolon } from "../../../../src/parser/lexer.ts";
import { parseProgram } from "../../../../src/parser/parse.ts";
import type { Expression } from "../../../../src/parser/syntax-tree.ts";
import { SLOTS } from "../../../../src/runtime/executing/start-variables.ts";
import { isNamedInCode, namesIn, type Reading } from "./names.ts";
import { type Span, type Token, tokensOf } from "./tokens.ts";

export const CONDITION = "only_if";
export const START_VARIABLES: readonly string[] = ["GPS", "NOW", "QUESTION", "PREVIOUS", ...SLOTS];

export type Catalogue = ReadonlyMap<string, StepInfo>;

export interface Use {
  readonly name: string;
  /** The index of the line that set it. Absent for a variable that the program starts with. */
  readonly origin: number | undefined;
  /** Named by SQL or Python rather than by the program's own syntax. */
  readonly inCode?: boolean;
}

export interface WrittenArgument extends Span {
  readonly name: string;
  readonly value: Expression;
  /** The value as it is written, ending at `to`. */
  readonly source: string;
  readonly reading: Reading;
  readonly uses: readonly Use[];
}

export interface Line extends Span {
  readonly index: number;
  readonly at: Position;
  readonly variable: string;
  readonly variableEnd: number;
  /** Absent when the line has a syntax error. */
  readonly step: string | undefined;
  readonly arguments: readonly WrittenArgument[];
  /** The offset of the closing bracket. */
  readonly close: number;
}

/** A program's lines, with where each part is written and what it refers to. It is remade from the text, never edited. */
export interface Outline {
  readonly text: string;
  readonly catalogue: Catalogue;
  readonly lines: readonly Line[];
}

function readingOf(name: string, declared: Declared | undefined): Reading {
  if (declared?.raw) return "raw";
  if (declared?.wording) return "wording";
  return name === CONDITION || declared?.type === "expression" ? "expression" : "text";
}

/** The variables that a line sets. */
export function boundBy({ variable, step, arguments: given }: Line): string[] {
  const slots = step === "PARSE_REQUEST" ? given.map(({ name }) => name.toUpperCase()) : [];
  return [variable, ...SLOTS.filter((slot) => slots.includes(slot))].filter(Boolean);
}

function usesOf(source: string, reading: Reading, isCode: boolean, scope: Map<string, number>): Use[] {
  const uses: Use[] = namesIn(source, reading).map((used) => ({ name: used, origin: scope.get(used) }));
  if (!isCode) return uses;
  const code = source.replace(/\\[nrt]/g, " ");
  const named = [...scope].filter(([variable]) => isNamedInCode(code, variable));
  return [...uses, ...named.map(([variable, origin]) => ({ name: variable, origin, inCode: true }))];
}

export function outlineOf(text: string, catalogue: Catalogue): Outline {
  const { statements } = parseProgram(text);
  const tokens = statements.length > 0 ? tokensOf(text).filter(({ tokenType }) => tokenType !== Newline) : [];
  const indexes = new Map(tokens.map((token, index) => [`${token.startLine}:${token.startColumn}`, index]));
  const indexAt = (at?: Position): number => (at && indexes.get(`${at.line}:${at.column}`)) ?? tokens.length;
  const between = (start: Position, next?: Position): Token[] => tokens.slice(indexAt(start), indexAt(next));
  const scope = new Map<string, number>();

  const lines = statements.map((statement, index): Line => {
    const own = between(statement.at, statements[index + 1]?.at);
    const call = statement.kind === "call" ? statement : undefined;
    const close = own.findLast(({ tokenType }) => tokenType === CloseParen)?.from ?? 0;
    const written = call?.arguments.map(({ name, value, at }, position): WrittenArgument => {
      const parts = between(at, call.arguments[position + 1]?.at ?? statements[index + 1]?.at);
      const to = parts.findLast(({ from, tokenType }) => from < close && tokenType !== Comma)?.to ?? close;
      const source = text.slice(parts[2]?.from, to);
      const declared = catalogue.get(call.step)?.arguments.find((each) => each.name === name);
      const reading = readingOf(name, declared);
      // SQL that runs in a source names that source's tables.
      const isCode = declared?.code === true && !call.arguments.some((other) => other.name === "source");
      const uses = usesOf(source, reading, isCode, scope);
      return { name, value, from: parts[0]?.from ?? to, to, source, reading, uses };
    });
    const line = {
      index,
      at: statement.at,
      from: own[0]?.from ?? 0,
      to: own.findLast(({ tokenType }) => tokenType !== Semicolon)?.to ?? 0,
      variable: statement.variable ?? "",
      variableEnd: own[0]?.to ?? 0,
      step: call?.step,
      arguments: written ?? [],
      close,
    };
    for (const name of boundBy(line)) scope.set(name, index);
    return line;
  });
  return { text, catalogue, lines };
}

export const usesIn = (line: Line): Use[] => line.arguments.flatMap(({ uses }) => uses);

/** The line that a position, such as a diagnostic's, falls in. */
export function lineAt({ lines }: Outline, { line, column }: Position): Line | undefined {
  return lines.findLast(({ at }) => at.line < line || (at.line === line && at.column <= column));
}

export type Declared = StepInfo["arguments"][number];

/** Every argument that a line may have: its step's, any others that it has anyway, and its condition. */
export function argumentsOf({ catalogue }: Outline, line: Line): Declared[] {
  if (line.step === undefined) return [];
  const declared = catalogue.get(line.step)?.arguments ?? [];
  const others = new Set(line.arguments.map(({ name }) => name));
  for (const name of [CONDITION, ...declared.map((argument) => argument.name)]) others.delete(name);
  return [
    ...declared,
    ...[...others].map((name) => ({ name, type: "any", required: false })),
    { name: CONDITION, type: "expression", required: false },
  ];
}
