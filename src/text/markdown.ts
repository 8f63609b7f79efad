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
/** Columns beyond this are neither filled out nor lined up. */
const WIDEST = 50;
/** A cell is a figure when it is one number, with at most a sign and a short unit. */
const FIGURE = /^[+\-−]?\p{Sc}?\d[\d,.]*[^\d:]{0,4}$|^[–—-]?$/u;

/** Keeps text as text, in this reader and in any other. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\*[\]<`|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)|^[#>]|^[=-](?=[=-]+ *$)|!$/gmu, "\\$&");
}

/** For a table's cell, which a line break would end. */
export const oneLine = (text: string): string =>
  text.replace(/\s+/g, (gap) => (/[\n\r\u2028\u2029]/.test(gap) ? " " : gap));

export const isWebAddress = (url: string): boolean => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url);

export const escapeUrl = (url: string): string => url.replace(/[\\()|]/g, "\\$&");

function spansOf(line: string): Span[] {
  const spans: Span[] = [];
  let [text, isBold, at] = ["", false, 0];
  const end = (): void => {
    if (text) spans.push({ text, isBold });
    text = "";
  };
  const matches = [...line.matchAll(INLINE)];
  const marks = matches.filter(([, , stars]) => stars);
  // Stars that nothing closes are text, as in `2**10`.
  const unclosed = marks.length % 2 === 1 ? marks.at(-1) : undefined;
  for (const match of matches) {
    if (match === unclosed) continue;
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
  const cells: string[] = line.match(/\|(?:\\.?|[^|\\]+)*/g) ?? [];
  if (cells.at(-1) === "|") cells.pop();
  return cells.map((cell) => spansOf(cell.slice(1).trim()));
}

/** Every row as long as the longest, since other readers drop a cell that has no heading. */
function tableOf(lines: readonly string[]): Block {
  const cells = lines.map(cellsOf);
  const width = cells.reduce((most, { length }) => Math.max(most, Math.min(length, WIDEST)), 0);
  const [header = [], ...rows] = cells.map((row) => [...row, ...Array(Math.max(0, width - row.length)).fill([])]);
  return { header, rows };
}

/** A row with no table to join, such as a total under a list. */
function strayRow(line: string): Block {
  const cells = cellsOf(line).filter(({ length }) => length > 0);
  return { line: cells.flatMap((cell, at) => (at === 0 ? cell : [{ text: " — ", isBold: false }, ...cell])) };
}

export const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join("");

export function parseMarkdown(text: string): Block[] {
  const lines = text.split("\n").map((line) => line.trimEnd());
  const blocks: Block[] = [];
  const isRow = (at: number): boolean => lines[at]?.startsWith("|") ?? false;
  const isHeader = (at: number): boolean => isRow(at) && RULE.test(lines[at + 1] ?? "");
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (isHeader(at)) {
      const rows = [line];
      // A row of single dashes is a row of blanks, and a longer rule starts another table.
      for (at++; isRow(at + 1) && !(isHeader(at + 1) && lines[at + 2]?.includes("--")); at++)
        rows.push(lines[at + 1] ?? "");
      blocks.push(tableOf(rows));
    } else blocks.push(isRow(at) && line.endsWith("|") ? strayRow(line) : { line: spansOf(line) });
  }
  return blocks;
}

/** Whether a table's column holds figures, which line up on the right. */
export function holdsFigures(rows: readonly Cells[], column: number): boolean {
  return column > 0 && column < WIDEST && rows.every((cells) => FIGURE.test(textOf(cells[column] ?? [])));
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

/** Whether the end of `line` lies in a table's cell, in bold text or in a link's label, which a line break would end. */
export function isEnclosed(line: string, after: string): boolean {
  const [rest = ""] = after.split("\n", 1);
  return (line.startsWith("|") && rest !== "") || line.split("**").length % 2 === 0 || /^[^[]*\]\(/.test(rest);
}
