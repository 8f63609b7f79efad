import MiniSearch from "minisearch";
import type { Signature } from "../runtime/steps/signature.ts";
import { searchTerms } from "./words.ts";

/** A step that scores less than this share of the best one's score has only common words with the question. */
const LEAST_SHARE_OF_BEST = 0.25;

const COMMON_ENGLISH = `a about an and any are at be by can could did do does for from give has have how i in is it like me my of on
  or our please s show tell that the there this to was we were what when where which who will with would you your`;
const COMMON = new RegExp(
  `\\b(?:${COMMON_ENGLISH.split(/\s+/).join("|")})\\b|を?教えて|ください|ですか|ますか|は(?:どこ|いつ|何)?(?=[?？]|$)`,
  "gi",
);

/** A question without the words that any question may have, which say nothing of the step that it needs. */
export function topicOf(question: string): string {
  return question.replace(COMMON, " ").trim();
}

/** Steps, found by the words of their names, summaries, arguments and examples' questions. */
export class StepIndex {
  readonly #index = new MiniSearch({ fields: ["name", "text"], tokenize: searchTerms });

  constructor(steps: Iterable<Signature>) {
    for (const { step, parameters, fields = [] } of steps) {
      const about = [...parameters.values()].flatMap(({ name, description = "" }) => [name, description]);
      const questions = (step.examples ?? []).map(({ question }) => question);
      this.#index.add({
        id: step.name,
        name: step.name,
        text: [step.summary, ...about, ...fields, ...questions].join("\n"),
      });
    }
  }

  /** The names of the steps that bear on a text, best first. */
  search(text: string): string[] {
    // MiniSearch multiplies a score by the number of terms matched, which would favour "what is the" over one rare word.
    const found = this.#index
      .search(text, { boost: { name: 2 } })
      .map(({ id, score, queryTerms }) => ({ id: String(id), score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score);
    const least = (found[0]?.score ?? 0) * LEAST_SHARE_OF_BEST;
    return found.filter(({ score }) => score >= least).map(({ id }) => id);
  }
}
