import type { CallContext } from "../../runtime/steps/context.ts";
import type { Json } from "../../runtime/values/table.ts";

export interface Page {
  /** Where the page was found, after any redirects. */
  readonly url: string;
  readonly title: string;
  /** The main text, a block a line. Headings start with `# `, and a table row's cells are joined by ` | `. */
  readonly text: string;
  /** Each JSON-LD block that is valid JSON. */
  readonly jsonLd: readonly Json[];
}

/** Opens web pages. It fails by throwing `StepError`. */
export interface PageReader {
  read(url: string, context: CallContext): Promise<Page>;
  close?(): Promise<void>;
}
