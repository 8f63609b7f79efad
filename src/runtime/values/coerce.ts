import type { z } from "zod";
import { readAmount, withoutNoise } from "../../text/amount.ts";
import { foldCase } from "../../text/fold.ts";
import { type Shape, shapeOf } from "../steps/signature.ts";
import { Table } from "./table.ts";
import { booleanOf, fieldOf, isList, isRecord, numberOf, unwrap, type Value } from "./value.ts";

/** Brings a value as near to a shape as its meaning allows. The schema has the last word. */
export function coerce(value: Value, shape: Shape & { readonly name?: string }): Value {
  switch (shape.kind) {
    case "number":
      return numberOf(single(value)) ?? quantityOf(single(value), shape.name ?? "") ?? value;
    case "boolean":
      return booleanOf(single(value)) ?? value;
    case "text":
    case "raw":
      return asText(value);
    case "choice": {
      const text = asText(value);
      const wanted = typeof text === "string" ? text.trim().toLowerCase() : undefined;
      return shape.choices?.find((choice) => choice.toLowerCase() === wanted) ?? value;
    }
    case "list": {
      const element = shapeOf((shape.inner as z.ZodArray<z.ZodType>).element);
      return (isList(value) ? value : [value]).map((item) => coerce(item, element));
    }
    case "table":
      return asTable(value);
    case "other":
      return shape.inner.def.type === "union" ? asOneOf(value, shape.inner as z.ZodUnion<z.ZodType[]>) : value;
    default:
      return value;
  }
}

/** `TABLE.column` of a one-row table is a list of one, which a step wanting one thing takes as that thing. */
export function single(value: Value): Value {
  return isList(value) && value.length === 1 ? (value[0] ?? null) : unwrap(value);
}

/** The units that an argument takes, by its name, each with its size in the argument's own unit. */
const UNITS: readonly [name: RegExp, units: Readonly<Record<string, number>>][] = [
  [/_m$/, { m: 1, metre: 1, meter: 1, メートル: 1, km: 1000, キロ: 1000, mile: 1609.344 }],
  [/(^|_)minutes$/, { min: 1, minute: 1, 分: 1, 分間: 1, h: 60, hr: 60, hour: 60, 時間: 60 }],
  [/^days$/, { day: 1, 日: 1, 日間: 1 }],
  [/^nights$/, { night: 1, 泊: 1 }],
  [/^party$/, { people: 1, person: 1, adult: 1, guest: 1, 人: 1, 名: 1, 名様: 1 }],
];

/** A number as people write it: 3000円, 1万, 4人, 2 km. Other money is refused, as it may not be the local currency. */
function quantityOf(value: Value, name: string): number | undefined {
  if (typeof value !== "string") return undefined;
  const units = UNITS.find(([names]) => names.test(name))?.[1];
  if (!units) {
    const amount = readAmount(value, ".");
    return amount && /^[¥人名個件]?$/.test(amount.unit) ? amount.value : undefined;
  }
  const [, digits = "", unit = ""] = /^([\d.,]+)\s*(\p{L}+?)s?$/u.exec(foldCase(value).trim()) ?? [];
  const [count, size] = [numberOf(digits), Object.hasOwn(units, unit) ? units[unit] : undefined];
  return count === undefined || size === undefined ? undefined : withoutNoise(count * size);
}

function asText(value: Value): Value {
  const one = single(value);
  if (typeof one === "string" || typeof one === "number") return String(one);
  if (one instanceof Table && one.rowCount === 1) return one.head[0]?.[one.indexOf("name")] ?? value;
  return (isRecord(one) ? fieldOf(one, "name") : undefined) ?? value;
}

export function asTable(value: Value): Value {
  const items = isRecord(value) ? [value] : value;
  if (!isList(items) || items.some(holdsTable)) return value;
  const records = items.map((item) => (isRecord(item) ? item : { name: item }));
  // With no table inside, every value is JSON.
  return Table.fromRecords(records as Parameters<typeof Table.fromRecords>[0], items.length ? undefined : ["name"]);
}

function holdsTable(value: Value): boolean {
  return (
    value instanceof Table || (typeof value === "object" && value !== null && Object.values(value).some(holdsTable))
  );
}

function asOneOf(value: Value, union: z.ZodUnion<z.ZodType[]>): Value {
  if (union.safeParse(value).success) return value;
  const candidates = union.options.map((option) => coerce(value, shapeOf(option)));
  return candidates.find((candidate) => union.safeParse(candidate).success) ?? value;
}

const WANTED: Readonly<Partial<Record<Shape["kind"], string>>> = {
  text: "text",
  raw: "text",
  number: "a number",
  boolean: "True or False",
  list: "a list",
  table: "a table",
  place: "a place",
  places: "places",
};

/** Says what an argument takes, given the schema's first complaint about it. */
export function describeMismatch(name: string, shape: Shape, issue?: z.core.$ZodIssue): string {
  if (shape.choices) return `\`${name}\` must be one of ${shape.choices.map((choice) => `"${choice}"`).join(", ")}.`;
  const wanted = WANTED[shape.kind];
  const wrongKind = !issue || shape.kind === "table" || (issue.code === "invalid_type" && issue.expected !== "int");
  if (wanted && wrongKind && !issue?.path.some((key) => typeof key === "number"))
    return `\`${name}\` must be ${wanted}.`;
  return `\`${name}\` is not valid: ${issue?.message ?? "wrong type"}.`;
}
