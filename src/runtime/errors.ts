/** Why a run failed. Steps may use codes of their own; these are the ones that the engine and the server know. */
export type ErrorCode =
  | "invalid_program"
  | "invalid_argument"
  | "step_failed"
  | "budget_exceeded"
  | "step_crashed"
  | "provider_failed"
  | "planning_failed"
  | "missing_setting"
  | "deadline_exceeded"
  | (string & {});

/**
 * The way a step or a provider fails on purpose. Any other exception counts as a bug in the step.
 *
 * @example
 * throw new StepError("No room is free that night.", { code: "sold_out" });
 */
export class StepError extends Error {
  override readonly name: string = "StepError";
  readonly code: ErrorCode;
  /** What to tell the user, in their language. Without it they get a general sentence for the code. */
  readonly text: string | undefined;
  /** Near matches or options to offer the user. */
  readonly choices: readonly string[] | undefined;

  constructor(
    message: string,
    options: { code?: ErrorCode; cause?: unknown; text?: string; choices?: readonly string[] } = {},
  ) {
    super(message, options);
    this.text = options.text;
    this.choices = options.choices;
    this.code = options.code ?? "step_failed";
  }
}

/** A model replied, but not as it was asked to. */
export class UnusableReply extends StepError {
  constructor(message: string) {
    super(message, { code: "provider_failed" });
  }
}

/** The caller's options, settings or files are wrong, so nothing was run. */
export class OptionsError extends Error {
  override readonly name: string = "OptionsError";
}

/** Thrown by `context.stop`: the run ends here, and it is no failure. */
export class RunStopped extends Error {
  readonly status: "needs_input" | "unsupported";
  readonly choices: readonly string[];

  constructor(status: "needs_input" | "unsupported", message: string, choices: readonly string[] = []) {
    super(message);
    this.choices = choices;
    this.status = status;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Whether an error concerns the whole run, so that a step working through many items must not carry on past it.
 *
 * @example
 * await context.fetch("https://example.com/menu").catch((error: unknown) => {
 *   if (endsTheRun(error)) throw error;
 *   context.warn("no_menu", "One menu could not be read.", { partial: true });
 * });
 */
export function endsTheRun(error: unknown): boolean {
  if (!(error instanceof StepError)) return true;
  return ["budget_exceeded", "deadline_exceeded", "missing_setting"].includes(error.code);
}

/** Whether a failure says that the program was wrong, which rewriting it can mend. A provider's or a budget's does not. */
export function isProgramFault(code: ErrorCode): boolean {
  return code === "invalid_argument" || code === "unknown_column" || code === "sql_error";
}

/** The saved program or version that the caller named is not there. */
export class NotFoundError extends OptionsError {}

/** The store has changed since the caller read it, or has something else under that name. Nothing was written. */
export class ConflictError extends OptionsError {
  override readonly name: string = "ConflictError";
}

/** The store could not be read or written. */
export class StoreError extends Error {
  override readonly name: string = "StoreError";
}

/** The caller's key lacks the right to do this. */
export class ForbiddenError extends OptionsError {}

/** A wrapper of the engine lost a key's rights. Its message quotes nothing of the request, so it may be logged. */
export class RightsError extends Error {}

/** The temporary folder is full, missing or read-only. The system's own message would name a path. */
export class TempError extends Error {
  constructor(cause: unknown) {
    super("The folder for temporary files is full, or cannot be written.", { cause });
  }

  static from(error: unknown): TempError | undefined {
    if (error instanceof TempError) return error;
    return ["ENOSPC", "EDQUOT"].includes(Object(error).code) ? new TempError(error) : undefined;
  }
}

/** Makes `instanceof` accept an error from another copy of the package, such as the one that a plug-in installed. */
function brand(type: abstract new (message: string) => Error, name: string): void {
  const mark = Symbol.for(`stepline.${name}`);
  Object.defineProperty(type.prototype, mark, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: unknown, error: unknown): boolean {
      // Subclasses inherit this method, and keep the ordinary test.
      return this === type ? mark in Object(error) : Function.prototype[Symbol.hasInstance].call(this, error);
    },
  });
}

brand(StepError, "StepError");
brand(OptionsError, "OptionsError");
brand(StoreError, "StoreError");
