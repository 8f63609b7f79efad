/** A high estimate, as no tokenizer is at hand: three ASCII characters make a token, and so does any other one. */
export function tokensIn(text: string): number {
  const others = text.replace(/\p{ASCII}+/gu, "").length;
  return Math.ceil((text.length - others) / 3) + others;
}
