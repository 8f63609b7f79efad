import type { Context } from "hono";
import { matchedRoutes } from "hono/route";
import type { Access } from "../../options.ts";
import { messageOf, RightsError, StoreError } from "../../runtime/errors.ts";
import type { Payer } from "../../runtime/executing/meter.ts";
import type { Result } from "../../runtime/results/result.ts";
import { httpStatusOf } from "../status.ts";
import { httpErrorOf } from "./http-error.ts";
import type { Caller } from "./keys.ts";
import { faultOf, type LogEntry, type Logging, logFaults } from "./log.ts";
import type { Queue } from "./queue.ts";
import type { Transfer, Transfers } from "./transfers.ts";

const STATE = "steplineRequest";
const HUNG_UP = 499;

export const stateOf = (context: Context): RequestState => context.get(STATE);

/** One request, from its arrival until its work has ended and its reply is sent. */
export class RequestState {
  readonly runId: string = crypto.randomUUID();
  caller: Caller | undefined;
  question: string | undefined;
  readonly #context: Context;
  readonly #logging: Logging;
  readonly #transfers: Transfers;
  readonly #start = performance.now();
  readonly #hungUp = new AbortController();
  readonly #charges: Promise<unknown>[] = [];
  #providerCalls = 0;
  #running: Promise<unknown> | undefined;
  #sending: Promise<void> | undefined;
  #access: Access | undefined;
  #body: Buffer | undefined;
  #leaveUploads: (() => void) | undefined;
  #queue: Queue | undefined;
  #leaveQueue: (() => void) | undefined;
  #queuedMs: number | undefined;
  #result: Result | undefined;
  #failure: { readonly reason: unknown } | undefined;

  constructor(context: Context, logging: Logging, transfers: Transfers) {
    this.#transfers = transfers;
    this.#context = context;
    this.#logging = logging;
    context.set(STATE, this);
    const { signal } = context.req.raw;
    if (signal.aborted) this.hangUp();
    signal.addEventListener("abort", this.hangUp);
  }

  get signal(): AbortSignal {
    return this.#hungUp.signal;
  }

  readonly hangUp = (): void => this.#hungUp.abort();

  /** What this request's caller may see and spend. */
  get access(): Access {
    if (this.#access) return this.#access;
    const quota = this.caller?.quota;
    const payer: Payer = {
      runId: this.runId,
      account: this.caller?.name,
      reserve: quota && ((tokens, signal) => quota.reserve(tokens, signal)),
      allow: (cost) => quota?.allow(cost),
      charge: (cost, amount) => {
        if (cost === "providerCalls") this.#providerCalls += amount;
        if (quota) this.#charges.push(quota.charge(cost, amount));
      },
    };
    // `toJSON` keeps it out of options that a wrapper logs or sends on.
    this.#access = Object.assign({ sources: this.caller?.sources, payer }, { toJSON: () => undefined });
    return this.#access;
  }

  /** `leaveUploads` is called when the request ends. */
  keepBody(body: Buffer, leaveUploads?: () => void): void {
    this.#body = body;
    this.#leaveUploads = leaveUploads;
  }

  /** A large body, once, so that it can be freed when it has been read. Hono has a small one. */
  takeBody(): Buffer | undefined {
    const body = this.#body;
    this.#body = undefined;
    return body;
  }

  async waitIn(queue: Queue): Promise<void> {
    const start = performance.now();
    this.#leaveQueue = await queue.enter(this.signal, this.caller?.name);
    this.#queue = queue;
    this.#queuedMs = Math.round(performance.now() - start);
  }

  /** Keeps the request's place until the function that is returned is called. */
  holdPlace(): () => void {
    let release = (): void => {};
    this.#sending = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }

  /** Starts the clock on a caller that has something to read. */
  beginReply(held: () => number, cut: () => void): Transfer {
    return this.#transfers.begin({ held, cut, isInTheWay: () => this.#queue?.isCrowded === true });
  }

  run(start: () => Promise<Result>): Promise<Result> {
    return this.spend(async () => {
      this.#result = await start();
      return this.#result;
    });
  }

  /** The outcome is held back until its costs are in the store, so that the caller's next request meets them anywhere. */
  spend<T>(start: () => Promise<T>): Promise<T> {
    const running = (async () => {
      try {
        await this.caller?.quota?.admitRun();
        return await start();
      } finally {
        await Promise.all(this.#charges);
      }
    })();
    this.#running = running.catch((reason: unknown) => this.fail(reason));
    return running;
  }

  fail(reason: unknown): void {
    this.#failure = { reason };
  }

  /** Never rejects. */
  async end(): Promise<void> {
    await this.#running;
    await this.#sending;
    this.#leaveQueue?.();
    this.#leaveUploads?.();
    try {
      // With no log of its own, a server writes only faults.
      const log = this.#logging.log ?? (this.#failure && logFaults);
      log?.(this.#entry());
    } catch {
      // A faulty logger must not change the answer.
    }
  }

  #entry(): LogEntry {
    const [result, failure] = [this.#result, this.signal.aborted ? undefined : this.#failure];
    const refusal = failure && httpErrorOf(failure.reason);
    const unanswered = this.signal.aborted ? HUNG_UP : (refusal?.status ?? this.#context.res.status);
    const status = result ? httpStatusOf(result) : unanswered;
    const message = failure ? messageOf(failure.reason) : result?.error?.message;
    return {
      time: new Date().toISOString(),
      level: status >= 500 ? "error" : status >= 400 ? "warn" : "info",
      event: "request",
      runId: this.runId,
      method: this.#context.req.method,
      route: matchedRoutes(this.#context).find(({ path }) => !path.endsWith("*"))?.path ?? "unknown",
      status,
      ms: Math.round(performance.now() - this.#start),
      queuedMs: this.#queuedMs,
      key: this.caller?.name,
      code: refusal?.code ?? result?.error?.code,
      ...(result && {
        outcome: result.status,
        strategy: result.strategy,
        steps: result.steps.map(({ name }) => name),
        usage: { ...result.usage, providerCalls: this.#providerCalls },
      }),
      ...(refusal?.status === 500 && { fault: faultOf(failure?.reason) }),
      ...((failure?.reason instanceof StoreError || failure?.reason instanceof RightsError) && {
        fault: failure.reason.message,
      }),
      ...(this.#logging.logContent && { question: this.question, program: result?.program, message }),
    };
  }
}
