import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { TRAVEL_MODES } from "../providers/routing/router.ts";
import type { CallContext } from "../runtime/steps/context.ts";
import { digest, type Tape } from "./tape.ts";

export const PROVIDER_NAMES = ["search", "pages", "geocoding", "places", "restaurants", "hotels", "routing"] as const;
/** The providers' methods that call outside. Each takes its context last. */
const CALLS = ["search", "read", "geocode", "nearMatches", "reverse", "route", "matrix", "area"];
/** A router's methods that say at once what it can do in a mode. */
const FACTS = ["estimates", "honours"];
const CREDENTIAL = /(^|[_-]|api|access)(key|token|secret|password|signature)$|^(appid|sig)$/i;
const KEPT_HEADERS = ["content-type", "location", "link", "retry-after"];

type Provider = Readonly<Record<string, unknown>>;

/** Enough of a provider to stand in for it where it is not set up. */
export const outlineSchema = z.object({
  name: z.string().optional(),
  calls: z.array(z.string()),
  facts: z.record(z.string(), z.record(z.string(), z.unknown())),
});
type Outline = z.infer<typeof outlineSchema>;

function invoke(provider: Provider | undefined, method: string, args: readonly unknown[]): unknown {
  return Reflect.apply(provider?.[method] as () => unknown, provider, args);
}

export function outlineOf(provider: Provider): Outline {
  const has = (method: string): boolean => typeof provider[method] === "function";
  const byMode = (method: string) =>
    Object.fromEntries(TRAVEL_MODES.map((mode) => [mode, invoke(provider, method, [mode])]));
  return {
    name: typeof provider.name === "string" ? provider.name : undefined,
    calls: CALLS.filter(has),
    facts: Object.fromEntries(FACTS.filter(has).map((method) => [method, byMode(method)])),
  };
}

export function tapedProvider(role: string, outline: Outline, live: Provider | undefined, tape: Tape): Provider {
  const call =
    (method: string) =>
    (...all: unknown[]): Promise<unknown> => {
      const [args, context] = [all.slice(0, -1), all.at(-1) as CallContext];
      return tape.play({
        to: `${role}.${method}`,
        request: { arguments: args, language: context.language },
        signal: context.signal,
        context,
        live: async (noting) => invoke(live, method, [...args, noting]),
      });
    };
  const facts = Object.entries(outline.facts).map(([method, byMode]) => [method, (mode: string) => byMode[mode]]);
  return { name: outline.name, ...Object.fromEntries([...facts, ...outline.calls.map((name) => [name, call(name)])]) };
}

/** Request headers are neither kept nor compared, and a body only as its digest: both may hold keys. */
export function tapedFetch(tape: Tape): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    for (const name of [...url.searchParams.keys()]) if (CREDENTIAL.test(name)) url.searchParams.set(name, "hidden");
    const sent = request.body ? digest(new Uint8Array(await request.clone().arrayBuffer())) : undefined;
    const { status, headers, encoding, body } = await tape.play({
      to: "fetch",
      request: { method: request.method, url: url.href, body: sent },
      signal: init?.signal,
      async live() {
        const response = await fetch(request);
        const bytes = Buffer.from(await response.arrayBuffer());
        const encoding = isUtf8(bytes) ? ("utf8" as const) : ("base64" as const);
        const kept = [...response.headers].filter(([name]) => KEPT_HEADERS.includes(name));
        return { status: response.status, headers: Object.fromEntries(kept), encoding, body: bytes.toString(encoding) };
      },
    });
    return new Response(body === "" ? null : Buffer.from(body, encoding), { status, headers });
  };
}
