import { sqlFault } from "../providers/sources/faults.ts";
import { type Lexeme, nameOf, wordOf } from "./lexer.ts";

/** `into` stands for INSERT, MERGE, REPLACE, SELECT INTO and INTO OUTFILE. */
const WRITING_WORDS = new Set(["into", "update", "delete"]);

/** Functions that a read-only transaction lets through, though they reach files, settings, sessions or other SQL. */
const REFUSED_FUNCTIONS = new RegExp(
  `^(${[
    "pg_(?!(sleep|typeof|size_pretty|column_size)$)\\w+",
    "lo_\\w+|dblink\\w*|crosstab\\d?|connectby|\\w+_to_xml\\w*|ts_stat|ts_rewrite|set_config|current_setting",
    "nextval|setval|load_file|get_lock|sys_exec|sys_eval|load_extension|readfile|writefile|external_query",
  ].join("|")})$`,
  "i",
);

/** Throws unless the query is one SELECT. The database is asked to enforce the same, where it can. */
export function ensureReadOnly(lexemes: readonly Lexeme[]): void {
  const first = wordOf(lexemes.find(({ text }) => text !== "("));
  const writes = lexemes.some(
    (lexeme, index) => lexeme.text === ";" || (WRITING_WORDS.has(wordOf(lexeme)) && keywordAt(lexemes, index) !== ""),
  );
  if (writes || !["select", "with", "values"].includes(first))
    throw sqlFault("Only one SELECT statement is allowed: a source is read-only.");
  for (const [index, lexeme] of lexemes.entries()) {
    const next = lexemes[index + 1];
    // Trino's TABLE(...) hands its text to the database behind it.
    const isRefused = REFUSED_FUNCTIONS.test(nameOf(lexeme) ?? "") || wordOf(lexeme) === "table";
    if (isRefused && (next?.text === "(" || isFieldOfValue(lexemes, index)))
      throw sqlFault(`The function ${lexeme.text} is not allowed.`);
    if (wordOf(lexeme) === "u" && next?.text === "&" && lexemes[index + 2]?.kind === "name")
      throw sqlFault('Write names without U&"..." escapes.');
  }
}

/** PostgreSQL reads `(x).f` as `f(x)`, and `x.f` too where `x` names the values that a function gives. */
function isFieldOfValue(lexemes: readonly Lexeme[], index: number): boolean {
  if (lexemes[index - 1]?.text !== ".") return false;
  const owner = nameOf(lexemes[index - 2])?.toLowerCase();
  if (owner === undefined) return true;
  const names = lexemes.map((lexeme) => nameOf(lexeme)?.toLowerCase());
  return lexemes.some(({ text }, at) => {
    if (text === "(") return names[at - 1] === owner;
    return text === ")" && names[at + (names[at + 1] === "as" ? 2 : 1)] === owner;
  });
}

/** The word in lower case, unless it is used as a name here, as in `t.update` or `AS delete`. */
export function keywordAt(lexemes: readonly Lexeme[], index: number): string {
  // In `AS as`, the second is a name, and what follows it is a keyword again.
  let first = index;
  while (wordOf(lexemes[first - 1]) === "as") first--;
  const isQualified = lexemes[first - 1]?.text === "." && lexemes[first - 2]?.kind !== "number";
  return (index - first) % 2 === Number(isQualified) ? wordOf(lexemes[index]) : "";
}
