import { z } from "zod";
import type { Attribution, CallContext } from "../../runtime/steps/context.ts";
import type { Precision } from "../../runtime/values/place.ts";
import { fetchJson, userAgent } from "../http.ts";
import { wikipediaPace } from "../public-servers.ts";
import { Service, ServiceError } from "../service.ts";
import type { Candidate, Geocoder } from "./geocoder.ts";
import { isJapanese, nameKey } from "./name-key.ts";
import { qualified } from "./qualified.ts";

const ATTRIBUTION: Attribution = {
  provider: "Wikipedia",
  text: "Wikipedia (CC BY-SA 4.0)",
  url: "https://creativecommons.org/licenses/by-sa/4.0/",
};

const PRECISIONS: Readonly<Record<string, Precision>> = {
  country: "country",
  adm1st: "region",
  adm2nd: "region",
  adm3rd: "town",
  city: "town",
};

const pageSchema = z.object({
  title: z.string(),
  index: z.number().default(0),
  redirects: z.array(z.object({ title: z.string() })).default([]),
  coordinates: z
    .array(
      z.object({ lat: z.number(), lon: z.number(), globe: z.string().default("earth"), type: z.string().nullish() }),
    )
    .default([]),
});
type Page = z.infer<typeof pageSchema>;

const replySchema = z.union([
  z.object({ error: z.object({ code: z.string(), info: z.string().default("") }) }),
  z.object({ batchcomplete: z.literal(true), query: z.object({ pages: z.array(pageSchema) }).optional() }),
  z.object({
    continue: z.record(z.string(), z.union([z.string(), z.number().transform(String)])),
    query: z.object({ pages: z.array(pageSchema) }),
  }),
]);

/** A reply holds 500 redirects, and the rest come in further replies. */
const MOST_REPLIES = 5;

/** Landmarks by the title of their article, or of a redirect to it. `{lang}` in the URL stands for the edition. */
export function wikipediaGeocoder(baseUrl: string | undefined, contact: string | undefined): Geocoder {
  const site = baseUrl ?? "https://{lang}.wikipedia.org";
  const service = new Service({
    name: "Wikipedia",
    attribution: ATTRIBUTION,
    cacheSeconds: 86_400,
    ...wikipediaPace(site, "geocoding"),
  });

  async function search(url: string, context: CallContext): Promise<Page[]> {
    const pages = new Map<string, Page>();
    let next = url;
    for (let replies = 0; replies < MOST_REPLIES; replies++) {
      const asked = next;
      const reply = await service.call(asked, context, async (signal) => {
        const body = await fetchJson(asked, { signal, headers: { "user-agent": userAgent(contact) } }, replySchema);
        if (!("error" in body)) return body;
        const { code, info } = body.error;
        throw new ServiceError(`${code}: ${info}`, { retryable: /ratelimited|maxlag|busy/.test(code) });
      });
      for (const page of reply.query?.pages ?? []) {
        const known = pages.get(page.title);
        const redirects = [...(known?.redirects ?? []), ...page.redirects];
        const coordinates = [...(known?.coordinates ?? []), ...page.coordinates];
        pages.set(page.title, { ...page, ...known, redirects, coordinates });
      }
      if (!("continue" in reply)) break;
      next = `${url}&${new URLSearchParams(reply.continue)}`;
    }
    return [...pages.values()].sort((a, b) => a.index - b.index);
  }

  return {
    name: "Wikipedia",
    async geocode(query, context) {
      const edition = isJapanese(query.name) ? "ja" : "en";
      const origin = site.replace("{lang}", edition);
      const params = new URLSearchParams({
        action: "query",
        format: "json",
        formatversion: "2",
        generator: "search",
        // Quotes, colons and the like are operators to Wikipedia's search.
        gsrsearch: qualified(query).replace(/[^\p{L}\p{N}\p{M}']+/gu, " "),
        gsrlimit: "10",
        prop: "coordinates|redirects",
        coprop: "type|globe",
        colimit: "max",
        rdlimit: "max",
      });
      if (params.get("gsrsearch")?.trim() === "") return [];
      const pages = await search(`${origin}/w/api.php?${params}`, context);
      return pages.flatMap((page) => candidatesOf(page, query.name));
    },
  };
}

/** An article that merely mentions the name is about somewhere else. */
function candidatesOf({ title, redirects, coordinates }: Page, asked: string): Candidate[] {
  const unqualified = (name: string): string => name.replace(/ \(.*|, .*/, "");
  const titles = [title, ...redirects.map((redirect) => redirect.title)].flatMap((name) => [name, unqualified(name)]);
  const point = coordinates.find(({ globe }) => globe === "earth");
  if (!point || !titles.some((name) => nameKey(name) === nameKey(asked))) return [];
  const precision = Object.entries(PRECISIONS).find(([type]) => type === point.type)?.[1] ?? "exact";
  return [{ name: unqualified(title), address: title, lat: point.lat, lng: point.lon, precision }];
}
