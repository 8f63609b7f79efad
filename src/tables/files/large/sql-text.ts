import { quoteText } from "../../../sql/dialects.ts";

/** Not `IN`, which compares without case here, and which DuckDB turns into a join that loses the order of the rows. */
export function isAmong(cell: string, texts: readonly string[]): string {
  const escaped = texts.map((text) => text.replace(/[.?*()[\]\\]/g, "\\$&"));
  return `regexp_full_match(${cell}, ${quoteText(escaped.join("|"))})`;
}

/** Columns go by position until the end, so that no header is ever part of a query. */
export function columnAt(position: number): string {
  return `c${position}`;
}

/** What JavaScript's `trim` removes. */
export const SPACES =
  " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";
