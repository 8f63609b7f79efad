import { z } from "zod";
import { hasColumn } from "../runtime/checking/known.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { table } from "../runtime/steps/arguments.ts";
import { shapeOf } from "../runtime/steps/signature.ts";
import { coerce, describeMismatch } from "../runtime/values/coerce.ts";
import { coordinatesOf } from "../runtime/values/place.ts";
import { Table } from "../runtime/values/table.ts";
import { isList, isRecord, type Value } from "../runtime/values/value.ts";
import type { ProgramParameter } from "./definition.ts";

/** A place is passed on as it was given: the step that uses it looks it up, together with its other places. */
function isPlace(value: unknown): boolean {
  if (typeof value === "string") return value.trim() !== "";
  if (isList(value)) return value.length > 0;
  return value instanceof Table || (isRecord(value) && Object.keys(value).length > 0);
}

const placeAsGiven = (): z.ZodType =>
  z.custom<Value>(isPlace, 'give a name, "lat,lng" or {lat, lng}').superRefine((value, context) => {
    try {
      coordinatesOf(value);
    } catch (error) {
      context.addIssue(messageOf(error).replace(/\.$/, ""));
    }
  });

const SCHEMAS: Readonly<Record<ProgramParameter["type"], () => z.ZodType>> = {
  text: () => z.string(),
  number: () => z.number(),
  boolean: () => z.boolean(),
  list: () => z.array(z.unknown()),
  place: placeAsGiven,
  table,
};

export function schemaOf({ type, choices, description, default: fallback }: ProgramParameter): z.ZodType {
  const plain = choices ? z.enum(choices) : SCHEMAS[type]();
  const schema = fallback === undefined ? plain : plain.optional();
  return description ? schema.describe(description) : schema;
}

export function missingColumn(parameter: ProgramParameter, handles: readonly string[]): string | undefined {
  const absent = parameter.columns?.find((column) => !hasColumn(handles, column));
  return absent && `\`${parameter.name.toLowerCase()}\` needs a column \`${absent}\`.`;
}

/** A value in its parameter's type, by the rules for a step's argument. */
export function typed(parameter: ProgramParameter, given: Value): Value {
  const schema = schemaOf(parameter);
  const shape = shapeOf(schema);
  const value = coerce(given, shape);
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  const fault = issue
    ? describeMismatch(parameter.name.toLowerCase(), shape, issue)
    : value instanceof Table && missingColumn(parameter, value.handles);
  if (fault) throw new OptionsError(fault);
  return value;
}

/** A placeholder value of the parameter's type, for checking. The checker accepts `None` as any type. */
export function standIn({ type, columns, default: fallback }: ProgramParameter): Value {
  if (type === "table") return columns ? new Table(columns, []) : null;
  if (fallback === null) return null;
  return { text: "", number: 0, boolean: false, list: [], place: null }[type];
}
