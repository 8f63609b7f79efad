import type { Context, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { OptionsError } from "../../runtime/errors.ts";
import { HttpError } from "./http-error.ts";

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** An origin as a browser sends it. Apps have schemes of their own, such as `capacitor://localhost`. */
function originIn(given: string): string {
  if (given === "*") return given;
  const url = urlOf(given);
  const isBare =
    url?.host && !url.host.includes("*") && /^\/?$/.test(url.pathname + url.search + url.hash + url.username);
  if (url && isBare) return `${url.protocol}//${url.host}`;
  throw new OptionsError(`"${given}" is no origin. Give a scheme and a host, such as https://app.example.com.`);
}

/** Whether a request comes from the server's own page, or from no page at all. */
function isOwn({ req }: Context): boolean {
  const [origin, site] = [req.header("origin"), req.header("sec-fetch-site")];
  // The browser sets this header, so it is right even behind a proxy that rewrites Host.
  if (site === "same-origin") return true;
  if (origin === undefined) return req.method === "GET" || site === undefined || site === "none";
  return site === undefined && urlOf(origin)?.host === new URL(req.url).host;
}

/** Refuses what other sites' pages send, and gives the listed ones their CORS headers. */
export function checkOrigin(given: readonly string[]): MiddlewareHandler {
  const origins = given.map(originIn);
  const share = cors({
    origin: (origin) => origin,
    allowMethods: ["GET", "POST", "PUT", "DELETE"],
    exposeHeaders: ["Retry-After", "Stepline-Run-Id", "Stepline-Notes", "Content-Disposition"],
    maxAge: 600,
  });
  return (context, next) => {
    const origin = context.req.header("origin");
    const isAmong = (list: readonly (string | null)[]): boolean => list.some((each) => each === origin || each === "*");
    if (origin && isAmong(origins)) return share(context, next);
    // The CORS middleware of an app that mounts this one may allow the origin too.
    if (isOwn(context) || (origin && isAmong([context.res.headers.get("access-control-allow-origin")]))) return next();
    const message = "Pages of this origin may not call the server. List it in --allow-origin or `allowedOrigins`.";
    throw new HttpError(403, "forbidden_origin", message);
  };
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost\.?|[\w.-]+\.localhost\.?|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** Guards against DNS rebinding, where a hostile page counts as the same origin and only its Host header differs. */
export function checkHost(given: readonly string[]): MiddlewareHandler {
  const names = given.map((name) => {
    const url = /[*/@]|:\d*$/.test(name) ? undefined : urlOf(`http://${name}`);
    if (!url) throw new OptionsError(`"${name}" is no host name. Give one such as api.example.com, without a port.`);
    return url.hostname;
  });
  return ({ req }, next) => {
    const hostname = urlOf(`http://${req.header("host") ?? new URL(req.url).host}`)?.hostname ?? "";
    if (isLoopback(hostname) || names.includes(hostname)) return next();
    const message = "The server does not answer to this host name. List it in --allow-host or `allowedHosts`.";
    throw new HttpError(403, "forbidden_host", message);
  };
}
