import type { z } from "zod";
import type { Value } from "../values/value.ts";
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

export interface StepDefinition<Input extends z.ZodObject, Output extends z.ZodType, Provided> {
  /** As programs call it: capitals, digits and `_`. */
  readonly name: string;
  /** One sentence. The model reads it in every prompt, so keep it short. */
  readonly summary: string;
  /** The arguments. A `.describe()` appears in the reference, not in prompts. */
  readonly input: Input;
  readonly output: Output;
  readonly examples?: readonly Example[];
  /** Providers without which the step is kept out of prompts and cannot be called. */
  readonly needs?: readonly string[];
  /** Providers that the step uses where they are set up. */
  readonly uses?: readonly string[];
  /** Variables that appear in `context.variables`; `"tables"` means every table, or those that its SQL names. */
  readonly reads?: readonly string[] | "tables";
  /** Variables that the step may set with `context.bind`. Those that it does not set keep their value. */
  readonly binds?: readonly string[];
  /** The headers of the table that the step returns, where they are known ahead, so that later lines can be checked. */
  readonly columns?: readonly string[] | ((known: KnownArguments) => readonly string[] | undefined);
  /** Faults that the schema cannot express, found before anything runs. */
  readonly check?: (known: KnownArguments) => readonly ArgumentFault[];
  /** The step changes something outside. It runs only in a wholly checked program, after every earlier line, once. */
  readonly writes?: boolean;
  /** The step ends the run with `context.stop`, so no later line starts before it has run. */
  readonly stops?: boolean;
  /** The step may only be a program's last line. */
  readonly last?: boolean;
  /** A skipped line's value arrives as `None` instead of skipping this step too. */
  readonly acceptsSkipped?: boolean;
  /** Gives the answer for a person when this step's value is the program's, in place of the generic wording. */
  describe?(value: z.output<Output>, language: string): string | undefined;
  /**
   * May be called before `run`, with rows that an earlier step has shared early, to start slow look-ups. It gets the
   * same `context.signal` as `run` will. Its warnings and failures are dropped, and a step that `writes` is never called.
   */
  prefetch?(input: z.output<Input>, context: StepContext<Provided>): Promise<void>;
  run(input: z.output<Input>, context: StepContext<Provided>): z.input<Output> | Promise<z.input<Output>>;
}

/** A step of any shape, as `defineStep` returns it. */
export type Step = StepDefinition<z.ZodObject, z.ZodType, Record<string, unknown>>;
