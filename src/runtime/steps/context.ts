import type { Limits } from "../limits.ts";
import type { Model } from "../model/model.ts";
import type { ChartOptions } from "../results/chart-spec.ts";
import type { NamedTables, SqlText } from "../sql.ts";
import type { Place } from "../values/place.ts";
import type { Table } from "../values/table.ts";
import type { Value } from "../values/value.ts";

export interface Attribution {
  readonly provider: string;
  readonly text: string;
  readonly url?: string;
  /** What the provider's terms forbid, such as `google_map_only`, `no_storage` or `no_export`. */
  readonly restrictions?: readonly string[];
}

export interface WarnOptions {
  /** Some of what was asked for is missing. */
  readonly partial?: boolean;
  /** What to tell the user, in their language. It is added to the answer. A function is given the names in `about`. */
  readonly text?: string | ((names: readonly string[]) => string);
  /** The names of the rows concerned. An answer that names other rows, and none of these, goes without the `text`. */
  readonly about?: readonly string[];
  /** The column that is blank in those rows. Wording that shows it needs no `text`. */
  readonly column?: string;
  /** Near matches or options to offer the user. */
  readonly choices?: readonly string[];
  /** The name, as it was asked, that the warning is about. */
  readonly subject?: string;
}

/** The part of a step's context that a provider needs. */
export interface CallContext {
  readonly signal: AbortSignal;
  /** The question's language, as a primary subtag such as `ja` or `en`. */
  readonly language: string;
  readonly now: Date;
  /** The caller's IANA time zone. */
  readonly timezone: string;
  readonly limits: Limits;
  /** Reports something about this line. `message` is for the developer. */
  warn(code: string, message: string, options?: WarnOptions): void;
  /** Credits a source of data in the result. */
  attribute(attribution: Attribution): void;
  /** Counts one request to an outside service, and throws once the run's budget is spent. */
  countProviderCall(): void;
  /** Shows the caller a place at once, as a `pin` event. It is missing when nobody is listening. */
  readonly pin?: (place: Place) => void;
}

/** Everything that a step can reach besides its arguments. */
export interface StepContext<Provided = Record<string, unknown>> extends CallContext {
  /** The engine's model, counted against the run's budget. A reply that was cut off has `truncated` set. */
  readonly model: Model;
  /** The providers that the step `needs`, and those that it `uses` where they are set up. */
  readonly providers: Provided;
  /** The variables that the step `reads`. */
  readonly variables: Readonly<Record<string, Value>>;
  /** Runs one read-only DuckDB query over the given tables. */
  sql(query: string | SqlText, tables?: NamedTables): Promise<Table>;
  /** `fetch`, counted against the run's budget and cancelled with the line. `stepline/testing` can record it. */
  fetch(url: string | URL, init?: RequestInit): Promise<Response>;
  /** Sets a variable that the step `binds`. */
  bind(name: string, value: Value): void;
  /**
   * Passes rows that the step expects to return to the `prefetch` of the lines that wait for it, so that their look-ups
   * overlap its own work. It only saves time: the step must still return all its rows.
   */
  shareEarly(rows: Table): void;
  /** Shows the caller all of the answer that is written so far, as a `text` event. It is missing when nobody listens. */
  readonly showText?: (text: string) => void;
  /** Makes a chart of the table the `Result.chart`, unless a later line shows another. */
  showChart(table: Table, options: ChartOptions): Promise<void>;
  /** Shows what the line saw or made, as the `picture` of its report. It takes the `data:` URL of a JPEG, PNG or WebP. */
  showPicture(dataUrl: string): void;
  /** Ends the run without failing it. `choices` are replies to offer the user. */
  stop(status: "needs_input" | "unsupported", message: string, choices?: readonly string[]): never;
  /** In a model-written program, only the URLs of the question and of search results may be opened. */
  readonly links: { allows(url: string): boolean; allow(url: string): void };
}
