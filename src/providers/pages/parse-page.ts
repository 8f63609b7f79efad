import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Parser } from "htmlparser2";
import { decodePage } from "./decode-page.ts";
import { PageContent } from "./page-content.ts";
import type { Page } from "./page-reader.ts";

export interface RawPage {
  readonly url: string;
  readonly contentType: string;
  readonly body: Buffer;
}

const SLICE = 32_768;
const MAX_DEPTH = 256;

/** From a page's bytes to its title, main text and JSON-LD. */
export async function parsePage({ url, contentType, body }: RawPage, signal?: AbortSignal): Promise<Page> {
  const source = decodePage(body, contentType);
  if (/^text\/(?:plain|markdown)/i.test(contentType)) return { url, title: "", text: source.trim(), jsonLd: [] };
  const content = new PageContent();
  for (let start = 0; start < source.length; ) start = await parseFrom(start, source, content, signal);
  return { url, ...content.finish() };
}

/**
 * Parses up to the end or to a tag that is nested too deeply, and returns that position. The parser's cost for a tag
 * grows with its depth, so a fresh one takes over from there: the nesting is flattened and no text is lost.
 */
async function parseFrom(start: number, html: string, content: PageContent, signal?: AbortSignal): Promise<number> {
  let stoppedAt: number | undefined;
  const parser: Parser = new Parser({
    onopentag(name, attributes) {
      if (content.depth < MAX_DEPTH) return content.open(name, attributes);
      stoppedAt ??= start + parser.startIndex;
      parser.pause();
    },
    ontext: (text) => content.write(text),
    onclosetag: () => stoppedAt === undefined && content.close(),
  });
  for (let offset = start; offset < html.length && stoppedAt === undefined; offset += SLICE) {
    parser.write(html.slice(offset, offset + SLICE));
    await yieldToEventLoop();
    signal?.throwIfAborted();
  }
  if (stoppedAt === undefined) parser.end();
  while (content.depth > 0) content.close();
  return stoppedAt ?? html.length;
}
