import { html } from "hono/html";
import { type Block, holdsFigures, parseMarkdown, type Span } from "../../text/markdown.ts";
import { link, type Markup } from "./values.ts";

const inline = (spans: readonly Span[]): Markup[] =>
  spans.map(({ text, isBold, url }) => (isBold ? html`<strong>${link(url, text)}</strong>` : link(url, text)));

function blockMarkup(block: Block): Markup {
  if ("line" in block) return html`${inline(block.line)}\n`;
  const { header, rows } = block;
  const classes = header.map((_, column) => (holdsFigures(rows, column) ? "number" : ""));
  const head = header.map((cell, at) => html`<th class="${classes[at]}">${inline(cell)}</th>`);
  const body = rows.map(
    (cells) => html`<tr>${cells.map((cell, at) => html`<td class="${classes[at]}">${inline(cell)}</td>`)}</tr>`,
  );
  return html`<div class="scroller"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** The answer, with its formatting if it has any. */
export function wordingMarkup(answer: string, markdown: string | undefined): Markup {
  return markdown !== undefined
    ? html`<div class="wording">${parseMarkdown(markdown).map(blockMarkup)}</div>`
    : html`<p class="wording">${answer}</p>`;
}
