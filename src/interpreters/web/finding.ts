import type { LatLng } from "../../kit/values.ts";

/** What CRAWLER was asked to look for. */
export interface CrawlRequest {
  readonly query?: string;
  readonly to?: string;
  readonly fields: readonly string[];
  readonly max?: number;
}

/** One name on one page. */
export interface Finding {
  readonly name: string;
  readonly sourceUrl: string;
  /** One for each of the request's fields. */
  readonly values: readonly (string | undefined)[];
  /** Its types in JSON-LD, such as `Hotel`. */
  readonly types?: readonly string[];
  readonly address?: string;
  readonly point?: LatLng;
}

const NAMED = 5;

/** The first few of some names, for a warning. */
export function someOf(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const shown = distinct.slice(0, NAMED).map((name) => JSON.stringify(name.slice(0, 80)));
  return shown.join(", ") + (distinct.length > NAMED ? ` and ${distinct.length - NAMED} more` : "");
}
