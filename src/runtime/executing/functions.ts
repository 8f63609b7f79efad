import type { FunctionName } from "../../parser/syntax-tree.ts";
import { withoutNoise } from "../../text/amount.ts";
import { single } from "../values/coerce.ts";
import { Table } from "../values/table.ts";
import { isList, isRecord, isTruthy, textOf, type Value } from "../values/value.ts";
import { calculate, describeValue, ensureLength, invalid, isLong, operandOf, orderOf } from "./operators.ts";

export function lengthOf(value: Value): number {
  if (value === null) return 0;
  if (value instanceof Table) return value.rowCount;
  if (typeof value === "string") return [...value].length;
  if (isList(value)) return value.length;
  if (isRecord(value)) return 1;
  throw invalid(`${describeValue(value)} has no length.`);
}

/** Python's functions. As in SQL, those over a column pass over its blanks. */
export async function callFunction(name: FunctionName, values: readonly Value[]): Promise<Value> {
  const [first = null, second = null] = values;
  const whole = values.length > 1 ? values : first;
  const number = (value: Value): number => {
    const operand = operandOf(value);
    if (operand === undefined) throw invalid(`${name}() takes a number, not ${describeValue(value)}.`);
    return operand;
  };
  const items = async (): Promise<Value[]> => {
    const list = whole instanceof Table && whole.columns.length === 1 ? (await whole.rows()).flat() : whole;
    if (!isList(list)) throw invalid(`${name}() takes a list or one column, not ${describeValue(list)}.`);
    return list.map(single);
  };
  const filled = async (): Promise<Value[]> => (await items()).filter((item) => item !== null);
  const one = single(first);
  switch (name) {
    case "len":
      return lengthOf(whole);
    case "abs":
      return isLong(one) ? one.replace("-", "") : Math.abs(number(first));
    case "round":
      return isLong(one) && second === null ? one : round(number(first), number(second ?? 0));
    case "int":
      return isLong(one) ? one : Math.trunc(number(first)) + 0;
    case "float":
      return number(first);
    case "bool":
      return isTruthy(first);
    case "str": {
      const text = await textOf(first);
      ensureLength(text.length);
      return text;
    }
    case "min":
    case "max": {
      const [sign, all] = [name === "min" ? -1 : 1, await filled()];
      return all.reduce((best, item) => (sign * orderOf(item, best) > 0 ? item : best), all[0] ?? null);
    }
    case "sum": {
      const terms = (await filled()).map((item) => (isLong(item) ? item : number(item)));
      const total = terms.reduce<Value>((sum, term) => calculate("+", sum, term), 0);
      return typeof total === "number" ? withoutNoise(total) : total;
    }
    case "sorted":
      return (await filled()).sort(orderOf);
    case "any":
      return (await items()).some(isTruthy);
    case "all":
      return (await items()).every(isTruthy);
  }
}

/** A half goes to the even side. Only an odd multiple of 2^-(digits + 1) is exactly a half in binary. */
function round(value: number, digits: number): number {
  if (!Number.isInteger(digits) || Math.abs(digits) > 100) throw invalid(`round() cannot keep ${digits} digits.`);
  if (digits < 0) return round(value / 10 ** -digits, 0) * 10 ** -digits;
  const isHalf = Math.abs((value * 2 ** (digits + 1)) % 2) === 1;
  return (isHalf ? (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits : Number(value.toFixed(digits))) + 0;
}
