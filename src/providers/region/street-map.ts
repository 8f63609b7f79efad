import type { Bounds } from "./bounds.ts";

/** A region's vector tiles. */
export interface StreetMap {
  readonly bounds: Bounds;
  readonly minZoom: number;
  readonly maxZoom: number;
  /** Changes with each build, so that browsers may keep tiles. */
  readonly version: string;
  /** A gzipped Mapbox Vector Tile, which is empty outside the bounds. */
  tile(z: number, x: number, y: number): Promise<Uint8Array>;
}
