import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Hono } from "hono";
import type { StreetMap } from "../providers/region/street-map.ts";
import { sendsGzip } from "./gzip.ts";

/** A region's tiles as a MapLibre source describes them. The address is relative to the page. */
export interface RegionTiles {
  readonly bounds: [west: number, south: number, east: number, north: number];
  readonly minzoom: number;
  readonly maxzoom: number;
  readonly tiles: string;
}

/** Serves a region's street tiles. Like the page's other files they need no key: they hold only OpenStreetMap's data. */
export function addTiles(app: Hono, map: StreetMap): RegionTiles {
  app.get("/tiles/:z{\\d+}/:x{\\d+}/:y{\\d+}", async (context) => {
    const [z, x, y] = [Number(context.req.param("z")), Number(context.req.param("x")), Number(context.req.param("y"))];
    if (z < map.minZoom || z > map.maxZoom || Math.max(x, y) >= 2 ** z) return context.notFound();
    const packed = await map.tile(z, x, y);
    const packs = sendsGzip(context);
    return context.body(new Uint8Array(packs ? packed : await promisify(gunzip)(packed)), 200, {
      "content-type": "application/vnd.mapbox-vector-tile",
      "cache-control": context.req.query("v") === map.version ? "public, max-age=31536000, immutable" : "no-cache",
      vary: "accept-encoding",
      ...(packs && { "content-encoding": "gzip" }),
    });
  });
  return {
    bounds: [...map.bounds],
    minzoom: map.minZoom,
    maxzoom: map.maxZoom,
    tiles: `tiles/{z}/{x}/{y}?v=${map.version}`,
  };
}
