import { type Block, parseMarkdown, type Span, textOf, writeMarkdown } from "../../text/markdown.ts";
import type { Display } from "./result.ts";
import type { Writer } from "./writer.ts";

/** What a line's wording came to. */
export interface Said {
  readonly text: string;
  /** Only when it has bold text, a link or a table. */
  readonly markdown?: string;
  readonly links: Display["links"];
}

const spansIn = (block: Block): readonly Span[] =>
  "line" in block ? block.line : [block.header, ...block.rows].flat(2);

/** Such a line is a button, while a bold one is a heading. */
const isOnlyLinks = (line: readonly Span[]): boolean =>
  line.length > 0 && line.every(({ url, isBold }) => url !== undefined && !isBold);

/** A link may lead only to one of `urls`, which came from the data. A line that is only any other link is dropped. */
function withKnownLinks(blocks: readonly Block[], urls: ReadonlySet<string>): Block[] {
  const isStray = ({ url }: Span): boolean => url !== undefined && !urls.has(url);
  const checked = (spans: readonly Span[]): Span[] =>
    spans.map((span) => (isStray(span) ? { ...span, url: undefined } : span));
  return blocks.flatMap((block): Block[] => {
    if (!("line" in block))
      return [{ header: block.header.map(checked), rows: block.rows.map((row) => row.map(checked)) }];
    return isOnlyLinks(block.line) && block.line.every(isStray) ? [] : [{ line: checked(block.line) }];
  });
}

/** Without formatting a table is a list, and a link on a line of its own says nothing. */
function plainLines(block: Block, { words: { answer } }: Writer): string[] {
  if ("line" in block) return isOnlyLinks(block.line) ? [] : [textOf(block.line)];
  return block.rows.map(([first = [], ...cells]) => {
    const details = cells.flatMap((cell, at) => {
      const [label, text] = [textOf(block.header[at + 1] ?? []), textOf(cell)];
      if (/^[–—―-]?$/.test(text)) return [];
      return label && /\d/.test(text) ? answer.labelled(label, text) : text;
    });
    const [name, rest] = [textOf(first), answer.details(details)];
    return `- ${name && rest ? answer.row(name, rest) : name || rest}`;
  });
}

/** `listed` and `tabled` are the same filled wording, with rows as lists and as tables. */
export function saidOf(listed: string, tabled: string, urls: ReadonlySet<string>, writer: Writer): Said {
  const blocks = withKnownLinks(parseMarkdown(tabled), urls);
  // A row that the wording adds, such as a total, can be read only as part of its table.
  const plain = tabled === listed || /^\|/m.test(listed) ? blocks : withKnownLinks(parseMarkdown(listed), urls);
  const spans = blocks.flatMap(spansIn);
  const isFormatted = blocks.some((block) => "rows" in block) || spans.some(({ isBold, url }) => isBold || url);
  return {
    text: plain
      .flatMap((block) => plainLines(block, writer))
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    ...(isFormatted && { markdown: writeMarkdown(blocks) }),
    links: spans.flatMap(({ text, url }) => (url ? { label: text, url } : [])),
  };
}
