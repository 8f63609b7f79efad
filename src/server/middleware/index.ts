import type { Context, Hono, MiddlewareHandler } from "hono";
import { z } from "zod";
import type { Engine } from "../../engine/index.ts";
import { validate } from "../../options.ts";
import { ForbiddenError } from "../../runtime/errors.ts";
import { isUpload } from "../read-body.ts";
import { MAX_EXPORT_MB, MAX_JSON_MB, MAX_UPLOAD_MB } from "../upload-limits.ts";
import { HttpError, httpErrorOf, retryAfter } from "./http-error.ts";
import { type ApiKey, Keys } from "./keys.ts";
import type { LogEntry } from "./log.ts";
import { checkHost, checkOrigin } from "./origins.ts";
import { DEFAULT_CONCURRENCY, DEFAULT_QUEUE_SIZE, Queue } from "./queue.ts";
import { receive } from "./receive.ts";
import { RequestState, stateOf } from "./request-state.ts";
import { Transfers } from "./transfers.ts";

export interface MiddlewareOptions {
  /** When there are any, every `/v1` request must carry one as a bearer token. A plain string has every right. */
  readonly apiKeys?: readonly (string | ApiKey)[];
  /** Other sites whose pages may call the API, such as `https://app.example.com`, or `*` for any. */
  readonly allowedOrigins?: readonly string[];
  /** When given, a request's `Host` must be one of these names or a loopback one. */
  readonly allowedHosts?: readonly string[];
  /** How many requests work at once. */
  readonly concurrency?: number;
  /** How many more may wait. */
  readonly queueSize?: number;
  /** Called as each `/v1` request ends. By default only the server's own faults are written, to standard error. */
  readonly log?: (entry: LogEntry) => void;
  /** Adds questions, programs and error messages to the log. */
  readonly logContent?: boolean;
  /** Once it aborts, `/readyz` and new requests get 503, and those under way carry on. */
  readonly shutdown?: AbortSignal;
}

/** Anyone may ask `/readyz`, so the store is asked no more often than this. */
const READINESS_MS = 1_000;
const UPLOADS_AT_ONCE = 16;

// Strict, because a misspelt `apiKeys` would leave the server open.
const optionsSchema = z.strictObject({
  apiKeys: z.array(z.unknown()).optional(),
  allowedOrigins: z.array(z.string()).optional(),
  allowedHosts: z.array(z.string()).optional(),
  concurrency: z.int().min(1).optional(),
  queueSize: z.int().min(0).optional(),
  log: z.custom((value) => typeof value === "function", "must be a function").optional(),
  logContent: z.boolean().optional(),
  shutdown: z.instanceof(AbortSignal).optional(),
});

function megabytesFor({ req }: Context): number {
  if (/\/v1\/export\/\w+$/.test(req.path)) return MAX_EXPORT_MB;
  return isUpload(req) ? MAX_UPLOAD_MB : MAX_JSON_MB;
}

export function refuse(reason: unknown, context: Context): Response {
  // There is no request state outside `/v1`.
  (stateOf(context) as RequestState | undefined)?.fail(reason);
  const { code, message, status, headers } = httpErrorOf(reason);
  return context.json({ error: { code, message } }, status, headers);
}

export const needsRightToChange: MiddlewareHandler = (context, next) => {
  if (stateOf(context).caller?.canChange) return next();
  throw new ForbiddenError("This key has no right to change saved programs and examples.");
};

/**
 * Puts the checks before every `/v1` route that is added later, the cheapest first, and adds the probes. Gives the
 * engine that those routes must call.
 */
export function addMiddleware(app: Hono, engine: Engine, options: MiddlewareOptions): Engine {
  validate(optionsSchema, options, "options");
  const { allowedHosts, allowedOrigins = [], shutdown, log, logContent = false } = options;
  const keys = new Keys(options.apiKeys ?? [], engine);
  const { concurrency = DEFAULT_CONCURRENCY, queueSize = DEFAULT_QUEUE_SIZE } = options;
  const queue = new Queue(concurrency, queueSize, keys.areSeveral);
  const uploads = new Queue(Math.min(concurrency, UPLOADS_AT_ONCE), queueSize, keys.areSeveral);
  const transfers = new Transfers();
  const ensureOpen = (): void => {
    if (shutdown?.aborted) throw new HttpError(503, "shutting_down", "The server is shutting down.", retryAfter(0));
  };

  app.use("/v1/*", async (context, next) => {
    const state = new RequestState(context, { log, logContent }, transfers);
    try {
      await next();
      context.res.headers.set("stepline-run-id", state.runId);
      // What a key may see is for that key alone.
      if (!context.res.headers.has("cache-control")) context.res.headers.set("cache-control", "no-store");
    } finally {
      void state.end();
    }
  });
  if (allowedHosts) app.use(checkHost(allowedHosts));
  for (const path of ["/v1/*", "/tiles/*", "/openapi.json"]) app.use(path, checkOrigin(allowedOrigins));
  app.use("/v1/*", async (context, next) => {
    ensureOpen();
    const state = stateOf(context);
    state.caller = keys.identify(context.req.header("authorization"));
    await state.caller.quota?.countRequest();
    if (context.req.method !== "GET" && context.req.method !== "HEAD") {
      const leaveUploads = await receive(context, megabytesFor(context), uploads, transfers);
      await state.waitIn(queue).finally(leaveUploads);
    }
    // A wrapper of the engine may drop the `access` option. Tracking async context slows every promise, so only
    // keys that have something to enforce turn it on.
    const isRestricted = state.caller.sources || state.caller.quota;
    return isRestricted && engine.host ? engine.host.withAccess(state.access, next) : next();
  });

  let probe: { readonly at: number; readonly reached?: Promise<void> } | undefined;
  app.get("/healthz", (context) => context.json({ status: "ok" }));
  app.get("/readyz", async (context) => {
    ensureOpen();
    // Without the store questions are still answered, but limits cannot be counted.
    if (keys.haveLimits && (!probe || performance.now() - probe.at > READINESS_MS))
      probe = { at: performance.now(), reached: engine.host?.pingStore() };
    await probe?.reached;
    return context.json({ status: "ok" });
  });
  return keys.haveRestrictions && engine.host ? engine.host.guard(engine) : engine;
}
