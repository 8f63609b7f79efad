// The little Markdown that an answer may have: bold, links and tables. Any other line, a list's too, is only text.

export interface Span {
  readonly text: string;
  readonly isBold: boolean;
  readonly url?: string;
}

type Cells = readonly (readonly Span[])[];
export type Block = { readonly line: readonly Span[] } | { readonly header: Cells; readonly rows: readonly Cells[] };

const INLINE = /\\([!-/:-@[-`{-~])|(\*\*)|\[((?:\\.|[^[\]\\]){1,200})\]\(((?:\\.|[^\s()\\]){0,4000})\)/g;
const ESCAPED = /\\([!-/:-@[-`{-~])/g;
const RULE = /^\|(?: *:?-+:? *\|)+$/;
/** A cell is a figure when it is one number, with at most a sign and a short unit. */
const FIGURE = /^[+\-−]?\p{Sc}?\d[\d,.]*[^\d:]{0,4}$|^[–—-]?$/u;

/** Keeps text as text, in this reader and in any other. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\*[\]<`|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)|^[#>]|!$/gmu, "\\$&");
}

export const isWebAddress = (url: string): boolean => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url);

export const escapeUrl = (url: string): string => url.replace(/[\\()|]/g, "\\$&");

function spansOf(line: string): Span[] {
  const spans: Span[] = [];
  let [text, isBold, at] = ["", false, 0];
  const end = (): void => {
    if (text) spans.push({ text, isBold });
    text = "";
  };
  for (const match of line.matchAll(INLINE)) {
    const [whole, escaped, stars, label = "", url = ""] = match;
    text += line.slice(at, match.index) + (escaped ?? "");
    at = match.index + whole.length;
    if (escaped) continue;
    end();
    if (stars) isBold = !isBold;
    else spans.push({ text: textOf(spansOf(label)), isBold, url: url.replace(ESCAPED, "$1") });
  }
  text += line.slice(at);
  end();
  return spans;
}

function cellsOf(line: string): Cells {
  const cells = line.match(/\|(?:\\.|[^|\\])*(?=\|)/g) ?? [];
  return cells.map((cell) => spansOf(cell.slice(1).trim()));
}

export const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join("");

export function parseMarkdown(text: string): Block[] {
  const lines = text.split("\n").map((line) => line.trimEnd());
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (line.startsWith("|") && RULE.test(lines[at + 1] ?? "")) {
      const rows: Cells[] = [];
      for (at++; lines[at + 1]?.startsWith("|"); at++) rows.push(cellsOf(lines[at + 1] ?? ""));
      blocks.push({ header: cellsOf(line), rows });
    } else blocks.push({ line: spansOf(line) });
  }
  return blocks;
}

/** Whether a table's column holds figures, which line up on the right. */
export function holdsFigures(rows: readonly Cells[], column: number): boolean {
  return column > 0 && rows.every((cells) => FIGURE.test(textOf(cells[column] ?? [])));
}

function inlineText(spans: readonly Span[]): string {
  const written = spans.map(({ text, isBold, url }) => {
    const linked = url ? `[${escapeMarkdown(text)}](${escapeUrl(url)})` : escapeMarkdown(text);
    return isBold ? linked.replace(/\S(?:.*\S)?/, "**$&**") : linked;
  });
  return written.join("");
}

/** Everything but the blocks' own formatting is escaped, so no image or HTML gets through. */
export function writeMarkdown(blocks: readonly Block[]): string {
  const row = (cells: Cells): string => `| ${cells.map(inlineText).join(" | ")} |`;
  const written = blocks.map((block) => {
    if ("line" in block) return inlineText(block.line);
    const rule = block.header.map((_, column) => (holdsFigures(block.rows, column) ? "---:" : "---"));
    return ["", row(block.header), `|${rule.join("|")}|`, ...block.rows.map(row), ""].join("\n");
  });
  // Two spaces keep a line break, which Markdown would otherwise drop.
  return written
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^([^|\n].*)\n(?=.)/gm, "$1  \n")
    .trim();
}
