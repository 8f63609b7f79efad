import { messages } from "../../messages/index.ts";
import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import type { Warning } from "../../runtime/results/result.ts";
import { wordingOf } from "../../runtime/results/say.ts";
import { unverifiedFigures } from "../../text/figures.ts";
import { listText } from "../../text/format.ts";

/** Money, shares and large numbers. A year, a bus line or a time to set out is the model's own, and no result would hold it. */
function isAmount(figure: string, text: string): boolean {
  const around = text.split(figure);
  const hasUnit = (before: string, at: number): boolean => {
    const after = around[at + 1] ?? "";
    // Bus 15 is not the start of ¥150.
    if (/\d[,.]?$/.test(before.slice(-2)) || /^[,.]?\d/.test(after)) return false;
    return /\p{Sc}$/u.test(before) || /^ ?(?:%|円|yen|euro|dollar|ユーロ|ドル|\p{Sc}(?!\d))/iu.test(after);
  };
  return figure.includes(",") || around.slice(0, -1).some(hasUnit);
}

const textsIn = (node: Expression): string[] =>
  node.kind === "text" ? [node.value] : childrenOf(node).flatMap(textsIn);

/** Warns of amounts that a model typed into its wording, outside any placeholder, and that it was never shown. */
export function typedFigureWarnings(
  last: FinishedLine | undefined,
  shown: readonly string[],
  language: string,
): Warning[] {
  const wording = last?.outcome.notes?.said && wordingOf(last.line);
  if (!wording) return [];
  const typed = textsIn(wording)
    .join("\n")
    .replace(/\{[^{}]*\}|\]\(\S*\)|\*\*/g, " ")
    .normalize("NFKC");
  const figures = unverifiedFigures(typed, shown).filter((figure) => isAmount(figure, typed));
  if (figures.length === 0) return [];
  // A fare or a count is most often from memory, and hedged already. The user is told of a total or a share.
  const grave = figures.filter((figure) => !/^\d?,?\d{1,3}$/.test(figure) || typed.includes(`${figure}%`));
  const text = grave.length > 0 ? messages(language).answer.unverified(listText(grave, language)) : undefined;
  return [{ code: "unverified_figure", message: `The results do not bear out: ${figures.join(", ")}.`, text }];
}
