import { z } from "zod";
import type { CallContext } from "../../runtime/steps/context.ts";
import { httpFault, readJson, send, userAgent } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import { collectHits } from "./paging.ts";
import type { SearchEngine, SearchHit, SearchRequest } from "./search-engine.ts";

const Reply = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

/** The operator's own SearXNG. */
export class SearxngSearch implements SearchEngine {
  readonly name = "SearXNG";
  readonly #url: string;
  readonly #contact: string | undefined;
  readonly #service = new Service({ name: this.name, timeoutMs: 20_000, concurrency: 4, cacheSeconds: 600 });

  constructor(url: string, contact: string | undefined) {
    this.#url = url;
    this.#contact = contact;
  }

  search({ query, max }: SearchRequest, context: CallContext): Promise<SearchHit[]> {
    // A word led by one of these would pick an engine, a language or a timeout, or redirect to another site.
    const q = query.replace(/(?<=^|\s)[!:<]+/g, "");
    return collectHits(max, context, async (index) => {
      const parameters = new URLSearchParams({ format: "json", q, language: context.language, pageno: `${index + 1}` });
      const url = `${this.#url}/search?${parameters}`;
      const { results } = await this.#service.call(url, context, (signal) => this.#get(url, index === 0, signal));
      const hits = results.map((hit) => ({ title: hit.title ?? "", url: hit.url ?? "", snippet: hit.content ?? "" }));
      return { hits, hasMore: true };
    });
  }

  async #get(url: string, isFirstPage: boolean, signal: AbortSignal): Promise<z.infer<typeof Reply>> {
    const reply = await send(url, { headers: { "user-agent": userAgent(this.#contact) }, signal });
    if (reply.status === 403) throw new ServiceError("HTTP 403: add `json` to `search.formats` in its settings.yml");
    if (reply.status >= 300) throw httpFault(reply);
    const body = readJson(reply, Reply);
    if (isFirstPage && body.results.length === 0 && body.unresponsive_engines.length > 0) {
      const engines = body.unresponsive_engines.map((engine) => engine.join(": ")).join(", ");
      throw new ServiceError(`no results, and some of its engines did not answer (${engines})`);
    }
    return body;
  }
}
