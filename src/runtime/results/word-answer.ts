import { hasCatalogue } from "../../messages/index.ts";
import { escapeMarkdown, isWebAddress } from "../../text/markdown.ts";
import { StepError } from "../errors.ts";
import type { FinishedLine, LineWarning } from "../executing/outcome.ts";
import type { RunInput } from "../executing/run.ts";
import { detectLanguage } from "../language.ts";
import type { StepContext } from "../steps/context.ts";
import { isEmpty } from "../values/value.ts";
import { anchorsOf } from "./anchors.ts";
import { AnswerText } from "./answer-text.ts";
import { caveatsOf } from "./caveats.ts";
import { lineageOf } from "./lineage.ts";
import { meaningOf } from "./meaning.ts";
import type { Display, Warning } from "./result.ts";
import type { Said } from "./said.ts";
import { columnsSaid, say, wordingOf } from "./say.ts";
import { Writer } from "./writer.ts";

const MOST_LINKS = 10;

/** For the built-in wording. Without a catalogue that is English throughout, its numbers and lists too. */
export function builtInWriter(input: RunInput): Writer {
  return new Writer(input, hasCatalogue(input.language) ? input.language : "en");
}

/** Fills in the wording of a line that has one. When that cannot be done, a warning says why. */
export async function sayLine(
  finished: FinishedLine,
  input: RunInput,
  context: StepContext,
): Promise<Said | undefined> {
  const wording = wordingOf(finished.line);
  if (!wording) return undefined;
  try {
    return await say(wording, finished, new Writer(input, input.language), context.warn);
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    // With `choices` it counts as a doubt. An empty value is one already.
    const options = isEmpty(finished.outcome.value) ? {} : { choices: [] };
    context.warn("say_unused", `The built-in wording took the place of \`say\`. ${error.message}`, options);
    return undefined;
  }
}

/** The answer of a run that ended with the line `last`, and what to show beside it. */
export function wordAnswer(
  last: FinishedLine | undefined,
  input: RunInput,
  warnings: readonly Warning[],
  { partial, seen }: { readonly partial?: boolean; readonly seen?: ReadonlySet<LineWarning> },
): { answer: string; display: Display } {
  const writer = builtInWriter(input);
  const { notes, value = null } = last?.outcome ?? {};
  // A saved program was worded for its author's language, which need not be this reader's.
  const saved = notes?.inner?.outcome.notes?.said;
  const said = notes?.said ?? (saved && detectLanguage(saved.text) === input.language ? saved : undefined);
  const builtIn = new AnswerText(value, last, writer, { names: last ? columnsSaid(last.line) : [], only: false });
  const text = said?.text ?? builtIn.text();

  const lines = lineageOf(last);
  const { label, details } = builtIn.focus;
  const marked = said === undefined ? details.map(({ handle }) => handle) : [];
  const caveats = caveatsOf(text, lines, warnings, marked, writer, said === undefined ? undefined : seen);
  if (partial && caveats.length === 0) caveats.push(writer.words.answer.incomplete);
  const shown = [...(label ? [label] : []), ...details];
  const anchors = anchorsOf(lines, writer);
  const noted = caveats.length > 0 ? `\n${writer.words.answer.sentences(caveats)}` : "";
  return {
    answer: text + noted,
    display: {
      columns: shown.map(({ header }) => header),
      links: linksOf(said?.links ?? [], builtIn, lines, writer),
      ...(said?.markdown && { markdown: said.markdown + (noted && `\n${escapeMarkdown(noted)}`) }),
      ...(anchors.length > 0 && { anchors }),
    },
  };
}

/** The pages of the rows that are listed, and the directions for any route behind the answer. */
function linksOf(
  worded: Display["links"],
  builtIn: AnswerText,
  lines: readonly FinishedLine[],
  writer: Writer,
): Display["links"] {
  const { answer } = writer.words;
  const routes = lines.flatMap((line) => new AnswerText(line.outcome.value, undefined, writer).listed);
  const candidates = [
    ...routes.map((row) => ({ label: answer.openInMaps, url: row.maps_url })),
    ...builtIn.listed.flatMap((row) =>
      Object.entries(row)
        .filter(([handle, cell]) => typeof cell === "string" && isWebAddress(cell) && meaningOf(handle).kind === "link")
        .map(([, url]) => ({ label: writer.name(row) || answer.website, url })),
    ),
    ...worded,
  ];
  const links = new Map<string, { label: string; url: string }>();
  for (const { label, url } of candidates)
    if (typeof url === "string" && isWebAddress(url) && !links.has(url)) links.set(url, { label, url });
  return [...links.values()].slice(0, MOST_LINKS);
}
