import { z } from "zod";
import { anyValue, invalid } from "../../kit/steps.ts";
import { type Json, single, Table, type Value } from "../../kit/values.ts";
import { sentJson } from "./sent-json.ts";

type JsonSchema = Readonly<Record<string, unknown>>;

/** One of a step's arguments, and where its value goes among the tool's. */
export interface ToolArgument {
  readonly name: string;
  readonly path: readonly string[];
  readonly schema: z.ZodType;
  /** The JSON Schema type, where there is just one. */
  readonly type: unknown;
}

const FLATTENED_LEVELS = 2;
const MOST_REFERENCES = 8;

const objectIn = (value: unknown): JsonSchema =>
  typeof value === "object" && value !== null ? (value as JsonSchema) : {};
const listIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
const isRequired = (schema: JsonSchema, key: string): boolean => listIn(schema.required).includes(key);

/** Follows `$ref` and drops a `null` alternative, which is how Python servers write "optional". */
function plain(given: unknown, root: JsonSchema, depth = 0): JsonSchema {
  const { $ref, anyOf, oneOf, allOf, ...schema } = objectIn(given);
  const options = listIn(anyOf ?? oneOf ?? allOf).filter((option) => objectIn(option).type !== "null");
  const target =
    typeof $ref === "string" && $ref.startsWith("#/")
      ? $ref
          .split("/")
          .slice(1)
          .reduce<unknown>((within, key) => objectIn(within)[key], root)
      : options.length === 1 && options[0];
  if (target && depth < MOST_REFERENCES) return { ...plain(target, root, depth + 1), ...schema };
  const types = listIn(schema.type).filter((type) => type !== "null");
  return types.length === 1 ? { ...schema, type: types[0] } : schema;
}

/** What the checker can use. Any other rule is left to the server. */
function zodOf(schema: JsonSchema, root: JsonSchema, isItem = false): z.ZodType | undefined {
  const choices = listIn(schema.enum).filter((choice) => choice !== null);
  // Choices are matched without case, so those that differ only in case stay plain text.
  const folded = new Set(choices.map((choice) => String(choice).toLowerCase()));
  if (folded.size > 0 && folded.size === choices.length && choices.every((choice) => typeof choice === "string"))
    return z.enum(choices);
  if (schema.type === "string") return z.string();
  if (schema.type === "boolean") return z.boolean();
  if (schema.type === "number" || schema.type === "integer") {
    let number = schema.type === "integer" ? z.number().int() : z.number();
    if (typeof schema.minimum === "number") number = number.min(schema.minimum);
    return typeof schema.maximum === "number" ? number.max(schema.maximum) : number;
  }
  const item = schema.type === "array" && !isItem ? zodOf(plain(schema.items, root), root, true) : undefined;
  return item && z.array(item);
}

/** A program cannot write an object, so an object's fields are arguments of their own: `filter_city`. */
function fieldsOf(
  parent: JsonSchema,
  root: JsonSchema,
  above: readonly string[],
  needed: boolean,
): Omit<ToolArgument, "name">[] {
  return Object.entries(objectIn(parent.properties)).flatMap(([key, given]) => {
    const [schema, path, required] = [plain(given, root), [...above, key], needed && isRequired(parent, key)];
    const hasFields = Object.keys(objectIn(schema.properties)).length > 0;
    if (hasFields && above.length < FLATTENED_LEVELS) return fieldsOf(schema, root, path, required);
    const bare = zodOf(schema, root) ?? anyValue();
    const own = required ? bare : bare.optional();
    return {
      path,
      type: schema.type,
      schema: typeof schema.description === "string" ? own.describe(schema.description) : own,
    };
  });
}

export function toolArguments(inputSchema: JsonSchema): ToolArgument[] {
  const taken = new Set(["only_if", ...Object.getOwnPropertyNames(Object.prototype)]);
  return fieldsOf(inputSchema, inputSchema, [], true).map((field) => {
    let name = field.path
      .join("_")
      .replace(/\W/g, "_")
      .replace(/^(?=\d|$)/, "_");
    while (taken.has(name)) name += "_";
    taken.add(name);
    return { ...field, name };
  });
}

/** Puts a step's arguments back into the shape that the tool declared. */
export async function toolInput(
  inputSchema: JsonSchema,
  all: readonly ToolArgument[],
  given: Readonly<Record<string, unknown>>,
): Promise<Record<string, unknown>> {
  const values = new Map<string, Json>();
  for (const argument of all.filter(({ name }) => given[name] !== undefined)) {
    values.set(JSON.stringify(argument.path), await asDeclared(argument, given[argument.name] as Value));
  }
  const gather = (parent: JsonSchema, above: readonly string[], needed: boolean): [string, unknown][] =>
    Object.entries(objectIn(parent.properties)).flatMap(([key, schema]): [string, unknown][] => {
      const path = [...above, key];
      if (values.has(JSON.stringify(path))) return [[key, values.get(JSON.stringify(path))]];
      if (above.length >= FLATTENED_LEVELS) return [];
      const required = needed && isRequired(parent, key);
      const fields = gather(plain(schema, inputSchema), path, required);
      return fields.length > 0 || required ? [[key, Object.fromEntries(fields)]] : [];
    });
  return Object.fromEntries(gather(inputSchema, [], true));
}

async function asDeclared({ name, type }: ToolArgument, value: Value): Promise<Json> {
  const json = await sentJson(value);
  if (type === "array") return Array.isArray(json) || json === null ? json : [json];
  if (type !== "object") return value instanceof Table ? sentJson(single(value)) : json;
  if (!Array.isArray(json)) return json;
  if (json.length !== 1) throw invalid(`\`${name}\` takes one row, and was given ${json.length}.`);
  return json[0];
}
