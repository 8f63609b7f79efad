import { z } from "zod";
import { messages } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { fetchJson, userAgent } from "../http.ts";
import { wikipediaPace } from "../public-servers.ts";
import { Service, ServiceError } from "../service.ts";
import { collectHits, type ResultPage } from "./paging.ts";
import type { SearchEngine, SearchHit, SearchRequest } from "./search-engine.ts";

/** The most extracts that one reply carries. */
const PAGE_SIZE = 20;

const Reply = z.object({
  error: z.object({ code: z.string(), info: z.string().default("") }).optional(),
  batchcomplete: z.unknown().optional(),
  continue: z.object({ gsroffset: z.number().optional() }).optional(),
  query: z
    .object({ pages: z.array(z.object({ title: z.string(), index: z.number(), extract: z.string().default("") })) })
    .optional(),
});

/** Articles of the Wikipedia in the question's language. */
export class WikipediaSearch implements SearchEngine {
  readonly name = "Wikipedia";
  readonly #url: string;
  readonly #contact: string | undefined;
  readonly #service: Service;

  constructor(url: string | undefined, contact: string | undefined) {
    this.#url = url ?? "https://{lang}.wikipedia.org";
    this.#contact = contact;
    this.#service = new Service({
      name: this.name,
      attribution: { provider: this.name, text: "Wikipedia contributors (CC BY-SA)", url: "https://www.wikipedia.org" },
      ...wikipediaPace(this.#url, "search"),
      cacheSeconds: 3600,
    });
  }

  async search({ query, max }: SearchRequest, context: CallContext): Promise<SearchHit[]> {
    // The language becomes part of a host name.
    const site = this.#url.replace("{lang}", /^[a-z]{2,3}$/.test(context.language) ? context.language : "en");
    const size = Math.min(max, PAGE_SIZE);
    const hits = await collectHits(max, context, (index) => {
      const url = `${site}/w/api.php?${new URLSearchParams({
        action: "query",
        format: "json",
        formatversion: "2",
        generator: "search",
        gsrsearch: withoutOperators(query),
        gsrlimit: `${size}`,
        gsroffset: `${index * size}`,
        prop: "extracts",
        exintro: "1",
        explaintext: "1",
        exchars: "300",
        exlimit: "max",
      })}`;
      const headers = { "user-agent": userAgent(this.#contact) };
      return this.#service.call(url, context, async (signal) =>
        pageOf(await fetchJson(url, { headers, signal }, Reply), site),
      );
    });
    context.warn("wikipedia_only", messages(context.language).search.onlyWikipedia);
    return hits;
  }
}

/** Wikipedia reads `intitle:`, a leading `-` or `!`, quotes and wildcards as instructions. */
function withoutOperators(query: string): string {
  return query.replace(/[:"*?~\\]|(?<=^|[\s:"*?~\\])[-!]+/g, " ").trim();
}

function pageOf(reply: z.infer<typeof Reply>, site: string): ResultPage {
  if (reply.error) {
    const { code, info } = reply.error;
    throw new ServiceError(`${code}: ${info}`, { retryable: /ratelimited|maxlag|too-busy/.test(code) });
  }
  if (!reply.query && reply.batchcomplete === undefined) throw new ServiceError("the reply holds no finished search");
  const hits = (reply.query?.pages ?? [])
    .toSorted((a, b) => a.index - b.index)
    .map(({ title, extract }) => {
      const path = encodeURI(title.replaceAll(" ", "_")).replace(/[?#]/g, encodeURIComponent);
      return { title, url: `${site}/wiki/${path}`, snippet: extract };
    });
  return { hits, hasMore: reply.continue?.gsroffset !== undefined };
}
