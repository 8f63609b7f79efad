import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { geoJSONToTile } from "@maplibre/geojson-vt";
import { fromGeojsonVt } from "@maplibre/vt-pbf";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { BlockReader } from "./blocks.ts";
import type { Bounds } from "./bounds.ts";
import { type MapFeature, readLayer } from "./map-features.ts";
import { LAYERS, MAX_ZOOM } from "./osm/layers.ts";

const EXTENT = 4096;
const BUFFER = 64;
const CACHED_BYTES = 2 ** 26;

/** A tile's box with its buffer. */
function tileBounds(z: number, x: number, y: number): Bounds {
  const margin = BUFFER / EXTENT;
  const lng = (column: number): number => (column / 2 ** z) * 360 - 180;
  const lat = (row: number): number => (Math.atan(Math.sinh(Math.PI * (1 - (2 * row) / 2 ** z))) * 180) / Math.PI;
  return [lng(x - margin), lat(y + 1 + margin), lng(x + 1 + margin), lat(y - margin)];
}

/** Cuts gzipped vector tiles on demand. One is cut at a time, so that a moving map never starves questions. */
export function tileCutter(blocks: BlockReader): (z: number, x: number, y: number) => Promise<Uint8Array> {
  const inTurn = pLimit(1);
  const cache = new LRUCache<string, Uint8Array, [number, number, number]>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ length }) => length + 200,
    fetchMethod: (_key, _stale, { context }) => inTurn(() => cut(blocks, ...context)),
    ignoreFetchAbort: true,
  });
  return (z, x, y) => cache.forceFetch(`${z}/${x}/${y}`, { context: [z, x, y] });
}

async function cut(blocks: BlockReader, z: number, x: number, y: number): Promise<Uint8Array> {
  const layers: Parameters<typeof fromGeojsonVt>[0] = {};
  const add = (name: string, found: readonly MapFeature[]): void => {
    const features = found.map((feature) => ({ type: "Feature" as const, ...feature }));
    // The last zoom is magnified for the closer ones, so it is not simplified.
    const options = { clip: true, maxZoom: MAX_ZOOM, extent: EXTENT, buffer: BUFFER };
    const tile = geoJSONToTile({ type: "FeatureCollection", features }, z, x, y, options);
    if (tile.features.length > 0) layers[name] = tile;
  };
  for (const layer of LAYERS) {
    const features = await readLayer(blocks, layer, tileBounds(z, x, y), z);
    add(layer, features);
    if (layer === "transportation")
      add(
        "transportation_name",
        features.filter(({ properties }) => properties.name),
      );
  }
  return promisify(gzip)(fromGeojsonVt(layers, { version: 2, extent: EXTENT }));
}
