import { EOF, type IParserErrorMessageProvider, type IToken, type TokenType, tokenLabel } from "chevrotain";
import * as t from "./lexer.ts";
import { FUNCTIONS } from "./syntax-tree.ts";

function found(token: IToken | undefined): string {
  if (!token || token.tokenType === EOF) return "the end of the line";
  return `\`${token.image.length > 30 ? `${token.image.slice(0, 30)}…` : token.image}\``;
}

export const errorMessages: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected, actual, ruleName }) => {
    const endsItems = expected === t.CloseParen || (expected === t.CloseBracket && ruleName === "list");
    return `Expected ${endsItems ? "`,` or " : ""}${tokenLabel(expected)}, but found ${found(actual)}.`;
  },
  buildNotAllInputParsedMessage: ({ firstRedundant }) => `Expected nothing more, but found ${found(firstRedundant)}.`,
  buildNoViableAltMessage: ({ actual, ruleName }) =>
    `Expected ${ruleName === "group" ? "`)`" : "a value"}, but found ${found(actual[0])}.`,
  buildEarlyExitMessage: ({ actual }) => `Expected a value, but found ${found(actual[0])}.`,
};

/** The likely cause of an error at `tokens[index]`, which is past the end when the line stops short. */
export function syntaxHint(tokens: readonly IToken[], index: number, isStatement: boolean): string | undefined {
  const is = (offset: number, type: TokenType): boolean => tokens[index + offset]?.tokenType === type;
  if (is(0, t.Stray) && /["'“”「‘]/.test(tokens[index]?.image ?? "")) return "This quote is never closed.";
  if (isStatement && index <= 3) return "Write each line as NAME=STEP(argument=value).";
  if (is(0, t.OpenParen) && is(-1, t.Name)) {
    return `A value can call only ${Object.keys(FUNCTIONS).join(", ")}. Give each step a line of its own and use its variable.`;
  }
  if (is(-1, t.Text) && (is(0, t.Name) || is(0, t.Text))) {
    return "If the string holds a quote, enclose it in the other kind of quotes.";
  }
  const startsArgument = (offset: number): boolean => is(offset, t.OpenParen) || is(offset, t.Comma);
  if (isStatement && (startsArgument(-1) || (is(-1, t.Name) && startsArgument(-2) && !is(0, t.Name)))) {
    return "Name each argument, as in STEP(argument=value).";
  }
  if (is(-1, t.Name) && is(0, t.Name)) return "Put text in quotes.";
  return is(0, t.Assign) ? "Compare with `==`." : undefined;
}
