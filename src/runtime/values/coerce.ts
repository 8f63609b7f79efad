import type { z } from "zod";
import { type Shape, shapeOf } from "../steps/signature.ts";
import { Table } from "./table.ts";
import { booleanOf, fieldOf, isList, isRecord, numberOf, unwrap, type Value } from "./value.ts";

/** Brings a value as near to a shape as its meaning allows. The schema has the last word. */
export function coerce(value: Value, shape: Shape): Value {
  switch (shape.kind) {
    case "number":
      return numberOf(single(value)) ?? value;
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

function asText(value: Value): Value {
  const one = single(value);
  if (typeof one === "string" || typeof one === "number") return String(one);
  if (one instanceof Table && one.rowCount === 1) return one.head[0]?.[one.indexOf("name")] ?? value;
  return (isRecord(one) ? fieldOf(one, "name") : undefined) ?? value;
}

function asTable(value: Value): Value {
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
