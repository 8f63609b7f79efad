import type { Result, Warning } from "stepline/client";
import { messages } from "../../../src/messages/index.ts";
import { escapeMarkdown } from "../../../src/text/markdown.ts";
import { hasCards, type Scene } from "./scene.ts";

/** An answer around its list of rows, which the cards show better. */
export interface Prose {
  /** In Markdown. */
  readonly lead: string;
  /** What follows the list, which is its caveats. */
  readonly rest: string;
}

const NUMBERED = /^\d+\. /;
const TABLED = /^\|/m;
const TYPED_LIST = /1\. |\\n(?:- )?(?:\*\*)?\d?\d:\d\d/;
/** A line of a plan, in a list or from a table. */
const PLANNED = /^(?=- |\d).*\d:\d\d/gm;
const TIMED = /^(\d\d:\d\d|\s+\S)/;
const SENTENCE_END = /[.!?。！？](?:\*\*)? *$/;

/** A warning's text, up to the sentence that lists its choices, which are buttons. */
function beforeChoices({ text = "", subject, choices: [first] = [] }: Warning): string {
  if (!subject || !first) return text;
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text)];
  const listing = sentences.findLast(({ index }) => index <= text.lastIndexOf(first));
  return listing?.index ? text.slice(0, listing.index).trim() : text;
}

export const hasTable = (result: Result | undefined): boolean => TABLED.test(result?.display?.markdown ?? "");

/** A table, or a list that a model wrote, may say more than the rows hold, so cards cannot take its place. */
function hasOwnRows(result: Result): boolean {
  const { steps, program } = result;
  return hasTable(result) || steps.some(({ name }) => name === "ANSWER") || TYPED_LIST.test(wordingIn(program));
}

const wordingIn = (program: string): string => program.split("say=").slice(1).join("");

/** Whether the words already set out the rows that the cards would show. */
export function repeatsCards(result: Result | undefined, { kind }: Scene): boolean {
  if (kind === "trip" && result && hasOwnRows(result)) return (result.answer.match(PLANNED)?.length ?? 0) > 1;
  return kind === "places" && hasTable(result);
}

/** Parts an answer from the caveats that the engine has put on its last line. */
export function proseOf(result: Result, scene: Scene, withoutList: boolean): Prose {
  const said = result.warnings.filter(({ text }) => text);
  const lines = result.answer.split("\n");
  const hasCaveats = lines.length > 1 && said.some(({ text = "" }) => lines.at(-1)?.startsWith(text));
  const last = hasCaveats ? (lines.pop() ?? "") : "";
  const caveats = said.reduce((line, warning) => line.replace(warning.text ?? "", () => beforeChoices(warning)), last);
  const marked = result.display?.markdown?.split("\n").slice(0, hasCaveats ? -1 : undefined);
  const answer = (marked ?? lines.map(escapeMarkdown)).join("\n").trimEnd();
  const isCut = withoutList && !hasOwnRows(result);
  const { lead, rest } = isCut ? aroundList(answer, scene) : { lead: answer, rest: "" };
  return { lead, rest: [rest, escapeMarkdown(caveats)].filter(Boolean).join("\n") };
}

function aroundList(answer: string, scene: Scene): Prose {
  const lines = answer.split("\n");
  const pattern = scene.kind === "trip" ? TIMED : NUMBERED;
  const first = lines.findIndex((line) => pattern.test(line));
  if (!hasCards(scene) || first < 0) return { lead: answer, rest: "" };

  const last = lines.findLastIndex((line) => pattern.test(line));
  const unlisted = (scene.table?.rowCount ?? 0) - (last - first + 1);
  const isMore = (line: string): boolean =>
    ["en", "ja"].some((language) => line.trimEnd() === messages(language).answer.more(unlisted));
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
