import type { PlacesSummary, SourceCatalogue } from "../catalogue.ts";
import { StepError } from "../errors.ts";
import type { Lexicon } from "../lexicon.ts";
import type { Limits } from "../limits.ts";
import type { Model, ModelReply, ModelRequest } from "../model/model.ts";
import type { RunEvent, RunWarning } from "../results/result.ts";
import type { SqlSession } from "../sql.ts";
import type { Attribution, CallContext } from "../steps/context.ts";
import type { Registry } from "../steps/registry.ts";
import type { LatLng, Place } from "../values/place.ts";
import type { Value } from "../values/value.ts";
import { Budget } from "./budget.ts";
import { Links } from "./links.ts";
import { Meter } from "./meter.ts";
import type { EarlierValue } from "./start-variables.ts";

/** Looks up names together, so that they can settle each other's ambiguity. Each gives a place, or why it does not. */
export type Locate = (names: readonly string[], context: CallContext, near?: LatLng) => Promise<(Place | StepError)[]>;

/** What all of an engine's runs share. */
export interface Services {
  readonly registry: Registry;
  readonly limits: Limits;
  readonly model: Model | undefined;
  /** A provider that is not set up is missing here. */
  readonly providers: Readonly<Record<string, unknown>>;
  /** For each provider, and for `model`, a sentence that says how to set it up. */
  readonly setup: Readonly<Record<string, string>>;
  readonly locate: Locate;
  readonly openSql: (account?: string) => SqlSession;
  readonly sources?: readonly SourceCatalogue[];
  /** What the caller's own places hold, when there are any. */
  readonly ownPlaces?: () => Promise<PlacesSummary>;
  /** Those places, as the value of `PLACES`. */
  readonly placesTable?: () => Promise<{ table: Value; attributions: readonly Attribution[] }>;
  /** The town nearest a point, found without a request to anyone. */
  readonly townAt?: (point: LatLng) => Promise<string | undefined>;
  /** Loads what words are known to mean. */
  readonly lexicon?: () => Promise<Lexicon>;
  /** The names of the steps that the caller added. When there are many, a prompt holds only some. */
  readonly addedSteps?: ReadonlySet<string>;
  /** The built-in steps that give way to a saved program of the same name. */
  readonly replaceableSteps?: ReadonlySet<string>;
  /** In place of the global one, for `context.fetch`. */
  readonly fetch?: typeof fetch;
  /** Kept out of every message. */
  readonly secrets: readonly string[];
}

export interface RunInput {
  readonly variables: ReadonlyMap<string, Value>;
  /** Those of the variables that come from the history. */
  readonly earlier?: ReadonlyMap<string, EarlierValue>;
  readonly language: string;
  readonly timezone: string;
  readonly now: Date;
  /** When a model writes the program: the user's own words, whose URLs may be opened. */
  readonly trustedText?: string;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  readonly traceArguments?: boolean;
  readonly allRows?: boolean;
  readonly meter?: Meter;
  /** The session that read the call's tables. Another would need a DuckDB instance of its own. */
  readonly sql?: SqlSession;
}

/** One `ask` or `run`: its deadline, its budget and what its attempts share. */
export class Run {
  readonly services: Services;
  readonly input: RunInput;
  readonly budget: Budget;
  readonly links: Links;
  /** Those that belong to no line. */
  readonly warnings: RunWarning[] = [];
  readonly #abort = new AbortController();
  readonly #deadline: ReturnType<typeof setTimeout>;
  readonly #outer: Run | undefined;
  readonly #waiting = new Set<(reason: unknown) => void>();
  #hasEnded = false;
  #sql: SqlSession | undefined;

  /** A run within an `outer` one has its own variables, and shares the rest. */
  constructor(services: Services, input: RunInput, outer?: Run) {
    this.#outer = outer;
    this.services = services;
    this.input = input;
    this.budget = outer?.budget ?? new Budget(services.limits, input.meter ?? new Meter());
    this.links = outer?.links ?? new Links(input.trustedText);
    const { deadlineMs } = services.limits;
    this.#deadline = setTimeout(() => {
      const message = `The run did not finish within ${deadlineMs / 1000} s (limits.deadlineMs).`;
      this.#end(new StepError(message, { code: "deadline_exceeded" }));
    }, deadlineMs);
    input.signal?.addEventListener("abort", this.#cancel);
  }

  readonly #cancel = (): void => this.#end(this.input.signal?.reason);

  #end(reason: unknown): void {
    this.#hasEnded = true;
    this.#abort.abort(reason);
    for (const stop of this.#waiting) stop(this.signal.reason);
  }

  /** As `signal.aborted`. Making a signal costs more than a simple step does, so a run that needs none has none. */
  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Aborts at the deadline, and when the caller does. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get sql(): SqlSession {
    if (this.#outer) return this.#outer.sql;
    if (this.input.sql) return this.input.sql;
    this.#sql ??= this.services.openSql(this.budget.meter.account);
    return this.#sql;
  }

  /** A planner's own model call, within the budget and the deadline. */
  async generate(request: Omit<ModelRequest, "signal">): Promise<ModelReply> {
    const reply = await this.within(this.budget.generate(this.requireModel(), { ...request, signal: this.signal }));
    for (const warning of reply.warnings ?? []) {
      if (!this.warnings.some(({ code }) => code === warning.code)) this.warnings.push(warning);
    }
    return reply;
  }

  requireModel(): Model {
    if (!this.services.model) throw this.missing("model", "No model is set up.");
    return this.services.model;
  }

  missing(provider: string, problem: string): StepError {
    return new StepError(`${problem} ${this.services.setup[provider] ?? ""}`.trim(), { code: "missing_setting" });
  }

  /** Waits for work, but not past the run's end, even if the work ignores its signal. */
  within<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#hasEnded) reject(this.signal.reason);
      this.#waiting.add(reject);
      work.then(resolve, reject).then(() => this.#waiting.delete(reject));
    });
  }

  emit(event: RunEvent): void {
    try {
      this.input.onEvent?.(event);
    } catch {
      // A faulty listener must not change the answer.
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#deadline);
    this.input.signal?.removeEventListener("abort", this.#cancel);
    await this.#sql?.close();
  }
}
