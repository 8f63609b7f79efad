import { html } from "hono/html";
import type { Messages } from "../../messages/index.ts";
import { thumbnailOf } from "../../runtime/results/picture.ts";
import type { Json } from "../../runtime/values/table.ts";
import { isList, isRecord } from "../../runtime/values/value.ts";
import { isWebAddress } from "../../text/markdown.ts";

/** Made only by the `html` tag, which escapes whatever is put into it. */
export type Markup = ReturnType<typeof html>;

type Words = Messages["exports"];

const MAX_DEPTH = 4;

/** Only a web address becomes a link. */
export function link(url: string | undefined, text: string): Markup {
  return url && isWebAddress(url) ? html`<a href="${url}" rel="noreferrer">${text}</a>` : html`${text}`;
}

export function pictureMarkup(url: string | undefined, label: string): Markup {
  return url ? html`<img src="${url}" alt="${label}">` : html``;
}

function cell(value: Json | undefined, words: Words, depth: number): Markup {
  if (value === null || value === undefined) return html``;
  if (typeof value !== "object") return link(String(value), String(value));
  return valueMarkup(value, Infinity, words, depth + 1);
}

function table(header: readonly Json[], rows: readonly Json[], total: number, words: Words, depth: number): Markup {
  const cells = (row: Json): Markup[] =>
    (isList(row) ? (row as Json[]) : [row]).map(
      (item) => html`<td${typeof item === "number" ? html` class="number"` : ""}>${cell(item, words, depth)}</td>`,
    );
  return html`<div class="scroller" tabindex="0"><table>
${header.length > 0 ? html`<thead><tr>${header.map((name) => html`<th>${cell(name, words, depth)}</th>`)}</tr></thead>` : ""}
<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody></table></div>
${rows.length < total ? html`<p class="muted">${words.firstRows(rows.length, total)}</p>` : ""}`;
}

/** Any value of a program, with at most `maxRows` rows. */
export function valueMarkup(value: Json | undefined, maxRows: number, words: Words, depth = 0): Markup {
  if (value === null || value === undefined) return html`<p class="muted">None</p>`;
  if (typeof value !== "object") return html`<p class="wording">${cell(value, words, depth)}</p>`;
  const thumbnail = thumbnailOf(value);
  if (thumbnail) return pictureMarkup(thumbnail, "");
  if (depth > MAX_DEPTH) return html`…`;
  if (!isRecord(value)) return table([], (value as Json[]).slice(0, maxRows), (value as Json[]).length, words, depth);
  const { header, rows, rowCount, type, coordinates } = value as Record<string, Json>;
  if (coordinates && typeof type === "string") return html`${type}`;
  if (Array.isArray(header) && Array.isArray(rows))
    return table(header, rows.slice(0, maxRows), typeof rowCount === "number" ? rowCount : rows.length, words, depth);
  return table([], Object.entries(value as Record<string, Json>), 0, words, depth);
}
