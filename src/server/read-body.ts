import { MIMEType } from "node:util";
import type { HonoRequest } from "hono";
import { z } from "zod";
import { describeIssues, type TableInput } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { UNTIL_FIRST_FAULT } from "../runtime/first-fault.ts";
import { readOptionsSchema } from "../tables/files/read-options.ts";
import { HttpError } from "./middleware/http-error.ts";
import { checkFieldCount, checkFileCount, checkTextSize, checkUnzipped } from "./upload-limits.ts";

/** `readings` says how to read each file, by its field. */
const formOptions = z.looseObject({ readings: z.record(z.string(), readOptionsSchema.strict()).optional() });

export function isUpload(request: HonoRequest): boolean {
  return request.header("content-type")?.toLowerCase().startsWith("multipart/form-data") === true;
}

function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new OptionsError(`${subject} is not valid JSON.`);
  }
}

function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value, UNTIL_FIRST_FAULT);
  if (parsed.success) return parsed.data;
  throw new OptionsError(describeIssues(parsed.error, "body"));
}

export async function readJson<T>(request: HonoRequest, schema: z.ZodType<T>): Promise<T> {
  return parse(schema, parseJson(await request.text(), "The body"));
}

async function readForm(request: HonoRequest): Promise<FormData> {
  try {
    const type = new MIMEType(request.header("content-type") ?? "");
    const bytes = await request.arrayBuffer();
    checkFieldCount(Buffer.from(bytes), type.params.get("boundary") ?? "");
    return await new Response(bytes, { headers: { "content-type": String(type) } }).formData();
  } catch (error) {
    throw error instanceof HttpError ? error : new OptionsError("The body is not a valid multipart form.");
  }
}

/** A JSON body, or a form whose files are tables and whose `options` field holds the rest as JSON. */
export async function readBody<T extends { tables?: object }>(request: HonoRequest, schema: z.ZodType<T>): Promise<T> {
  if (!isUpload(request)) return readJson(request, schema);
  const form = await readForm(request);
  const entries = [...form];
  checkTextSize([...form.values()].filter((value) => typeof value === "string"));
  checkFileCount(entries.filter(([, value]) => typeof value !== "string").length);
  if (new Set(form.keys()).size < entries.length) throw new OptionsError("Give each field of the form once.");

  const { options = "{}", ...plain } = Object.fromEntries(entries.filter(([, value]) => typeof value === "string"));
  const { readings = {}, ...rest } = parse(formOptions, parseJson(String(options), "`options`"));
  const stray = Object.keys(readings).find((field) => typeof (form.get(field) ?? "") === "string");
  if (stray !== undefined)
    throw new OptionsError(`\`readings\` names ${stray.slice(0, 80)}, which is no file of the form.`);
  const given = Object.entries({ ...rest, ...plain });
  const isForReading = ([name]: [string, unknown]): boolean => Object.hasOwn(readOptionsSchema.shape, name);
  const reading = parse(readOptionsSchema, Object.fromEntries(given.filter(isForReading)));
  const body = parse(schema, Object.fromEntries(given.filter((entry) => !isForReading(entry))));

  const uploads: [string, TableInput & { bytes: Uint8Array }][] = [];
  for (const [field, file] of entries) {
    if (typeof file !== "string")
      uploads.push([
        field,
        { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), ...reading, ...readings[field] },
      ]);
  }
  const twice = uploads.find(([field]) => Object.hasOwn(body.tables ?? {}, field));
  if (twice) throw new OptionsError(`${twice[0].slice(0, 80)} is both a file and one of \`tables\`.`);
  await checkUnzipped(uploads.map(([, { bytes }]) => bytes));
  return { ...body, tables: { ...body.tables, ...Object.fromEntries(uploads) } };
}
