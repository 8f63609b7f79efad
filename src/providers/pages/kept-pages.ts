import { LRUCache } from "lru-cache";
import { KEPT_MS, type Page, READINGS } from "./page-reader.ts";

/** What a site says about keeping a reply. */
export interface KeepingTerms {
  readonly cacheControl: string;
  readonly robots: string;
}

const MOST_CHARACTERS = 16 * 2 ** 20;

/** For how long a copy may stand in for the page, or `undefined` if nothing of it may be kept. */
function freshMs({ cacheControl, robots }: KeepingTerms): number | undefined {
  if (/\bno-store\b/i.test(cacheControl) || /\b(noarchive|nocache)\b/i.test(robots)) return undefined;
  if (/\b(no-cache|private)\b/i.test(cacheControl)) return 0;
  const [, seconds] = /\bs-maxage="?(\d+)/i.exec(cacheControl) ?? /\bmax-age="?(\d+)/i.exec(cacheControl) ?? [];
  return seconds === undefined ? KEPT_MS : Number(seconds) * 1000;
}

/** The pages that were read ahead. What was extracted from one outlives its freshness, and serves if the text is the same. */
export class KeptPages {
  readonly #entries = new LRUCache<string, { page?: Page; freshUntil: number; readings: Map<string, unknown> }>({
    max: 1_000,
    maxSize: MOST_CHARACTERS,
    ttl: KEPT_MS,
  });

  fresh(address: string): Page | undefined {
    const entry = this.#entries.get(address);
    return entry && Date.now() < entry.freshUntil ? entry.page : undefined;
  }

  /** Takes a page that was just read, with the terms of each reply on the way to it. Only a look-ahead adds one. */
  update(address: string, page: Page, terms: readonly KeepingTerms[], isAhead: boolean): Page {
    const known = this.#entries.get(address);
    if (!known && !isAhead) return page;
    const spans = terms.map(freshMs);
    if (!spans.every((span) => span !== undefined)) {
      this.#entries.delete(address);
      return page;
    }
    const readings = known?.readings ?? new Map();
    const kept = { ...page, [READINGS]: readings };
    const span = Math.min(...spans);
    const entry = { page: span > 0 ? kept : undefined, freshUntil: Date.now() + span, readings };
    if (isAhead) this.#entries.set(address, entry, { size: JSON.stringify(page).length });
    return kept;
  }
}
