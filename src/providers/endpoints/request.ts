import { StepError } from "../../runtime/errors.ts";
import type { Json } from "../../runtime/values/table.ts";
import { isHeaderText } from "../headers.ts";
import type { BodyTemplate, Endpoint } from "./endpoint.ts";
import { slotsIn, type Template } from "./template.ts";

export type Arguments = ReadonlyMap<string, Json>;
type Encode = (text: string, name: string) => string;

const refusal = (name: string, why: string): StepError =>
  new StepError(`\`${name}\` ${why}.`, { code: "invalid_argument" });

const inUrl: Encode = (text, name) => {
  if (/\p{Cs}/u.test(text)) throw refusal(name, "is not well-formed text");
  return encodeURIComponent(text);
};

/** Escaping does not help here: a URL parser reads `%2E%2E` as `..`, and an empty segment names the whole collection. */
const inPath: Encode = (text, name) => {
  if (/^\.{0,2}$/.test(text)) throw refusal(name, 'goes in a path, so it cannot be empty, "." or ".."');
  return inUrl(text, name);
};

const inHeader: Encode = (text, name) => {
  if (!isHeaderText(text)) throw refusal(name, "goes in a header, so it must be printable ASCII, on one line");
  return text;
};

/** Gives `undefined` when an optional argument is left out, which takes its parameter, header or field with it. */
function fill(template: Template, given: Arguments, encode: Encode): string | undefined {
  if (slotsIn(template).some(({ name }) => !given.has(name))) return undefined;
  return template
    .map((piece) => (typeof piece === "string" ? piece : encode(String(given.get(piece.name)), piece.name)))
    .join("");
}

function fillBody(body: BodyTemplate, given: Arguments): Json | undefined {
  if ("fixed" in body) return body.fixed;
  if ("items" in body) return body.items.map((item) => fillBody(item, given)).filter((item) => item !== undefined);
  if ("fields" in body) {
    const fields = body.fields.map(([name, field]) => [name, fillBody(field, given)]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  const [only, more] = body.text;
  return typeof only === "object" && more === undefined ? given.get(only.name) : fill(body.text, given, String);
}

export function buildRequest(endpoint: Endpoint, given: Arguments): { url: URL; init: RequestInit } {
  const query = endpoint.query.flatMap((pair) => fill(pair, given, inUrl) ?? []).join("&");
  const url = new URL(`${endpoint.origin}${fill(endpoint.path, given, inPath)}${query && `?${query}`}`);
  const body = endpoint.body && JSON.stringify(fillBody(endpoint.body, given));
  const headers = new Headers({ accept: "application/json", ...(body && { "content-type": "application/json" }) });
  for (const [name, template] of endpoint.headers) {
    const value = fill(template, given, inHeader);
    if (value !== undefined) headers.set(name, value);
  }
  // A redirect would take the request, and its key, to an address that the operator did not name.
  return { url, init: { method: endpoint.method, headers, body, redirect: "manual" } };
}
