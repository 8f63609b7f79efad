import type { LatLng } from "../../runtime/values/place.ts";
import type { Wanted } from "./place-query.ts";

const NAME_KEYS = "^(name|brand)(:en|:ja)?$";
const SERVER_SECONDS = 25;

/** A string in Overpass QL. */
const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
/** Text that matches itself in a POSIX regular expression. */
const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function tagFilter(key: string, value: string): string {
  if (value === "*") return `[${quote(key)}]`;
  return key === "cuisine"
    ? `["cuisine"~${quote(`(^|;) *${literal(value)} *(;|$)`)}]`
    : `[${quote(key)}=${quote(value)}]`;
}

/** A place needs one tag set of each category, so there is a statement for each combination. */
function filtersOf({ categories, tag, words }: Wanted): string[] {
  const named = words.map((spellings) => `[~${quote(NAME_KEYS)}~${quote(spellings.map(literal).join("|"))},i]`);
  let filters = [(tag ? tagFilter(tag.key, tag.value) : "") + named.join("")];
  for (const { osm } of new Set(tag ? [] : categories)) {
    const choices = osm.map((tags) => tags.map((pair) => tagFilter(...(pair.split("=") as [string, string]))).join(""));
    filters = filters.flatMap((filter) => choices.map((choice) => choice + filter));
  }
  return filters;
}

export function overpassQuery(readings: readonly Wanted[], near: LatLng, radiusM: number, limit: number): string {
  const around = `(around:${Math.ceil(radiusM)},${near.lat.toFixed(6)},${near.lng.toFixed(6)})`;
  const statements = readings.flatMap(filtersOf).map((filter) => `nwr${filter}${around};`);
  return `[out:json][timeout:${SERVER_SECONDS}];(${statements.join("")});out center ${limit};`;
}
