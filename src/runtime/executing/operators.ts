import type { BinaryOperator, ComparisonOperator } from "../../parser/syntax-tree.ts";
import { withoutNoise } from "../../text/amount.ts";
import { decimalResult } from "../../text/decimals.ts";
import { foldCase } from "../../text/fold.ts";
import { StepError } from "../errors.ts";
import { single } from "../values/coerce.ts";
import { ensureListSize } from "../values/size.ts";
import { Table } from "../values/table.ts";
import { booleanOf, fieldOf, isList, isRecord, numberOf, typeOfValue, type Value } from "../values/value.ts";

export type ArithmeticOperator = Exclude<BinaryOperator, "and" | "or" | "xor">;

/** A few lines that each double a value would otherwise fill the memory. */
const MAX_LENGTH = 1_000_000;
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:\d\d)$/;

export function invalid(message: string): StepError {
  return new StepError(message, { code: "invalid_argument" });
}

export function ensureLength(length: number): void {
  if (length > MAX_LENGTH)
    throw new StepError(`A text or list grew past ${MAX_LENGTH} items.`, { code: "budget_exceeded" });
}

export function describeValue(value: Value): string {
  if (value === null) return "None";
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  return typeof value === "object" ? `a ${typeOfValue(value)}` : String(value);
}

/** As in Python, true and false count as 1 and 0, so that `{A} + {B}` counts the yeses. */
export function operandOf(value: Value): number | undefined {
  const one = single(value);
  const truth = booleanOf(one);
  return truth === undefined ? numberOf(one) : Number(truth);
}

const ARITHMETIC: Readonly<Record<ArithmeticOperator, (left: number, right: number) => number>> = {
  "+": (left, right) => decimalResult("+", left, right),
  "-": (left, right) => decimalResult("-", left, right),
  "*": (left, right) => decimalResult("*", left, right),
  "/": (left, right) => left / right,
  "//": (left, right) => Math.floor(left / right),
  "%": (left, right) => left - right * Math.floor(left / right),
  "**": (left, right) => left ** right,
};

/** Integers past 2^53 travel as text, and must not be rounded to a double. */
export function isLong(value: Value): value is string {
  return typeof value === "string" && /^-?\d{16,400}$/.test(value);
}

function exactly(operator: ArithmeticOperator, left: Value, right: Value): number | string | undefined {
  if (!(isLong(left) || isLong(right)) || !"+-*".includes(operator)) return undefined;
  const [a, b] = [left, right].map((value) =>
    isLong(value) || Number.isSafeInteger(value) ? BigInt(String(value)) : undefined,
  );
  if (a === undefined || b === undefined) return undefined;
  const result = operator === "+" ? a + b : operator === "-" ? a - b : a * b;
  return Number.isSafeInteger(Number(result)) ? Number(result) : String(result);
}

/** Whoever writes `2 ^ 3` means a power, and False would be a wrong answer. */
export function checkXorOperands(left: Value, right: Value): void {
  const [a, b] = [operandOf(left), operandOf(right)];
  if (a !== undefined && b !== undefined && [a, b].some((operand) => operand !== 0 && operand !== 1))
    throw invalid(`\`xor\` and \`^\` take true or false, not ${a} and ${b}. A power is written with \`**\`.`);
}

export function calculate(operator: ArithmeticOperator, left: Value, right: Value): Value {
  const exact = exactly(operator, single(left), single(right));
  if (exact !== undefined) return exact;
  const [a, b] = [operandOf(left), operandOf(right)];
  if (a !== undefined && b !== undefined) {
    const result = ARITHMETIC[operator](a, b);
    if (Number.isFinite(result)) return result + 0;
    throw invalid(b === 0 ? "Division by zero." : `${a} ${operator} ${b} is not a finite number.`);
  }
  if (operator === "+" && isList(left) && isList(right)) {
    ensureLength(left.length + right.length);
    const joined = [...left, ...right];
    ensureListSize(joined);
    return joined;
  }
  const texts = [single(left), single(right)];
  if (operator === "+" && texts.every((part) => typeof part === "string" || typeof part === "number")) {
    const joined = texts.join("");
    ensureLength(joined.length);
    return joined;
  }
  throw invalid(`Cannot calculate ${describeValue(left)} ${operator} ${describeValue(right)}.`);
}

function difference(left: Value, right: Value): number | undefined {
  if (isLong(left) && isLong(right)) return Number(BigInt(left) - BigInt(right));
  const [a, b] = [operandOf(left), operandOf(right)];
  if (a !== undefined && b !== undefined) return withoutNoise(a) - withoutNoise(b);
  if (typeof left !== "string" || typeof right !== "string") return undefined;
  const apart = INSTANT.test(left) && INSTANT.test(right) ? Date.parse(left) - Date.parse(right) : Number.NaN;
  if (!Number.isNaN(apart)) return apart;
  const [first, second] = [foldCase(left), foldCase(right)];
  return first === second ? 0 : first < second ? -1 : 1;
}

function equals(left: Value, right: Value): boolean {
  if (isList(left) && isList(right)) {
    return left.length === right.length && left.every((item, index) => equals(item, right[index] ?? null));
  }
  const [a, b] = [single(left), single(right)];
  if (isRecord(a) && isRecord(b)) {
    const keys = Object.keys(a);
    return (
      keys.length === Object.keys(b).length && keys.every((key) => equals(a[key] ?? null, fieldOf(b, key) ?? null))
    );
  }
  return a === b || difference(a, b) === 0;
}

async function contains(container: Value, item: Value): Promise<boolean> {
  if (container === null) return false;
  if (container instanceof Table) return (await container.rows()).some((row) => row.some((cell) => equals(cell, item)));
  if (isList(container)) return container.some((member) => equals(member, item));
  const part = single(item);
  if (typeof part === "string" || typeof part === "number") {
    if (typeof container === "string") return foldCase(container).includes(foldCase(String(part)));
    if (isRecord(container)) return fieldOf(container, String(part)) !== undefined;
  }
  throw invalid(`Cannot look for ${describeValue(item)} in ${describeValue(container)}.`);
}

export function orderOf(left: Value, right: Value): number {
  const order = difference(single(left), single(right));
  if (order === undefined) throw invalid(`Cannot compare ${describeValue(left)} with ${describeValue(right)}.`);
  return order;
}

export async function compare(operator: ComparisonOperator, left: Value, right: Value): Promise<boolean> {
  if (operator === "in" || operator === "not in") return (await contains(right, left)) === (operator === "in");
  if (operator === "==" || operator === "!=") return equals(left, right) === (operator === "==");
  const order = orderOf(left, right);
  if (operator === "<") return order < 0;
  if (operator === "<=") return order <= 0;
  return operator === ">" ? order > 0 : order >= 0;
}
