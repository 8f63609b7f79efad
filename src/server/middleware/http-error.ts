import {
  ConflictError,
  ForbiddenError,
  NotFoundError,
  OptionsError,
  StoreError,
  TempError,
} from "../../runtime/errors.ts";

type Status = 400 | 401 | 403 | 404 | 405 | 408 | 409 | 413 | 429 | 500 | 503;

/** A request that is turned away before it runs. */
export class HttpError extends Error {
  readonly status: Status;
  readonly code: string;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: Status, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

export const retryAfter = (ms: number): Record<string, string> => ({
  "retry-after": String(Math.max(1, Math.ceil(ms / 1000))),
});

export function httpErrorOf(reason: unknown): HttpError {
  if (reason instanceof HttpError) return reason;
  if (reason instanceof NotFoundError) return new HttpError(404, "not_found", reason.message);
  if (reason instanceof ConflictError) return new HttpError(409, "conflict", reason.message);
  if (reason instanceof ForbiddenError) return new HttpError(403, "forbidden", reason.message);
  if (reason instanceof OptionsError) return new HttpError(400, "invalid_request", reason.message);
  // The store's own message names its file or its address.
  if (reason instanceof StoreError)
    return new HttpError(503, "store_unavailable", "The server cannot use its store now.", retryAfter(5_000));
  const temp = TempError.from(reason);
  if (temp) return new HttpError(503, "temp_unavailable", temp.message, retryAfter(30_000));
  return new HttpError(500, "internal_error", "The server failed to handle the request.");
}
