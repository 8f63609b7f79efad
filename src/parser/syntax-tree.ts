import type { Position } from "./diagnostic.ts";

export type BinaryOperator = "or" | "xor" | "and" | "+" | "-" | "*" | "/" | "//" | "%" | "**";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";

/** Python's functions that a value may call, with the fewest and the most arguments of each. */
export const FUNCTIONS = {
  len: [1, Infinity],
  abs: [1, 1],
  round: [1, 2],
  min: [1, Infinity],
  max: [1, Infinity],
  sum: [1, 1],
  sorted: [1, 1],
  any: [1, 1],
  all: [1, 1],
  int: [1, 1],
  float: [1, 1],
  str: [1, 1],
  bool: [1, 1],
} as const;
export type FunctionName = keyof typeof FUNCTIONS;

export function isFunctionName(name: string): name is FunctionName {
  return Object.hasOwn(FUNCTIONS, name);
}

export interface Comparison {
  readonly operator: ComparisonOperator;
  readonly operand: Expression;
}

export type Expression = { readonly at: Position } & (
  | { readonly kind: "constant"; readonly value: null | boolean | number }
  /** Escapes are decoded. Placeholders are still in the text, as they depend on what is bound. */
  | { readonly kind: "text"; readonly value: string }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "field"; readonly target: Expression; readonly name: string }
  | { readonly kind: "index"; readonly target: Expression; readonly index: Expression }
  | { readonly kind: "function"; readonly name: FunctionName; readonly items: readonly Expression[] }
  | { readonly kind: "unary"; readonly operator: "-" | "not"; readonly operand: Expression }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  /** A chain, as in `0 < X <= 5`. */
  | { readonly kind: "comparison"; readonly first: Expression; readonly rest: readonly Comparison[] }
  | {
      readonly kind: "conditional";
      readonly test: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
);

export interface Argument {
  readonly name: string;
  readonly value: Expression;
  readonly at: Position;
}

/** `VARIABLE=STEP(name=value, ...)` */
export interface Call {
  readonly kind: "call";
  readonly variable: string;
  readonly step: string;
  readonly arguments: readonly Argument[];
  readonly at: Position;
  readonly stepAt: Position;
}

/** A line with a syntax error. Its variable, if it can be made out, is kept so that later lines are not blamed. */
interface BrokenLine {
  readonly kind: "broken";
  readonly variable: string | undefined;
  readonly at: Position;
}

export type Statement = Call | BrokenLine;

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "list":
    case "function":
      return expression.items;
    case "field":
      return [expression.target];
    case "index":
      return [expression.target, expression.index];
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "comparison":
      return [expression.first, ...expression.rest.map(({ operand }) => operand)];
    case "conditional":
      return [expression.ifTrue, expression.test, expression.ifFalse];
    default:
      return [];
  }
}
