import type { Json } from "../../runtime/values/table.ts";
import type { Page } from "./page-reader.ts";
import { type GridCell, TableGrid } from "./table-grid.ts";
import { type Attributes, type Zone, zoneOf, zonesToKeep } from "./zones.ts";

interface Element {
  readonly tag: string;
  readonly zone: Zone;
  readonly inArticle: boolean;
  readonly grid?: TableGrid;
  readonly cell?: GridCell;
  /** The text of a title or a JSON-LD script. */
  readonly captured?: string[];
}

const ROOT: Element = { tag: "", zone: "body", inArticle: false };
const LONGEST_REPEATED_CELL = 200;
/** Spans repeat text, and must not let a small page grow without bound. */
const MOST_REPEATED_CHARACTERS = 1_000_000;
const HEADING = /^h[1-6]$/;
const BLOCKS = new Set(
  `address article aside blockquote br button caption dd details div dl dt figcaption figure footer form header hr li
  main nav ol p pre section summary ul`.split(/\s+/),
);

/** Gathers a page's content from a parser's events, in one pass and with no tree. */
export class PageContent {
  readonly #open: Element[] = [];
  readonly #lines: { readonly zone: Zone; readonly text: string }[] = [];
  readonly #jsonLd: Json[] = [];
  #title: string | undefined;
  #line = "";
  #lineZone: Zone | undefined;
  /** Written before the next text, if any comes. */
  #pending = "";
  #cellsInRow = 0;
  #cellHasText = false;
  #repeatedCharacters = 0;

  get depth(): number {
    return this.#open.length;
  }

  open(tag: string, attributes: Attributes): void {
    const parent = this.#open.at(-1) ?? ROOT;
    const isCell = tag === "td" || tag === "th";
    if (isCell) this.#repeatSpanned(parent);
    const isCaptured =
      (tag === "title" && parent.zone !== "unseen") || (tag === "script" && /ld\+json/i.test(attributes.type ?? ""));
    const element: Element = {
      tag,
      zone: zoneOf(tag, attributes, parent),
      inArticle: parent.inArticle || tag === "article" || tag === "section",
      grid: tag === "table" ? new TableGrid() : parent.grid,
      cell: isCell ? parent.grid?.addCell(attributes) : parent.cell,
      captured: isCaptured ? [] : undefined,
    };
    this.#open.push(element);
    if (element.zone === "unseen") return;
    this.#boundary(element);
    if (HEADING.test(tag)) this.#pending = "# ";
    if (isCell) this.#startCell();
    if (tag !== "tr") return;
    this.#cellsInRow = 0;
    element.grid?.startRow();
  }

  write(text: string): void {
    const { zone, captured, tag, cell } = this.#open.at(-1) ?? ROOT;
    captured?.push(text);
    if (zone === "unseen") return;
    if (!/\S/.test(text)) {
      if (!this.#pending) this.#line += " ";
      if (cell?.text && cell.text.length < LONGEST_REPEATED_CELL) cell.text += " ";
      return;
    }
    // Furniture within a line, such as a footnote mark, is left out of it.
    if (zone === "furniture" && this.#lineZone && this.#lineZone !== zone) return;
    if (this.#lineZone === "furniture" && zone !== "furniture") this.#endLine();
    this.#lineZone ??= zone;
    if (cell && cell.text.length < LONGEST_REPEATED_CELL)
      cell.text += this.#pending + text.slice(0, LONGEST_REPEATED_CELL);
    for (const [index, piece] of (tag === "pre" ? text.split("\n") : [text]).entries()) {
      if (index > 0) this.#endLine();
      this.#line += this.#pending + piece;
      this.#lineZone ??= zone;
      this.#pending = "";
    }
    this.#cellHasText = true;
  }

  close(): void {
    const element = this.#open.pop();
    if (!element) return;
    if (element.tag === "tr") this.#repeatSpanned(element);
    if (element.zone !== "unseen") this.#boundary(element);
    if (HEADING.test(element.tag)) this.#pending = "";
    if (!element.captured) return;
    const text = element.captured.join("");
    if (element.tag === "title") this.#title ??= tidy(text);
    else this.#addJsonLd(text);
  }

  finish(): Omit<Page, "url"> {
    this.#endLine();
    const lengths = { main: 0, body: 0, furniture: 0, unseen: 0 };
    for (const { zone, text } of this.#lines) lengths[zone] += text.length;
    const kept = zonesToKeep(lengths);
    const lines = this.#lines.filter(({ zone }) => kept.includes(zone)).map(({ text }) => text);
    return { title: this.#title ?? "", text: lines.join("\n"), jsonLd: this.#jsonLd };
  }

  #startCell(): void {
    if (this.#cellsInRow++ > 0) this.#line += " | ";
    this.#pending = "";
    this.#cellHasText = false;
  }

  #repeatSpanned({ grid, zone }: Element): void {
    if (!grid || zone === "unseen" || this.#repeatedCharacters > MOST_REPEATED_CHARACTERS) return;
    for (const text of grid.skipSpanned()) {
      this.#startCell();
      this.#line += text;
      this.#repeatedCharacters += text.length + 3;
    }
  }

  /** A table row stays on one line, whatever blocks its cells hold. */
  #boundary({ tag, cell }: Element): void {
    if (tag === "tr" || tag === "table" || HEADING.test(tag) || (BLOCKS.has(tag) && !cell)) this.#endLine();
    else if (BLOCKS.has(tag) && this.#cellHasText) this.#pending = "; ";
  }

  #endLine(): void {
    if (this.#lineZone) this.#lines.push({ zone: this.#lineZone, text: tidy(this.#line) });
    this.#line = "";
    this.#lineZone = undefined;
    this.#cellHasText = false;
    if (this.#pending === "; ") this.#pending = "";
  }

  #addJsonLd(text: string): void {
    try {
      // Templates often leave raw line breaks inside strings.
      this.#jsonLd.push(JSON.parse(text.replace(/[\n\r\t]/g, " ")));
    } catch {
      // Without its broken block, the page is read from its text.
    }
  }
}

function tidy(text: string): string {
  return text
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
