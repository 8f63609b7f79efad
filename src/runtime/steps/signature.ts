import type { z } from "zod";
import type { ValueType } from "../values/value.ts";
import type { SpecialKind } from "./arguments.ts";
import type { Step } from "./step.ts";

type PlainKind = "text" | "number" | "boolean" | "list" | "choice" | "other";

/** A schema, as far as the checker, the prompt and the grammar need to know it. */
export interface Shape {
  readonly kind: SpecialKind | PlainKind;
  /** The schema without its `optional` and `default` wrappers. */
  readonly inner: z.ZodType;
  readonly choices?: readonly string[];
  readonly orHere?: boolean;
  /** An argument that takes its place, so that `GPS` is not needed. */
  readonly replacedBy?: string;
  /** The argument is a list of lists that each begin with a place. */
  readonly leadsWithPlace?: boolean;
  /** The argument cannot work as the engine is set up, so a model is not told of it. */
  readonly isUnoffered?: boolean;
  readonly description?: string;
  /** What leaving the argument out stands for: a value, or a few words. */
  readonly defaultValue?: unknown;
  /** It is a day or a time of day, in words or figures. */
  readonly isTime?: boolean;
}

export interface Parameter extends Shape {
  readonly name: string;
  readonly required: boolean;
  readonly schema: z.ZodType;
}

/** A step, with what is worked out once from its declaration. */
export interface Signature {
  readonly step: Step;
  readonly parameters: ReadonlyMap<string, Parameter>;
  /** Unknown when the step may return several types. */
  readonly returns: ValueType | undefined;
  /** The fields of the record that the step returns. */
  readonly fields: readonly string[] | undefined;
  /** The one place argument, when the step runs for each row of a table given there. */
  readonly perRow: string | undefined;
}

const PLAIN_KINDS: Readonly<Record<string, PlainKind>> = {
  string: "text",
  number: "number",
  boolean: "boolean",
  array: "list",
  enum: "choice",
};

const RETURNS: Readonly<Record<string, ValueType>> = {
  text: "text",
  choice: "text",
  number: "number",
  boolean: "boolean",
  list: "list",
  table: "table",
};

export function shapeOf(schema: z.ZodType): Shape {
  let inner = schema;
  let { description } = schema;
  let defaultValue = schema.meta()?.default;
  while ("innerType" in inner.def || "in" in inner.def) {
    if ("defaultValue" in inner.def) defaultValue ??= inner.def.defaultValue;
    inner = ("innerType" in inner.def ? inner.def.innerType : inner.def.in) as z.ZodType;
    description ??= inner.description;
    defaultValue ??= inner.meta()?.default;
  }
  const meta = inner.meta();
  const kind = (meta?.steplineKind as SpecialKind | undefined) ?? PLAIN_KINDS[inner.def.type] ?? "other";
  const choices = kind === "choice" ? (inner as z.ZodEnum).options.map(String) : undefined;
  return {
    kind,
    inner,
    choices,
    orHere: meta?.steplineOrHere === true,
    replacedBy: meta?.steplineReplacedBy as string | undefined,
    leadsWithPlace: meta?.steplineLeadsWithPlace === true,
    isUnoffered: meta?.steplineUnoffered === true,
    description,
    defaultValue,
    isTime: meta?.steplineTime === true,
  };
}

export function signatureOf(step: Step): Signature {
  const parameters = Object.entries<z.ZodType>(step.input.shape).map(([name, schema]): Parameter => {
    const shape = shapeOf(schema);
    return { ...shape, name, schema, required: !shape.orHere && schema._zod.optin === undefined };
  });
  const output = shapeOf(step.output);
  const fields = output.inner.def.type === "object" ? Object.keys((output.inner as z.ZodObject).shape) : undefined;
  const places = parameters.filter(({ kind }) => kind === "place");
  return {
    step,
    parameters: new Map(parameters.map((parameter) => [parameter.name, parameter])),
    returns: fields ? "record" : RETURNS[output.kind],
    fields,
    perRow: fields && places.length === 1 ? places[0]?.name : undefined,
  };
}
