import { StepError } from "../errors.ts";
import { single } from "../values/coerce.ts";
import { Table } from "../values/table.ts";
import { fieldOf, isList, isRecord, type Value } from "../values/value.ts";

export function isMany(value: Value): boolean {
  return isList(value) ? value.length !== 1 : value instanceof Table && value.rowCount !== 1;
}

/** What the placeholder `{name}` binds where SQL wants one value. A row stands for its name. */
export function scalarOf(name: string, value: Value): string | number | boolean | null {
  const one = single(value);
  if (typeof one !== "object" || one === null) return one;
  if (one instanceof Table ? one.rowCount === 0 : isList(one) && one.length === 0) return null;
  const named = isRecord(one) ? fieldOf(one, "name") : undefined;
  if (typeof named === "string") return named;
  throw notOneValue(name);
}

export function notOneValue(name: string): StepError {
  return new StepError(
    `{${name}} holds several values. Name one, as in {${name}[0].column}, or use IN ({${name}.column}).`,
    { code: "sql_error" },
  );
}
