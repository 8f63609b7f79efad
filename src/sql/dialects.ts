import { DUCKDB_LEXICON, type Lexicon } from "../parser/sql-tokens.ts";

export type Scalar = null | boolean | number | string;

/** As much of a database's SQL as it takes to find names and text, and to bind values. */
export interface Dialect extends Lexicon {
  readonly name: string;
  readonly quote: string;
  /** Marks that start the database's own parameters and variables, after which a keyword is no keyword. */
  readonly foreignMarks: string;
  /** The spelling by which the database tells one table from another. */
  fold(name: string, isQuoted: boolean): string;
  /** What stands for a parameter, counted from 1. */
  marker(position: number, value: Scalar): string;
  concat(pieces: readonly string[]): string;
  cast(sql: string, type: string): string;
  /** The character that escapes % and _ in a LIKE pattern, and the clause that makes it so. */
  readonly likeEscape: { readonly mark: string; readonly clause: string };
  /** What stands for a list with no items, since `IN ()` is not SQL. */
  readonly emptyList: string;
  /** `emptyList` is an array, for `= ANY`: no subquery's column has a type that compares with every other. */
  readonly emptyListIsArray?: boolean;
  /** Marks that would be read as parameters, and so take the values meant for placeholders. */
  readonly ownMarkers: string;
  readonly maxParameters: number;
  /** Which spellings read the clock. The workspace has none, since it sets DuckDB's own. */
  readonly clock?: "postgres" | "mysql" | "sqlite" | "trino" | "bigQuery";
  /** An item with no alias is named by its whole text. */
  readonly namesColumnsByText?: boolean;
  /** An item that is one call, cast or not, is named after its function. */
  readonly namesColumnsByFunction?: boolean;
  /** An expression matches the one in GROUP BY only if both have the same parameter. */
  readonly reusesNumbers?: boolean;
  /** A program's tables can be bound, as in `FROM {T}`. */
  readonly seesTables?: boolean;
  /** A list is a value, written `[a, b]`. */
  readonly hasLists?: boolean;
  /** A backslash escapes nothing, in text or in a pattern, whatever the server's settings. */
  readonly hasPlainBackslash?: boolean;
  readonly hasTripleQuotes?: boolean;
  readonly castsIntervals?: boolean;
  /** LIMIT and OFFSET take a bare parameter and no cast. */
  readonly takesLimitAsText?: boolean;
  /** Times are stored and compared as text, most often with a space where a result has its T. */
  readonly keepsTimesAsText?: boolean;
  /** Any text is greater than any number, even a text of digits. */
  readonly sortsTextAboveNumbers?: boolean;
  /** A name beyond ASCII needs quotes. */
  readonly hasAsciiNames?: boolean;
  /** One pair of quotes may hold a whole path, as in `project.dataset.table`. */
  readonly quotesWholePaths?: boolean;
  /** `FROM DUAL` reads no table. */
  readonly hasDual?: boolean;
  /** `x IN name` reads the table of that name. */
  readonly readsTableAfterIn?: boolean;
}

