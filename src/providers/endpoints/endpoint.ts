import { z } from "zod";
import { OptionsError } from "../../runtime/errors.ts";
import type { Json } from "../../runtime/values/table.ts";
import { ensureHeader } from "../headers.ts";
import type { Secrets } from "../secrets.ts";
import { parseTemplate, type Slot, slotsIn, type Template } from "./template.ts";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

/** A URL for GET, or a whole request. `{name}` is an argument, and `{env:NAME}` a setting that is never shown. */
export type EndpointInput =
  | string
  | {
      readonly url: string;
      /** Anything but GET writes. */
      readonly method?: (typeof METHODS)[number];
      /** A few words that tell the model what it is for. */
      readonly summary?: string;
      readonly headers?: Readonly<Record<string, string>>;
      /** Sent as JSON. */
      readonly body?: Json;
      /** Where the list is in a reply that wraps it, such as `data.items`. */
      readonly rows?: string;
      readonly timeoutMs?: number;
    };

export type BodyTemplate =
  | { readonly fixed: Json }
  | { readonly text: Template }
  | { readonly items: readonly BodyTemplate[] }
  | { readonly fields: readonly (readonly [string, BodyTemplate])[] };

export interface Endpoint {
  readonly name: string;
  readonly method: (typeof METHODS)[number];
  readonly summary: string | undefined;
  readonly origin: string;
  readonly path: Template;
  /** Each is a whole `name=value`. */
  readonly query: readonly Template[];
  readonly headers: readonly (readonly [string, Template])[];
  readonly body: BodyTemplate | undefined;
  readonly slots: readonly Slot[];
  readonly rows: string | undefined;
  readonly timeoutMs: number;
}

const inputSchema = z.strictObject({
  url: z.string(),
  method: z.enum(METHODS).default("GET"),
  summary: z
    .string()
    .max(200)
    .regex(/^\P{Cc}*$/u, "must be one line")
    .optional(),
  headers: z.record(z.string(), z.string()).default({}),
  body: z.json().optional(),
  rows: z.string().min(1).optional(),
  timeoutMs: z.int().min(1).max(3_600_000).default(30_000),
});

/** Checks an endpoint without calling it. No message quotes a URL or a header, which may hold a key. */
export function readEndpoint(name: string, input: EndpointInput, secrets: Secrets): Endpoint {
  if (!/^[A-Za-z]\w{0,63}$/.test(name)) {
    throw new OptionsError("An endpoint's name takes ASCII letters, digits and _, as in stock.");
  }
  try {
    const { data, error } = inputSchema.safeParse(typeof input === "string" ? { url: input } : input);
    if (error) throw new OptionsError(`${error.issues[0]?.path.join(".")} ${error.issues[0]?.message}`.trim());
    const { method, summary, rows, timeoutMs } = data;
    if (method === "GET" && data.body !== undefined) throw new OptionsError("A GET has no body. Give its `method`.");
    const url = readUrl(data.url.trim(), secrets);
    const headers = Object.entries(data.headers).map(([header, value]) => readHeader(header, value, secrets));
    const inText = [url.path, ...url.query, ...headers.map(([, value]) => value)].flatMap(slotsIn);
    if (inText.some(({ type }) => type === "json")) throw new OptionsError(JSON_SLOT);
    const body = data.body === undefined ? undefined : readBody(data.body, "", secrets);
    const slots = distinct([...inText, ...(body ? slotsInBody(body) : [])]);
    return { name, method, summary, ...url, headers, body, slots, rows, timeoutMs };
  } catch (fault) {
    throw fault instanceof OptionsError ? new OptionsError(`Endpoint ${name}: ${fault.message}`) : fault;
  }
}

const JSON_SLOT = "A json argument must be a whole value in the body.";

function readUrl(url: string, secrets: Secrets): Pick<Endpoint, "origin" | "path" | "query"> {
  const [, origin = "", path = "", query = ""] =
    /^(https?:\/\/[^/?#\\]+)((?:\{[^{}]*\}|[^?#])*)(?:\?([^#]*))?$/i.exec(url) ?? [];
  if (/[{}]/.test(origin)) throw new OptionsError("The URL's host must be written out, with no placeholder.");
  if (!URL.canParse(origin)) throw new OptionsError("The URL must start with http:// or https://, and have no #.");
  if (origin.includes("@")) throw new OptionsError("The URL must have no user name or password. Use a header.");
  const pathTemplate = parseTemplate(path, secrets, (value) => value.split("/").map(encodeURIComponent).join("/"));
  if (slotsIn(pathTemplate).some(({ optional }) => optional)) {
    throw new OptionsError("An argument in the path cannot be optional.");
  }
  const pairs = query.split("&").filter(Boolean);
  for (const pair of pairs) {
    if (/^[^=]*\{/.test(pair)) throw new OptionsError("A query parameter's name must be written out.");
    if (!pair.includes("{"))
      for (const [name, value] of new URLSearchParams(pair)) secrets.noteIfCredential(name, value);
  }
  return { origin, path: pathTemplate, query: pairs.map((pair) => parseTemplate(pair, secrets, encodeURIComponent)) };
}

function readHeader(name: string, value: string, secrets: Secrets): [string, Template] {
  const template = parseTemplate(value, secrets);
  ensureHeader(name, template.filter((piece) => typeof piece === "string").join(""));
  if (!value.includes("{")) secrets.noteIfCredential(name, value);
  return [name, template];
}

function readBody(value: Json, key: string, secrets: Secrets): BodyTemplate {
  if (typeof value === "string") {
    const text = parseTemplate(value, secrets);
    if (text.length > 1 && slotsIn(text).some(({ type }) => type === "json")) throw new OptionsError(JSON_SLOT);
    if (!value.includes("{")) secrets.noteIfCredential(key, value);
    return { text };
  }
  if (typeof value !== "object" || value === null) return { fixed: value };
  if (Array.isArray(value)) return { items: value.map((item) => readBody(item, "", secrets)) };
  return { fields: Object.entries(value).map(([name, field]) => [name, readBody(field, name, secrets)]) };
}

function slotsInBody(body: BodyTemplate): Slot[] {
  if ("text" in body) return slotsIn(body.text);
  if ("items" in body) return body.items.flatMap(slotsInBody);
  return "fields" in body ? body.fields.flatMap(([, field]) => slotsInBody(field)) : [];
}

function distinct(slots: readonly Slot[]): Slot[] {
  const byName = new Map(slots.map((slot) => [slot.name, slot]));
  const odd = slots.find(
    ({ name, type, optional }) => byName.get(name)?.type !== type || byName.get(name)?.optional !== optional,
  );
  if (odd) throw new OptionsError(`Write the placeholder for ${odd.name} the same way each time.`);
  return [...byName.values()];
}
