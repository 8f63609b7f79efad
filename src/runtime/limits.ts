/** What one run may use. Going past a limit fails the run with `budget_exceeded`, or `deadline_exceeded` for time. */
export interface Limits {
  /** Wall-clock time for a whole `ask` or `run`. */
  readonly deadlineMs: number;
  /** Lines in one program. */
  readonly lines: number;
  readonly modelCalls: number;
  /** Input and output tokens together. */
  readonly tokens: number;
  /** Calls to outside services. Retries and cached replies are free. */
  readonly providerCalls: number;
  /** Rows that a step may handle one by one, as when it runs for each place of a table. */
  readonly fanOut: number;
  /** Rows of a table that a Result carries; the rest are counted, and `truncated` is set. */
  readonly resultRows: number;
  /** The same, for a run with `allRows`. */
  readonly exportRows: number;
  /** Time for one SQL query. */
  readonly queryMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  deadlineMs: 120_000,
  lines: 200,
  modelCalls: 50,
  tokens: 500_000,
  providerCalls: 500,
  fanOut: 1_000,
  resultRows: 10_000,
  exportRows: 200_000,
  queryMs: 30_000,
};
