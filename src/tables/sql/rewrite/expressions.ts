import type { Scalar } from "../../../sql/dialects.ts";
import { decimalsOf } from "../../../text/decimals.ts";
import { argumentsOf, functionOf, operandsOf, type TreeNode, wrap } from "../syntax-tree.ts";
import { ARITHMETIC, exactly } from "./decimals.ts";
import { either, type Facts, factsOfValue } from "./facts.ts";
import { asInstant, asKey, compareInstants, compareWithSubquery, givesTime, withInstants } from "./instants.ts";

/** What an expression needs of the query that it stands in. */
export interface Surroundings {
  readonly parameters: readonly Scalar[];
  /** Whether the query has a letter that Unicode can spell in two ways. */
  readonly hasAccents: boolean;
  column(path: readonly string[]): Facts | undefined;
  /** Rewrites a subquery, and tells of its first column. */
  subquery(query: TreeNode): Facts;
  /** Notes values that together tell rows apart. */
  key(parts: readonly Facts[]): void;
}

const PICKS_FIRST =
  /^(min|max|abs|first|last|any_value|mode|nullif|arg_?(min|max)|(min|max)_by|(first|last|nth)_value)$/;
const COUNTS = /^(count(_star|_?if)?|row_number|(dense_)?rank|len(gth)?|year|month|day|hour|date_?(diff|sub))$/;
const MATCHES_TEXT = /^(!?~~\*|(not_)?ilike_escape|caseless_\w+)$/;

/** Rewrites an expression where it stands, operands first, and tells what is known of its values. */
export function rewriteExpression(node: TreeNode, around: Surroundings): Facts {
  // A lambda's parameters may hide columns.
  if (node.class === "LAMBDA" || node.class === "STAR") return {};
  if (node.column_names) {
    const isClock = node.column_names.length === 1 && /^(current_|localtime)/i.test(node.column_names[0] ?? "");
    return around.column(node.column_names) ?? (isClock ? { time: "typed" } : {});
  }
  if (node.literal) return factsOfLiteral(node.literal);
  if (node.class === "PARAMETER") return factsOfValue(around.parameters[Number(node.identifier) - 1] ?? null);
  if (node.subquery) {
    const given = around.subquery(node.subquery.node);
    if (node.child) {
      const sought = rewriteExpression(node.child, around);
      around.key([either([sought, given])]);
      compareWithSubquery(node, [sought, given]);
    }
    return node.subquery_type === "SCALAR" ? given : {};
  }

  const known = new Map(operandsOf(node).map((operand) => [operand, rewriteExpression(operand, around)]));
  const factsOf = (operand: TreeNode | undefined): Facts => (operand && known.get(operand)) ?? {};
  if (node.function_name) return rewriteCall(node, factsOf, around);
  if (node.class === "CAST") return factsOfCast(node.type_expr?.type_name ?? "", factsOf(node.child));
  if (node.class === "CASE")
    return either([...(node.case_checks ?? []).map((each) => factsOf(each.then_expr)), factsOf(node.else_expr)]);
  if (node.type === "OPERATOR_COALESCE") return either([...known.values()]);
  if (node.type?.startsWith("COMPARE_")) {
    const operands = [...known.values()];
    compareInstants(node.type, [...known.keys()], operands);
    if (/_(EQUAL|NOT_DISTINCT_FROM)$/.test(node.type) && operands.every(({ origins }) => origins?.length))
      around.key([either(operands)]);
  }
  return {};
}

function factsOfLiteral({ kind, text = "" }: NonNullable<TreeNode["literal"]>): Facts {
  if (kind === "STRING") return factsOfValue(text);
  if (kind === "NULL_LITERAL") return { value: null };
  const value = Number(text);
  if (!/^(INTEGER|NUMERIC)$/.test(kind) || !Number.isFinite(value)) return {};
  return { value, decimals: decimalsOf([value]), isFloat: /e/i.test(text) };
}

function factsOfCast(type: string, { decimals, origins }: Facts): Facts {
  if (/^(date|datetime|timestamp.*)$/i.test(type)) return { time: "typed" };
  if (/^u?(big|huge|small|tiny)?int(eger|\d+)?$/i.test(type)) return { decimals: 0 };
  if (/^(double|float8)$/i.test(type)) return { decimals, isFloat: true };
  return /^(varchar|text)$/i.test(type) ? { origins } : {};
}

function rewriteCall(node: TreeNode, factsOf: (operand: TreeNode) => Facts, around: Surroundings): Facts {
  const name = functionOf(node);
  const nodes = argumentsOf(node);
  const operands = nodes.map(factsOf);
  const [first = {}, , third] = operands;
  if (node.distinct) around.key(operands);
  if (node.partitions?.length) around.key(node.partitions.map(factsOf));
  for (const partition of node.partitions ?? []) asKey(partition, factsOf(partition));
  for (const { expression } of node.orders ?? node.order_bys?.orders ?? []) asInstant(expression, factsOf(expression));
  withInstants(node, operands);

  if (/^([-+]|date_add)$/.test(name) && operands.some(({ time }) => time))
    return operands.every(({ time }) => time) ? {} : { time: "typed" };
  if (ARITHMETIC.test(name))
    return { ...exactly(node, operands), unit: /[*/]/.test(name) ? undefined : either(operands).unit };
  if (around.hasAccents && MATCHES_TEXT.test(name) && first.origins?.some(({ type }) => type === "text"))
    for (const operand of nodes.slice(0, 2)) wrap(operand, "nfc_normalize");
  if (name === "date_of" && first.dateOrder && nodes[0]) wrap(nodes[0], "with_date_order", first.dateOrder);

  const picked = (choices: readonly Facts[]): Facts => ({ ...either(choices), origins: undefined });
  if (givesTime(name)) return { time: "typed" };
  if (COUNTS.test(name)) return { decimals: 0 };
  if (/^(floor|ceil(ing)?)$/.test(name) && first.isFloat) return { decimals: 0, isFloat: true };
  if (/^(greatest|least)$/.test(name)) return picked(operands);
  if (/^(lag|lead)$/.test(name)) return picked(third ? [first, third] : [first]);
  if (/^[lr]?trim$/.test(name)) return { origins: first.origins };
  // With a count after its value, min gives a list.
  return PICKS_FIRST.test(name) && !third && !(/^(min|max)$/.test(name) && nodes.length > 1) ? picked([first]) : {};
}
