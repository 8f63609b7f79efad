import type { z } from "zod";
import type { CategoryKind } from "../lexicon.ts";
import type { CustomValue } from "../values/custom-value.ts";
import type { Value, ValueRecord } from "../values/value.ts";
import type { StepContext } from "./context.ts";

/** A question with the program that answers it. The nearest few are shown to the model. */
export interface Example {
  readonly question: string;
  readonly program: string;
  /** The headers of the tables that the program takes for granted. */
  readonly tables?: Readonly<Record<string, readonly string[]>>;
  /** For each source that the program queries, its tables and their columns. */
  readonly sources?: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;
  /** Other variables that it takes for granted, such as `IMAGE`. It is shown only when the caller has given them. */
  readonly variables?: readonly string[];
}

export interface StoredExample extends Example {
  readonly id: string;
  /** An example without one serves every namespace. */
  readonly namespace?: string;
}

export interface ScoredExample {
  readonly example: StoredExample;
  readonly score: number;
}

/** What is known of a line's arguments before anything runs. */
export interface KnownArguments {
  has(argument: string): boolean;
  /** The argument's value, when it is written out with no variable in it. */
  literal(argument: string): Value | undefined;
  /** The column handles of the table given as this argument. */
  columns(argument: string): readonly string[] | undefined;
}

export interface ArgumentFault {
  readonly code: "missing_argument" | "unknown_argument" | "wrong_type" | "unknown_column";
  /** The argument to point at; the step's name by default. */
  readonly argument?: string;
  readonly message: string;
  readonly hint?: string;
}

/**
 * What a text argument holds: a place's name, the name of an `area` that the step's `place` arguments lie in, a kind
 * of place (any `category`, or one for `food` or `lodging`), a time, a URL, a column's name, or `free` text. Of a
 * table's rows it may hold a SQL `condition`, `aggregate` or `formula`, or the `key` that matches them to another's.
 */
export type ArgumentRole =
  "place" | "area" | CategoryKind | "time" | "url" | "column" | "free" | "condition" | "aggregate" | "formula" | "key";

/** Writes values for the person who asked, in their language and time zone. */
export interface Wording {
  readonly timezone: string;
  readonly now: Date;
  /** A cell by its column's meaning: `cell("distance_m", 1234)` is `1.2 km`. Its `row` may tell the currency. */
  cell(handle: string, value: Value | undefined, row?: ValueRecord): string;
  /** What to call a column. */
  label(handle: string): string;
  /** What is worth saying of one of the value's rows, besides its name. */
  details(row: ValueRecord): string[];
  /** What to call a row or a place. The user's own location is "here". */
  name(place: Value | undefined): string;
  /** `A, B and C`. */
  list(items: readonly string[]): string;
  /** An ISO date or time, such as `Sat 16 Jan, 10:30`, or only `10:30` today. */
  time(iso: string, only?: "clock" | "date"): string;
  /** One of the line's arguments, when it is written out or is a variable. A place is the one that was found. */
  argument(name: string): Value | undefined;
  /** The built-in wording of the value, with this heading if it is a list. */
  builtIn(heading?: string): string;
}

/** Makes a value of a kind of file that is no table, such as a photo. */
export interface FileOpener {
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  /** What the app calls such a file. A second one is `NAME_2`. */
  readonly variable: string;
  /** The message of what it throws is shown to the caller. */
  open(bytes: Uint8Array): Promise<CustomValue>;
}

export interface StepDefinition<Input extends z.ZodObject, Output extends z.ZodType, Provided> {
  /** As programs call it: capitals, digits and `_`. */
  readonly name: string;
  /** One sentence. The model reads it in every prompt, so keep it short. */
  readonly summary: string;
  /**
   * The arguments. A `.describe()` appears in the reference, not in prompts. The model is told of a `.default()`, and of
   * a `.meta({ default })` for one that `run` applies.
   */
  readonly input: Input;
  readonly output: Output;
  readonly examples?: readonly Example[];
  /**
   * Beside the caller's tables, a built-in step's examples are shown only for a question that calls for them. A step that
   * has providers counts as specialized anyway.
   * @internal
   */
  readonly specialized?: boolean;
  /** Providers without which the step is kept out of prompts and cannot be called. */
  readonly needs?: readonly string[];
  /** Providers that the step uses where they are set up. */
  readonly uses?: readonly string[];
  /** Variables that appear in `context.variables`; `"tables"` means every table, or those that its SQL names. */
  readonly reads?: readonly string[] | "tables";
  /** An uploaded file of this kind becomes the value that `open` gives, and not a table. */
  readonly opens?: FileOpener;
  /** Variables that the step may set with `context.bind`. Those that it does not set keep their value. */
  readonly binds?: readonly string[];
  /** The headers of the table that the step returns, where they are known ahead, so that later lines can be checked. */
  readonly columns?: readonly string[] | ((known: KnownArguments) => readonly string[] | undefined);
  /**
   * Its rows may also have the columns of the caller's own places, so with those `columns` is not the whole list.
   * @internal
   */
  readonly carriesColumns?: boolean;
  /**
   * Columns beyond `columns` that only some results have, such as a ride's fare.
   * @internal
   */
  readonly optionalColumns?: readonly string[];
  /** What the model is told of the columns where `columns` is no fixed list, such as `its columns, score`. */
  readonly columnsHint?: string;
  /** Faults that the schema cannot express, found before anything runs. */
  readonly check?: (known: KnownArguments) => readonly ArgumentFault[];
  /** The step changes something outside. It runs only in a wholly checked program, after every earlier line, once. */
  readonly writes?: boolean;
  /**
   * What the text arguments hold, by name. A program is reused for a new question, with no model call, only when each
   * word that differs is known to fit its argument's role. Arguments such as `at`, `url` and `column` need no entry.
   */
  readonly roles?: Readonly<Record<string, ArgumentRole>>;
  /**
   * Declare this if `run` may call `context.stop`. Lines run in parallel, and it holds the later ones back until this
   * one has finished. A program with such a step is never reused for another question.
   */
  readonly stops?: boolean;
  /** The checker refuses any line after this step, as it does after `RESULT`. */
  readonly last?: boolean;
  /**
   * A line that uses the value of one skipped by `only_if` is normally skipped too. With this, the step runs and gets
   * `None` for that value, which lets it choose between branches.
   */
  readonly acceptsSkipped?: boolean;
  /**
   * A search that had no place to work on gives a table without columns. With this, when such a table is the only one
   * among the arguments, the step does not run and the table is passed on as its value.
   */
  readonly needsColumns?: boolean;
  /**
   * Words `Result.answer` when the program's value is this step's. `language` is a primary subtag such as `ja`.
   * Return `undefined` to keep the built-in wording. Caveats and links are added for you.
   */
  describe?(value: z.output<Output>, language: string, wording: Wording): string | undefined;
  /** The columns worth saying of this step's rows, also after later lines have sorted or filtered them. */
  readonly shows?: readonly string[];
  /**
   * Starts slow look-ups while the line before is still running, to fill a cache that `run` will read. It is called
   * with each batch of rows that the earlier step passes to `context.shareEarly`, and with the `context.signal` that
   * `run` will get. Its warnings and failures are dropped. It is never called for a step that `writes`.
   */
  prefetch?(input: z.output<Input>, context: StepContext<Provided>): Promise<void>;
  run(input: z.output<Input>, context: StepContext<Provided>): z.input<Output> | Promise<z.input<Output>>;
}

/** A step of any shape, as `defineStep` returns it. */
export type Step = StepDefinition<z.ZodObject, z.ZodType, Record<string, unknown>>;
