import type { Diagnostic, Position } from "../../parser/diagnostic.ts";
import { parseExpression } from "../../parser/parse.ts";
import { type Argument, childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import { messageOf } from "../errors.ts";
import type { Parameter, Shape } from "../steps/signature.ts";
import { coerce, describeMismatch } from "../values/coerce.ts";
import { coordinatesOf } from "../values/place.ts";
import { typeOfValue, type Value, type ValueType } from "../values/value.ts";
import { checkWording } from "./check-wording.ts";
import { type Inference, type Known, literalOf } from "./known.ts";

export interface CheckedArgument {
  /** Missing for `only_if`. */
  readonly parameter: Parameter | undefined;
  /** For an expression written in quotes, what the quotes hold. */
  readonly expression: Expression;
  readonly known: Known;
  readonly literal: Value | undefined;
}

type Report = (fault: Diagnostic) => void;

/** Types that can never be brought to an argument's kind. Others may be, and are checked when the line runs. */
const NEVER: Readonly<Partial<Record<Shape["kind"], readonly ValueType[]>>> = {
  table: ["text", "number", "boolean"],
  place: ["number", "boolean"],
  places: ["number", "boolean"],
  number: ["boolean", "record"],
  boolean: ["number", "record"],
  text: ["boolean"],
};

export function checkArgument(
  argument: Argument,
  parameter: Parameter | undefined,
  inference: Inference,
  isBound: (name: string) => boolean,
  report: Report,
): CheckedArgument {
  const { name } = argument;
  const kind = parameter?.kind ?? "expression";
  const value = kind === "place" || kind === "places" ? withoutQuotes(argument.value, isBound) : argument.value;
  if (kind === "raw" && value.kind === "text") {
    return { parameter, expression: value, known: { type: "text" }, literal: value.value };
  }
  if (kind === "wording") {
    checkWording(value, inference, report);
    return { parameter, expression: value, known: {}, literal: value.kind === "constant" ? value.value : undefined };
  }
  const expression = kind === "expression" && value.kind === "text" ? unquote(value.value, value.at, report) : value;
  const known = inference.infer(expression);
  const literal = literalOf(expression, isBound);

  const wrong = (message: string, hint?: string): void => report({ code: "wrong_type", message, hint, ...value.at });
  if (!parameter || kind === "expression" || kind === "any") {
    // Any value will do.
  } else if (literal === null) {
    if (parameter.required) report({ code: "missing_argument", message: `\`${name}\` cannot be None.`, ...value.at });
  } else if (kind === "sql" || kind === "sql_list") {
    const pieces = kind === "sql_list" && value.kind === "list" ? value.items : [value];
    if (pieces.length === 0 || pieces.some((piece) => piece.kind !== "text")) {
      wrong(`\`${name}\` must be SQL written in quotes.`, "Refer to a variable inside it as {NAME}.");
    }
  } else if (known.type && NEVER[kind]?.includes(known.type)) {
    const quotedName = typeof literal === "string" && isBound(literal);
    wrong(describeMismatch(name, parameter), quotedName ? `Write ${literal} without quotes.` : undefined);
  } else if (literal !== undefined) {
    const fault = literalFault(literal, parameter);
    if (fault) wrong(fault);
  }
  return { parameter, expression, known, literal };
}

const HERE = /^(gps|here|(my |current |my current )(location|position)|現在地|現在位置|ここ)$/i;

/** Where a place is wanted, these words can only mean the variables, never a place of that name. */
function withoutQuotes(node: Expression, isBound: (name: string) => boolean): Expression {
  if (node.kind === "list") return { ...node, items: node.items.map((item) => withoutQuotes(item, isBound)) };
  if (node.kind !== "text") return node;
  const name = HERE.test(node.value.trim()) ? "GPS" : node.value;
  return (name === "GPS" || name === "PREVIOUS") && isBound(name) ? { kind: "name", name, at: node.at } : node;
}

function literalFault(literal: Value, parameter: Parameter): string | undefined {
  if (parameter.kind === "place" || parameter.kind === "places") {
    try {
      if (typeOfValue(literal) === "text") coordinatesOf(literal);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
  const parsed = parameter.schema.safeParse(coerce(literal, parameter));
  return parsed.success ? undefined : describeMismatch(parameter.name, parameter, parsed.error.issues[0]);
}

/** Parses an expression written in quotes, with positions that point into the program. */
function unquote(text: string, quote: Position, report: Report): Expression {
  const shift = ({ line, column }: Position): Position =>
    line === 1 ? { line: quote.line, column: quote.column + column } : quote;
  const parsed = parseExpression(text);
  if ("fault" in parsed) {
    report({ ...parsed.fault, ...shift(parsed.fault) });
    return { kind: "constant", value: null, at: quote };
  }
  const moved = new Set<Position>();
  const move = (node: Expression): void => {
    // Parents share their first child's position.
    if (!moved.has(node.at)) moved.add(Object.assign(node.at, shift(node.at)));
    childrenOf(node).forEach(move);
  };
  move(parsed.node);
  return parsed.node;
}
