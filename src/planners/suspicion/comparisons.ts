import { foldCase } from "../../text/fold.ts";

/** A column that SQL compares with a fixed text. Names are as the SQL spells them, with any quotes. */
export interface Comparison {
  readonly qualifier: string | undefined;
  readonly column: string;
  readonly text: string;
  /** A condition on the bare column that holds where this comparison does. */
  readonly condition: string;
  readonly isPattern: boolean;
}

export interface NamedTable {
  readonly name: string;
  readonly alias: string | undefined;
}

const NAME = '(?:"(?:[^"]|"")+"|`[^`]+`|[\\p{L}_][\\p{L}\\p{N}\\p{M}_$]*)';
const TEXT = "'(?:[^']|'')*'";
const COLUMN = `(?:(?:${NAME}\\.)*(?<qualifier>${NAME})\\.)?(?<column>${NAME})`;
const TEST = `(?<operator>==?|i?like)\\s*(?:(?<fold>lower|upper)\\(\\s*(?=${TEXT}\\s*\\)))?(?<one>${TEXT})|in\\s*\\((?<many>\\s*${TEXT}(?:\\s*,\\s*${TEXT})*)\\s*\\)`;
// Texts and names are matched whole as well, so that nothing inside one is taken for a comparison.
const COMPARISON = new RegExp(
  `(?:(?<call>lower|upper|trim)\\(\\s*)?${COLUMN}(?:\\s*\\))?(?![\\p{L}\\p{N}_])\\s*(?:${TEST})(?!\\s*\\|\\|)|${TEXT}|${NAME}`,
  "giu",
);
const TABLE = `(${NAME}(?:\\.${NAME})*)(?:\\s+(?:as\\s+)?(?!join\\b)(${NAME}))?`;
const TABLE_LIST = new RegExp(`\\b(?:from|join)\\s+(?<list>${TABLE}(?:\\s*,\\s*${TABLE})*)|${TEXT}`, "giu");
const WITH_QUERY = new RegExp(`(?:\\bwith\\s+(?:recursive\\s+)?|,\\s*)(${NAME})\\s+as\\s*\\(`, "giu");

export function unquoted(name: string): string {
  return /^["`]/.test(name) ? name.slice(1, -1).replaceAll('""', '"') : name;
}

export function isSameName(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && foldCase(unquoted(a)) === foldCase(unquoted(b));
}

/** A table's name without its catalog and schema. */
export function lastPart(name: string): string | undefined {
  return unquoted(name.match(new RegExp(NAME, "gu"))?.at(-1) ?? "")
    .split(".")
    .at(-1);
}

/** The `=`, `LIKE` and `IN` tests of a column against text, in any dialect. Anything more elaborate is passed over. */
export function comparisonsIn(sql: string): Comparison[] {
  return [...sql.matchAll(COMPARISON)].flatMap(({ groups = {} }) => {
    const { call, qualifier, column, operator = "=", fold: folded, one, many } = groups;
    if (column === undefined || /^not$/i.test(column)) return [];
    const isPattern = !operator.startsWith("=");
    const literals = one === undefined ? (many?.match(new RegExp(TEXT, "g")) ?? []) : [one];
    return literals.flatMap((literal) => {
      const text = literal.slice(1, -1).replaceAll("''", "'");
      const condition = `${call ? `${call}(${column})` : column} ${isPattern ? operator : "="} ${folded ? `${folded}(${literal})` : literal}`;
      // A placeholder's value came from the data, not from the model.
      return /[\p{L}\p{N}]/u.test(text) && !text.includes("{") ? { qualifier, column, text, condition, isPattern } : [];
    });
  });
}

/** The stored tables after `FROM` and `JOIN`. An alias may be a keyword, which no column is ever qualified with. */
export function tablesIn(sql: string): NamedTable[] {
  const defined = [...sql.matchAll(WITH_QUERY)].map(([, name]) => name);
  return [...sql.matchAll(TABLE_LIST)]
    .flatMap(({ groups }) => [...(groups?.list ?? "").matchAll(new RegExp(TABLE, "giu"))])
    .map(([, name = "", alias]) => ({ name, alias }))
    .filter(({ name }) => !defined.some((each) => isSameName(each, name)));
}

/** For SQL in which a compared `"Tokyo"` is a text and not a name. */
export function withSingleQuotes(sql: string): string {
  return sql.replace(new RegExp(`((?:=|\\blike)\\s*)"([^"\\\\]*)"(?![."])|${TEXT}`, "giu"), (whole, test, text) =>
    test ? `${test}'${text.replaceAll("'", "''")}'` : whole,
  );
}
