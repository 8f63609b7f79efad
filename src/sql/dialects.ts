export type Scalar = null | boolean | number | string;

/** As much of a database's SQL as it takes to find names and text, and to bind values. */
export interface Dialect {
  readonly name: string;
  readonly comment: RegExp;
  readonly string: RegExp;
  readonly quotedName: RegExp;
  readonly quote: string;
  /** Marks that start the database's own parameters and variables, after which a keyword is no keyword. */
  readonly foreignMarks: string;
  /** The spelling by which the database tells one table from another. */
  fold(name: string, isQuoted: boolean): string;
  /** What stands for a parameter, counted from 1. */
  marker(position: number, value: Scalar): string;
  concat(pieces: readonly string[]): string;
  /** What makes a backslash the escape of a LIKE pattern, where it is not so already. */
  readonly likeEscape: string;
  /** A subquery with no rows, since `IN ()` is not SQL. */
  readonly nothing: string;
}

const either = (...patterns: readonly RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const BLOCK_COMMENT = /\/\*[\s\S]*?\*\//;
const SINGLE = /'[^']*(?:''[^']*)*'/;
const DOUBLE = /"[^"]*(?:""[^"]*)*"/;
const BACKTICKS = /`[^`]*(?:``[^`]*)*`/;
const ESCAPING_SINGLE = /'[^'\\]*(?:(?:\\[\s\S]|'')[^'\\]*)*'/;
const ESCAPING_DOUBLE = /"[^"\\]*(?:(?:\\[\s\S]|"")[^"\\]*)*"/;

const lowerAscii = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

const STANDARD = {
  comment: either(/--[^\r\n]*/, BLOCK_COMMENT),
  string: SINGLE,
  quotedName: DOUBLE,
  quote: '"',
  foreignMarks: "\\",
  fold: lowerAscii,
  marker: () => "?",
  concat: (pieces) => `(${pieces.join(" || ")})`,
  likeEscape: " ESCAPE '\\'",
  nothing: "SELECT NULL WHERE 1 = 0",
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
  string: new RegExp(
    `[eE]${ESCAPING_SINGLE.source}|${SINGLE.source}|(?<tag>\\$(?:[A-Za-z_]\\w*)?\\$)[\\s\\S]*?\\k<tag>`,
  ),
  fold: (name, isQuoted) => (isQuoted ? name : lowerAscii(name)),
  marker: (position, value) => `$${position}${postgresCast(value)}`,
  likeEscape: "",
  // Its column has no type that would compare with every other, so the binder uses an empty array.
  nothing: "'{}'",
};

export const MYSQL: Dialect = {
  ...STANDARD,
  name: "MySQL",
  comment: either(/(?:#|--(?=\s|$))[^\n]*/, BLOCK_COMMENT),
  string: either(ESCAPING_SINGLE, ESCAPING_DOUBLE),
  quotedName: BACKTICKS,
  quote: "`",
  foreignMarks: "\\@",
  fold: (name) => name,
  marker: (_, value) => mysqlMarker(value),
  concat: (pieces) => `CONCAT(${pieces.join(", ")})`,
  likeEscape: "",
  nothing: "SELECT NULL FROM DUAL WHERE 1 = 0",
};

export const SQLITE: Dialect = {
  ...STANDARD,
  name: "SQLite",
  quotedName: either(DOUBLE, BACKTICKS, /\[[^\]]*\]/),
  foreignMarks: "\\@:#",
};

export const TRINO: Dialect = { ...STANDARD, name: "Trino" };

export const BIGQUERY: Dialect = {
  ...MYSQL,
  name: "BigQuery",
  comment: either(/(?:#|--)[^\r\n]*/, BLOCK_COMMENT),
  string: either(/'''(?:[^\\]|\\[\s\S])*?'''|"""(?:[^\\]|\\[\s\S])*?"""/, ESCAPING_SINGLE, ESCAPING_DOUBLE),
  quotedName: /`[^`\\]*`/,
  marker: STANDARD.marker,
  nothing: "SELECT NULL LIMIT 0",
};

/** Connectors and sheets are queried in the workspace. */
export const DUCKDB: Dialect = { ...POSTGRES, name: "DuckDB", fold: (name) => name.normalize("NFKC").toLowerCase() };

/** Reserved in at least one dialect, and likely to name a table or a column. */
const RESERVED = new Set(
  `all and as asc between by case check column condition constraint create cross current default delete desc distinct
  drop else end except exists for foreign from full group groups having in index inner insert interval into is join key
  keys left like limit match natural not null of offset on or order outer over partition primary range rank references
  right row rows select set table then to transaction union unique update usage user using values when where window
  with`.split(/\s+/),
);

export function quoteName(name: string, { quote }: Dialect): string {
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

/** A name as a query should write it: in quotes only where it needs them. */
export function written(name: string, dialect: Dialect): string {
  const letters = dialect === TRINO || dialect === BIGQUERY ? /^[a-z_]\w*$/i : /^[\p{L}_][\p{L}\p{N}_]*$/u;
  const isPlain =
    letters.test(name) && !RESERVED.has(name.toLowerCase()) && dialect.fold(name, false) === dialect.fold(name, true);
  return isPlain ? name : quoteName(name, dialect);
}
