import { encodeString } from "./strings.ts";
import type { BinaryOperator, Call, Expression } from "./syntax-tree.ts";

const LEVEL = {
  conditional: 0,
  or: 1,
  xor: 2,
  and: 3,
  not: 4,
  comparison: 5,
  sum: 6,
  product: 7,
  sign: 8,
  power: 9,
  access: 10,
};

const BINARY_LEVEL: Readonly<Record<BinaryOperator, number>> = {
  or: LEVEL.or,
  xor: LEVEL.xor,
  and: LEVEL.and,
  "+": LEVEL.sum,
  "-": LEVEL.sum,
  "*": LEVEL.product,
  "/": LEVEL.product,
  "//": LEVEL.product,
  "%": LEVEL.product,
  "**": LEVEL.power,
};

/** Calls in their one plain spelling, a line each. Parsing the text gives the same calls. */
export function printProgram(calls: readonly Call[]): string {
  return calls.map((call) => `${call.variable}=${printInvocation(call)}`).join("\n");
}

/** A call without its variable. */
export function printInvocation(call: Call): string {
  return `${call.step}(${call.arguments.map(({ name, value }) => `${name}=${printExpression(value)}`).join(", ")})`;
}

export function printExpression(expression: Expression, atLeast: number = LEVEL.conditional): string {
  const [text, level] = print(expression);
  return level < atLeast ? `(${text})` : text;
}

function print(node: Expression): [text: string, level: number] {
  switch (node.kind) {
    case "constant":
      if (typeof node.value === "number") return [String(node.value), LEVEL.access];
      return [node.value === null ? "None" : node.value ? "True" : "False", LEVEL.access];
    case "text":
      return [encodeString(node.value), LEVEL.access];
    case "name":
      return [node.name, LEVEL.access];
    case "list":
      return [`[${node.items.map((item) => printExpression(item)).join(", ")}]`, LEVEL.access];
    case "field":
      return [`${printExpression(node.target, LEVEL.access)}.${node.name}`, LEVEL.access];
    case "index":
      return [`${printExpression(node.target, LEVEL.access)}[${printExpression(node.index)}]`, LEVEL.access];
    case "function":
      return [`${node.name}(${node.items.map((item) => printExpression(item)).join(", ")})`, LEVEL.access];
    case "unary":
      return node.operator === "not"
        ? [`not ${printExpression(node.operand, LEVEL.not)}`, LEVEL.not]
        : [`-${printExpression(node.operand, LEVEL.sign)}`, LEVEL.sign];
    case "binary": {
      const level = BINARY_LEVEL[node.operator];
      const [left, right] = node.operator === "**" ? [LEVEL.access, LEVEL.sign] : [level, level + 1];
      return [`${printExpression(node.left, left)} ${node.operator} ${printExpression(node.right, right)}`, level];
    }
    case "comparison": {
      const rest = node.rest.map(({ operator, operand }) => ` ${operator} ${printExpression(operand, LEVEL.sum)}`);
      return [printExpression(node.first, LEVEL.sum) + rest.join(""), LEVEL.comparison];
    }
    case "conditional": {
      const [ifTrue, test] = [printExpression(node.ifTrue, LEVEL.or), printExpression(node.test, LEVEL.or)];
      return [`${ifTrue} if ${test} else ${printExpression(node.ifFalse)}`, LEVEL.conditional];
    }
  }
}
