import { StepError } from "../../runtime/errors.ts";
import { isMany, notOneValue, scalarOf } from "../../runtime/executing/sql-scalar.ts";
import type { SqlParameter } from "../../runtime/sql.ts";
import { Table } from "../../runtime/values/table.ts";
import { isList, textOf, type Value } from "../../runtime/values/value.ts";
import type { Scalar } from "./protocol.ts";
import { isWord, quoteName, type Token } from "./tokens.ts";

const LONGEST_INLINE_LIST = 200;
const LIKE_ESCAPE = "\u0001";

/** Turns each placeholder into a bound parameter or table, so that no value ever becomes SQL. */
export class ParameterBinder {
  readonly values: Scalar[] = [];
  readonly tables: Map<string, Table> = new Map();

  /** The SQL for a token that holds parameters. `before` has the two tokens before it, nearest first. */
  async bind(token: Token, before: readonly (Token | undefined)[], after: Token | undefined): Promise<string> {
    const [first, second, third] = token.parts;
    if (token.kind === "parameter" && typeof first === "object") return this.#bare(first, before);
    if (token.kind !== "string" || !/^'.*'$/s.test(token.text))
      throw new StepError("A placeholder stands for a value, so it goes outside quotes or inside '...'.", {
        code: "sql_error",
      });
    const isAlone = first === "'" && third === "'" && token.parts.length === 3;
    if (isAlone && typeof second === "object" && isMany(second.value)) return this.#bare(second, before);

    // In '%{X}%', a % or _ in X is part of what is looked for.
    const isPattern =
      !isAlone && isWord(before[0], "like", "ilike") && after?.text !== "||" && !isWord(after, "escape");
    let joined = "";
    for (const part of token.parts) {
      const text = typeof part === "string" ? undefined : await textOf(part.value);
      joined += text === undefined ? part : `' || ${this.#add(isPattern ? escapePattern(text) : text)} || '`;
    }
    if (isAlone) return `$${this.values.length}`;
    return `(${joined})${isPattern ? ` ESCAPE '${LIKE_ESCAPE}'` : ""}`;
  }

  async #bare({ name, value }: SqlParameter, [previous, earlier]: readonly (Token | undefined)[]): Promise<string> {
    if (value instanceof Table && isWord(previous, "from", "join")) return this.#table(name, value);
    if (isWord(previous, "in")) return `(${await this.#items(name, value)})`;
    if (previous?.text === "(" && isWord(earlier, "in")) return this.#items(name, value);
    if (isList(value) && value.length > 1)
      return `[${value.map((item) => this.#add(scalarOf(name, item))).join(", ")}]`;
    return this.#add(scalarOf(name, value));
  }

  async #items(name: string, value: Value): Promise<string> {
    if (value instanceof Table) {
      const column = value.columns.length === 1 ? value.columns[0] : value.columns[value.indexOf("name")];
      if (!column) throw notOneValue(name);
      if (value.rowCount <= LONGEST_INLINE_LIST) return this.#items(name, await value.column(column.handle));
      const handle = quoteName(column.handle);
      return `SELECT ${handle} FROM ${this.#table(name, value)} WHERE ${handle} IS NOT NULL`;
    }
    // One NULL in the list would make NOT IN match nothing.
    const items = (isList(value) ? value : [value]).map((item) => scalarOf(name, item)).filter((item) => item !== null);
    if (items.length === 0) return "SELECT NULL WHERE false";
    if (items.length > LONGEST_INLINE_LIST)
      return this.#items(
        name,
        new Table(
          ["item"],
          items.map((item) => [item]),
        ),
      );
    return items.map((item) => this.#add(item)).join(", ");
  }

  #add(value: Scalar): string {
    return `$${this.values.push(value)}`;
  }

  #table(name: string, table: Table): string {
    this.tables.set(name, table);
    return quoteName(name);
  }
}

function escapePattern(text: string): string {
  return text.replace(new RegExp(`[%_${LIKE_ESCAPE}]`, "g"), `${LIKE_ESCAPE}$&`);
}
