import type { Embedder } from "../runtime/model/model.ts";
import type { ScoredExample, StoredExample } from "../runtime/steps/step.ts";
import { shapeOf } from "./question-shape.ts";
import { WordIndex } from "./word-index.ts";

export interface ExampleSearch {
  readonly limit: number;
  readonly namespace?: string;
  /** Multiplies an example's score. Zero leaves it out. */
  readonly weight?: (example: StoredExample) => number;
  /** No weight is above this. */
  readonly heaviest?: number;
  /** For a test that is slow: it is put only to the few examples that are about to be listed. */
  readonly accepts?: (example: StoredExample) => boolean;
  /** Leaves the list short, where examples that share no word with the question would fill it. */
  readonly matchesOnly?: boolean;
  readonly signal?: AbortSignal;
}

/** How many times the examples wanted are ranked before any is put to `accepts`. */
const SHORTLIST = 3;
const NO_VECTOR = new Float32Array();
const keyOf = (id: string, namespace: string | undefined): string => JSON.stringify([namespace, id]);

/** Examples, found by the words of their questions, or by meaning when there is an embedder. */
export class ExampleLibrary {
  /** By their numbers in the index. A deleted example leaves a gap, which the next new one fills. */
  readonly #examples: (StoredExample | undefined)[] = [];
  readonly #gaps: number[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #index = new WordIndex();
  readonly #vectors = new WeakMap<StoredExample, Float32Array>();
  readonly #embedder: Embedder | undefined;

  constructor(embedder?: Embedder) {
    this.#embedder = embedder;
  }

  upsert(example: StoredExample): void {
    this.delete(example.id, example.namespace);
    const number = this.#gaps.pop() ?? this.#examples.length;
    this.#examples[number] = example;
    this.#numbers.set(keyOf(example.id, example.namespace), number);
    this.#index.add(number, shapeOf(example));
  }

  delete(exampleId: string, namespace?: string): boolean {
    const key = keyOf(exampleId, namespace);
    const number = this.#numbers.get(key) ?? -1;
    const example = this.#examples[number];
    if (!example) return false;
    this.#index.remove(number, shapeOf(example));
    this.#examples[number] = undefined;
    this.#gaps.push(number);
    return this.#numbers.delete(key);
  }

  /** The nearest examples, best first. When too few share a word with the question, others fill the list. */
  async search(question: string, search: ExampleSearch): Promise<ScoredExample[]> {
    if (!this.#embedder) return this.searchWords(question, search);
    const missing = this.#examples.filter(
      (example): example is StoredExample => !!example && !this.#vectors.has(example) && weightOf(example, search) > 0,
    );
    const texts = [question, ...missing.map((example) => example.question)];
    const [asked = NO_VECTOR, ...vectors] = (await this.#embedder.embed(texts, search.signal)).map(unitVector);
    for (const [index, example] of missing.entries()) this.#vectors.set(example, vectors[index] ?? NO_VECTOR);
    const scores = Float64Array.from(this.#examples, (example) =>
      Math.max(0, dot(asked, (example && this.#vectors.get(example)) ?? NO_VECTOR)),
    );
    return this.#best(scores, search);
  }

  /** The same by words alone, which asks no model. */
  searchWords(question: string, search: ExampleSearch): ScoredExample[] {
    return this.#best(this.#index.scores(question), search);
  }

  #best(scores: Float64Array, search: ExampleSearch): ScoredExample[] {
    const { limit, accepts } = search;
    if (!accepts) return this.#ranked(scores, search);
    const shortlist = this.#ranked(scores, { ...search, limit: limit * SHORTLIST, accepts: undefined });
    const best: ScoredExample[] = [];
    for (const found of shortlist) if (best.length < limit && accepts(found.example)) best.push(found);
    return best.length < limit && shortlist.length === limit * SHORTLIST ? this.#ranked(scores, search) : best;
  }

  #ranked(scores: Float64Array, search: ExampleSearch): ScoredExample[] {
    const { limit, accepts, weight, heaviest = weight ? Infinity : 1 } = search;
    const best: (ScoredExample & { factor: number })[] = [];
    let least = search.matchesOnly ? Number.MIN_VALUE : 0;
    for (let number = 0; number < this.#examples.length; number++) {
      // Most examples are passed over on their score alone, without so much as being looked at.
      const plain = scores[number] ?? 0;
      if (least > 0 && (plain === 0 || plain * heaviest < least)) continue;
      const example = this.#examples[number];
      const factor = weightOf(example, search);
      if (!example || factor <= 0) continue;
      const score = plain * factor;
      const rank = best.findLastIndex((other) => (score - other.score || factor - other.factor) <= 0) + 1;
      if (rank >= limit || accepts?.(example) === false) continue;
      best.splice(rank, 0, { example, score, factor });
      if (best.length > limit) best.pop();
      least = best[limit - 1]?.score ?? least;
    }
    return best.map(({ example, score }) => ({ example, score }));
  }
}

function weightOf(example: StoredExample | undefined, { namespace, weight }: ExampleSearch): number {
  if (!example || (example.namespace !== undefined && example.namespace !== namespace)) return 0;
  return weight?.(example) ?? 1;
}

function unitVector(vector: readonly number[]): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return Float32Array.from(vector, (value) => value / length);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = Math.min(a.length, b.length) - 1; at >= 0; at--) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
