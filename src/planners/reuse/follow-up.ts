import type { Turn } from "../../runtime/history.ts";
import { foldCase } from "../../text/fold.ts";
import type { Template } from "./template.ts";

/** Openings that carry on from the last question. */
const CONTINUES = /^(?:(?:and|or|but|then|now|also|same|what about|how about)\b|じゃあ|では|なら|それ|あと|次)/;
/** What is left of "Nara?" or 奈良は？ without the name: nothing that says what is wanted. */
const BARE = /^[\s\p{P}]*(?:は|も|なら|だと|はどう|はどうですか|please|too|instead)?[\s\p{P}]*$/u;

/** Whether earlier turns could give a question of this shape another meaning than it has alone. */
export function mayFollowUp(
  { standsAlone, frame }: Template,
  spans: readonly string[],
  history: readonly Turn[],
): boolean {
  if (history.length === 0) return false;
  if (!standsAlone || history.at(-1)?.status === "needs_input") return true;
  if (CONTINUES.test(frame[0] ?? "") || BARE.test(frame.join(""))) return true;
  // A name that an answer gave means that very place, and not the best known of its namesakes.
  const said = foldCase(history.map(({ answer = "" }) => answer).join("\n"));
  return spans.some((span) => said.includes(foldCase(span)));
}
