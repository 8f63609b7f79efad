import type { Context, HonoRequest } from "hono";
import { z } from "zod";
import { describeIssues, type TableInput } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { UNTIL_FIRST_FAULT } from "../runtime/first-fault.ts";
import { readOptionsSchema } from "../tables/files/read-options.ts";
import { stateOf } from "./middleware/request-state.ts";
import { parseJson } from "./parse-json.ts";
import { readForm } from "./read-form.ts";
import { checkFileCount, checkTextSize, checkUnzipped } from "./upload-limits.ts";

/** `readings` says how to read each file, by its field. */
const formOptions = z.looseObject({ readings: z.record(z.string(), readOptionsSchema.strict()).optional() });

export function isUpload(request: HonoRequest): boolean {
  return request.header("content-type")?.toLowerCase().startsWith("multipart/form-data") === true;
}

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value, UNTIL_FIRST_FAULT);
  if (parsed.success) return parsed.data;
  throw new OptionsError(describeIssues(parsed.error, "body"));
}

export async function bytesOf(context: Context): Promise<Buffer> {
  return stateOf(context).takeBody() ?? Buffer.from(await context.req.arrayBuffer());
}

export async function readJson<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  return parse(schema, await parseJson(stateOf(context).takeBody() ?? (await context.req.text()), "The body"));
}

/** A JSON body, or a form whose files are tables and whose `options` field holds the rest as JSON. */
export async function readBody<T extends { tables?: object }>(context: Context, schema: z.ZodType<T>): Promise<T> {
  if (!isUpload(context.req)) return readJson(context, schema);
  const fields = await readForm(await bytesOf(context), context.req.header("content-type") ?? "");
  const texts = fields.filter(({ fileName }) => fileName === undefined);
  const files = fields.filter(({ fileName }) => fileName !== undefined);
  checkTextSize(texts.map(({ bytes }) => bytes));
  checkFileCount(files.length);
  if (new Set(fields.map(({ name }) => name)).size < fields.length)
    throw new OptionsError("Give each field of the form once.");

  const { options = "{}", ...plain } = Object.fromEntries(texts.map(({ name, bytes }) => [name, bytes]));
  const { readings = {}, ...rest } = parse(formOptions, await parseJson(options, "`options`"));
  const stray = Object.keys(readings).find((field) => !files.some(({ name }) => name === field));
  if (stray !== undefined)
    throw new OptionsError(`\`readings\` names ${stray.slice(0, 80)}, which is no file of the form.`);
  const given = [
    ...Object.entries(rest),
    ...Object.entries(plain).map(([name, bytes]) => [name, String(bytes)] as const),
  ];
  const isForReading = ([name]: readonly [string, unknown]): boolean => Object.hasOwn(readOptionsSchema.shape, name);
  const reading = parse(readOptionsSchema, Object.fromEntries(given.filter(isForReading)));
  const body = parse(schema, Object.fromEntries(given.filter((entry) => !isForReading(entry))));

  const twice = files.find(({ name }) => Object.hasOwn(body.tables ?? {}, name));
  if (twice) throw new OptionsError(`${twice.name.slice(0, 80)} is both a file and one of \`tables\`.`);
  await checkUnzipped(files.map(({ bytes }) => bytes));
  const uploads = files.map(({ name, fileName = "", bytes }): [string, TableInput] => [
    name,
    { name: fileName, bytes, ...reading, ...readings[name] },
  ]);
  return { ...body, tables: { ...body.tables, ...Object.fromEntries(uploads) } };
}
