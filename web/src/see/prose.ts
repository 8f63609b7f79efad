import type { Result } from "stepline/client";
import { messages } from "../../../src/messages/index.ts";
import { hasCards, type Scene } from "./scene.ts";

/** An answer around its list of rows, which the cards show better. */
export interface Prose {
  readonly lead: string;
  /** What follows the list, which is its caveats. */
  readonly rest: string;
}

const NUMBERED = /^\d+\. /;
const TIMED = /^(\d\d:\d\d|\s+\S)/;
const SENTENCE_END = /[.!?。！？]$/;

export function proseOf({ answer, program, steps }: Result, scene: Scene): Prose {
  const lines = answer.split("\n");
  // A list that a model wrote may say more than the rows hold.
  const isModels = steps.some(({ name }) => name === "ANSWER") || /say=.*(\b1\. |\\n\d\d:\d\d)/.test(program);
  const pattern = scene.kind === "trip" ? TIMED : NUMBERED;
  const first = lines.findIndex((line) => pattern.test(line));
  if (isModels || !hasCards(scene) || first < 0) return { lead: answer, rest: "" };

  const last = lines.findLastIndex((line) => pattern.test(line));
  const unlisted = (scene.table?.rowCount ?? 0) - lines.filter((line) => NUMBERED.test(line)).length;
  const isMore = (line: string): boolean =>
    ["en", "ja"].some((language) => line === messages(language).answer.more(unlisted));
  const hasDate = scene.kind === "trip" && first > 0 && !SENTENCE_END.test(lines[first - 1] ?? "");
  return {
    lead: lines
      .slice(0, hasDate ? first - 1 : first)
      .join("\n")
      .trim()
      .replace(/[:：]$/, ""),
    rest: lines
      .slice(last + 1)
      .filter((line) => !isMore(line))
      .join("\n")
      .trim(),
  };
}
