import type { LatLng } from "../../runtime/values/place.ts";
import type { Travel } from "./router.ts";

export type Matrix = (Travel | null)[][];

/** The most that one request may ask for. */
export interface BlockLimits {
  readonly cells: number;
  /** Origins and destinations together. */
  readonly points: number;
}

function chunksOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Fills a matrix of any size from blocks within a service's limits. A short side leaves room for a longer other. */
export async function inBlocks(
  origins: readonly LatLng[],
  destinations: readonly LatLng[],
  { cells, points }: BlockLimits,
  block: (origins: readonly LatLng[], destinations: readonly LatLng[]) => Promise<Matrix>,
): Promise<Matrix> {
  if (origins.length === 0 || destinations.length === 0) return origins.map(() => []);
  const roomBeside = (side: number): number => Math.min(Math.floor(cells / side), points - side);
  const square = Math.floor(Math.min(Math.sqrt(cells), points / 2));
  const height = Math.min(origins.length, roomBeside(Math.min(destinations.length, square)));
  const columns = chunksOf(destinations, roomBeside(height));
  const matrix: Matrix = [];
  // One band at a time, so that a failure does not leave the rest of a large matrix being asked for and billed.
  for (const band of chunksOf(origins, height)) {
    const blocks = await Promise.all(columns.map((column) => block(band, column)));
    matrix.push(...band.map((_, row) => blocks.flatMap((part) => part[row] ?? [])));
  }
  return matrix;
}
