import { createHash } from "node:crypto";
import { z } from "zod";
import { messageOf, StepError } from "../runtime/errors.ts";
import { redact } from "../runtime/results/redact.ts";
import type { CallContext } from "../runtime/steps/context.ts";

/**
 * The calls that are made now are not those that were recorded.
 *
 * @example
 * await expect(engine.ask("A question that was never recorded")).rejects.toThrow(StaleRecordingError);
 */
export class StaleRecordingError extends Error {
  override readonly name: string = "StaleRecordingError";
}

const attribution = z.object({
  provider: z.string(),
  text: z.string(),
  url: z.string().optional(),
  restrictions: z.array(z.string()).readonly().optional(),
});

const forUser = { text: z.string().optional(), choices: z.array(z.string()).readonly().optional() };

export const takeSchema = z.object({
  /** What was called, such as `model` or `routing.route`. */
  to: z.string(),
  request: z.unknown(),
  reply: z.unknown().optional(),
  error: z.object({ message: z.string(), code: z.string().optional(), ...forUser }).optional(),
  /** The call was cut short because another line had ended the run. */
  cancelled: z.boolean().optional(),
  warnings: z
    .array(
      z.object({
        code: z.string(),
        message: z.string(),
        partial: z.boolean().optional(),
        subject: z.string().optional(),
        ...forUser,
      }),
    )
    .optional(),
  attributions: z.array(attribution).optional(),
  providerCalls: z.number().optional(),
});

/** One call and all that came of it. */
export type Take = z.infer<typeof takeSchema>;

export interface Call<Reply> {
  readonly to: string;
  readonly request: unknown;
  readonly signal?: AbortSignal | null;
  /** A provider's. What it reports there is part of its answer. */
  readonly context?: CallContext;
  live(context?: CallContext): Promise<Reply>;
}

export const digest = (data: string | Uint8Array): string =>
  `sha256:${createHash("sha256").update(data).digest("hex").slice(0, 16)}`;

/** As a file holds it: JSON, with no secret in it. */
export function plain(value: unknown, secrets: readonly string[]): unknown {
  const text = JSON.stringify(value, (_key, item: unknown) =>
    typeof item === "string" ? redact(item, secrets) : item,
  );
  return text === undefined ? undefined : JSON.parse(text);
}

export interface Tape {
  play<Reply>(call: Call<Reply>): Promise<Reply>;
}

export class RecordingTape implements Tape {
  readonly takes: Take[] = [];
  readonly #secrets: readonly string[];

  constructor(secrets: readonly string[]) {
    this.#secrets = secrets;
  }

  async play<Reply>({ to, request, signal, context, live }: Call<Reply>): Promise<Reply> {
    const take: Take = { to, request: plain(request, this.#secrets), cancelled: true };
    this.takes.push(take);
    try {
      const reply = await live(context && this.#noting(context, take));
      Object.assign(take, { reply: plain(reply, this.#secrets), cancelled: undefined });
      return reply;
    } catch (error) {
      if (signal?.aborted) throw error;
      const { code, text, choices } = error instanceof StepError ? error : ({} as Partial<StepError>);
      Object.assign(take, {
        error: { message: redact(messageOf(error), this.#secrets), code, text, choices },
        cancelled: undefined,
      });
      throw error;
    }
  }

  #noting(context: CallContext, take: Take): CallContext {
    return {
      ...context,
      warn: (code, message, options) => {
        const { text, about = [], ...rest } = options ?? {};
        const said = text && { text: redact(typeof text === "string" ? text : text(about), this.#secrets) };
        take.warnings = [...(take.warnings ?? []), { code, message: redact(message, this.#secrets), ...rest, ...said }];
        context.warn(code, message, options);
      },
      attribute(credit) {
        take.attributions = [...(take.attributions ?? []), credit];
        context.attribute(credit);
      },
      countProviderCall() {
        take.providerCalls = (take.providerCalls ?? 0) + 1;
        context.countProviderCall();
      },
    };
  }
}

/** Answers each call with the first unused take of the same request, since lines that overlap have no fixed order. */
export class ReplayingTape implements Tape {
  /** Why the first call that has no take has none. */
  mismatch: string | undefined;
  readonly #unused: Take[];
  readonly #secrets: readonly string[];

  constructor(takes: readonly Take[], secrets: readonly string[]) {
    this.#unused = [...takes];
    this.#secrets = secrets;
  }

  get unused(): Take[] {
    return this.#unused.filter(({ cancelled }) => !cancelled);
  }

  async play<Reply>({ to, request: given, signal, context }: Call<Reply>): Promise<Reply> {
    const request = plain(given, this.#secrets);
    const text = JSON.stringify(request);
    const index = this.#unused.findIndex((take) => take.to === to && JSON.stringify(take.request) === text);
    const [take] = index < 0 ? [] : this.#unused.splice(index, 1);
    if (!take) {
      const recorded = this.#unused.find((each) => each.to === to);
      throw this.stale(
        recorded
          ? `A call to ${to} differs from the recorded one.\n${firstDifference(recorded.request, request)}`
          : `A call to ${to} was not recorded: ${text.slice(0, SHOWN_CHARACTERS)}`,
      );
    }
    return replayTake(take, signal, context);
  }

  /** A value as the file would hold it. */
  plain<Value>(value: Value): Value {
    return plain(value, this.#secrets) as Value;
  }

  stale(why: string): StaleRecordingError {
    this.mismatch ??= why;
    return new StaleRecordingError(this.mismatch);
  }
}

export async function replayTake<Reply>(
  take: Take,
  signal?: AbortSignal | null,
  context?: CallContext,
): Promise<Reply> {
  if (take.cancelled) return untilAborted(signal);
  for (const { code, message, ...options } of take.warnings ?? []) context?.warn(code, message, options);
  for (const credit of take.attributions ?? []) context?.attribute(credit);
  for (let count = 0; count < (take.providerCalls ?? 0); count++) context?.countProviderCall();
  if (!take.error) return take.reply as Reply;
  const { message, ...options } = take.error;
  throw options.code === undefined ? new Error(message) : new StepError(message, options);
}

function untilAborted(signal: AbortSignal | null | undefined): Promise<never> {
  signal?.throwIfAborted();
  return new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
}

const SHOWN_CHARACTERS = 300;

export function firstDifference(recorded: unknown, made: unknown): string {
  const [before = [], after = []] = [recorded, made].map((request) => JSON.stringify(request, null, 1).split(/\n|\\n/));
  const found = after.findIndex((line, index) => line !== before[index]);
  const shown = (lines: readonly string[]): string =>
    lines[found < 0 ? after.length : found]?.trim().slice(0, SHOWN_CHARACTERS) ?? "(nothing)";
  return `  recorded: ${shown(before)}\n  now:      ${shown(after)}`;
}
