import { SqlText } from "../../runtime/sql.ts";
import type { Table } from "../../runtime/values/table.ts";
import { quoteText } from "../../sql/dialects.ts";
import { sqlFault } from "../../sql/faults.ts";
import { depthChange, isWord, joinTokens, splitAtCommas, type Token, tokenize } from "../../sql/lexer.ts";

const MAX_COLUMNS = 1_000;

/** The position of the first token from `start` that passes the test outside brackets, or of the end of its brackets. */
function find(tokens: readonly Token[], start: number, test: (token: Token, at: number) => boolean): number {
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (at < start) continue;
    if (depth === 0 && test(token, at)) return at;
    depth += depthChange(token);
    if (depth < 0) return at;
  }
  return tokens.length;
}

/** The query's opening WITH, as far as it is whole before a position. */
function withBefore(tokens: readonly Token[], position: number): readonly Token[] {
  if (!isWord(tokens[0], "with")) return [];
  const body = find(tokens, 0, (token) => isWord(token, "select", "from", "pivot", "pivot_wider"));
  if (body <= position) return tokens.slice(0, body);
  const whole = splitAtCommas(tokens.slice(0, position)).slice(0, -1);
  return tokens.slice(0, Math.max(0, whole.flat().length + whole.length - 1));
}

/**
 * Gives each `PIVOT T ON column` its list of values. DuckDB would find them with a statement of its own that creates
 * a type, and only one SELECT may run.
 */
export async function withPivotValues(
  query: string | SqlText,
  run: (query: SqlText) => Promise<Table>,
): Promise<string | SqlText> {
  if (!/pivot/i.test(String(query))) return query;
  const tokens = tokenize(query);
  const open = tokens.flatMap((token, start) => {
    if (!isWord(token, "pivot", "pivot_wider") || !/^[()]?$/.test(tokens[start - 1]?.text ?? "")) return [];
    const end = find(tokens, start, (each) => isWord(each, "group", "order", "limit", "select"));
    // The source may be a join, with an ON of its own.
    let on = -1;
    find(tokens.slice(0, end), start, (each, at) => {
      if (isWord(each, "on")) on = at;
      return false;
    });
    if (on < 0) return [];
    const last = Math.min(
      end,
      find(tokens, on, (each) => isWord(each, "using")),
    );
    return splitAtCommas(tokens.slice(on + 1, last))
      .filter((key) => find(key, 0, (each) => isWord(each, "in")) === key.length)
      .map((key) => ({ start, key, source: tokens.slice(start + 1, on) }));
  });
  // One inside another's source comes first.
  const next = open.find(({ source }) => !open.some(({ key }) => source.some((token) => token === key[0])));
  if (!next) return query;

  const [key, prefix, source] = [next.key, withBefore(tokens, next.start), next.source].map(
    (each) => joinTokens(each).parts,
  );
  const found = await run(
    new SqlText(
      [prefix, " SELECT value::VARCHAR FROM (SELECT DISTINCT ", key, " AS value FROM ", source, ") "]
        .flatMap((part) => part ?? [])
        .concat(`WHERE value IS NOT NULL ORDER BY value LIMIT ${MAX_COLUMNS + 1}`),
    ),
  );
  if (found.rowCount > MAX_COLUMNS) throw sqlFault(`PIVOT would give more than ${MAX_COLUMNS} columns. Use GROUP BY.`);
  const values = found.head.map(([value]) => quoteText(String(value))).join(", ") || "NULL";
  const texts = tokens.map((token) => {
    const text = `${token === next.key[0] ? "(" : ""}${token.text}`;
    return token === next.key.at(-1) ? `${text}) IN (${values})` : text;
  });
  return withPivotValues(joinTokens(tokens, texts), run);
}
