import pLimit, { type LimitFunction } from "p-limit";
import type { SourceCall, SourceCatalogue, SourceTable } from "../../runtime/catalogue.ts";
import { messageOf, StepError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";
import { redact } from "../../runtime/results/redact.ts";
import type { SqlText } from "../../runtime/sql.ts";
import type { StepContext } from "../../runtime/steps/context.ts";
import type { Cell, Table } from "../../runtime/values/table.ts";
import { bind } from "../../sql/bind.ts";
import { withClock } from "../../sql/clock.ts";
import { type Dialect, quoteName } from "../../sql/dialects.ts";
import { MissingTable } from "../../sql/faults.ts";
import { nameOf, type Token, tokenize } from "../../sql/lexer.ts";
import { ensureReadOnly } from "../../sql/read-only.ts";
import { tableReferences } from "../../sql/table-references.ts";
import { tooManyRows } from "./collector.ts";
import { type DescribedTable, describeTables, matches, resolve } from "./description.ts";
import { type Driver, type Job, type TableReader, untilAborted } from "./driver.ts";
import { wantsHint, withHint } from "./hints.ts";

export interface SourceSetup {
  readonly name: string;
  readonly dialect: Dialect;
  readonly open: () => Promise<Driver | TableReader>;
  /** Patterns of the tables that are allowed. Without them, all are. */
  readonly tables?: readonly string[];
  readonly samples: boolean;
  readonly samplesAtOnce?: number;
  readonly maxRows: number;
  readonly secrets: readonly string[];
}

const QUERIES_AT_ONCE = 8;
const DESCRIPTION_MS = 300_000;
const DESCRIPTION_COLUMNS = 500_000;
const SAMPLE_ROWS = 200;
const SAMPLES_AT_ONCE = 4;
const SAMPLE_MS = 3_000;
const NOT_SAMPLED_TYPE = /blob|binary|byte|json|geo|vector|array|record|^(map|row)/i;
const NOT_SAMPLED_NAME = /passw|pwd|secret|token|credential|(api|private|access)_?key|パスワード/i;

type Samples = ReadonlyMap<string, readonly Cell[]>;

/** One source behind the operator's rules: read-only, only the allowed tables, bounded in time and in rows. */
export class Source implements SourceCatalogue {
  readonly name: string;
  readonly dialect: string;
  readonly showsSamples: boolean;
  readonly #setup: SourceSetup;
  readonly #open: () => Promise<Driver | TableReader>;
  readonly #turns = pLimit(QUERIES_AT_ONCE);
  readonly #sampling: LimitFunction;
  readonly #closing = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #samples = new WeakMap<SourceTable, Promise<Samples>>();
  #description: { readonly tables: Promise<DescribedTable[]>; readonly expires: number } | undefined;
  #opened: Driver | TableReader | undefined;

  constructor(setup: SourceSetup) {
    this.name = setup.name;
    this.dialect = setup.dialect.name;
    this.showsSamples = setup.samples;
    this.#setup = setup;
    this.#sampling = pLimit(setup.samplesAtOnce ?? SAMPLES_AT_ONCE);
    this.#open = once(async () => {
      this.#opened = await setup.open();
      return this.#opened;
    });
  }

  /** Runs share one reading of the description, so no single run's end may cancel it. */
  tables(call: SourceCall): Promise<readonly DescribedTable[]> {
    if (!this.#description || this.#description.expires < Date.now()) {
      const { tables: patterns, dialect } = this.#setup;
      const isAllowed = (path: readonly string[]): boolean => patterns?.some((each) => matches(each, path)) ?? true;
      const tables = this.#work(this.#shared(call), call.limits.queryMs, async (backend, job) => {
        const facts = await backend.columns({ ...job, maxRows: DESCRIPTION_COLUMNS }, isAllowed);
        return describeTables(
          facts.filter(({ path }) => isAllowed(path)),
          dialect,
        );
      });
      this.#description = { tables, expires: Date.now() + DESCRIPTION_MS };
      tables.catch(() => {
        this.#description = undefined;
      });
    }
    return untilAborted(this.#description.tables, call.signal);
  }

  /** The operator's patterns that name no table, which are likely misspelt. */
  async idlePatterns(call: SourceCall): Promise<string[]> {
    const tables = await this.tables(call);
    return this.#setup.tables?.filter((pattern) => !tables.some(({ path }) => matches(pattern, path))) ?? [];
  }

  samples(table: DescribedTable, call: SourceCall): Promise<Samples> {
    const samples = this.#samples.get(table) ?? this.#sampling(() => this.#sample(table, call)).catch(() => new Map());
    this.#samples.set(table, samples);
    return untilAborted(samples, call.signal);
  }

  async #sample({ name, path, columns, columnNames }: DescribedTable, call: SourceCall): Promise<Samples> {
    const shown = columns
      .map((column, index) => ({ ...column, own: columnNames[index] ?? "" }))
      .filter(({ type, own }) => !NOT_SAMPLED_TYPE.test(type) && !NOT_SAMPLED_NAME.test(own));
    if (!this.showsSamples || shown.length === 0) return new Map();
    const quoted = (own: string): string => quoteName(own, this.#setup.dialect);
    const from = path.length > 1 ? path.map(quoted).join(".") : name;
    // Where a time compares as the text that it is stored as, the model must see that text. A + drops the type.
    const picked = (own: string): string => (this.#setup.dialect.keepsTimesAsText ? `+${own} AS ${own}` : own);
    const sql = `SELECT ${shown.map(({ own }) => picked(quoted(own))).join(", ")} FROM ${from} LIMIT ${SAMPLE_ROWS}`;
    const head = await this.#work(this.#shared(call), SAMPLE_MS, (backend, whole) => {
      const job = { ...whole, maxRows: SAMPLE_ROWS };
      return "read" in backend
        ? backend.head(path, job)
        : (backend.head?.(path, job, sql) ?? backend.query({ sql, values: [] }, job));
    });
    return new Map(
      shown.map(({ name, own }) => {
        const index = head.indexOf(own);
        return [name, [...new Set(head.head.map((row) => row[index] ?? null))].filter((cell) => cell !== null)];
      }),
    );
  }

  async query(query: SqlText, context: StepContext): Promise<Table> {
    const tokens = tokenize(query, this.#setup.dialect);
    ensureReadOnly(tokens, this.#setup.dialect);
    context.countProviderCall();
    try {
      const backend = await this.#work(context, context.limits.queryMs, async (opened) => opened);
      return "read" in backend
        ? await this.#inWorkspace(backend, query, tokens, context)
        : await this.#atSource(backend, tokens, context);
    } catch (error) {
      if (!wantsHint(error)) throw error;
      throw withHint(error, tokens, await this.tables(context).catch(() => []));
    }
  }

  async #atSource(driver: Driver, tokens: readonly Token[], context: StepContext): Promise<Table> {
    const { dialect, tables: patterns } = this.#setup;
    if (patterns) {
      const references = tableReferences(tokens, dialect);
      const allowed = await this.tables(context);
      // The same words as for a table that does not exist, so that they give nothing away.
      const refused = references.find((reference) => !resolve(reference, allowed, dialect));
      if (refused) throw new MissingTable(refused.join("."));
    }
    const statement = await bind(withClock(tokens, dialect, context.now, context.timezone), dialect);
    return this.#work(context, context.limits.queryMs, (_, job) => driver.query(statement, job));
  }

  async #inWorkspace(reader: TableReader, query: SqlText, tokens: readonly Token[], context: StepContext) {
    const { dialect, maxRows } = this.#setup;
    const names = new Set(
      tokens.flatMap((token, index) =>
        /^(from|join|[,(])$/i.test(tokens[index - 1]?.text ?? "") ? dialect.fold(nameOf(token) ?? "", false) : [],
      ),
    );
    const named = (await this.tables(context)).filter(({ path }) => names.has(dialect.fold(path.at(-1) ?? "", false)));
    const tables = await this.#work(context, context.limits.queryMs, (_, job) =>
      Promise.all(named.map(async ({ path }) => [path.at(-1) ?? "", await reader.read(path, job)] as const)),
    );
    const result = await context.sql(query, Object.fromEntries(tables));
    if (result.rowCount > maxRows) throw tooManyRows(maxRows);
    return result;
  }

  #shared({ timezone, now, limits }: SourceCall): SourceCall {
    return { timezone, now, limits, signal: this.#closing.signal, warn: () => {} };
  }

  /** Every call to the backend goes through here, to be timed, cancelled, and cleared of credentials. */
  #work<T>(call: SourceCall, timeoutMs: number, use: (backend: Driver | TableReader, job: Job) => Promise<T>) {
    const work = this.#turns(async () => {
      const stop = new AbortController();
      const late = `${this.name} did not answer within ${timeoutMs / 1000} s (limits.queryMs), so the query was cancelled.`;
      const timer = setTimeout(() => stop.abort(new StepError(late, { code: "budget_exceeded" })), timeoutMs);
      const signal = AbortSignal.any([call.signal, stop.signal, this.#closing.signal]);
      const { timezone, now, warn } = call;
      try {
        signal.throwIfAborted();
        return await use(await this.#open(), { signal, timezone, now, warn, timeoutMs, maxRows: this.#setup.maxRows });
      } catch (error) {
        signal.throwIfAborted();
        // No `cause`: a driver's error object can hold the password.
        const code = error instanceof StepError ? error.code : "provider_failed";
        const lead = code === "sql_error" || code === "unknown_column" ? "" : `The source ${this.name}: `;
        const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
        throw new StepError(redact(lead + reason, this.#setup.secrets), { code });
      } finally {
        clearTimeout(timer);
        // When one of several requests fails, this stops the others.
        stop.abort();
      }
    });
    const settled: Promise<unknown> = work.catch(() => {}).finally(() => this.#pending.delete(settled));
    this.#pending.add(settled);
    return work;
  }

  /** Cancels the queries under way, and waits until the server has been told. */
  async close(): Promise<void> {
    this.#closing.abort(new StepError("The engine has been closed."));
    await Promise.all(this.#pending);
    if (this.#opened && "query" in this.#opened) await this.#opened.close?.();
  }
}
