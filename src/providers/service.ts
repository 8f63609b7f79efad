import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { messageOf, StepError } from "../runtime/errors.ts";
import { redact } from "../runtime/results/redact.ts";
import type { Attribution, CallContext } from "../runtime/steps/context.ts";

/** What an outside service allows and asks for. */
export interface ServiceTerms {
  /** As messages name it. */
  readonly name: string;
  readonly attribution?: Attribution;
  /** Kept out of every message. */
  readonly secrets?: readonly string[];
  /** For each try. */
  readonly timeoutMs?: number;
  readonly retries?: number;
  /** The least time between two requests. */
  readonly intervalMs?: number;
  readonly concurrency?: number;
  /** How long a reply may be kept. Without it, nothing is. */
  readonly cacheSeconds?: number;
}

/**
 * A request failed. Unless it says otherwise, trying again would not help.
 *
 * @example
 * throw new ServiceError("the quota is used up", { retryable: true, retryAfterMs: 2000 });
 */
export class ServiceError extends Error {
  override readonly name: string = "ServiceError";
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { retryable?: boolean; retryAfterMs?: number } = {}) {
    super(message);
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}

type Caller = Pick<CallContext, "signal" | "attribute" | "countProviderCall">;
type Request<T> = (signal: AbortSignal) => Promise<T>;

interface Flight {
  readonly reply: Promise<unknown>;
  readonly abort: AbortController;
  waiting: number;
}

const FIRST_BACKOFF_MS = 200;
const LONGEST_WAIT_MS = 35_000;
const CACHED_REPLIES = 2_000;

/**
 * The one way out to a service: its rate, timeouts, retries, cache and credit.
 *
 * @example
 * const tides = new Service({ name: "Tides", intervalMs: 1000, cacheSeconds: 600 });
 * const url = "https://example.com/tides?port=kobe";
 * const times = await tides.call(url, context, (signal) => fetchJson(url, { signal }, z.array(z.string())));
 */
export class Service {
  readonly #terms: ServiceTerms;
  readonly #queue: PQueue;
  readonly #cache: LRUCache<string, { reply: unknown }> | undefined;
  readonly #flights = new Map<string, Flight>();

  constructor(terms: ServiceTerms) {
    this.#terms = terms;
    const rate = terms.intervalMs ? { interval: terms.intervalMs, intervalCap: 1, strict: true } : {};
    this.#queue = new PQueue({ concurrency: terms.concurrency ?? 16, ...rate });
    this.#cache = terms.cacheSeconds
      ? new LRUCache({ max: CACHED_REPLIES, ttl: terms.cacheSeconds * 1000 })
      : undefined;
  }

  /**
   * Sends `request`, which should also parse the reply, so that a bad one is never cached. Calls with the same `key`
   * share one request, so `request` must not use a caller's context. A `ServiceError` says whether to retry; other
   * exceptions count as a broken connection and are retried.
   */
  async call<T>(key: string, context: Caller, request: Request<T>): Promise<T> {
    context.signal.throwIfAborted();
    const cached = this.#cache?.get(key);
    const reply = cached ? cached.reply : await this.#join(key, context, request);
    if (this.#terms.attribution) context.attribute(this.#terms.attribution);
    return reply as T;
  }

  /** A shared request is cancelled only when its last caller has left. */
  #join(key: string, context: Caller, request: Request<unknown>): Promise<unknown> {
    const flight = this.#flights.get(key) ?? this.#start(key, context, request);
    flight.waiting++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(context.signal.reason);
        if (--flight.waiting > 0) return;
        this.#land(key, flight);
        flight.abort.abort();
      };
      context.signal.addEventListener("abort", leave, { once: true });
      flight.reply.then(resolve, reject).finally(() => context.signal.removeEventListener("abort", leave));
    });
  }

  #start(key: string, context: Caller, request: Request<unknown>): Flight {
    context.countProviderCall();
    const abort = new AbortController();
    const reply = this.#send(request, abort.signal)
      .then((value) => {
        this.#cache?.set(key, { reply: value });
        return value;
      })
      .finally(() => this.#land(key, flight));
    const flight: Flight = { reply, abort, waiting: 0 };
    this.#flights.set(key, flight);
    return flight;
  }

  #land(key: string, flight: Flight): void {
    if (this.#flights.get(key) === flight) this.#flights.delete(key);
  }

  async #send(request: Request<unknown>, signal: AbortSignal): Promise<unknown> {
    const { name, retries = 2, secrets = [] } = this.#terms;
    for (let tries = 0; ; tries++) {
      try {
        return await this.#queue.add(() => this.#tryOnce(request, signal), { signal });
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof StepError) throw error;
        const fault = error instanceof ServiceError ? error : new ServiceError(describe(error), { retryable: true });
        const wait = fault.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** tries * (0.5 + Math.random());
        if (!fault.retryable || tries >= retries || wait > LONGEST_WAIT_MS) {
          // No `cause`: a client's error object can hold the key.
          throw new StepError(redact(`${name}: ${fault.message}`, secrets), { code: "provider_failed" });
        }
        await sleep(wait, undefined, { signal });
      }
    }
  }

  async #tryOnce(request: Request<unknown>, signal: AbortSignal): Promise<unknown> {
    const { timeoutMs = 10_000 } = this.#terms;
    // Node keeps a signal from `AbortSignal.any` for ever if a client leaves its listener on it, as OpenAI's does.
    const attempt = new AbortController();
    const cancel = (): void => attempt.abort(signal.reason);
    const timer = setTimeout(() => attempt.abort(), timeoutMs);
    signal.addEventListener("abort", cancel);
    try {
      signal.throwIfAborted();
      return await request(attempt.signal);
    } catch (error) {
      if (signal.aborted || !attempt.signal.aborted) throw error;
      throw new ServiceError(`no answer within ${timeoutMs / 1000} s`, { retryable: true });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }
  }
}

/** `fetch` hides the reason for "fetch failed" in its cause. */
function describe(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message : "";
  return cause ? `${messageOf(error)} (${cause})` : messageOf(error);
}
