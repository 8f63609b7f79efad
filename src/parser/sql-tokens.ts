// The SQL inside a program's texts, split into tokens. The checker needs this below `src/sql`, which does the rest.

const KINDS = ["space", "string", "name", "number", "word", "parameter", "unclosed", "mark"] as const;

export interface SqlToken {
  /** A `name` is a quoted identifier, and a comment is `space`. An `unclosed` quote or comment runs to the end. */
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
}

/** How a database writes comments and quotes. */
export interface Lexicon {
  readonly comment: RegExp;
  readonly string: RegExp;
  readonly quotedName: RegExp;
  /** What else opens a quote. Unless an unclosed one takes the rest, the search for its end is repeated at each. */
  readonly opener?: RegExp;
}

/** Stands in a parameter's place. */
export const HOLE = "\0";

export const DUCKDB_LEXICON: Lexicon = {
  comment: /--[^\r\n]*|\/\*[\s\S]*?\*\//,
  string: /[eE]'[^'\\]*(?:(?:\\[\s\S]|'')[^'\\]*)*'|'[^']*(?:''[^']*)*'|(?<tag>\$(?:[A-Za-z_]\w*)?\$)[\s\S]*?\k<tag>/,
  opener: /\$(?:[A-Za-z_]\w*)?\$/,
  // Models write backticks, which the workspace turns into double quotes.
  quotedName: /"[^"]*(?:""[^"]*)*"|`[^`]*(?:``[^`]*)*`/,
};

const patterns = new Map<Lexicon, RegExp>();

function patternOf(lexicon: Lexicon): RegExp {
  const sources = {
    space: `\\s+|${lexicon.comment.source}`,
    string: lexicon.string.source,
    name: lexicon.quotedName.source,
    number: /\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/.source,
    // Databases take every character beyond ASCII as part of a name.
    word: /(?:[A-Za-z_]|[^\p{ASCII}\s])(?:[\w$]|[^\p{ASCII}\s])*/u.source,
    parameter: HOLE,
    unclosed: `(?:['"]|/\\*${lexicon.opener ? `|${lexicon.opener.source}` : ""})[\\s\\S]*`,
    mark: /::|->>?|\|\||[\s\S]/.source,
  };
  const pattern = new RegExp(KINDS.map((kind) => `(?<${kind}>${sources[kind]})`).join("|"), "gu");
  patterns.set(lexicon, pattern);
  return pattern;
}

/** Every character is in one token, so joining them gives the text back. */
export function scanSql(sql: string, lexicon: Lexicon = DUCKDB_LEXICON): SqlToken[] {
  return Array.from(sql.matchAll(patterns.get(lexicon) ?? patternOf(lexicon)), ({ 0: text, groups = {} }) => ({
    kind: KINDS.find((each) => groups[each] !== undefined) ?? "mark",
    text,
  }));
}

/** What a word or a quoted identifier names. */
export function nameOf(token: SqlToken | undefined): string | undefined {
  if (token?.kind === "name") return unquote(token.text);
  return token?.kind === "word" ? token.text : undefined;
}

export function unquote(quoted: string): string {
  const quote = quoted.slice(-1);
  return quoted.slice(1, -1).replaceAll(quote + quote, quote);
}
