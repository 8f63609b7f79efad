import { contours } from "d3-contour";
import type { MultiPolygon } from "geojson";
import type { LatLng } from "../../runtime/values/place.ts";

const METRES_A_DEGREE = 111_195;
const FINEST_CELL_M = 25;
const MOST_CELLS_A_SIDE = 400;

interface Disc extends LatLng {
  readonly metres: number;
}

/** The outline of many discs, traced on a grid, since an exact union of thousands takes seconds. */
export function outlineOf(discs: readonly [Disc, ...Disc[]]): MultiPolygon {
  const [centre] = discs;
  const eastwards = METRES_A_DEGREE * Math.cos((centre.lat * Math.PI) / 180);
  const flat = discs.map(({ lat, lng, metres }) => ({
    x: (((lng - centre.lng + 540) % 360) - 180) * eastwards,
    y: (lat - centre.lat) * METRES_A_DEGREE,
    metres,
  }));
  const extreme = (axis: "x" | "y", sign: number): number =>
    sign * flat.reduce((most, disc) => Math.max(most, sign * disc[axis] + disc.metres), 0);
  const [left, right, bottom, top] = [extreme("x", -1), extreme("x", 1), extreme("y", -1), extreme("y", 1)];
  const cell = Math.max(FINEST_CELL_M, Math.max(right - left, top - bottom) / MOST_CELLS_A_SIDE);
  const [west, north] = [left - 2 * cell, top + 2 * cell];
  const [width, height] = [Math.ceil((right - west) / cell) + 3, Math.ceil((north - bottom) / cell) + 3];

  // Each cell holds how many cells inside the outline its middle lies.
  const depths = new Array<number>(width * height).fill(-1);
  for (const { x, y, metres } of flat) {
    const [column, row, radius] = [(x - west) / cell - 0.5, (north - y) / cell - 0.5, metres / cell];
    for (let j = Math.floor(row - radius); j <= Math.ceil(row + radius); j++)
      for (let i = Math.floor(column - radius); i <= Math.ceil(column + radius); i++)
        depths[j * width + i] = Math.max(depths[j * width + i] ?? -1, radius - Math.hypot(i - column, j - row));
  }
  const degrees = ([i = 0, j = 0]: readonly number[]): number[] =>
    [centre.lng + (west + i * cell) / eastwards, centre.lat + (north - j * cell) / METRES_A_DEGREE].map((value) =>
      Number(value.toFixed(5)),
    );
  const { coordinates } = contours().size([width, height]).contour(depths, 0);
  return { type: "MultiPolygon", coordinates: coordinates.map((rings) => rings.map((ring) => ring.map(degrees))) };
}
