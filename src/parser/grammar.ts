import { EmbeddedActionsParser, type IToken, type ParserMethod, type TokenType } from "chevrotain";
import type { Position } from "./diagnostic.ts";
import * as t from "./lexer.ts";
import { decodeString } from "./strings.ts";
import { errorMessages } from "./syntax-errors.ts";
import {
  type Argument,
  type BinaryOperator,
  type Call,
  type Comparison,
  type ComparisonOperator,
  type Expression,
  isFunctionName,
} from "./syntax-tree.ts";

export function positionOf(token: IToken): Position {
  return { line: token.startLine ?? 1, column: token.startColumn ?? 1 };
}

type Rule<Node> = ParserMethod<[], Node>;

const SYMBOLS: Readonly<Record<string, BinaryOperator>> = {
  "&": "and",
  "&&": "and",
  "|": "or",
  "||": "or",
  "^": "xor",
};

/** One statement or one expression at a time, with Python's precedence. */
export class StatementParser extends EmbeddedActionsParser {
  constructor() {
    super(t.TOKENS, { errorMessageProvider: errorMessages, maxLookahead: 1, skipValidations: true });
    this.performSelfAnalysis();
  }

  readonly call = this.RULE("call", (): Call => {
    const variable = this.CONSUME(t.Name);
    this.CONSUME(t.Assign);
    const step = this.CONSUME2(t.Name);
    this.CONSUME(t.OpenParen);
    const args = this.#commaSeparated(this.argument, t.CloseParen);
    this.OPTION2(() => this.CONSUME2(t.Comma));
    return {
      kind: "call",
      variable: variable.image,
      step: step.image,
      arguments: args,
      at: positionOf(variable),
      stepAt: positionOf(step),
    };
  });

  private readonly argument = this.RULE("argument", (): Argument => {
    const name = this.CONSUME(t.Word);
    this.CONSUME(t.Assign);
    return { name: name.image, value: this.SUBRULE(this.expression), at: positionOf(name) };
  });

  readonly expression = this.RULE("expression", (): Expression => {
    const value = this.SUBRULE(this.disjunction);
    const conditional = this.OPTION((): Expression => {
      this.CONSUME(t.If);
      const test = this.SUBRULE2(this.disjunction);
      this.CONSUME(t.Else);
      return { kind: "conditional", test, ifTrue: value, ifFalse: this.SUBRULE(this.expression), at: value.at };
    });
    return conditional ?? value;
  });

  private readonly disjunction = this.RULE(
    "disjunction",
    (): Expression => this.#leftAssociative(this.exclusion, t.OrOperator),
  );
  private readonly exclusion = this.RULE(
    "exclusion",
    (): Expression => this.#leftAssociative(this.conjunction, t.XorOperator),
  );
  private readonly conjunction = this.RULE(
    "conjunction",
    (): Expression => this.#leftAssociative(this.negation, t.AndOperator),
  );

  private readonly negation = this.RULE(
    "negation",
    (): Expression => this.#prefixed(t.Not, this.negation, this.comparison),
  );

  private readonly comparison = this.RULE("comparison", (): Expression => {
    const first = this.SUBRULE(this.sum);
    const rest: Comparison[] = [];
    this.MANY(() => {
      rest.push({ operator: this.SUBRULE(this.comparisonOperator), operand: this.SUBRULE2(this.sum) });
    });
    return rest.length === 0 ? first : { kind: "comparison", first, rest, at: first.at };
  });

  private readonly comparisonOperator = this.RULE(
    "comparisonOperator",
    (): ComparisonOperator =>
      this.OR<ComparisonOperator>([
        { ALT: () => this.CONSUME(t.CompareOperator).image as ComparisonOperator },
        { ALT: () => this.CONSUME(t.In) && "in" },
        { ALT: () => this.CONSUME(t.Not) && this.CONSUME2(t.In) && "not in" },
        { ALT: () => this.CONSUME(t.Is) && (this.OPTION(() => this.CONSUME2(t.Not)) ? "!=" : "==") },
      ]),
  );

