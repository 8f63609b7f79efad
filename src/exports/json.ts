import type { Json } from "../runtime/values/table.ts";
import { type Exportable, featuresOf, tableOf } from "./exportable.ts";

/** Rows keyed by header, or by handle where a header is empty or repeated. */
function recordsOf(result: Exportable): Json {
  const { columns, head } = tableOf(result);
  const seen = new Set([""]);
  const keys = columns.map(({ header, handle }) => {
    const key = seen.has(header) ? handle : header;
    seen.add(key);
    return key;
  });
  return head.map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index] ?? null])));
}

export function writeJson(result: Exportable): string {
  const { answer, value, valueType, attributions } = result;
  return `${JSON.stringify({ answer, data: valueType === "table" ? recordsOf(result) : value, attributions })}\n`;
}

export function writeGeoJson(result: Exportable, notes: Set<string>): string {
  const features = featuresOf(result, notes).map((feature) => ({ type: "Feature", ...feature }));
  const { geojson, attributions } = result;
  return `${JSON.stringify({ type: "FeatureCollection", features, style: geojson?.style, attributions })}\n`;
}
