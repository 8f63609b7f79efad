import type { Agent } from "node:http";
import { getJson } from "serpapi";
import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import { expectShape, httpFault } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import { countryFor } from "./country.ts";
import { collectHits, type ResultPage } from "./paging.ts";
import type { SearchEngine, SearchHit, SearchRequest } from "./search-engine.ts";
import { carrierFor, SerpApiAgent } from "./serpapi-agent.ts";

const PAGE_SIZE = 10;
const TIMEOUT_MS = 30_000;

const Reply = z.object({
  search_metadata: z.object({ status: z.string() }).optional(),
  error: z.string().optional(),
  organic_results: z
    .array(z.object({ title: z.string().nullish(), link: z.string().nullish(), snippet: z.string().nullish() }))
    .optional(),
  serpapi_pagination: z.object({ next: z.string().optional() }).optional(),
});

/** Google's results, through SerpApi. */
export class SerpApiSearch implements SearchEngine {
  readonly name = "SerpApi";
  readonly #key: string;
  readonly #origin: URL;
  readonly #carrier: Agent;
  readonly #service: Service;

  constructor(key: string, origin: URL) {
    this.#key = key;
    this.#origin = origin;
    this.#carrier = carrierFor(origin);
    this.#service = new Service({
      name: this.name,
      attribution: { provider: this.name, text: "Google results through SerpApi", url: "https://serpapi.com" },
      secrets: [key],
      timeoutMs: TIMEOUT_MS,
      cacheSeconds: 3600,
    });
  }

  search({ query, max }: SearchRequest, context: CallContext): Promise<SearchHit[]> {
    const country = countryFor(context.language, context.timezone)?.toLowerCase();
    const common = { engine: "google", q: query, hl: context.language, gl: country === "gb" ? "uk" : country };
    return collectHits(max, context, (index) => {
      const parameters = { ...common, start: index * PAGE_SIZE || undefined };
      return this.#service.call(JSON.stringify(parameters), context, async (signal) =>
        pageOf(expectShape(Reply, await this.#get(parameters, signal))),
      );
    });
  }

  async #get(parameters: object, signal: AbortSignal): Promise<unknown> {
    const agent = new SerpApiAgent(this.#origin, this.#carrier);
    const requestOptions = { agent, signal, headers: { host: this.#origin.host } };
    try {
      return await getJson({ ...parameters, api_key: this.#key, timeout: 2 * TIMEOUT_MS, requestOptions });
    } catch (error) {
      // The parser's own message quotes a few characters of the body, which could be part of the key.
      if (error instanceof SyntaxError) throw new ServiceError("the reply is not JSON", { retryable: true });
      if (typeof error !== "string") throw error;
      const headers = new Headers({ "retry-after": agent.response?.headers["retry-after"] ?? "" });
      const fault = httpFault({ status: agent.response?.statusCode ?? 500, headers, text: error });
      throw /run out of searches/i.test(error) ? new ServiceError(fault.message) : fault;
    }
  }
}

function pageOf(reply: z.infer<typeof Reply>): ResultPage {
  const { error, organic_results: results, serpapi_pagination: pagination } = reply;
  if (error !== undefined && !/hasn.t returned any results/i.test(error)) throw new ServiceError(error);
  if (!results && error === undefined && reply.search_metadata?.status !== "Success")
    throw new ServiceError("the reply holds no finished search");
  const hits = (results ?? []).map(({ title, link, snippet }) => ({
    title: title ?? "",
    url: link ?? "",
    snippet: snippet ?? "",
  }));
  // Google at times gives redirects such as `/goto?url=…`, whose target is encrypted. Failing keeps them out of the cache.
  const hidden = hits.filter(({ url }) => url.startsWith("/")).length;
  if (hidden > 0 && hidden === hits.length)
    throw new ServiceError("the results have Google's own redirects in place of their addresses. Try again later.");
  return { hits, hidden, hasMore: pagination ? pagination.next !== undefined : hits.length >= PAGE_SIZE };
}
