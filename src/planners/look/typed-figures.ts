import { messages } from "../../messages/index.ts";
import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import type { Warning } from "../../runtime/results/result.ts";
import { wordingOf } from "../../runtime/results/say.ts";
import { unverifiedFigures } from "../../text/figures.ts";
import { listText } from "../../text/format.ts";

/** A year in history or an emergency number is general knowledge, which no result would hold. */
const KNOWLEDGE =
  /(?<![\d,.¥￥$€£])(?:\d{3,4}(?=年)|(?<=\b(?:in|from|since|until|of) )(?:1\d|20)\d\d(?![\d%]|[,.]\d| ?(?:k?m|yen)\b)|(?<=\b(?:call|dial) )\d{3}\b|\d{3}(?=番))/gi;

const textsIn = (node: Expression): string[] =>
  node.kind === "text" ? [node.value] : childrenOf(node).flatMap(textsIn);

/** Warns of figures that a model typed into its wording, outside any placeholder, and that it was never shown. */
export function typedFigureWarnings(
  last: FinishedLine | undefined,
  shown: readonly string[],
  language: string,
): Warning[] {
  const wording = last?.outcome.notes?.said && wordingOf(last.line);
  if (!wording) return [];
  const figures = unverifiedFigures(
    textsIn(wording)
      .join("\n")
      .replace(/\{[^{}]*\}|\]\(\S*\)/g, " ")
      .replace(KNOWLEDGE, " "),
    shown,
  );
  if (figures.length === 0) return [];
  const text = messages(language).answer.unverified(listText(figures, language));
  return [{ code: "unverified_figure", message: `The results do not bear out: ${figures.join(", ")}.`, text }];
}
