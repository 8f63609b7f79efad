import {
  depthChange,
  isWord,
  joinTokens,
  type NamedTables,
  nameOf,
  type SqlText,
  type Token,
  tokenize,
} from "../../kit/sql.ts";
import type { StepContext } from "../../kit/steps.ts";
import type { Column, Table } from "../../kit/values.ts";
import { type Reading, readingOf } from "./text-order.ts";

const BEFORE_CONDITION = ["where", "and", "or", "not", "when", "having", "select"];

/** Changes to some tokens of a piece of SQL, by their position. */
class Edits {
  readonly tokens: readonly Token[];
  readonly #texts: string[] = [];

  constructor(piece: SqlText) {
    this.tokens = tokenize(piece);
  }

  text(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  replace(index: number, sql: string): void {
    this.#texts[index] = sql;
  }

  wrap(first: number, last: number, open: string, close: string): void {
    this.#texts[first] = open + this.text(first);
    this.#texts[last] = (this.#texts[last] ?? this.text(last)) + close;
  }

  /** The comparison that starts at a position, whose marks are a token each. */
  operatorAt(index: number): string {
    return /^(?:[<>!=]=|<>|[<>=])/.exec(this.text(index) + this.text(index + 1))?.[0] ?? "";
  }

  result(): SqlText {
    return joinTokens(this.tokens, this.#texts);
  }
}

/**
 * Rewrites SQL that DuckDB would run without complaint, to an answer that its writer did not mean. The worst is the
 * maximum of a column of numbers that one "DNF" has kept as text.
 */
export async function asMeant(piece: SqlText, tables: readonly Table[], context: StepContext): Promise<SqlText> {
  const edits = new Edits(piece);
  const { tokens } = edits;
  const folded = (token: Token | undefined): string | undefined => nameOf(token)?.toLowerCase();
  // With an alias of its name, as in `SELECT num(time) AS time`, a name may no longer be the column.
  const aliases = tokens.map((token, index) => (isWord(tokens[index - 1], "as") ? folded(token) : undefined));
  const isNested = isWord(tokens[0], "select", "with") && tokens.filter((token) => isWord(token, "select")).length > 1;
  const isAlias = (index: number): boolean => aliases.lastIndexOf(folded(tokens[index]), isNested ? -1 : index) >= 0;
  const doubts = new Set<string>();
  let isOrdering = false;

  for (const [index, token] of tokens.entries()) {
    if (isWord(token, "by", "select", "limit") || token.text === ")")
      isOrdering = isWord(token, "by") && isWord(tokens[index - 1], "order");
    if (isWord(token, "in") && edits.text(index + 1) === "[") roundBrackets(edits, index + 1);
    const name = nameOf(token);
    if (name === undefined || isAlias(index) || /^[(.]$/.test(edits.text(index + 1))) continue;
    const owners = tables.flatMap((table) => {
      const column = table.columns[table.indexOf(name)];
      return column ? [{ table, column }] : [];
    });
    const owner = owners.toSorted((one, other) => other.table.rowCount - one.table.rowCount)[0];
    if (!owner || owners.some(({ column }) => column.type !== owner.column.type)) continue;

    const first = edits.text(index - 1) === "." ? index - 2 : index;
    const startsCondition =
      first === 0 || /^[(,]$/.test(edits.text(first - 1)) || isWord(tokens[first - 1], ...BEFORE_CONDITION);
    if (startsCondition) compareAsMeant(edits, first, index, owner.column);
    const use = orderedUse(edits, first, index, isOrdering, startsCondition);
    const reading = use && (await readingOf(owner.table, owner.column));
    if (!reading) continue;
    use(reading);
    if (reading.doubt) doubts.add(reading.doubt);
  }
  for (const doubt of doubts) context.warn("doubtful_order", doubt);
  return edits.result();
}

/** `asMeant` for a whole query, over the tables that it names. */
export function queryAsMeant(query: SqlText, tables: NamedTables, context: StepContext): Promise<SqlText> {
  const names = new Set(tokenize(query).map((token) => nameOf(token)?.toLowerCase()));
  const named = Object.entries(tables).flatMap(([name, table]) => (names.has(name.toLowerCase()) ? table : []));
  return asMeant(query, named, context);
}

/** DuckDB takes `IN ['a']` as a search of a list, which keeps case. */
function roundBrackets(edits: Edits, open: number): void {
  let depth = 0;
  const length = edits.tokens.slice(open).findIndex((token) => {
    depth += depthChange(token);
    return depth === 0;
  });
  if (length < 2 || edits.text(open + length + 1) === "[") return;
  edits.replace(open, "(");
  edits.replace(open + length, ")");
}

/** An empty cell equals `''` and `NULL`, and `'10.4'` is not rounded to fit a column of integers. */
function compareAsMeant(edits: Edits, first: number, last: number, { type }: Column): void {
  const operator = edits.operatorAt(last + 1);
  if (!operator) return;
  const at = last + 1 + operator.length;
  const operand = edits.text(at);
  if (type === "integer" && /^'-?\d+\.\d+'$/.test(operand)) edits.replace(at, ` ${operand.slice(1, -1)}`);
  if (type === "text" && operand === "''" && operator.startsWith("=")) edits.wrap(first, last, "coalesce(", ", '')");
  if (!/^null$/i.test(operand) || !/^(?:==?|!=|<>)$/.test(operator)) return;
  edits.replace(last + 1, operator.startsWith("=") ? " IS " : " IS NOT ");
  if (operator.length > 1) edits.replace(last + 2, "");
}

/** If a column stands where its order counts, how to have it ordered by a reading. */
function orderedUse(
  edits: Edits,
  first: number,
  last: number,
  isOrdering: boolean,
  startsCondition: boolean,
): ((reading: Reading) => void) | undefined {
  const { tokens } = edits;
  if (isWord(tokens[first - 2], "min", "max") && edits.text(first - 1) === "(" && edits.text(last + 1) === ")") {
    const column = tokens
      .slice(first, last + 1)
      .map(({ text }) => text)
      .join("");
    return ({ open, close }) => {
      edits.replace(first - 2, `arg_${edits.text(first - 2)}`);
      edits.wrap(first, last, "", `, ${open}${column}${close}`);
    };
  }
  const isKey =
    /^(?:by|,)$/i.test(edits.text(first - 1)) && /^(?:asc|desc|nulls|limit|[,);]|)$/i.test(edits.text(last + 1));
  // After a UNION, only a bare name can be sorted by.
  if (isOrdering && isKey && !tokens.some((token) => isWord(token, "union", "intersect", "except")))
    return ({ open, close }) => edits.wrap(first, last, open, close);

  const operator = edits.operatorAt(last + 1);
  const isRange = isWord(tokens[last + 1], "between") && isWord(tokens[last + 3], "and");
  const bounds = isRange ? [last + 2, last + 4] : /^[<>]=?$/.test(operator) ? [last + 1 + operator.length] : [];
  const isBound = (at: number): boolean =>
    (tokens[at]?.kind === "parameter" || (tokens[at]?.kind === "string" && /[\d\0]/.test(edits.text(at)))) &&
    !/^(?:\|\||::|[-+*/])$/.test(edits.text(at + 1));
  if (!startsCondition || bounds.length === 0 || !bounds.every(isBound)) return undefined;
  return ({ kind, open, close }) => {
    // The workspace compares times, since it knows which bounds have an offset.
    if (kind === "instant") return;
    edits.wrap(first, last, open, close);
    for (const at of bounds) edits.wrap(at, at, open, close);
  };
}
