import { z } from "zod";
import { printProgram } from "../../parser/print.ts";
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
const SQL_TOKEN =
  /(?<=(?:^|[ (])([\p{L}_][\p{L}\p{N}_]*) ?= ?)'(?:[^']|'')*'|'(?:[^']|'')*'|"[^"]*"|[\p{L}_][\p{L}\p{N}_]*|\d+(?:\.\d+)?/gu;

function roleOf(line: CheckedLine, parameter: Parameter | undefined, lines: readonly CheckedLine[]): Role {
  if (!parameter) return "free";
  const { name, kind, inner } = parameter;
  if (kind === "place" || kind === "places") return "place";
  if (kind === "choice" || (inner instanceof z.ZodArray && inner.element instanceof z.ZodEnum)) return "keyword";
  const declared = line.signature.step.roles?.[name];
  if (declared) return declared === "area" ? "place" : declared;
  if (line.signature.step.binds?.includes(name.toUpperCase())) return roleOfVariable(name.toUpperCase(), line, lines);
  if (name === "url") return "url";
  return TIME_ARGUMENTS.has(name) ? "time" : COLUMN_ARGUMENTS.has(name) ? "column" : "free";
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
  return sql.replace(SQL_TOKEN, (token, column: string | undefined) => {
    if (/^\d/.test(token))
      return visit({ type: "number", value: Number(token), argument: "sql", inSql: true }) ?? token;
    if (!/^['"]/.test(token))
      return (
        visit({ type: "text", value: token, role: handles.has(token) ? "column" : "sql_word", inSql: true }) ?? token
      );
    const value = token.slice(1, -1).replaceAll("''", "'");
    const role = column !== undefined && handles.has(column) ? "cell" : "free";
    const printed = visit({ type: "text", value, role, inSql: true, column });
    return printed === undefined ? token : `'${printed}'`;
  });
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
