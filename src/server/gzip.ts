import type { Context } from "hono";

/**
 * Whether a body may be sent gzipped, which is only straight to Node's own socket. Other hosts compress for themselves,
 * and Next.js drops a handler's `Content-Encoding`, so that the browser could not read the body.
 */
export function sendsGzip(context: Context): boolean {
  return context.env?.outgoing !== undefined && /\bgzip\b/.test(context.req.header("accept-encoding") ?? "");
}
