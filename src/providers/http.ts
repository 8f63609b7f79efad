import type { z } from "zod";
import { VERSION } from "../runtime/version.ts";
import { ServiceError } from "./service.ts";

export interface HttpReply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

export const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const QUOTED_CHARACTERS = 300;

/** Sends a request to a service that the operator set up, and reads a reply of bounded size, whatever its status. */
export async function send(url: string | URL, init: RequestInit & { signal: AbortSignal }): Promise<HttpReply> {
  const response = await fetch(url, init);
  const body = await readBounded(response, MAX_REPLY_BYTES);
  return { status: response.status, headers: response.headers, text: body.toString() };
}

export function tooLarge(maxBytes: number = MAX_REPLY_BYTES): ServiceError {
  return new ServiceError(`the reply is larger than ${maxBytes / 2 ** 20} MB`);
}

export async function readBounded(response: Response, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The fault that an HTTP error stands for: 408, 429 and 5xx are worth another try, after `Retry-After`. */
export function httpFault({ status, headers, text }: HttpReply): ServiceError {
  // Cutting at a space keeps half a key, which redaction would not recognise, out of the message.
  const body = text
    .slice(0, 20 * QUOTED_CHARACTERS)
    .replace(/<[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  const quoted =
    body.length > QUOTED_CHARACTERS ? `${body.slice(0, QUOTED_CHARACTERS).replace(/[\w%+/=-]*$/, "")}…` : body;
  return new ServiceError(`HTTP ${status}${quoted ? `: ${quoted}` : ""}`, {
    retryable: status === 408 || status === 429 || status >= 500,
    retryAfterMs: retryAfterMs(headers.get("retry-after")),
  });
}

export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Checks a reply's shape, so that garbage is a failure and never "nothing found". */
export function expectShape<T>(schema: z.ZodType<T>, data: unknown): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new ServiceError(`unexpected reply (${issue?.path.join(".") || "body"}: ${issue?.message})`);
}

/** A reply's body as JSON of the given shape, whatever its status. */
export function readJson<T>(reply: HttpReply, schema: z.ZodType<T>): T {
  let data: unknown;
  try {
    data = JSON.parse(reply.text);
  } catch {
    throw reply.status >= 400 ? httpFault(reply) : new ServiceError("the reply is not JSON", { retryable: true });
  }
  return expectShape(schema, data);
}

/**
 * Fetches JSON inside `Service.call`. Anything but a 2xx reply of the given shape throws a `ServiceError`.
 *
 * @example
 * await fetchJson("https://example.com/shop", { signal: context.signal }, z.object({ open: z.boolean() }));
 */
export async function fetchJson<T>(
  url: string | URL,
  init: RequestInit & { signal: AbortSignal },
  schema: z.ZodType<T>,
): Promise<T> {
  const reply = await send(url, init);
  if (reply.status >= 300) throw httpFault(reply);
  return readJson(reply, schema);
}

/** Public services ask to be told who is calling, and how to reach the operator. */
export function userAgent(contact: string | undefined): string {
  const product = `Stepline/${VERSION}`;
  return contact ? `${product} (${contact.replace(/[^ -~]/gu, encodeURIComponent)})` : product;
}