const either = (...patterns: readonly RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const BLOCK_COMMENT = /\/\*[\s\S]*?\*\//;
const SINGLE = /'[^']*(?:''[^']*)*'/;
const DOUBLE = /"[^"]*(?:""[^"]*)*"/;
const BACKTICKS = /`[^`]*(?:``[^`]*)*`/;
const ESCAPING_SINGLE = /'[^'\\]*(?:(?:\\[\s\S]|'')[^'\\]*)*'/;
const ESCAPING_DOUBLE = /"[^"\\]*(?:(?:\\[\s\S]|"")[^"\\]*)*"/;

const BACKSLASH_BY_DEFAULT = { mark: "\\", clause: "" };

const lowerAscii = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

const STANDARD = {
  comment: DUCKDB_LEXICON.comment,
  string: SINGLE,
  quotedName: DOUBLE,
  quote: '"',
  foreignMarks: "\\",
  fold: lowerAscii,
  marker: () => "?",
  concat: (pieces) => `(${pieces.join(" || ")})`,
  cast: (sql, type) => `CAST(${sql} AS ${type})`,
  likeEscape: { mark: "\\", clause: " ESCAPE '\\'" },
  emptyList: "SELECT NULL WHERE 1 = 0",
  ownMarkers: "$?",
  // Every database here takes at least this many.
  maxParameters: 10_000,
} satisfies Omit<Dialect, "name">;

/** A parameter gets the type that the same literal would have. Text stays untyped, so that it can be a date. */
function postgresCast(value: Scalar): string {
  if (typeof value === "boolean") return "::boolean";
  if (typeof value !== "number") return "";
  if (!Number.isSafeInteger(value)) return "::numeric";
  return Math.abs(value) < 2 ** 31 ? "::integer" : "::bigint";
}

/** The driver sends every number as a double, which would make sums with it inexact. */
function mysqlMarker(value: Scalar): string {
  if (Number.isSafeInteger(value)) return "CAST(? AS SIGNED)";
  const decimals = typeof value === "number" ? /\.(\d+)$/.exec(String(value))?.[1] : undefined;
  return decimals ? `CAST(? AS DECIMAL(65, ${decimals.length}))` : "?";
}

export const POSTGRES: Dialect = {
  ...STANDARD,
  name: "PostgreSQL",
  clock: "postgres",
  namesColumnsByFunction: true,
  string: DUCKDB_LEXICON.string,
  opener: DUCKDB_LEXICON.opener,
  fold: (name, isQuoted) => (isQuoted ? name : lowerAscii(name)),
  marker: (position, value) => `$${position}${postgresCast(value)}`,
  likeEscape: BACKSLASH_BY_DEFAULT,
  emptyList: "'{}'",
  emptyListIsArray: true,
  ownMarkers: "$",
  reusesNumbers: true,
  castsIntervals: true,
};

export const MYSQL: Dialect = {
  ...STANDARD,
  name: "MySQL",
  clock: "mysql",
  namesColumnsByText: true,
  comment: either(/(?:#|--(?=\s|$))[^\n]*/, BLOCK_COMMENT),
  string: either(ESCAPING_SINGLE, ESCAPING_DOUBLE),
  quotedName: BACKTICKS,
  quote: "`",
  foreignMarks: "\\@",
  fold: (name) => name,
  marker: (_, value) => mysqlMarker(value),
  concat: (pieces) => `CONCAT(${pieces.join(", ")})`,
  cast: (sql, type) => STANDARD.cast(sql, type === "timestamp" ? "datetime(6)" : type),
  likeEscape: BACKSLASH_BY_DEFAULT,
  emptyList: "SELECT NULL FROM DUAL WHERE 1 = 0",
  takesLimitAsText: true,
  hasDual: true,
};

export const SQLITE: Dialect = {
  ...STANDARD,
  name: "SQLite",
  clock: "sqlite",
  namesColumnsByText: true,
  quotedName: either(DOUBLE, BACKTICKS, /\[[^\]]*\]/),
  opener: /\[/,
  foreignMarks: "\\@:#",
  cast: (sql) => sql,
  keepsTimesAsText: true,
  sortsTextAboveNumbers: true,
  readsTableAfterIn: true,
};

export const TRINO: Dialect = { ...STANDARD, name: "Trino", clock: "trino", hasAsciiNames: true };

export const BIGQUERY: Dialect = {
  ...MYSQL,
  name: "BigQuery",
  clock: "bigQuery",
  namesColumnsByText: false,
  comment: either(/(?:#|--)[^\r\n]*/, BLOCK_COMMENT),
  string: either(/'''(?:[^\\]|\\[\s\S])*?'''|"""(?:[^\\]|\\[\s\S])*?"""/, ESCAPING_SINGLE, ESCAPING_DOUBLE),
  quotedName: /`[^`\\]*`/,
  marker: STANDARD.marker,
  cast: STANDARD.cast,
  emptyList: "SELECT NULL LIMIT 0",
  takesLimitAsText: false,
  hasDual: false,
  hasAsciiNames: true,
  quotesWholePaths: true,
  hasTripleQuotes: true,
};

/** The workspace, where a program's tables, connectors and sheets are queried. */
export const DUCKDB: Dialect = {
  ...STANDARD,
  name: "DuckDB",
  ...DUCKDB_LEXICON,
  fold: (name) => name.normalize("NFKC").toLowerCase(),
  marker: (position) => `$${position}`,
  likeEscape: { mark: "\u0001", clause: " ESCAPE '\u0001'" },
  maxParameters: Number.POSITIVE_INFINITY,
  seesTables: true,
  hasLists: true,
  hasPlainBackslash: true,
  castsIntervals: true,
};

export const DIALECTS: readonly Dialect[] = [DUCKDB, POSTGRES, MYSQL, SQLITE, TRINO, BIGQUERY];

/** Reserved in at least one dialect, and likely to name a table or a column. */
const RESERVED = new Set(
  `all and as asc between by case check column condition constraint create cross current default delete desc distinct
  drop else end except exists for foreign from full group groups having in index inner insert interval into is join key
  keys left like limit match natural not null of offset on or order outer over partition primary range rank references
  right row rows select set table then to transaction union unique update usage user using values when where window
  with`.split(/\s+/),
);

export function quoteName(name: string, { quote }: Dialect = DUCKDB): string {
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A name as a query should write it: in quotes only where it needs them. */
export function written(name: string, dialect: Dialect): string {
  const letters = dialect.hasAsciiNames ? /^[a-z_]\w*$/i : /^[\p{L}_][\p{L}\p{N}_]*$/u;
  const isPlain =
    letters.test(name) && !RESERVED.has(name.toLowerCase()) && dialect.fold(name, false) === dialect.fold(name, true);
  return isPlain ? name : quoteName(name, dialect);
}
