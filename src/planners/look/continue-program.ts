import { printProgram } from "../../parser/print.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import type { Draft, Planning } from "../planning.ts";

const textOf = (lines: readonly CheckedLine[]): string => printProgram(lines.map(({ call }) => call));

/** In SQL, a word in another case than a table's name may be a column or an alias, unless it follows FROM. */
function namesIn({ uses, conditionUses, queries = [] }: CheckedLine): string[] {
  return [...uses, ...conditionUses, ...queries];
}

const inputsOf = (line: CheckedLine): string[] => [...namesIn(line), ...(line.queries ? [] : line.reads)];

/**
 * The whole program that a look's reply stands for. The reply may be one already, or may add or rewrite a few lines:
 * each earlier line that it needs comes before its first use, and so takes up any rewritten line above it.
 */
export function continueProgram(planning: Planning, finished: readonly FinishedLine[], reply: string): Draft {
  const earlier = finished.filter(({ line }) => !line.signature.step.last);
  const both = planning.check(`${textOf(earlier.map(({ line }) => line))}\n${reply}`.trim());
  if (both.diagnostics.length > 0) {
    const alone = planning.check(reply);
    const usesEarlier = alone.diagnostics.some(({ code }) => code === "unknown_variable");
    return usesEarlier ? both : alone;
  }
  const added = both.lines.slice(earlier.length);
  // Words may draw on any result, so each stays, with its caveats and credits.
  const onlyWords = added.every(({ signature }) => signature.step.last);
  const program: CheckedLine[] = [];
  const defined = new Set<string>();
  const add = (line: CheckedLine, before: number): void => {
    for (const name of inputsOf(line)) {
      const position = earlier.findLastIndex(
        ({ line: { call, signature } }, index) =>
          index < before && (call.variable === name || signature.step.binds?.includes(name)),
      );
      const { line: needed, outcome } = earlier[position] ?? {};
      // A step that is handed every table does not ask for one that failed.
      if (outcome?.status !== "ok" && !namesIn(line).includes(name)) continue;
      if (needed && !defined.has(name) && !program.includes(needed)) add(needed, position);
    }
    program.push(line);
    if (before === Infinity) defined.add(line.call.variable);
  };
  for (const [position, { line, outcome }] of earlier.entries()) {
    if (onlyWords && outcome.status === "ok" && !outcome.end) add(line, position);
  }
  for (const line of added) add(line, Infinity);
  return planning.check(textOf(program));
}
