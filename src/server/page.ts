import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Context, Hono } from "hono";
import { basePath } from "hono/route";
import { z } from "zod";
import { validate } from "../options.ts";
import { sendsGzip } from "./gzip.ts";
import type { RegionTiles } from "./tiles.ts";

export interface Suggestion {
  readonly question: string;
  /** Run in place of asking the model. */
  readonly program?: string;
  /** Shown only to readers of this language: `en` or `ja`. */
  readonly language?: string;
}

/** Everything here is sent to the browser. */
export interface PageOptions {
  readonly suggestions?: readonly Suggestion[];
  /** Offers to suggest things by time and place, even if no saved program has triggers. */
  readonly hasTriggers?: boolean;
  /** The URL of a MapLibre style, in place of the built-in coastlines and borders. */
  readonly mapStyle?: string;
  /**
   * OpenFreeMap's streets, where no region covers the view. It sees the viewer's address and the area viewed, so by
   * default (`offer`) it is called only after a click.
   */
  readonly onlineStreets?: "on" | "offer" | "off";
  /** A Maps JavaScript API key. Without one, Google's results are listed and not drawn. */
  readonly googleMapsBrowserKey?: string;
}

const pageSchema = z.strictObject({
  suggestions: z
    .array(z.strictObject({ question: z.string(), program: z.string().optional(), language: z.string().optional() }))
    .readonly()
    .optional(),
  hasTriggers: z.boolean().optional(),
  mapStyle: z.url({ protocol: /^https?$/, error: "must be the http or https URL of a MapLibre style" }).optional(),
  onlineStreets: z.enum(["on", "offer", "off"]).optional(),
  googleMapsBrowserKey: z.string().optional(),
});

/** What `/v1/page` gives. */
export interface Page extends PageOptions {
  readonly region?: RegionTiles;
  /** Without a model, only questions of a known shape and written programs are answered. */
  readonly hasModel?: boolean;
  /** The kinds of file, besides tables, that a step opens, and what to call one. */
  readonly opens?: readonly { readonly extensions: readonly string[]; readonly variable: string }[];
}

export const pageReplySchema = pageSchema.extend({
  hasModel: z.boolean().optional(),
  opens: z.array(z.strictObject({ extensions: z.array(z.string()), variable: z.string() })).optional(),
  region: z
    .strictObject({ bounds: z.array(z.number()).length(4), minzoom: z.int(), maxzoom: z.int(), tiles: z.string() })
    .optional(),
});

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};
const OPENFREEMAP = "https://tiles.openfreemap.org";
const GOOGLE =
  "https://*.googleapis.com https://*.gstatic.com https://*.google.com https://*.ggpht.com https://*.googleusercontent.com";

/** The page reaches only its own server and OpenFreeMap, unless a tile style or a Google map is set. */
function policyOf({ mapStyle, onlineStreets, googleMapsBrowserKey }: PageOptions): string {
  // A style may keep its tiles, fonts and icons on any host.
  const tiles = mapStyle ? `https: ${new URL(mapStyle).origin}` : onlineStreets === "off" ? "" : OPENFREEMAP;
  const google = googleMapsBrowserKey ? GOOGLE : "";
  return [
    `default-src 'self' data: blob: ${tiles} ${google}`,
    `script-src 'self' ${google && `'unsafe-eval' blob: ${google}`}`,
    `style-src 'self' 'unsafe-inline' ${google}`,
    "worker-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'self'",
    "frame-ancestors 'self'",
  ].join("; ");
}

function builtFile(name: string): Promise<Buffer> {
  const manifest = createRequire(import.meta.url).resolve("stepline/package.json");
  return readFile(join(dirname(manifest), "dist", "web", name));
}

/** What follows the mount point in the request's path. */
function pathBelowMount(context: Context): string {
  const depth = basePath(context).split("/").filter(Boolean).length;
  const segments = new URL(context.req.url).pathname.split("/");
  return segments.slice(depth + 1).join("/");
}

/** Serves the built app at the mount point, with or without a closing slash. */
export function addPage(app: Hono, options: PageOptions, facts: Omit<Page, keyof PageOptions>): void {
  validate(pageSchema, options, "page");
  const assets = new Map<string, { plain: Buffer; packed: Buffer }>();

  app.get("/v1/page", (context) => context.json({ ...options, ...facts } satisfies Page));
  app.get("/assets/:name{[\\w-][\\w.-]*}", async (context, next) => {
    const name = context.req.param("name");
    let asset = assets.get(name);
    if (!asset) {
      const plain = await builtFile(`assets/${name}`).catch(() => undefined);
      if (!plain) return next();
      asset = { plain, packed: await promisify(gzip)(plain) };
      assets.set(name, asset);
    }
    const packs = sendsGzip(context);
    return context.body(new Uint8Array(packs ? asset.packed : asset.plain), 200, {
      "content-type": CONTENT_TYPES[extname(name)] ?? "application/octet-stream",
      "cache-control": "public, max-age=31536000, immutable",
      "x-content-type-options": "nosniff",
      vary: "accept-encoding",
      ...(packs && { "content-encoding": "gzip" }),
    });
  });
  app.get("*", async (context, next) => {
    if (pathBelowMount(context) !== "") return next();
    const page = await builtFile("index.html").catch(() => undefined);
    if (!page) return context.text("The app has not been built. Run `npm run build`.", 503);
    // A relative base also holds behind a proxy that strips a prefix.
    const last = new URL(context.req.url).pathname.split("/").at(-1) ?? "";
    const base = last && `${last.replaceAll("&", "&amp;")}/`;
    const html = page.toString().replace("<head>", () => `<head><base href="./${base}">`);
    return context.html(html, 200, { "content-security-policy": policyOf(options), "cache-control": "no-cache" });
  });
}
