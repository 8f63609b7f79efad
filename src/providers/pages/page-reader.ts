import type { CallContext } from "../../runtime/steps/context.ts";
import type { Json } from "../../runtime/values/table.ts";

/** The longest that a page which was read ahead is kept. */
export const KEPT_MS = 3_600_000;
/** On a page that is kept: what has been extracted from it, by request. It is forgotten with the page. */
export const READINGS: unique symbol = Symbol("readings");

export interface Page {
  /** Where the page was found, after any redirects. */
  readonly url: string;
  readonly title: string;
  /** The main text, a block a line. Headings start with `# `, and a table row's cells are joined by ` | `. */
  readonly text: string;
  /** Each JSON-LD block that is valid JSON. */
  readonly jsonLd: readonly Json[];
  /** @internal */
  readonly [READINGS]?: Map<string, unknown>;
}

/** Opens web pages. It fails by throwing `StepError`. */
export interface PageReader {
  read(url: string, context: CallContext): Promise<Page>;
  /** Called in place of `read` by a look-ahead. It also keeps the page for `read`, as far as the site allows. */
  readAhead?(url: string, context: CallContext): Promise<Page>;
  close?(): Promise<void>;
}
