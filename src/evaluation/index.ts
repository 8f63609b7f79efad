import { createHash } from "node:crypto";
import { OptionsError } from "../runtime/errors.ts";
import type { LatLng } from "../runtime/values/place.ts";
import { type Case, isScored, optionsIn } from "./cases.ts";
import { type Answerer, converse } from "./conversation.ts";
import { type Entry, openJournal, type Setup } from "./journal.ts";
import { type Pace, runAll } from "./run-all.ts";
import { entryOf, outageOf } from "./score.ts";
import { type Summary, summarise } from "./summary.ts";

export { type Case, parseCases } from "./cases.ts";
export { judgeJournals } from "./judge.ts";
export { judgementText } from "./judgement.ts";
export { requireKnownSteps } from "./known-steps.ts";
export type { Summary } from "./summary.ts";
export { summaryText } from "./summary-text.ts";

export interface EvaluationOptions extends Pace {
  readonly answer: Answerer;
  /** Cases already in `file` are not asked again. It is refused if its `setup`, location or set is another. */
  readonly journal?: { readonly file: string; readonly setup: Setup };
  /** Only the first cases. It may differ between the runs of one journal. */
  readonly limit?: number;
  /** For the planning cases that need one. */
  readonly location?: LatLng;
  /** Where the paths of the cases' table files start. By default, the working folder. */
  readonly folder?: string;
  readonly onProgress?: (progress: { done: number; total: number; meanScore?: number }) => void;
}

const needsLocation = ({ gold }: Case): boolean => gold.kind === "planning" && gold.needsLocation;

/** Asks each case, and scores the answers. */
export async function evaluate(set: readonly Case[], options: EvaluationOptions): Promise<Summary> {
  const { answer, limit, location, folder = ".", signal, onProgress } = options;
  const cases = set.slice(0, limit);
  const located = cases.find(needsLocation);
  if (located && !location) throw new OptionsError(`Case ${located.id} needs a location: give --near LAT,LNG.`);
  const journal =
    options.journal &&
    (await openJournal(options.journal.file, { ...options.journal.setup, location, set: fingerprint(set) }));
  const entries = new Map(journal?.entries);
  let done = cases.filter(({ id }) => entries.has(id)).length;

  const report = (): void => {
    const scores = cases.filter(isScored).flatMap(({ id }) => entries.get(id)?.score ?? []);
    const meanScore = scores.length > 0 ? scores.reduce((sum, score) => sum + score, 0) / scores.length : undefined;
    onProgress?.({ done, total: cases.length, meanScore });
  };

  /** The case's entry, or why there is none. */
  async function ask(each: Case): Promise<Entry | string> {
    const { id, question, gold } = each;
    const asked = { ...optionsIn(folder, each), ...(needsLocation(each) && { location }), signal };
    if (gold.kind === "conversation") return converse({ ...each, options: asked }, gold, answer);
    const started = performance.now();
    const result = await answer(question, asked);
    return outageOf(gold, result) ?? entryOf({ id, gold }, result, performance.now() - started);
  }

  report();
  const unanswered = await runAll(cases, options, async (each) => {
    if (entries.has(each.id)) return undefined;
    const outcome = await ask(each).catch((error: unknown) =>
      error instanceof OptionsError ? error.message : Promise.reject(error),
    );
    // Ctrl-C also reaches child processes, so this outcome may be of the interruption's making.
    if (signal?.aborted) return undefined;
    if (typeof outcome !== "string") {
      await journal?.add(outcome);
      entries.set(each.id, outcome);
    }
    done++;
    report();
    return typeof outcome === "string" ? outcome : undefined;
  });
  return summarise(cases, entries, unanswered);
}

function fingerprint(set: readonly Case[]): string {
  const hash = createHash("sha256");
  for (const each of set) hash.update(JSON.stringify(each));
  return hash.digest("hex").slice(0, 16);
}
