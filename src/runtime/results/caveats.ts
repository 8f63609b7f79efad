import { messages } from "../../messages/index.ts";
import type { FinishedLine, LineWarning } from "../executing/outcome.ts";
import { detectLanguage } from "../language.ts";
import { Table } from "../values/table.ts";
import type { RunError, Warning } from "./result.ts";
import { nameColumn, type Writer } from "./writer.ts";

/** Warnings whose message comes from the catalogues, and is already worded for the user. */
const SPOKEN = new Set(
  `ambiguous_place approximate_match approximate_place distant_place area_unchecked coarse_place no_neighbour no_route
  off_road assumed_mode assumed_time paths_may_be_missing left_out hours_unknown stay_unknown past_departure
  no_coordinates unmatched_region search_reach radius_limited model_knowledge wikipedia_only`.split(/\s+/),
);
/** Code, a flag, a setting, a limit, an address or a path. */
const FOR_DEVELOPERS =
  /[`{}=]|(^|\s)--\w|\w_\w|\blimits\.|:\/\/|\w:\d{4,5}\b|\d\.\d+\.\d+\.\d|[a-z]\.[a-z]{2,}\b|(^|\s)\/\w/;
/** A model that has seen a warning words it better in passing, but these are too easily left out. */
const ALWAYS_SAID = new Set(["estimated", "estimated_walk", "model_knowledge"]);
const MOST_CHOICES = 5;

export const isAlwaysSaid = (code: string): boolean => ALWAYS_SAID.has(code);

function entry(catalogue: Readonly<Record<string, string>>, code: string): string | undefined {
  return Object.hasOwn(catalogue, code) ? catalogue[code] : undefined;
}

/** What the user is told of a warning, if anything: its step's own words, or else those for its code. */
export function warningText(
  { code, message, text, about = [] }: LineWarning,
  language: string,
  names = about,
): string | undefined {
  if (text !== undefined) return (typeof text === "string" ? text : text(names)) || undefined;
  return SPOKEN.has(code) && !FOR_DEVELOPERS.test(message) ? message : entry(messages(language).caveats, code);
}

/** The names of a line's rows that an answer mentions, each with the form that it has there. */
function mentioned({ outcome: { value } }: FinishedLine, answer: string, writer: Writer): Map<string, string> {
  const found = new Map<string, string>();
  if (!(value instanceof Table)) return found;
  const { handles } = value;
  const column = nameColumn(handles);
  for (const cells of column ? value.head.slice(0, 1_000) : []) {
    const row = Object.fromEntries(handles.map((handle, at) => [handle, cells[at] ?? null]));
    const own = String(row[column ?? ""]);
    const said = [writer.name(row), own].find((name) => name && answer.includes(name));
    if (said) found.set(own, said);
  }
  return found;
}

/**
 * What must be said beside an answer, each once. `lines` are those that the answer depends on, and `marked` are the
 * columns whose blanks it already points out. `seen` are the warnings that its author had read.
 */
export function caveatsOf(
  answer: string,
  lines: readonly FinishedLine[],
  others: readonly Warning[],
  marked: readonly string[],
  writer: Writer,
  seen?: ReadonlySet<LineWarning>,
): string[] {
  const { language } = writer.reader;
  const incomplete = writer.words.answer.incomplete;
  const ofLines = lines.toReversed().flatMap((finished) =>
    (finished.outcome.notes?.warnings ?? []).flatMap((warning) => {
      const { about, column, partial } = warning;
      if (column !== undefined && marked.includes(column)) return [];
      if (seen?.has(warning) && !isAlwaysSaid(warning.code)) return [];
      const said = about ? mentioned(finished, answer, writer) : new Map<string, string>();
      // An answer that names no row, such as a count, rests on all of them.
      const names = said.size > 0 ? about?.flatMap((name) => said.get(name) ?? []) : about;
      return names?.length === 0 ? [] : (warningText(warning, language, names) ?? (partial ? incomplete : []));
    }),
  );
  const all = [...new Set([...ofLines, ...others.flatMap((warning) => warningText(warning, language) ?? [])])];
  return all.filter((text) => !answer.includes(text) && (text !== incomplete || all.length === 1));
}

/** A failure, for the user: what went wrong, and near matches or what to do next. */
export function failureText(error: RunError, warnings: readonly Warning[], writer: Writer): string {
  const { failures, answer } = writer.words;
  const near = warnings.filter(({ line, code }) => line === error.line && code === "near_matches");
  const choices = (error.choices ?? near.flatMap((warning) => warning.choices ?? [])).slice(0, MOST_CHOICES);
  const isReadable = !FOR_DEVELOPERS.test(error.message) && detectLanguage(error.message) === writer.reader.language;
  const text = error.text ?? entry(failures, error.code) ?? (isReadable ? error.message : failures.other);
  const offered = choices.filter((choice) => !text.includes(choice));
  if (offered.length > 0) return answer.sentences([text, answer.didYouMean(writer.list(offered, "or"))]);
  return error.code === "place_not_found" && choices.length === 0
    ? answer.sentences([text, answer.tryAnotherName])
    : text;
}
