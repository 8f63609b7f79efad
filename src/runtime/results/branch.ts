import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import { evaluate, type Scope } from "../executing/evaluate.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import { isList, isTruthy } from "../values/value.ts";
import { expressionMeaning } from "./value-meaning.ts";

const testsOf = (node: Expression): Expression[] =>
  node.kind === "conditional" ? [node.test, ...testsOf(node.ifTrue), ...testsOf(node.ifFalse)] : [];

const hasNone = (node: Expression): boolean =>
  (node.kind === "constant" && node.value === null) || childrenOf(node).some(hasNone);

/** The values in a test that say whether a place is open, and are blank. Each is given as a key. */
async function unknownHours(node: Expression, finished: FinishedLine, scope: Scope): Promise<string[]> {
  if (!["name", "field", "index"].includes(node.kind))
    return (await Promise.all(childrenOf(node).map((child) => unknownHours(child, finished, scope)))).flat();
  if (expressionMeaning(finished, node).kind !== "open") return [];
  const value = await evaluate(node, scope).catch(() => undefined);
  const isBlank = value === null || (isList(value) && value.length === 1 && value[0] === null);
  return isBlank ? [JSON.stringify(node, (key, part) => (key === "at" ? undefined : part))] : [];
}

/**
 * The branch that a condition in a wording chooses. Unknown hours are neither open nor closed, so they choose none,
 * unless the wording has a case for them or the branch says nothing.
 */
export async function branchOf(
  root: Expression,
  finished: FinishedLine,
  scope: Scope,
): Promise<Expression | undefined> {
  const doubts: string[] = [];
  let [node, allowsForBlank] = [root, testsOf(root).some(hasNone)];
  while (node.kind === "conditional") {
    const unknown = await unknownHours(node.test, finished, scope);
    // Having asked both "open?" and "closed?", it is left with the third case.
    allowsForBlank ||= unknown.some((key) => doubts.includes(key)) && node.test.kind !== "unary";
    doubts.push(...unknown);
    node = isTruthy(await evaluate(node.test, scope)) ? node.ifTrue : node.ifFalse;
  }
  return doubts.length === 0 || allowsForBlank || (node.kind === "text" && node.value === "") ? node : undefined;
}
