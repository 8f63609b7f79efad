import type { StepError } from "../runtime/errors.ts";
import { single } from "../runtime/values/coerce.ts";
import { Table } from "../runtime/values/table.ts";
import { fieldOf, isList, isRecord, type Value } from "../runtime/values/value.ts";
import type { Scalar } from "./dialects.ts";
import { sqlFault } from "./faults.ts";

export const DIGITS_IN_A_DOUBLE = 15;

/** A number where a double holds it exactly, and else the text. */
export function exactNumber(text: string): number | string {
  const number = Number(text);
  if (/^-?\d+(\.0*)?$/.test(text)) return Number.isSafeInteger(number) ? number : text.replace(/\.0*$/, "");
  const digits = text.replace(/0+$/, "").replace(/\D/g, "").replace(/^0+/, "");
  return digits.length <= DIGITS_IN_A_DOUBLE || String(number) === text || /e/i.test(text) ? number : text;
}

export function isMany(value: Value): boolean {
  return isList(value) ? value.length !== 1 : value instanceof Table && value.rowCount !== 1;
}

/** What the placeholder `{name}` binds where SQL wants one value. A row stands for its name. */
export function scalarOf(name: string, value: Value): Scalar {
  const one = single(value);
  if (typeof one !== "object" || one === null) return one;
  if (one instanceof Table ? one.rowCount === 0 : isList(one) && one.length === 0) return null;
  const named = isRecord(one) ? fieldOf(one, "name") : undefined;
  if (typeof named === "string") return named;
  throw notOneValue(name);
}

export function notOneValue(name: string): StepError {
  return sqlFault(`{${name}} holds several values. Name one, as in {${name}[0].column}, or use IN ({${name}.column}).`);
}
