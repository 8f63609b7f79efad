import { depthChange, isWord, joinTokens, type SqlText, type Token, tokenize } from "../../kit/sql.ts";

const AGGREGATES = ["min", "max", "sum", "avg", "mean", "median", "count", "mode"];

/** In a row's expression `max(a, b)` is the greater of two, where DuckDB would list the b greatest. */
function rowExtreme(tokens: readonly Token[], index: number): string | undefined {
  if (!isWord(tokens[index], "min", "max") || tokens[index + 1]?.text !== "(") return undefined;
  let depth = 0;
  const end = tokens.slice(index + 1).find((later) => {
    depth += depthChange(later);
    return depth === 0 || (depth === 1 && later.text === ",");
  });
  if (end?.text !== ",") return undefined;
  return isWord(tokens[index], "min") ? "least" : "greatest";
}

/** Makes `points = max(points)` mean what it says: each aggregate is taken over the whole table. */
export function overWholeTable(piece: SqlText, from: string): SqlText {
  const tokens = tokenize(piece);
  if (tokens.some((token) => isWord(token, "select", "over"))) return piece;
  const texts = tokens.map((_, index) => rowExtreme(tokens, index));
  let depth = 0;
  let openedAt: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (openedAt === undefined && !texts[index] && isWord(token, ...AGGREGATES) && tokens[index + 1]?.text === "(") {
      texts[index] = `(SELECT ${token.text}`;
      openedAt = depth;
    }
    depth += depthChange(token);
    if (token.text === ")" && depth === openedAt && !isWord(tokens[index + 1], "filter")) {
      texts[index] = `) FROM ${from})`;
      openedAt = undefined;
    }
  }
  return joinTokens(tokens, texts);
}

/** Whether SQL has a window function, whose result DuckDB may give in another order. */
export function hasWindow(piece: SqlText): boolean {
  return tokenize(piece).some((token) => isWord(token, "over"));
}

export function hasSubquery(piece: SqlText): boolean {
  return tokenize(piece).some((token) => isWord(token, "select", "in"));
}
