import type { FeatureCollection, Geometry } from "geojson";
import type { Diagnostic } from "../../parser/diagnostic.ts";
import type { ErrorCode } from "../errors.ts";
import type { Attribution } from "../steps/context.ts";
import type { ColumnType, Json, Row, RowRecord } from "../values/table.ts";
import type { ValueType } from "../values/value.ts";
import type { ChartSpec } from "./chart-spec.ts";

export const STATUSES = ["ok", "empty", "partial", "needs_input", "unsupported", "failed"] as const;
export type Status = (typeof STATUSES)[number];

export type TableJson = {
  readonly header: readonly string[];
  readonly columns: readonly { readonly handle: string; readonly type: ColumnType; readonly carried?: boolean }[];
  readonly rows: readonly Row[];
  readonly rowCount: number;
  /** True when `rows` holds fewer than `rowCount`. */
  readonly truncated: boolean;
};

export interface RunError {
  readonly code: ErrorCode;
  /** Narrows `provider_failed`: the model was reached, but its reply could not be used. */
  readonly reason?: "unusable_reply";
  readonly message: string;
  /** The step's own words for the user, which `answer` then holds. */
  readonly text?: string;
  /** Near matches or options to offer the user. */
  readonly choices?: readonly string[];
  readonly line?: number;
  readonly diagnostics?: readonly Diagnostic[];
}

export interface StepReport {
  readonly line: number;
  readonly name: string;
  readonly variable: string;
  readonly status: "ok" | "failed" | "skipped" | "not_run";
  readonly ms: number;
  /** The line's value, cut short: a table's first rows, or a long text's beginning. */
  readonly preview: Json;
  /** What the step saw or made, as an image's `data:` URL. */
  readonly picture?: string;
  /** With `traceArguments`: the resolved arguments of each call, of which a step that runs for each row makes many. */
  readonly calls?: readonly Json[];
  /** The variables that the line read. Each has a `preview` unless it is an earlier line's value. */
  readonly inputs?: readonly { readonly name: string; readonly preview?: Json }[];
  readonly error?: RunError;
}

export interface Warning {
  readonly code: string;
  /** For the developer. */
  readonly message: string;
  /** For the user, in their language, when they should see it. `answer` holds it too if it bears on the answer. */
  readonly text?: string;
  /** Near matches or options to offer the user. */
  readonly choices?: readonly string[];
  /** The name, as it was asked, that the warning is about. */
  readonly subject?: string;
  readonly line?: number;
}

/** A warning that belongs to no line. */
export interface RunWarning extends Warning {
  /** The variables or providers that it is about. A run that uses none of them goes without it. */
  readonly concerns?: readonly string[];
}

/** A place that the question named, such as a search's centre or a route's start. */
export interface Anchor {
  readonly name: string;
  readonly lat: number;
  readonly lng: number;
}

/** What an app should show beside the answer. */
export interface Display {
  /** The headers of the value's columns that the question is about. Empty when the value has no columns. */
  readonly columns: readonly string[];
  readonly links: readonly { readonly label: string; readonly url: string }[];
  /** The answer with its bold text, links and tables, when it has any. It holds no image or HTML. */
  readonly markdown?: string;
  /** For the map, which `geojson` alone would leave without a start or a centre. */
  readonly anchors?: readonly Anchor[];
}

/** A program that was given up, and why. */
export interface Attempt {
  readonly program: string;
  readonly diagnostics?: readonly Diagnostic[];
  readonly critique?: string;
}

export interface Usage {
  readonly modelCalls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Those of the input tokens that the model did not have to read again. */
  readonly cachedTokens: number;
}

export type ResultGeoJson = FeatureCollection<Geometry> & { readonly style?: RowRecord };

/** How every `ask` and `run` ends. */
export interface Result {
  readonly status: Status;
  /** Text for a person, in the question's language. */
  readonly answer: string;
  /** With `needs_input`: replies to offer as buttons. Ask the chosen one as the next question. */
  readonly choices?: readonly string[];
  /** A table is a `TableJson`. */
  readonly value: Json;
  readonly valueType: ValueType;
  /** Missing only in a Result stored by an earlier release. */
  readonly display?: Display;
  readonly program: string;
  /** The planner that wrote the program, or `null` when the caller did. */
  readonly strategy: string | null;
  readonly steps: readonly StepReport[];
  readonly attempts: readonly Attempt[];
  readonly geojson: ResultGeoJson | null;
  /** The chart that the program asked for, or a line for a time series. */
  readonly chart?: ChartSpec;
  readonly warnings: readonly Warning[];
  readonly attributions: readonly Attribution[];
  readonly usage: Usage;
  readonly error?: RunError;
}

/** A place that a line has just found. It is only a glimpse: a later line may leave it out of the result. */
export interface Pin {
  readonly name: string;
  readonly lat: number;
  readonly lng: number;
  /** The line's sources so far, whose terms hold for the pin too. */
  readonly attributions: readonly Attribution[];
}

/** Progress. `attempt` counts from 1; when it goes up, the earlier lines have been given up. */
export type RunEvent =
  | { readonly type: "line"; readonly attempt: number; readonly line: number; readonly text: string }
  /** All that a step has written of the answer so far. It replaces the last such text, and the Result has the last word. */
  | { readonly type: "text"; readonly attempt: number; readonly line: number; readonly text: string }
  /** Over HTTP, while the server fetches its embedded model: the bytes so far, and in all. */
  | { readonly type: "download"; readonly attempt: number; readonly downloaded: number; readonly total: number }
  | ({ readonly type: "step"; readonly attempt: number; readonly attributions?: readonly Attribution[] } & StepReport)
  | ({ readonly type: "pin"; readonly attempt: number; readonly line: number } & Pin);
