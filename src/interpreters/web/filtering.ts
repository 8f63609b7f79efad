import { categoryCalled, isKindOf } from "../../kit/place-search.ts";
import type { Page } from "../../kit/steps.ts";
import type { CrawlRequest, Finding } from "./finding.ts";
import { mentions, wordsOf } from "./words.ts";

/** Whether a place's own type and address show that it is what was asked for. */
export function plainlyFits({ types = [], address = "" }: Finding, { query, to }: CrawlRequest): boolean {
  if (to && !mentions(wordsOf(address), to)) return false;
  if (!query || /^(?:places|venues|場所|会場)$/i.test(query)) return true;
  const wanted = categoryCalled(query);
  return types.some((type) => {
    // Schema.org joins two kinds in one type: CafeOrCoffeeShop, BarOrPub.
    const kind = categoryCalled(type.replace(/Or[A-Z].*/, ""));
    return wanted && kind && isKindOf(kind, wanted.id);
  });
}

/** The page with its JSON-LD places at the head of its text, which need not name them, for the model to choose from. */
export function withListing(page: Page, listed: readonly Finding[]): Page {
  const lines = listed.map(({ name, types = [], address, values }) =>
    [name, ...types, address, ...values].filter(Boolean).join(" | "),
  );
  return { ...page, text: [...lines, page.text].join("\n").trim() };
}
