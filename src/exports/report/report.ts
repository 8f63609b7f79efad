import { html, raw } from "hono/html";
import { lastPicture, thumbnailOf } from "../../runtime/results/picture.ts";
import { type Exportable, featuresOf, languageOf, tableOf, wordsFor } from "../exportable.ts";
import { mapMarkup } from "./map.ts";
import { REPORT_STYLE } from "./style.ts";
import { link, type Markup, pictureMarkup, valueMarkup } from "./values.ts";
import { wordingMarkup } from "./wording.ts";

const MAX_ROWS = 2_000;
const PREVIEW_ROWS = 20;
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** Each line with what went in and what came out. An earlier line's value is a link to it, and so is written once. */
function lines(result: Exportable): Markup[] {
  const [{ program, steps }, words] = [result, wordsFor(result)];
  const source = program.split(/\r\n|\r|\n/);
  const boundAt = new Map<string, number>();
  let from = 0;
  return steps.map(({ line, variable, status, ms, inputs, preview, picture, error }, index) => {
    const to = Math.max(from, (steps[index + 1]?.line ?? Infinity) - 1);
    const text = source.slice(from, to).join("\n").trim();
    from = to;
    const given = inputs.map(({ name, preview }) =>
      preview === undefined && boundAt.has(name)
        ? html`<h3>${words.input}<a href="#line-${boundAt.get(name)}"><code>${name}</code>${words.fromLine(boundAt.get(name) ?? 0)}</a></h3>`
        : html`<h3>${words.input}<code>${name}</code></h3>${valueMarkup(preview, PREVIEW_ROWS, words)}`,
    );
    boundAt.set(variable, line);
    const facts = status === "ok" ? `${Math.round(ms)} ms` : status.replace("_", " ");
    const isSaid = !picture || (preview !== null && !thumbnailOf(preview));
    const output = html`${pictureMarkup(picture, variable)}${isSaid ? valueMarkup(preview, PREVIEW_ROWS, words) : ""}`;
    return html`<details id="line-${line}" open><summary><code>${text}</code><span class="muted">${words.line(line)} · ${facts}</span></summary>
${error ? html`<p class="warning">${error.message}</p>` : ""}${given}
${status === "ok" && (picture || preview !== null || !lastPicture(steps)) ? html`<h3>${words.output}<code>${variable}</code></h3>${output}` : ""}</details>\n`;
  });
}

/** The answer, its map and each line's inputs and output, as one page with no script and nothing to fetch. */
export async function writeReport(result: Exportable, notes: Set<string>): Promise<string> {
  const { question, answer = "", status, value, valueType, geojson, warnings, attributions, steps } = result;
  const words = wordsFor(result);
  const title = question || words.title;
  const rowCount = valueType === "table" || valueType === "list" ? tableOf(result).rowCount : 0;
  if (rowCount > MAX_ROWS) notes.add(words.reportCut(MAX_ROWS, rowCount));
  const hasPlaces = Array.isArray(geojson?.features) && geojson.features.length > 0;
  const map = hasPlaces ? await mapMarkup(featuresOf(result, new Set()), geojson?.style) : "";
  const chart = result.chart && (await (await import("../svg.ts")).chartSvg(result.chart));
  const cautions = [
    ...(status === "partial" ? [words.incomplete] : []),
    ...warnings.map(({ text, message }) => text ?? message).filter((text) => !answer.includes(text)),
  ];
  const picture = thumbnailOf(value) && lastPicture(steps);
  const page = await html`<!doctype html>
<html lang="${languageOf(result)}"><head><meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${raw(REPORT_STYLE)}</style></head>
<body><main><h1>${title}</h1>
${wordingMarkup(answer, result.display?.markdown)}
${cautions.map((text) => html`<p class="warning">${text}</p>\n`)}${map}
${chart ? html`<figure class="chart">${raw(chart)}</figure>` : ""}
<h2>${words.result}</h2>${picture ? pictureMarkup(picture, words.result) : valueMarkup(value, MAX_ROWS, words)}
${steps.length > 0 ? html`<h2>${words.program}</h2><p class="warning">${words.showsInputs}</p>${lines(result)}` : ""}
${attributions.length > 0 ? html`<h2>${words.sources}</h2>` : ""}
${attributions.map(({ text, url }) => html`<p class="muted">${link(url, text)}</p>\n`)}</main></body></html>
`;
  return page.toString();
}
