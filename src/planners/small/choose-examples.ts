import { exampleText } from "../../prompts/prompt.ts";
import { shapeOf } from "../../prompts/question-shape.ts";
import { topicOf } from "../../prompts/step-index.ts";
import { tokensIn } from "../../prompts/tokens.ts";
import { searchTerms } from "../../prompts/words.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { Signature } from "../../runtime/steps/signature.ts";
import type { Example } from "../../runtime/steps/step.ts";
import { neededLines } from "../agents/needed-lines.ts";
import type { Planning } from "../planning.ts";
import { declines, type Job, jobOf, onlyWords, searchesKinds } from "./jobs.ts";
import { isJapanese, isUnderstood, pointsIn, type Reading } from "./reading.ts";

export interface Candidate {
  readonly example: Example;
  /** Without the line that only words the answer. */
  readonly lines: readonly CheckedLine[];
  /** How near its question is, where the nearest has 1. */
  readonly nearness: number;
  readonly isBuiltIn: boolean;
  /** Whether the question has a word of it that ordinary questions lack. */
  readonly isPointed: boolean;
}

/** What kind of question it is, as far as that bears on the examples and steps. */
export interface Outlook {
  readonly jobs: ReadonlySet<Job>;
  readonly tableCount: number;
  readonly namesPlaces: boolean;
  /** It has numbers, and nothing for them to be about. */
  readonly isSum: boolean;
  /** It is plainly about the data or about places. */
  readonly isGrounded: boolean;
  /** It points at something that it does not name. */
  readonly mayAskBack: boolean;
}

const CANDIDATES = 200;
/** Words that find the examples of a job, whatever the question's language. */
const SEARCH_WORDS: Partial<Record<Job, string>> = {
  filter: "over",
  rank: "most",
  aggregate: "total average",
  count: "how many",
  locate: "map",
  measure: "how far closer",
};
const UNNAMED = /\b(?:it|that|there|those|them|the one|some(?:thing|where))\b|[あそ][のれ]|あそこ|そこ|例の|さっき/i;
/** Any errand may have these, so they point to no step. */
const IDLE_TERM = /^(?:get|today|tonight|tomorrow|[今明]日|今夜)$|[ 0\p{Script=Hiragana}]/u;
/** An example this many tokens long costs as much as a job shown is worth. */
const TOKENS_A_POINT = 80;

/** Single words, without the Japanese pairs that are only grammar. */
const termsOf = (text: string): string[] => searchTerms(topicOf(text)).filter((term) => !IDLE_TERM.test(term));

export function outlookOf(reading: Reading, tableCount: number): Outlook {
  const { cells, bounds, ranking, aggregate, counts, groups, derives, maps, measures, listed, places, kinds } = reading;
  const hasData = tableCount > 0;
  const needsPoints = maps || measures || ranking?.axis || bounds.some(({ axis }) => axis);
  const asked: [Job, unknown][] = [
    ["filter", cells.length + bounds.length],
    ["rank", ranking],
    ["aggregate", aggregate ?? (hasData && groups)],
    ["count", counts && !groups && !aggregate && !ranking],
    ["locate", needsPoints && (hasData || !measures)],
    ["measure", measures],
    ["derive", hasData && derives],
  ];
  const namesPlaces = places.length + listed.length > 0;
  const hasTopic = termsOf(reading.rest).length > 0;
  const isSum = reading.tables.length === 0 && reading.numbers.length > 1 && !namesPlaces;
  const isGrounded =
    reading.tables.length > 0 ||
    (hasData && Boolean(bounds.length > 0 || aggregate || ranking?.axis)) ||
    (isUnderstood(reading) && listed.length + kinds.length > 0) ||
    (namesPlaces && (maps || measures || !hasTopic));
  const mayStop = !isGrounded && !isSum && !reading.isFromHere && pointsIn(reading.question).length === 0;
  return {
    jobs: new Set(asked.flatMap(([job, isAsked]) => (isAsked ? job : []))),
    tableCount,
    namesPlaces,
    isSum,
    isGrounded,
    mayAskBack: mayStop && !namesPlaces && (!hasTopic || isUnderstood(reading) || UNNAMED.test(reading.question)),
  };
}

export const mayStopWith = (signature: Signature, { mayAskBack }: Outlook): boolean =>
  mayAskBack && !declines(signature);

const onlyDoesJobs = (lines: readonly CheckedLine[]): boolean => lines.every(({ signature }) => jobOf(signature));

