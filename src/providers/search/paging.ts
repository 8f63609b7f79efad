import { endsTheRun, messageOf } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { SearchHit } from "./search-engine.ts";

export interface ResultPage {
  readonly hits: readonly SearchHit[];
  readonly hasMore: boolean;
  /** How many of the hits came without their address. */
  readonly hidden?: number;
}

/** Reads result pages, numbered from 0, until there are `max` distinct web links or a page brings no new one. */
export async function collectHits(
  max: number,
  context: CallContext,
  readPage: (index: number) => Promise<ResultPage>,
): Promise<SearchHit[]> {
  const hits = new Map<string, SearchHit>();
  for (let index = 0; hits.size < max; index++) {
    const before = hits.size;
    try {
      const page = await readPage(index);
      for (const hit of page.hits) if (/^https?:\/\//i.test(hit.url) && !hits.has(hit.url)) hits.set(hit.url, hit);
      if (page.hidden)
        context.warn("search_incomplete", `${page.hidden} of the results had no usable address, and were left out.`, {
          partial: true,
        });
      if (!page.hasMore || hits.size === before) break;
    } catch (error) {
      if (index === 0 || endsTheRun(error)) throw error;
      const message = `The search stopped after ${hits.size} results. ${messageOf(error)}`;
      context.warn("search_incomplete", message, { partial: true });
      break;
    }
  }
  return [...hits.values()].slice(0, max);
}
