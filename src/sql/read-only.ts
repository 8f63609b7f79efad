import type { Dialect } from "./dialects.ts";
import { sqlFault } from "./faults.ts";
import { nameOf, type Token, wordOf } from "./lexer.ts";

/** `into` stands for INSERT, MERGE, REPLACE, SELECT INTO and INTO OUTFILE. */
const WRITING_WORDS = new Set(["into", "update", "delete"]);

/** As in `t.as AS as`. */
const MOST_AS = 3;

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
export function ensureReadOnly(tokens: readonly Token[], dialect: Dialect): void {
  for (const { kind, text } of tokens) {
    if (kind === "unclosed") throw sqlFault(`A ${text.startsWith("/*") ? "/*" : text[0]} is never closed.`);
    if (kind === "mark" && dialect.foreignMarks.includes(text.charAt(0)))
      throw sqlFault(`A query cannot have ${text} outside quotes. Write a value, or {NAME} for a variable.`);
  }
  const first = wordOf(tokens.find(({ text }) => text !== "("));
  const writes = tokens.some(
    (token, index) => token.text === ";" || (WRITING_WORDS.has(wordOf(token)) && keywordAt(tokens, index) !== ""),
  );
  if (writes || !["select", "with", "values"].includes(first))
    throw sqlFault("Only one SELECT statement is allowed: a source is read-only.");
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    // Trino's TABLE(...) hands its text to the database behind it.
    const isRefused = REFUSED_FUNCTIONS.test(nameOf(token) ?? "") || wordOf(token) === "table";
    if (isRefused && (next?.text === "(" || isFieldOfValue(tokens, index)))
      throw sqlFault(`The function ${token.text} is not allowed.`);
    if (wordOf(token) === "u" && next?.text === "&" && tokens[index + 2]?.kind === "name")
      throw sqlFault('Write names without U&"..." escapes.');
  }
}

/** PostgreSQL reads `(x).f` as `f(x)`, and `x.f` too where `x` names the values that a function gives. */
function isFieldOfValue(tokens: readonly Token[], index: number): boolean {
  if (tokens[index - 1]?.text !== ".") return false;
  const owner = nameOf(tokens[index - 2])?.toLowerCase();
  if (owner === undefined) return true;
  const names = tokens.map((token) => nameOf(token)?.toLowerCase());
  return tokens.some(({ text }, at) => {
    if (text === "(") return names[at - 1] === owner;
    return text === ")" && names[at + (names[at + 1] === "as" ? 2 : 1)] === owner;
  });
}

/** The word in lower case, unless it is used as a name here, as in `t.update` or `AS delete`. */
export function keywordAt(tokens: readonly Token[], index: number): string {
  // In `AS as`, the second is a name, and what follows it is a keyword again.
  let first = index;
  while (wordOf(tokens[first - 1]) === "as")
    if (index - --first > MOST_AS) throw sqlFault("The query has AS too many times in a row.");
  const isQualified = tokens[first - 1]?.text === "." && tokens[first - 2]?.kind !== "number";
  return (index - first) % 2 === Number(isQualified) ? wordOf(tokens[index]) : "";
}
