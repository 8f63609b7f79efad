import { z } from "zod";
import { printProgram } from "../../parser/print.ts";
import { scanSql, unquote } from "../../parser/sql-tokens.ts";
import type { Expression } from "../../parser/syntax-tree.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { Parameter } from "../../runtime/steps/signature.ts";
import type { ArgumentRole } from "../../runtime/steps/step.ts";

/** What a text in a program stands for. A `keyword` is the language's own, and `free` text can be anything. */
type Role = Exclude<ArgumentRole, "area"> | "cell" | "keyword" | "sql_word";

export type Literal =
  | { readonly type: "text"; readonly value: string; readonly role: Role; readonly inSql: boolean; column?: string }
  | { readonly type: "number"; readonly value: number; readonly argument: string; readonly inSql: boolean }
  | { readonly type: "places"; readonly value: readonly string[]; readonly inSql: false };

/** Gives the text to print in a literal's place, or nothing to keep it. */
type Visit = (literal: Literal) => string | undefined;

// The roles that arguments have by convention, where a step declares none.
const TIME_ARGUMENTS = new Set(["at", "open_at", "arrive_by", "depart", "return_by", "check_in", "when", "day"]);
const COLUMN_ARGUMENTS = new Set(["column", "columns", "color", "size", "label", "region"]);

export function conventionalRole(name: string): "url" | "time" | "column" | undefined {
  if (name === "url") return "url";
  return TIME_ARGUMENTS.has(name) ? "time" : COLUMN_ARGUMENTS.has(name) ? "column" : undefined;
}

function roleOf(line: CheckedLine, parameter: Parameter | undefined, lines: readonly CheckedLine[]): Role {
  if (!parameter) return "free";
  const { name, kind, inner } = parameter;
  if (kind === "place" || kind === "places") return "place";
  if (kind === "choice" || (inner instanceof z.ZodArray && inner.element instanceof z.ZodEnum)) return "keyword";
  const declared = line.signature.step.roles?.[name];
  if (declared) return declared === "area" ? "place" : declared;
  if (line.signature.step.binds?.includes(name.toUpperCase())) return roleOfVariable(name.toUpperCase(), line, lines);
  return conventionalRole(name) ?? "free";
}

/** An argument that only sets a variable stands for whatever the later lines take that variable for. */
function roleOfVariable(variable: string, setter: CheckedLine, lines: readonly CheckedLine[]): Role {
  const later = lines.slice(lines.indexOf(setter) + 1);
  const roles = later.flatMap((line) =>
    line.arguments
      .filter(({ expression }) => expression.kind === "name" && expression.name === variable)
      .map(({ parameter }) => roleOf(line, parameter, later)),
  );
  return roles.find((role) => role !== "free") ?? "free";
}

/** Prints a program, passing each literal in it, those inside SQL too, to `visit`. */
export function printLiterals(lines: readonly CheckedLine[], handles: ReadonlySet<string>, visit: Visit): string {
  const calls = lines.map((line) => ({
    ...line.call,
    arguments: line.arguments.map(({ parameter, expression }) => {
      const name = parameter?.name ?? "only_if";
      const isSql = parameter?.kind === "sql" || parameter?.kind === "sql_list";
      const role = roleOf(line, parameter, lines);
      const replace = (node: Expression, argument: string): Expression => {
        if (isSql && node.kind === "text") return { ...node, value: inSql(node.value, handles, visit) };
        const literal = literalAt(node, role, argument);
        const printed = literal && visit(literal);
        if (printed !== undefined) return { kind: "name", name: printed, at: node.at };
        return mapChildren(node, (child) => replace(child, node.kind === "index" ? "index" : argument));
      };
      return { name, value: replace(expression, name), at: expression.at };
    }),
  }));
  return printProgram(calls);
}

function literalAt(node: Expression, role: Role, argument: string): Literal | undefined {
  if (node.kind === "text") return { type: "text", value: node.value, role, inSql: false };
  if (node.kind === "constant" && typeof node.value === "number")
    return { type: "number", value: node.value, argument, inSql: false };
  if (node.kind !== "list" || role !== "place") return undefined;
  const names = node.items.flatMap((item) => (item.kind === "text" ? item.value : []));
  return names.length > 1 && names.length === node.items.length
    ? { type: "places", value: names, inSql: false }
    : undefined;
}

function inSql(sql: string, handles: ReadonlySet<string>, visit: Visit): string {
  const tokens = scanSql(sql);
  const meaningful = tokens.filter(({ kind }) => kind !== "space");
  const printed = new Map(
    meaningful.map((token, at) => {
      const { kind, text } = token;
      if (kind === "number")
        return [token, visit({ type: "number", value: Number(text), argument: "sql", inSql: true })];
      if (kind === "word")
        return [
          token,
          visit({ type: "text", value: text, role: handles.has(text) ? "column" : "sql_word", inSql: true }),
        ];
      if ((kind !== "string" && kind !== "name") || !/^['"`]/.test(text)) return [token, undefined];
      // As in `city = 'Kyoto'`, where the name is all that stands before the sign.
      const [before, name, sign] = [3, 2, 1].map((back) => meaningful[at - back]);
      const isCell = kind === "string" && sign?.text === "=" && name?.kind === "word" && before?.text !== ".";
      const column = isCell ? name.text : undefined;
      const role = column !== undefined && handles.has(column) ? "cell" : "free";
      const replaced = visit({ type: "text", value: unquote(text), role, inSql: true, column });
      return [token, replaced === undefined ? undefined : `'${replaced}'`];
    }),
  );
  return tokens.map((token) => printed.get(token) ?? token.text).join("");
}

function mapChildren(node: Expression, map: (child: Expression) => Expression): Expression {
  switch (node.kind) {
    case "list":
    case "function":
      return { ...node, items: node.items.map(map) };
    case "field":
      return { ...node, target: map(node.target) };
    case "index":
      return { ...node, target: map(node.target), index: map(node.index) };
    case "unary":
      return { ...node, operand: map(node.operand) };
    case "binary":
      return { ...node, left: map(node.left), right: map(node.right) };
    case "comparison":
      return {
        ...node,
        first: map(node.first),
        rest: node.rest.map((link) => ({ ...link, operand: map(link.operand) })),
      };
    case "conditional":
      return { ...node, test: map(node.test), ifTrue: map(node.ifTrue), ifFalse: map(node.ifFalse) };
    default:
      return node;
  }
}
