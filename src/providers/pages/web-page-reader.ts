import { LRUCache } from "lru-cache";
import type { Agent } from "undici";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { userAgent } from "../http.ts";
import { Service } from "../service.ts";
import { guardedAgent } from "./address-guard.ts";
import { type Download, download, unreadable, webUrl } from "./download.ts";
import { type KeepingTerms, KeptPages } from "./kept-pages.ts";
import type { Page, PageReader } from "./page-reader.ts";
import { parsePage } from "./parse-page.ts";
import { parseRobots, type RobotsRule, robotsAllow } from "./robots.ts";

export interface WebPageOptions {
  /** The `host:port` pairs that may be opened although they are private. */
  readonly allowed: ReadonlySet<string>;
  readonly contact?: string;
  /** For one page, with its redirects and their robots.txt files. */
  readonly timeoutMs?: number;
}

const PRODUCT_TOKEN = "stepline";
const MAX_REDIRECTS = 5;
const MEGABYTE = 2 ** 20;
const PAGE = { maxBytes: 8 * MEGABYTE, types: /^(?:text\/(?:html|plain|markdown)|application\/xhtml\+xml|$)/i };
const ROBOTS = { maxBytes: MEGABYTE / 2 };

/** Reads pages from the public web, as far as each site's robots.txt allows. */
export class WebPageReader implements PageReader {
  readonly #dispatcher: Agent;
  readonly #userAgent: string;
  readonly #timeoutMs: number;
  readonly #service: Service;
  readonly #kept = new KeptPages();
  readonly #robots = new LRUCache<string, RobotsRule[]>({ max: 1_000, maxSize: 16 * MEGABYTE, ttl: 3_600_000 });

  constructor({ allowed, contact, timeoutMs = 20_000 }: WebPageOptions) {
    this.#dispatcher = guardedAgent(allowed);
    this.#userAgent = userAgent(contact);
    this.#timeoutMs = timeoutMs;
    this.#service = new Service({ name: "the site", retries: 0, timeoutMs, concurrency: 32 });
  }

  read(address: string, context: CallContext): Promise<Page> {
    return this.#read(address, context, false);
  }

  readAhead(address: string, context: CallContext): Promise<Page> {
    return this.#read(address, context, true);
  }

  async #read(address: string, context: CallContext, isAhead: boolean): Promise<Page> {
    const kept = this.#kept.fresh(address);
    if (kept) return kept;
    const timeout = new AbortController();
    const expire = (): void => timeout.abort(unreadable(`it took longer than ${this.#timeoutMs / 1000} s`));
    const timer = setTimeout(expire, this.#timeoutMs);
    try {
      const { page, terms } = await this.#follow(webUrl(address), {
        ...context,
        signal: AbortSignal.any([context.signal, timeout.signal]),
      });
      return this.#kept.update(address, page, terms, isAhead);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  async #follow(start: URL, context: CallContext): Promise<{ page: Page; terms: KeepingTerms[] }> {
    const terms: KeepingTerms[] = [];
    let url = start;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!robotsAllow(await this.#rulesFor(url.origin, context), url))
        throw new StepError(`the robots.txt of ${url.host} forbids it`, { code: "robots_disallowed" });
      const { status, location, contentType, body, cut, terms: own } = await this.#get(url, PAGE, context);
      terms.push(own);
      if (location !== undefined) {
        url = webUrl(location, url);
        continue;
      }
      if (status >= 300) throw unreadable(`HTTP ${status}`);
      if (!PAGE.types.test(contentType)) throw unreadable(`it is ${contentType.slice(0, 80)}, not HTML or text`);
      if (cut) throw unreadable(`it is larger than ${PAGE.maxBytes / MEGABYTE} MB`);
      return { page: await parsePage({ url: url.href, contentType, body }, context.signal), terms };
    }
    throw unreadable(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  /** A robots.txt that is missing allows everything; one that cannot be reached allows nothing. */
  async #rulesFor(origin: string, context: CallContext): Promise<RobotsRule[]> {
    const known = this.#robots.get(origin);
    if (known) return known;
    let url = new URL("/robots.txt", origin);
    let reply = await this.#get(url, ROBOTS, context);
    for (let redirects = 0; reply.location !== undefined && redirects < MAX_REDIRECTS; redirects++) {
      url = webUrl(reply.location, url);
      reply = await this.#get(url, ROBOTS, context);
    }
    if (reply.status >= 500) throw unreadable(`its robots.txt gave HTTP ${reply.status}, which forbids crawling`);
    // Half a rule would match more than the whole one.
    const whole = reply.cut ? reply.body.subarray(0, reply.body.lastIndexOf("\n") + 1) : reply.body;
    const rules = parseRobots(whole.toString(), PRODUCT_TOKEN);
    this.#robots.set(origin, rules, { size: whole.length + 1 });
    return rules;
  }

  #get(url: URL, wanted: { maxBytes: number; types?: RegExp }, context: CallContext): Promise<Download> {
    return this.#service.call(`${wanted.maxBytes} ${url}`, context, (signal) =>
      download(url, { ...wanted, dispatcher: this.#dispatcher, userAgent: this.#userAgent, signal }),
    );
  }
}
