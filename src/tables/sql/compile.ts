import type { NamedTables, SqlText } from "../../runtime/sql.ts";
import type { Table } from "../../runtime/values/table.ts";
import { bind } from "../../sql/bind.ts";
import { DUCKDB, quoteName, type Scalar } from "../../sql/dialects.ts";
import { isWord, nameOf, type Token, tokenize } from "../../sql/lexer.ts";
import { ORDER, type Query } from "./protocol.ts";

export interface Compiled {
  readonly sql: string;
  readonly parameters: readonly Scalar[];
  /** Only those that the query names. */
  readonly tables: ReadonlyMap<string, Table>;
  readonly hidden: Query["hidden"];
  /** Whether a `*` may have brought `row_no` into the result unasked. */
  readonly hasStar: boolean;
}

/** DuckDB's collation does not reach these, and text is to compare without case. */
const CASELESS = new Map([
  ["contains", "caseless_contains"],
  ["starts_with", "caseless_starts_with"],
  ["ends_with", "caseless_ends_with"],
]);

/** From a program's SQL to DuckDB's: parameters bound, headers turned into handles, and text matched without case. */
export async function compile(query: string | SqlText, offered: NamedTables): Promise<Compiled> {
  const tokens = tokenize(query);
  const names = new Set(tokens.flatMap((token) => nameOf(token)?.normalize("NFKC").toLowerCase() ?? []));
  const tables = namedTables(tokens, names, offered);

  const rewritten = tokens.map((token, index) =>
    token.parameters.length > 0
      ? token
      : { ...token, text: plainToken(token, tokens[index - 1], tokens[index + 1], [...tables.values()]) },
  );
  const bound = await bind(rewritten, DUCKDB);
  return {
    sql: isWord(tokens[0], "summarize", "describe") ? `SELECT * FROM (${bound.sql})` : bound.sql,
    parameters: bound.values,
    tables: new Map([...tables, ...bound.tables]),
    hidden: { rowNo: names.has("row_no"), order: names.has(ORDER) },
    hasStar: tokens.some(
      (token, index) => token.text === "*" && /^(select|distinct|[.,])$/i.test(tokens[index - 1]?.text ?? ""),
    ),
  };
}

/** SQL does not tell `a` from `A`. Of two such variables, the one spelled as in the query is meant. */
function namedTables(tokens: readonly Token[], names: ReadonlySet<string>, offered: NamedTables): Map<string, Table> {
  const spelled = new Set(tokens.map(nameOf));
  const named = Object.entries(offered).filter(([name]) => names.has(name.toLowerCase()));
  const exactLast = named.toSorted(([a], [b]) => Number(spelled.has(a)) - Number(spelled.has(b)));
  return new Map(new Map(exactLast.map((entry) => [entry[0].toLowerCase(), entry])).values());
}

function plainToken(
  token: Token,
  previous: Token | undefined,
  next: Token | undefined,
  tables: readonly Table[],
): string {
  if (isWord(token, "like")) return "ILIKE";
  const name = nameOf(token);
  if (name === undefined || name === ORDER) return token.text;
  if (token.kind === "word") {
    if (next?.text === "(") return CASELESS.get(name.toLowerCase()) ?? name;
    // Such a word is no keyword, and may be a header typed in full-width letters.
    if (name === name.normalize("NFKC")) return name;
  }
  if (isWord(previous, "as", "from", "join")) return quoteName(name);
  const owner = tables.find((table) => table.indexOf(name) >= 0);
  return quoteName(owner?.columns[owner.indexOf(name)]?.handle ?? name);
}
