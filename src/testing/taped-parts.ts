import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { TRAVEL_MODES } from "../providers/routing/router.ts";
import type { CallContext } from "../runtime/steps/context.ts";
import { digest, type Tape } from "./tape.ts";

export const PROVIDER_NAMES = ["search", "pages", "geocoding", "places", "restaurants", "hotels", "routing"] as const;
/** The providers' methods that call outside, each with the position of its context. Only `departAt` follows that. */
const CALLS: Readonly<Record<string, number>> = {
  search: 1,
  details: 2,
  read: 1,
  geocode: 1,
  nearMatches: 1,
  reverse: 1,
  route: 1,
  alternatives: 2,
  matrix: 3,
  area: 3,
};
/** A router's methods that say at once what it can do in a mode. */
const FACTS = ["estimates", "honours", "affordableCells"];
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
    calls: Object.keys(CALLS).filter(has),
    facts: Object.fromEntries(FACTS.filter(has).map((method) => [method, byMode(method)])),
  };
}

/** A file holds the times of legs and rides as text. */
function withDates(reply: unknown): unknown {
  const revive = (key: string, value: unknown): unknown =>
    (key === "depart" || key === "arrive") && typeof value === "string" ? new Date(value) : value;
  return reply && JSON.parse(JSON.stringify(reply), revive);
}

export function tapedProvider(
  role: string,
  outline: Outline,
  live: Provider | undefined,
  tape: Tape,
  format: number,
): Provider {
  const call =
    (method: string) =>
    async (...all: unknown[]): Promise<unknown> => {
      const at = CALLS[method] ?? all.length - 1;
      const [args, context, departAt] = [all.slice(0, at), all[at] as CallContext, all[at + 1]];
      const reply = await tape.play({
        to: `${role}.${method}`,
        // The routers of format 1 were given no time.
        request: { arguments: args, language: context.language, departAt: format === 1 ? undefined : departAt },
        signal: context.signal,
        context,
        live: async (noting) => invoke(live, method, all.with(at, noting)),
      });
      return role === "routing" ? withDates(reply) : reply;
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
