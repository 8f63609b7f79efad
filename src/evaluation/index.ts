import { createHash } from "node:crypto";
import type { AskOptions } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { LatLng } from "../runtime/values/place.ts";
import { type Case, optionsIn } from "./cases.ts";
import { openJournal, type Setup } from "./journal.ts";
import { entryOf, outageOf } from "./score.ts";
import { type Summary, summarise, type Unanswered } from "./summary.ts";

export { type Case, parseCases } from "./cases.ts";
export { requireKnownSteps } from "./known-steps.ts";
export type { Summary } from "./summary.ts";
export { summaryText } from "./summary-text.ts";

/** After this many neighbouring cases without an answer, the service is taken to be down. */
const MAX_OUTAGES_IN_A_ROW = 3;

export interface EvaluationOptions {
  /** Such as `engine.ask`. */
  readonly answer: (question: string, options: AskOptions) => Promise<Result>;
  /** Cases already in `file` are not asked again. It is refused if its `setup`, location or set is another. */
  readonly journal?: { readonly file: string; readonly setup: Setup };
  /** Only the first cases. It may differ between the runs of one journal. */
  readonly limit?: number;
  /** For the planning cases that need one. */
  readonly location?: LatLng;
  /** Where the paths of the cases' table files start. By default, the working folder. */
  readonly folder?: string;
  /** Aborting ends the run with the summary so far. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { done: number; total: number; meanScore: number }) => void;
}

const needsLocation = ({ gold }: Case): boolean => gold.kind === "planning" && gold.needsLocation;

/** Asks each case in turn, and scores the answers. */
export async function evaluate(set: readonly Case[], options: EvaluationOptions): Promise<Summary> {
  const { answer, limit, location, folder = ".", signal, onProgress } = options;
  const cases = set.slice(0, limit);
  const located = cases.find(needsLocation);
  if (located && !location) throw new OptionsError(`Case ${located.id} needs a location: give --near LAT,LNG.`);
  const journal =
    options.journal &&
    (await openJournal(options.journal.file, { ...options.journal.setup, location, set: fingerprint(set) }));
  const entries = new Map(journal?.entries);
  const unanswered: Unanswered[] = [];
  let outagesInARow = 0;

  const report = (): void => {
    const scores = cases.flatMap(({ id }) => entries.get(id)?.score ?? []);
    const meanScore = scores.reduce((sum, score) => sum + score, 0) / (scores.length || 1);
    onProgress?.({ done: scores.length + unanswered.length, total: cases.length, meanScore });
  };

  /** Records the case's answer, or returns why there is none. */
  async function ask(each: Case): Promise<string | undefined> {
    const started = performance.now();
    const asked = { ...optionsIn(folder, each), ...(needsLocation(each) && { location }), signal };
    let result: Result;
    try {
      result = await answer(each.question, asked);
    } catch (error) {
      if (error instanceof OptionsError) return error.message;
      if (signal?.aborted) return undefined;
      throw error;
    }
    // Ctrl-C also reaches child processes, so this result may be of the interruption's making.
    if (signal?.aborted) return undefined;
    const outage = outageOf(each.gold, result);
    if (outage !== undefined) return outage;
    const entry = entryOf(each, result, performance.now() - started);
    await journal?.add(entry);
    entries.set(each.id, entry);
    return undefined;
  }

  report();
  for (const each of cases) {
    if (signal?.aborted || outagesInARow === MAX_OUTAGES_IN_A_ROW) break;
    const isNew = !entries.has(each.id);
    const reason = isNew ? await ask(each) : undefined;
    outagesInARow = reason === undefined ? 0 : outagesInARow + 1;
    if (reason !== undefined) unanswered.push({ id: each.id, reason });
    if (isNew) report();
  }
  return summarise(cases, entries, unanswered);
}

function fingerprint(set: readonly Case[]): string {
  const hash = createHash("sha256");
  for (const each of set) hash.update(JSON.stringify(each));
  return hash.digest("hex").slice(0, 16);
}
