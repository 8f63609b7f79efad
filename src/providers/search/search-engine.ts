import type { CallContext } from "../../runtime/steps/context.ts";

export type SearchHit = { readonly title: string; readonly url: string; readonly snippet: string };

export interface SearchRequest {
  readonly query: string;
  /** The most results wanted. */
  readonly max: number;
}

/** Finds web pages, best first, in the context's language. It fails by throwing `StepError`. */
export interface SearchEngine {
  readonly name: string;
  search(request: SearchRequest, context: CallContext): Promise<SearchHit[]>;
}
