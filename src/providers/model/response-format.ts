type Schema = Readonly<Record<string, unknown>>;

const BOUNDS = /^(min|max)(Items|Length|imum)$|^exclusiveM(in|ax)imum$|^multipleOf$/;
const NOT_STRICT = ["oneOf", "allOf", "not", "if", "prefixItems", "patternProperties", "propertyNames"];
const TYPED = ["type", "anyOf", "enum", "const", "$ref"];

/** Copies a schema, with `change` applied to each schema directly inside it. */
function mapChildren(schema: Schema, change: (child: Schema) => Schema): Schema {
  const copy = { ...schema };
  for (const key of ["properties", "$defs"]) {
    const named = Object.entries((schema[key] ?? {}) as Record<string, Schema>);
    if (schema[key]) copy[key] = Object.fromEntries(named.map(([name, child]) => [name, change(child)]));
  }
  if (schema.items) copy.items = change(schema.items as Schema);
  if (Array.isArray(schema.anyOf)) copy.anyOf = schema.anyOf.map(change);
  return copy;
}

/** Strict mode takes only closed objects whose properties are all required. */
function allowsStrict(schema: Schema): boolean {
  const { properties = {}, required = [], $defs = {}, anyOf = [], items } = schema;
  if (NOT_STRICT.some((key) => schema[key]) || !TYPED.some((key) => schema[key] !== undefined)) return false;
  const allRequired = Object.keys(properties as Schema).every((name) => (required as string[]).includes(name));
  if (schema.type === "object" && (schema.additionalProperties !== false || !allRequired)) return false;
  const children = [properties, $defs, anyOf, items ? [items] : []].flatMap((each) => Object.values(each as Schema));
  return children.every((child) => allowsStrict(child as Schema));
}

function withoutBounds(schema: Schema): Schema {
  return mapChildren(Object.fromEntries(Object.entries(schema).filter(([key]) => !BOUNDS.test(key))), withoutBounds);
}

/** A `response_format`, strict where the schema allows. The caller checks the reply, so bounds may be left out. */
export function responseFormat(schema: Schema, plainOnly: boolean): object | undefined {
  const strict = schema.type === "object" && allowsStrict(schema);
  if (plainOnly && !strict) return undefined;
  return {
    type: "json_schema",
    json_schema: { name: "reply", strict, schema: plainOnly ? withoutBounds(schema) : schema },
  };
}
