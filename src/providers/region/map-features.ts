import type { LineString, MultiPolygon, Point, Polygon } from "geojson";
import type { BlockReader, BlockWriter } from "./blocks.ts";
import type { Bounds } from "./bounds.ts";
import { type Drawing, type Layer, MAX_ZOOM, MIN_ZOOM } from "./osm/layers.ts";

export interface MapFeature {
  readonly properties: Drawing["properties"];
  readonly geometry: Point | LineString | Polygon | MultiPolygon;
}

/** Files a feature with its neighbours, in a square half as wide as the first tile that shows it. */
export function writeFeature(
  blocks: BlockWriter,
  { layer, zoom, properties }: Drawing,
  geometry: MapFeature["geometry"],
  bounds: Bounds,
): void {
  const [west, south, east, north] = bounds;
  const side = 360 / 2 ** Math.min(zoom + 1, MAX_ZOOM);
  // A long feature would stretch its block's box over many tiles, so it is kept apart.
  const size = Math.floor(Math.max(east - west, north - south) / side);
  const cell = `${Math.floor(west / side)} ${Math.floor(south / side)} ${size}`;
  blocks.add(`${layer}/${zoom}`, cell, bounds, { properties, geometry });
}

/** What a layer shows at a zoom in a box, and some of what lies around it. */
export async function readLayer(
  blocks: BlockReader,
  layer: Layer,
  near: Bounds,
  zoom = MAX_ZOOM,
): Promise<MapFeature[]> {
  const zooms = Array.from({ length: zoom - MIN_ZOOM + 1 }, (_, step) => MIN_ZOOM + step);
  return (await Promise.all(zooms.map((first) => blocks.read<MapFeature>(`${layer}/${first}`, near)))).flat();
}
