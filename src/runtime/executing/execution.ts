import { printInvocation } from "../../parser/print.ts";
import type { CheckedLine } from "../checking/checker.ts";
import { sayLine } from "../results/word-answer.ts";
import { asTable } from "../values/coerce.ts";
import { Table } from "../values/table.ts";
import { isRecord, isTruthy, type Value } from "../values/value.ts";
import { exceeded } from "./budget.ts";
import { evaluate } from "./evaluate.ts";
import { invoke } from "./invoke.ts";
import { createContext, pinEmitter, textEmitter } from "./line-context.ts";
import { type FinishedLine, LineNotes, NOT_RUN, type Outcome, outcomeOfError, reportOf, SKIPPED } from "./outcome.ts";
import { prefetch } from "./prefetch.ts";
import type { Run } from "./run.ts";
import { OWN_PLACES } from "./start-variables.ts";
import type { Binding, Pending, Started } from "./started-line.ts";

/**
 * Runs one program, whose lines arrive one at a time. Each starts as soon as its inputs are there, and yet the result
 * is that of running them in order: the earliest line that fails or stops is the end, and later ones count as not run.
 */
export class Execution {
  /** Counts a run's executions from 1. */
  readonly attempt: number;
  readonly #run: Run;
  readonly #earlier: Execution | undefined;
  readonly #variables = new Map<string, Pending>();
  readonly #started: Started[] = [];
  readonly #done: Promise<Outcome>[] = [];
  #barrier: Promise<unknown> | undefined;
  /** The position of the last line that still counts. */
  #end = Infinity;
  #wrote = false;
  #releaseWrites: () => void = () => {};
  readonly #complete = new Promise<void>((resolve) => {
    this.#releaseWrites = resolve;
  });

  /** An `earlier` execution of the same run is given up, and the lines that it finished are not run again. */
  constructor(run: Run, earlier?: Execution) {
    earlier?.abandon();
    this.#run = run;
    this.#earlier = earlier;
    this.attempt = (earlier?.attempt ?? 0) + 1;
    for (const [name, value] of run.input.variables) this.#variables.set(name, { value });
  }

  get lines(): CheckedLine[] {
    return this.#started.map(({ line }) => line);
  }

  /** Whether a step that changes something outside has begun, after which nothing may be tried again. */
  get wrote(): boolean {
    return this.#wrote;
  }

  /** Starts a line. The promise never rejects. A writing line's stays open until `finish`. */
  add(line: CheckedLine): Promise<Outcome> {
    const { call, signature } = line;
    const { limits } = this.#run.services;
    const position = this.#started.length;
    if (position >= limits.lines) throw exceeded("lines", limits);
    if (this.#run.input.onEvent) {
      const text = `${call.variable}=${printInvocation(call)}`;
      this.#run.emit({ type: "line", attempt: this.attempt, line: call.at.line, text });
    }

    const names = new Set([...line.conditionUses, ...line.uses, ...line.reads]);
    const inputs = [...names].map((name): [string, Pending] => [name, this.#variables.get(name) ?? { value: null }]);
    const isBarrier = signature.step.writes || signature.step.stops;
    const turn = isBarrier ? Promise.all([...this.#done, signature.step.writes && this.#complete]) : this.#barrier;
    const isLive = (): boolean => !started.outcome && position <= this.#end;
    const started: Started = {
      line,
      pending: inputs,
      turn,
      abort: new AbortController(),
      onPin: pinEmitter(this.#run, this.attempt, call.at.line, isLive),
      onText: textEmitter(this.#run, this.attempt, call.at.line, isLive),
      shareEarly: (rows) => void this.#shareEarly(started, rows),
    };
    this.#started.push(started);

    const done = this.#runLine(started, position);
    this.#done.push(done);
    if (isBarrier) this.#barrier = done;
    for (const name of signature.step.binds ?? []) {
      const before = this.#variables.get(name) ?? { value: null };
      const after = done.then((outcome): Pending => {
        const value = outcome.notes?.bound.get(name);
        return value === undefined ? before : { value, source: { line, outcome } };
      });
      this.#variables.set(name, after);
    }
    started.result = done.then((outcome) => ({ value: outcome.value, source: { line, outcome } }));
    this.#variables.set(call.variable, started.result);
    return done;
  }

  /** Says that the program is complete and wholly checked, and waits for its end. Rejects only on the caller's abort. */
  async finish(): Promise<FinishedLine[]> {
    this.#releaseWrites();
    try {
      await this.#run.within(this.#untilEnd());
    } catch (reason) {
      this.#interrupt(reason);
      this.#run.input.signal?.throwIfAborted();
    }
    return this.#started.map(({ line, outcome = NOT_RUN }, position) => ({
      line,
      outcome: position > this.#end ? NOT_RUN : outcome,
    }));
  }

  /** Cancels whatever is still running. */
  abandon(): void {
    this.#endAt(-1);
    this.#releaseWrites();
  }

  async #untilEnd(): Promise<void> {
    for (const done of this.#done) if ((await done).end) return;
  }

  /** The deadline fails the earliest line that is still open, whether or not its step takes notice. */
  #interrupt(reason: unknown): void {
    const position = this.#started.findIndex(({ outcome }) => !outcome);
    const started = this.#started[position];
    if (!started || position > this.#end) return;
    started.abort.abort(reason);
    const ms = started.began ? performance.now() - started.began.at : 0;
    this.#settle(started, position, outcomeOfError(reason, started.line.call.step, ms));
  }

  #endAt(position: number): void {
    this.#end = Math.min(this.#end, position);
    for (const later of this.#started.slice(position + 1)) if (!later.outcome) later.abort.abort();
  }

  /** Only a line that is sure to run, unless an earlier one fails, may start early. */
  #shareEarly(source: Started, rows: Table): Promise<unknown> {
    const waiting = this.#started.filter(
      ({ line: { signature, condition }, pending }) =>
        signature.step.prefetch &&
        !signature.step.writes &&
        !condition &&
        pending.some(([, at]) => at === source.result),
    );
    return Promise.all(
      waiting.map(async (later) => {
        await later.turn;
        const scope = new Map<string, Value>();
        for (const [name, binding] of later.pending) {
          const { value, source: from }: Binding = binding === source.result ? { value: rows } : await binding;
          if (from && from.outcome.status !== "ok") return;
          scope.set(name, value);
        }
        if (source.outcome || later.abort.signal.aborted) return;
        later.prefetched = true;
        await prefetch(later, scope, this.#run);
      }),
    );
  }

  async #runLine(started: Started, position: number): Promise<Outcome> {
    await started.turn;
    const inputs = new Map<string, Binding>();
    for (const [name, binding] of started.pending) inputs.set(name, await binding);
    if (position > this.#end || started.outcome || this.#run.hasEnded) return NOT_RUN;

    started.began = { at: performance.now(), inputs };
    const reused = this.#wrote || !this.#earlier ? undefined : this.#earlier.#outcomeFor(started.line, inputs);
    const outcome = reused ?? Object.assign({ inputs }, await this.#perform(started, inputs));
    if (position > this.#end) return NOT_RUN;
    return started.outcome ?? this.#settle(started, position, outcome);
  }

  #settle(started: Started, position: number, outcome: Outcome): Outcome {
    started.outcome = outcome;
    // A step that fails on one row may have left work on other rows behind, and so may one that started early.
    if (outcome.end || started.prefetched) started.abort.abort();
    if (outcome.end) this.#endAt(position);
    if (this.#run.input.onEvent) {
      const report = reportOf({ line: started.line, outcome }, this.#run.services.secrets);
      const attributions = outcome.notes?.attributions ?? [];
      this.#run.emit({
        type: "step",
        attempt: this.attempt,
        ...report,
        ...(attributions.length > 0 && { attributions }),
      });
    }
    return outcome;
  }

  async #perform(started: Started, inputs: ReadonlyMap<string, Binding>): Promise<Outcome> {
    const { line } = started;
    const { step } = line.signature;
    const start = performance.now();
    const notes = new LineNotes();
    const scope = new Map<string, Value>();
    for (const [name, { value }] of inputs) scope.set(name, value);
    const wasSkipped = (name: string): boolean => inputs.get(name)?.source?.outcome.status === "skipped";
    try {
      if (!step.acceptsSkipped && line.uses.some(wasSkipped)) return SKIPPED;
      const { placesTable } = this.#run.services;
      const places = [...line.uses, ...line.conditionUses].includes(OWN_PLACES) ? inputs.get(OWN_PLACES) : undefined;
      if (placesTable && places?.value === null && !places.source) {
        const { table, attributions } = await placesTable();
        scope.set(OWN_PLACES, table);
        notes.attributions.push(...attributions);
      }
      if (line.condition && !isTruthy(await evaluate(line.condition, scope))) return SKIPPED;

      const read = line.reads.map((name): [string, Value] => {
        const value = scope.get(name) ?? null;
        return [name, isRecord(value) && line.queries?.includes(name) ? asTable(value) : value];
      });
      const visible = step.reads === "tables" ? read.filter(([, value]) => value instanceof Table) : read;
      const context = createContext(this.#run, step, Object.fromEntries(visible), notes, started);
      if (step.writes) this.#wrote = true;
      const value = await this.#run.budget.meter.step(line, () => invoke(line, scope, this.#run, context, notes));
      this.#run.budget.values.add(value);

      const used = line.uses.flatMap((name) => inputs.get(name) ?? []);
      if (notes.consumed.length === 0) notes.consumed.push(...used.map((binding) => binding.value));
      const passedOn = step.acceptsSkipped ? used.find((binding) => binding.value === value)?.source : undefined;
      const outcome: Outcome = { status: "ok", value, ms: performance.now() - start, notes, passedOn, inputs };
      notes.said = await sayLine({ line, outcome }, this.#run.input, context);
      return outcome;
    } catch (error) {
      return outcomeOfError(error, step.name, performance.now() - start, notes);
    }
  }

  /** The outcome of the same call on the same inputs, here or in an execution before this one. */
  #outcomeFor(line: CheckedLine, inputs: ReadonlyMap<string, Binding>): Outcome | undefined {
    const text = printInvocation(line.call);
    const same = this.#started.find(
      ({ line: other, outcome, began }) =>
        outcome?.status === "ok" &&
        !outcome.end &&
        !other.signature.step.writes &&
        began?.inputs.size === inputs.size &&
        printInvocation(other.call) === text &&
        [...inputs].every(([name, { source }]) => began.inputs.get(name)?.source?.outcome === source?.outcome),
    );
    if (same || !this.#earlier) return same?.outcome;
    return this.#earlier.#outcomeFor(line, inputs);
  }
}
