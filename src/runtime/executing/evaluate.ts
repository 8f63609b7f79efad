import { type Placeholder, splitPlaceholders } from "../../parser/strings.ts";
import type { Expression } from "../../parser/syntax-tree.ts";
import { suggest } from "../checking/suggest.ts";
import { StepError } from "../errors.ts";
import { SqlText } from "../sql.ts";
import { asTable, single } from "../values/coerce.ts";
import { ensureListSize } from "../values/size.ts";
import { Table } from "../values/table.ts";
import { fieldOf, isList, isRecord, isTruthy, numberOf, textOf, type Value } from "../values/value.ts";
import { callFunction, lengthOf } from "./functions.ts";
import { calculate, checkXorOperands, compare, describeValue, ensureLength, invalid, operandOf } from "./operators.ts";

/** The variables that one line refers to. */
export type Scope = ReadonlyMap<string, Value>;

/** Thrown on reading a field or an item of `None`, so that a missing `GPS` can be told from other faults. */
export class NoneAccess extends StepError {}

export async function evaluate(node: Expression, scope: Scope): Promise<Value> {
  switch (node.kind) {
    case "constant":
      return node.value;
    case "text":
      return interpolate(node.value, scope);
    case "name":
      return scope.get(node.name) ?? null;
    case "list": {
      const items = await Promise.all(node.items.map((item) => evaluate(item, scope)));
      ensureLength(itemCount(items));
      ensureListSize(items);
      return items;
    }
    case "field":
      return access(await evaluate(node.target, scope), node.name);
    case "index":
      return access(await evaluate(node.target, scope), single(await evaluate(node.index, scope)));
    case "function":
      return callFunction(node.name, await Promise.all(node.items.map((item) => evaluate(item, scope))));
    case "unary": {
      const operand = await evaluate(node.operand, scope);
      if (node.operator === "not") return !isTruthy(operand);
      const number = operandOf(operand);
      if (number === undefined) throw invalid(`Cannot negate ${describeValue(operand)}.`);
      return 0 - number;
    }
    case "binary": {
      const left = await evaluate(node.left, scope);
      if (node.operator === "xor") {
        const right = await evaluate(node.right, scope);
        checkXorOperands(left, right);
        return isTruthy(left) !== isTruthy(right);
      }
      if (node.operator !== "and" && node.operator !== "or") {
        return calculate(node.operator, left, await evaluate(node.right, scope));
      }
      const decided = isTruthy(left) === (node.operator === "or") ? left : await evaluate(node.right, scope);
      return typeof decided === "string" && /^(yes|no)$/i.test(decided) ? isTruthy(decided) : decided;
    }
    case "comparison": {
      let left = await evaluate(node.first, scope);
      for (const { operator, operand } of node.rest) {
        const right = await evaluate(operand, scope);
        if (!(await compare(operator, left, right))) return false;
        left = right;
      }
      return true;
    }
    case "conditional":
      return evaluate(isTruthy(await evaluate(node.test, scope)) ? node.ifTrue : node.ifFalse, scope);
  }
}

/** Counts what nested lists and their texts hold, as `[A, A]` doubles that with no copying to slow it down. */
function itemCount(value: Value): number {
  if (typeof value === "string") return value.length + 1;
  return isList(value) ? value.reduce<number>((size, item) => size + itemCount(item), 1) : 1;
}

async function access(target: Value, key: Value): Promise<Value> {
  if (target === null) throw new NoneAccess(`None has no ${describeValue(key)}.`, { code: "invalid_argument" });
  if (typeof key === "string" && numberOf(key) === undefined) return field(target, key);
  if (typeof key === "string" && (isRecord(target) || (target instanceof Table && target.indexOf(key) >= 0))) {
    return field(target, key);
  }
  const index = numberOf(key);
  if (index === undefined || !Number.isInteger(index)) throw invalid(`${describeValue(key)} is not a position.`);
  const length = lengthOf(target);
  const position = index < 0 ? length + index : index;
  if (position < 0 || position >= length)
    throw invalid(`There is no item [${index}] among ${length}; the first is [0].`);
  if (target instanceof Table) return (await target.records({ offset: position, limit: 1 }))[0] ?? null;
  if (isRecord(target)) return target;
  return (isList(target) ? target : [...String(target)])[position] ?? null;
}

async function field(target: Value, name: string): Promise<Value> {
  if (target instanceof Table) return target.column(name);
  if (isList(target)) {
    ensureLength(target.reduce<number>((rows, item) => rows + (item instanceof Table ? item.rowCount : 0), 0));
    return Promise.all(target.map((item) => field(item, name)));
  }
  const value = isRecord(target) ? fieldOf(target, name) : undefined;
  if (value !== undefined) return value;
  const hint = isRecord(target) ? suggest(name, Object.keys(target)) : undefined;
  throw invalid(`There is no field \`${name}\` in ${describeValue(target)}. ${hint ?? ""}`.trim());
}

async function resolve({ name, path }: Placeholder, scope: Scope): Promise<Value> {
  let value = scope.get(name) ?? null;
  for (const key of path) value = await access(value, key);
  return value;
}

async function interpolate(text: string, scope: Scope): Promise<string> {
  let result = "";
  for (const part of splitPlaceholders(text, (name) => scope.has(name))) {
    result += typeof part === "string" ? part : await textOf(await resolve(part, scope));
    ensureLength(result.length);
  }
  return result;
}

/** Like `evaluate`, but a string that is one placeholder and nothing else gives that value, not its text. */
export async function evaluateReference(node: Expression, scope: Scope): Promise<Value> {
  if (node.kind !== "text") return evaluate(node, scope);
  const [first, second] = splitPlaceholders(node.value, (name) => scope.has(name));
  return typeof first === "object" && second === undefined ? resolve(first, scope) : evaluate(node, scope);
}

export async function evaluateSql(text: string, scope: Scope): Promise<SqlText> {
  const parts = splitPlaceholders(text, (name) => scope.has(name)).map(async (part, index, all) => {
    if (typeof part === "string") return part;
    const [value, before] = [await resolve(part, scope), all[index - 1]];
    const isQueried = isRecord(value) && typeof before === "string" && /\b(from|join)$/i.test(before.trimEnd());
    return { name: part.source, value: isQueried ? asTable(value) : value };
  });
  return new SqlText(await Promise.all(parts));
}
