import type { z } from "zod";
import { parseProgram } from "../parser/parse.ts";
import { childrenOf, type Expression } from "../parser/syntax-tree.ts";
import type { CheckedLine } from "../runtime/checking/checker.ts";
import { type Shape, shapeOf } from "../runtime/steps/signature.ts";
import type { Example } from "../runtime/steps/step.ts";
import { foldCase } from "../text/fold.ts";

export interface Copy {
  readonly text: string;
  readonly example: Example;
}

function textsIn(expression: Expression): string[] {
  return expression.kind === "text" ? [expression.value] : childrenOf(expression).flatMap(textsIn);
}

const WORDS = new Intl.Segmenter("ja", { granularity: "word" });
const BARE_WORD = /^[\p{L}\p{N}_]+$/u;

/** A model picks a time such as 12:30 by itself, so only words count. */
const isName = (text: string): boolean => text.length > 1 && /\p{L}/u.test(text);

function takesChoices({ kind, inner }: Shape): boolean {
  return kind === "choice" || (kind === "list" && takesChoices(shapeOf((inner as z.ZodArray<z.ZodType>).element)));
}

/** 広島県 and "Kyoto Station" spell out the user's 広島 and "Kyoto". */
function isGiven(text: string, given: string): boolean {
  const stem = text.slice(0, [...WORDS.segment(text)].at(-1)?.index).trim();
  return given.includes(text) || (stem.length >= (/^[ -~]*$/.test(stem) ? 4 : 2) && given.includes(stem));
}

/**
 * Notices a program that answers an example's question in place of the user's: it holds a name that the example took
 * from its own question, and that appears nowhere in what the user gave.
 */
export function copyDetector(
  examples: readonly Example[],
  userText: string,
): (lines: readonly CheckedLine[]) => Copy | undefined {
  const given = foldCase(userText);
  const foreign = new Map<string, Example>();
  for (const example of examples) {
    const { statements } = parseProgram(example.program);
    const values = statements.flatMap((line) => (line.kind === "call" ? line.arguments.map(({ value }) => value) : []));
    for (const text of values.flatMap(textsIn).map(foldCase)) {
      if (isName(text) && foldCase(example.question).includes(text) && !isGiven(text, given))
        foreign.set(text, example);
    }
  }
  return (lines) => {
    for (const { parameter, expression } of lines.flatMap((line) => line.arguments)) {
      // "walk" for 徒歩 is the language's own word, and the name of a new column is the model's to choose.
      if (parameter && (takesChoices(parameter) || parameter.name === "name")) continue;
      const isSql = parameter?.kind === "sql" || parameter?.kind === "sql_list";
      for (const text of textsIn(expression)) {
        // A bare word in SQL is a column, such as the "count" that GROUP_BY makes, and a wrong one fails by itself.
        if (isSql && BARE_WORD.test(text)) continue;
        const example = foreign.get(foldCase(text));
        if (example) return { text, example };
      }
    }
    return undefined;
  };
}
