// What one side's calls would cost on a server that caches the start of a prompt.
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import type { ModelCall } from "./call-log.ts";

const OUTPUT_PRICE = 5;
const CACHED_PRICE = 0.1;

const tokensOf = (texts: readonly string[]): number[] => texts.flatMap((text) => encode(text));

function sharedStart(a: readonly number[], b: readonly number[]): number {
  const differs = a.findIndex((token, at) => token !== b[at]);
  return differs < 0 ? a.length : differs;
}

/** The cache is warm: it holds this conversation's earlier calls, and the first request of every other. */
export function costText(conversations: readonly (readonly ModelCall[][])[]): string {
  const firsts = conversations.map((turns) => tokensOf(turns[0]?.[0]?.request ?? []));
  const sum = { uncached: 0, cached: 0, output: 0 };
  for (const [index, turns] of conversations.entries()) {
    const seen = firsts.toSpliced(index, 1);
    for (const { request, reply } of turns.flat()) {
      const [prompt, written] = [tokensOf(request), encode(reply)];
      const cached = Math.max(0, ...seen.map((earlier) => sharedStart(prompt, earlier)));
      sum.cached += cached;
      sum.uncached += prompt.length - cached;
      sum.output += written.length;
      seen.push([...prompt, ...written]);
    }
  }
  const cost = sum.uncached + sum.cached * CACHED_PRICE + sum.output * OUTPUT_PRICE;
  const each = Object.entries({ ...sum, cost }).map(
    ([name, tokens]) => `${name} ${Math.round(tokens / conversations.flat().length)}`,
  );
  return `a turn's tokens: ${each.join(", ")}`;
}
