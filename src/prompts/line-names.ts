import { printProgram } from "../parser/print.ts";
import type { Expression } from "../parser/syntax-tree.ts";
import { splitTemplate } from "../parser/template.ts";
import type { CheckedLine } from "../runtime/checking/checker.ts";

/** The most lines that a model held to the grammar can write. */
const MAX_LINES = 12;

/**
 * The names that a model is to give its lines, in order: A, B, C. With the names fixed, a grammar can let each line
 * refer only to the lines before it, so that an unknown variable cannot be written either.
 */
export function lineNames(taken: Iterable<string>): string[] {
  // SQL does not tell `a` from `A`.
  const used = new Set([...taken].map((name) => name.toUpperCase()));
  const letters = [..."ABCDEFGHIJKLMNOPQRSUVWXYZ"];
  const candidates = [...letters, ...Array.from({ length: used.size + MAX_LINES }, (_, index) => `V${index + 1}`)];
  return candidates.filter((name) => !used.has(name)).slice(0, MAX_LINES);
}

const WORD = "[\\p{L}_][\\p{L}\\p{N}_]*";
const PLACEHOLDER = new RegExp(`(?<=\\{)${WORD}(?=[}.[])`, "gu");
const STRING_OR_WORD = new RegExp(`'[^']*'|(?<![.\\p{L}\\p{N}_])${WORD}`, "gu");

/** An example's program as the grammar would have it written: lines named in order, arguments in their declared order. */
export function inGrammarForm(lines: readonly CheckedLine[], names: readonly string[]): string {
  const renamed = new Map<string, string>();
  const rename = (name: string): string => renamed.get(name) ?? name;
  const inText = (text: string): string => text.replace(PLACEHOLDER, rename);
  const inCode = (code: string): string =>
    code.replace(STRING_OR_WORD, (word) => (word.startsWith("'") ? inText(word) : rename(word)));
  const inWording = (text: string): string =>
    splitTemplate(text)
      .map((part) => (typeof part === "string" ? part.replace(/[{}]/g, "$&$&") : `{${inField(part.source)}}`))
      .join("");
  const inField = (code: string): string =>
    code.replace(STRING_OR_WORD, (word) => (word.startsWith("'") ? inWording(word) : rename(word)));

  const calls = lines.map(({ call, signature }, index) => {
    const order = [...signature.parameters.keys(), "only_if"];
    const args = call.arguments
      .toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
      .map((argument) => {
        const kind = signature.parameters.get(argument.name)?.kind ?? "expression";
        const isCode = kind === "expression" || (kind === "sql" && signature.step.reads === "tables");
        const text =
          isCode && argument.value.kind === "text"
            ? inCode
            : kind === "raw"
              ? String
              : kind === "wording"
                ? inWording
                : inText;
        return { ...argument, value: mapNames(argument.value, rename, text) };
      });
    const variable = names[index] ?? call.variable;
    renamed.set(call.variable, variable);
    return { ...call, variable, arguments: args };
  });
  return printProgram(calls);
}

function mapNames(expression: Expression, name: (name: string) => string, text: (text: string) => string): Expression {
  // A tree is plain JSON, which spares a case for every kind of node.
  return JSON.parse(JSON.stringify(expression), (_key, node: Expression | null) => {
    if (node?.kind === "name") return { ...node, name: name(node.name) };
    return node?.kind === "text" ? { ...node, value: text(node.value) } : node;
  });
}
