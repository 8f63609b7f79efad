import type { Dialect } from "./dialects.ts";
import { sqlFault } from "./faults.ts";
import { nameOf, type Token, wordOf } from "./lexer.ts";
import { keywordAt } from "./read-only.ts";

/** Functions that make rows out of their arguments alone. */
const ROW_MAKERS = /^(unnest|generate_series|jsonb?_(each|tree|table|array_elements)(_text)?|regexp_split_to_table)$/;

/** What is known inside one pair of brackets. */
interface Scope {
  /** Elsewhere, FROM belongs to a function such as `extract`. */
  isQuery: boolean;
  inFrom: boolean;
  with?: "plain" | "recursive";
  /** The WITH query being defined. Until it ends, its name still means the table. */
  defining?: string;
  readonly defined: Set<string>;
}

const newScope = (inFrom: boolean): Scope => ({ isQuery: false, inFrom, defined: new Set() });

/** The tables that a query reads, each as the folded parts of its name. Throws at what it cannot account for. */
export function tableReferences(tokens: readonly Token[], dialect: Dialect): string[][] {
  const references: string[][] = [];
  const outer: Scope[] = [];
  let scope = newScope(false);
  let wantsTable = false;

  for (const [index, token] of tokens.entries()) {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const word = keywordAt(tokens, index);
    // Databases differ on whether 1where is one name, or a number and a keyword.
    if (previous?.kind === "number" && token.kind === "word" && !token.isSpaced && !/^x[\da-f]+$/i.test(token.text))
      throw sqlFault(`Put ${previous.text}${token.text} in quotes if it is a name, or else a space after the number.`);
    if (token.kind === "mark" && "([".includes(token.text)) {
      outer.push(scope);
      scope = newScope(wantsTable);
    } else if (token.kind === "mark" && ")]".includes(token.text)) {
      scope = outer.pop() ?? scope;
      if (scope.defining !== undefined && wordOf(next) !== "as") scope.defined.add(scope.defining);
    } else if (word === "select" || (word === "values" && (wantsTable || !scope.inFrom))) {
      Object.assign(scope, { isQuery: true, inFrom: false, with: undefined, defining: undefined });
      wantsTable = false;
    } else if (word === "with" && (previous === undefined || previous.text === "(")) {
      Object.assign(scope, { inFrom: false, with: wordOf(next) === "recursive" ? "recursive" : "plain" });
      wantsTable = false;
    } else if (word === "table") {
      scope.with = undefined;
      wantsTable = true;
    } else if (wantsTable) {
      if (word === "lateral" || word === "only") continue;
      wantsTable = false;
      if (dialect.hasDual && word === "dual" && next?.text !== ".") continue;
      const { path, isCall } = pathAt(tokens, index, dialect);
      const [first = ""] = path;
      if (isCall && !ROW_MAKERS.test(path.join(".").toLowerCase()))
        throw sqlFault(`The function ${path.join(".")} is not allowed in FROM.`);
      const isDefined = path.length === 1 && [...outer, scope].some(({ defined }) => defined.has(first));
      if (!isCall && !isDefined) references.push(path);
    } else if (scope.with) {
      const startsOne = previous?.text === "," || ["with", "recursive"].includes(wordOf(previous));
      if (!startsOne || word === "recursive" || !startsDefinition(tokens, index)) continue;
      scope.defining = dialect.fold(nameOf(token) ?? "", token.kind === "name");
      if (scope.with === "recursive") scope.defined.add(scope.defining);
    } else if (word === "from") {
      const isComparison = wordOf(previous) === "distinct" && ["is", "not"].includes(keywordAt(tokens, index - 2));
      wantsTable = scope.isQuery && !isComparison;
      scope.inFrom ||= wantsTable;
    } else if (scope.inFrom && endsFrom(tokens, index, word)) {
      scope.inFrom = false;
    } else {
      const isJoin = scope.inFrom && (token.text === "," || word === "join" || word === "straight_join");
      const isBareIn = word === "in" && next?.text !== "(" && next?.kind !== "parameter";
      wantsTable = isJoin || (isBareIn && dialect.readsTableAfterIn === true);
    }
  }
  return references;
}

/** `name AS` or `name(columns) AS`. */
function startsDefinition(tokens: readonly Token[], index: number): boolean {
  let at = index + 1;
  if (tokens[at]?.text === "(") {
    do at += 2;
    while (tokens[at]?.text === ",");
    at++;
  }
  return wordOf(tokens[at]) === "as";
}

/** Some of these words may be aliases, so what follows them counts too. */
function endsFrom(tokens: readonly Token[], index: number, word: string): boolean {
  const next = tokens[index + 1];
  if (word === "group" || word === "order") return wordOf(next) === "by" && wordOf(tokens[index - 1]) !== "for";
  if (word === "limit") return next?.kind === "number";
  if (word === "window") return wordOf(tokens[index + 2]) === "as" && tokens[index + 3]?.text === "(";
  return word === "where" || word === "having";
}

function pathAt(tokens: readonly Token[], start: number, dialect: Dialect): { path: string[]; isCall: boolean } {
  const path: string[] = [];
  for (let index = start; ; index += 2) {
    const token = tokens[index];
    const name = nameOf(token);
    if (name === undefined) throw sqlFault("FROM and JOIN take a table's name or a subquery.");
    const folded = dialect.fold(name, token?.kind === "name");
    path.push(...(dialect.quotesWholePaths ? folded.split(".") : [folded]));
    const next = tokens[index + 1]?.text;
    if (next === "-") throw sqlFault("A name with a hyphen goes in quotes.");
    if (next !== ".") return { path, isCall: next === "(" };
  }
}