  private readonly sum = this.RULE("sum", (): Expression => this.#leftAssociative(this.product, t.AddOperator));
  private readonly product = this.RULE(
    "product",
    (): Expression => this.#leftAssociative(this.sign, t.MultiplyOperator),
  );
  private readonly sign = this.RULE("sign", (): Expression => this.#prefixed(t.Minus, this.sign, this.power));

  private readonly power = this.RULE("power", (): Expression => {
    const left = this.SUBRULE(this.access);
    const right = this.OPTION(() => this.CONSUME(t.Power) && this.SUBRULE(this.sign));
    return right ? { kind: "binary", operator: "**", left, right, at: left.at } : left;
  });

  private readonly access = this.RULE("access", (): Expression => {
    let target = this.SUBRULE(this.atom);
    this.MANY(() => {
      target = this.OR<Expression>([
        {
          ALT: () => {
            this.CONSUME(t.Dot);
            const field = this.CONSUME(t.Word);
            return { kind: "field", target, name: field.image, at: positionOf(field) };
          },
        },
        {
          ALT: () => {
            const at = positionOf(this.CONSUME(t.OpenBracket));
            const index = this.SUBRULE(this.expression);
            this.CONSUME(t.CloseBracket);
            return { kind: "index", target, index, at };
          },
        },
      ]);
    });
    return target;
  });

  private readonly atom = this.RULE(
    "atom",
    (): Expression =>
      this.OR<Expression>([
        {
          ALT: () => {
            const token = this.CONSUME(t.Text);
            return { kind: "text", value: decodeString(token.image), at: positionOf(token) };
          },
        },
        {
          ALT: () => {
            const token = this.CONSUME(t.NumberLiteral);
            return { kind: "constant", value: Number(token.image), at: positionOf(token) };
          },
        },
        {
          ALT: () => {
            const token = this.CONSUME(t.Constant);
            return { kind: "constant", value: t.CONSTANTS.get(token.image) ?? null, at: positionOf(token) };
          },
        },
        { ALT: () => this.SUBRULE(this.nameOrFunction) },
        { ALT: () => this.SUBRULE(this.list) },
        { ALT: () => this.SUBRULE(this.group) },
        { ALT: () => this.SUBRULE(this.placeholder) },
      ]),
  );

  private readonly nameOrFunction = this.RULE("nameOrFunction", (): Expression => {
    const token = this.CONSUME(t.Name);
    const at = positionOf(token);
    const name = token.image;
    const items = this.OPTION({
      GATE: () => isFunctionName(name),
      DEF: () => this.SUBRULE(this.functionArguments),
    });
    return items && isFunctionName(name) ? { kind: "function", name, items, at } : { kind: "name", name, at };
  });

  private readonly functionArguments = this.RULE("functionArguments", (): Expression[] => {
    this.CONSUME(t.OpenParen);
    return this.#commaSeparated(this.expression, t.CloseParen);
  });

  private readonly list = this.RULE("list", (): Expression => {
    const at = positionOf(this.CONSUME(t.OpenBracket));
    return { kind: "list", items: this.#commaSeparated(this.expression, t.CloseBracket), at };
  });

  /** Brackets for precedence, or a Python tuple, which is read as a list. */
  private readonly group = this.RULE("group", (): Expression => {
    const at = positionOf(this.CONSUME(t.OpenParen));
    const first = this.SUBRULE2(this.expression);
    return this.OR<Expression>([
      { ALT: () => this.CONSUME2(t.CloseParen) && first },
      {
        ALT: () => {
          this.CONSUME2(t.Comma);
          return { kind: "list", items: [first, ...this.#commaSeparated(this.expression, t.CloseParen)], at };
        },
      },
    ]);
  });

  /** `{NAME}` outside a string, as in EVAL's expressions, is the variable itself. */
  private readonly placeholder = this.RULE("placeholder", (): Expression => {
    this.CONSUME(t.OpenBrace);
    const reference = this.SUBRULE(this.access);
    this.CONSUME(t.CloseBrace);
    return reference;
  });

  #leftAssociative(operand: Rule<Expression>, operator: TokenType): Expression {
    let left = this.SUBRULE(operand);
    this.MANY(() => {
      const { image } = this.CONSUME(operator);
      const right = this.SUBRULE2(operand);
      left = { kind: "binary", operator: SYMBOLS[image] ?? (image as BinaryOperator), left, right, at: left.at };
    });
    return left;
  }

  #prefixed(operator: TokenType, operand: Rule<Expression>, otherwise: Rule<Expression>): Expression {
    return this.OR<Expression>([
      {
        ALT: () => {
          const token = this.CONSUME(operator);
          const at = positionOf(token);
          return { kind: "unary", operator: operator === t.Not ? "not" : "-", operand: this.SUBRULE(operand), at };
        },
      },
      { ALT: () => this.SUBRULE2(otherwise) },
    ]);
  }

  /** Items up to the closing mark. A trailing comma is allowed. */
  #commaSeparated<Item>(item: Rule<Item>, close: TokenType): Item[] {
    const items: Item[] = [];
    let separated = true;
    this.MANY({
      GATE: () => separated,
      DEF: () => {
        items.push(this.SUBRULE(item));
        separated = this.OPTION(() => this.CONSUME(t.Comma)) !== undefined;
      },
    });
    this.CONSUME(close);
    return items;
  }
}