/** The examples in which each line leads to the next, as in the programs that the grammar admits. */
export async function candidatesFor(
  { run, request, prompter }: Planning,
  reading: Reading,
  { jobs }: Outlook,
): Promise<Candidate[]> {
  const question = [request.question, ...[...jobs].map((job) => SEARCH_WORDS[job])].join(" ");
  const found = (await prompter.candidates({ ...request, question }, run, CANDIDATES))
    .map((each) => ({ ...each, lines: each.lines.filter(({ signature }) => !onlyWords(signature)) }))
    .filter(({ lines }) => lines.length > 0 && neededLines(lines).length === lines.length)
    .filter(({ lines }) => !lines.some(({ signature }) => signature.step.binds));
  const best = Math.max(0, ...found.map(({ score }) => score)) || 1;
  const ordinary = found
    .filter(({ lines }) => onlyDoesJobs(lines))
    .map(({ example }) => ({ example, terms: termsOf(example.question) }));
  const asked = termsOf(reading.rest);
  return found.map(({ example, lines, score, isBuiltIn }) => {
    const own = termsOf([shapeOf(example), ...lines.map(({ call }) => call.step)].join(" "));
    const isTelling = (term: string): boolean =>
      own.includes(term) && !ordinary.some((other) => other.example !== example && other.terms.includes(term));
    const searches =
      reading.kinds.length > 0 &&
      (reading.tables.length === 0 || reading.groups) &&
      lines.some(({ signature }) => searchesKinds(signature));
    return {
      example,
      lines,
      nearness: score / best,
      isBuiltIn,
      isPointed: isBuiltIn ? searches || asked.some(isTelling) : score > 0,
    };
  });
}

/** A small model copies whatever it sees, so an example must have a reason to be shown. Nothing if it has none. */
function nearnessFor(candidate: Candidate, reading: Reading, outlook: Outlook): number | undefined {
  const { lines, nearness, isBuiltIn, isPointed } = candidate;
  const { namesPlaces, isSum } = outlook;
  if (!isBuiltIn) return nearness;
  const stop = lines.find(({ signature }) => signature.step.stops);
  if (stop) {
    const fits = mayStopWith(stop.signature, outlook) && speaksToAnyone(candidate, reading);
    return fits ? nearness + (namesPlaces ? 0.2 : 0.7) : undefined;
  }
  if (isAlike(candidate, reading, isSum)) return nearness + 1;
  if (!onlyDoesJobs(lines)) return isPointed ? nearness + (nearness > 0.8 ? 0.5 : 0) : undefined;
  return isPointed || !isSum ? nearness : undefined;
}

/** Whether its words may be copied for this user to read: they are in their language, and about no table. */
function speaksToAnyone({ example }: Candidate, reading: Reading): boolean {
  return !example.tables && isJapanese(example.question) === reading.isJapanese;
}

/** Some questions are told by what they hold and not by their words: only numbers, only a point, or only "here". */
function isAlike({ example, lines }: Candidate, reading: Reading, isSum: boolean): boolean {
  const [line] = lines;
  if (!line || lines.length > 1 || example.tables || reading.tables.length > 0) return false;
  if (isSum) return line.arguments.every(({ parameter }) => parameter?.kind === "expression");
  if (pointsIn(reading.question).length > 0) return pointsIn(example.question).length > 0;
  const isOnlyHere = reading.isFromHere && reading.places.length + reading.listed.length + reading.kinds.length === 0;
  return (
    isOnlyHere && line.arguments.every(({ expression }) => expression.kind === "name" && expression.name === "GPS")
  );
}

/** Two or three examples that between them show each job asked for, and little else. The best comes first. */
export function chooseExamples(candidates: readonly Candidate[], reading: Reading, outlook: Outlook): Candidate[] {
  const { jobs, tableCount, isGrounded } = outlook;
  const left = candidates.flatMap((each) => {
    const nearness = nearnessFor(each, reading, outlook);
    return nearness === undefined ? [] : { ...each, nearness };
  });
  const chosen: Candidate[] = [];
  const jobsIn = ({ lines }: Candidate): (Job | undefined)[] => lines.map(({ signature }) => jobOf(signature));
  const stepsIn = ({ lines }: Candidate): string => lines.map(({ call }) => call.step).join();
  const worth = (candidate: Candidate): number => {
    const { nearness, isBuiltIn, example } = candidate;
    const fit = jobsIn(candidate).map((job): number => {
      const isNew = !chosen.some((each) => jobsIn(each).includes(job));
      if (job && jobs.has(job)) return isNew ? 1 : 0.4;
      if (job === "join") return tableCount > 1 && isNew ? 1 : -1;
      return jobs.size > 0 && isBuiltIn ? -0.6 : 0;
    });
    const repeats = chosen.filter((each) => stepsIn(each) === stepsIn(candidate)).length;
    const cost =
      tokensIn(exampleText(example) + example.program) / TOKENS_A_POINT + (jobs.size > 0 ? 0.4 : 0.8) * repeats;
    return 2 * nearness + fit.reduce((sum, each) => sum + each, 0) - cost;
  };
  // Where no word of a question about the data is known, the model needs to see what can be done.
  const least = reading.tables.length > 0 && jobs.size === 0 ? 3 : 1;
  while (chosen.length < Math.max(least, isGrounded ? 2 : 3)) {
    const next = left.sort((a, b) => worth(b) - worth(a)).shift();
    if (!next || (chosen.length >= least && worth(next) <= 0)) break;
    chosen.push(next);
  }
  return chosen;
}
