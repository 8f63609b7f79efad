import { type Dispatcher, fetch } from "undici";
import { messageOf, StepError } from "../../runtime/errors.ts";
import type { KeepingTerms } from "./kept-pages.ts";

export interface Download {
  readonly status: number;
  readonly contentType: string;
  /** Where a redirect points. */
  readonly location: string | undefined;
  /** Decompressed, and empty unless the status is 2xx and the type is one of those wanted. */
  readonly body: Buffer;
  /** Whether the body went on past `maxBytes`. */
  readonly cut: boolean;
  readonly terms: KeepingTerms;
}

export interface DownloadOptions {
  readonly dispatcher: Dispatcher;
  readonly userAgent: string;
  readonly maxBytes: number;
  readonly types?: RegExp;
  readonly signal: AbortSignal;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const LONGEST_URL = 4_096;

export function unreadable(reason: string): StepError {
  return new StepError(reason, { code: "provider_failed" });
}

/** Parses a URL that the crawler may request. */
export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  const refuse = (reason: string): StepError =>
    base
      ? unreadable(`it redirects to an address that ${reason}`)
      : new StepError(`it ${reason}`, { code: "invalid_argument" });
  if (!url || !/^https?:$/.test(url.protocol)) throw refuse("is not an http or https URL");
  if (url.username || url.password) throw refuse("holds a user name or password");
  url.hash = "";
  if (url.href.length > LONGEST_URL) throw refuse(`is longer than ${LONGEST_URL} characters`);
  return url;
}

/** One GET, following no redirect. */
export async function download(url: URL, options: DownloadOptions): Promise<Download> {
  const { dispatcher, signal, maxBytes, types } = options;
  const headers = { "user-agent": options.userAgent, accept: "text/html, text/plain;q=0.9, */*;q=0.1" };
  try {
    const response = await fetch(url, { dispatcher, signal, headers, redirect: "manual" });
    const contentType = response.headers.get("content-type") ?? "";
    const chunks: Uint8Array[] = [];
    let size = 0;
    if (response.ok && (types?.test(contentType) ?? true)) {
      for await (const chunk of response.body ?? []) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > maxBytes) break;
      }
    } else await response.body?.cancel();
    const target = REDIRECTS.includes(response.status) ? response.headers.get("location") : null;
    // Header values arrive a byte a character, and servers do send raw UTF-8 here.
    const location = target === null ? undefined : Buffer.from(target, "latin1").toString();
    const body = Buffer.concat(chunks, Math.min(size, maxBytes));
    const terms = {
      cacheControl: response.headers.get("cache-control") ?? "",
      robots: response.headers.get("x-robots-tag") ?? "",
    };
    return { status: response.status, contentType, location, body, cut: size > maxBytes, terms };
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw cause instanceof StepError ? cause : unreadable(messageOf(cause) || "the connection failed");
  }
}
