import type { Position } from "geojson";
import type { LatLng } from "../../runtime/values/place.ts";

/** A cell is about 450 m from south to north, so that its neighbours stay within a router's reach of a road. */
const CELLS_A_DEGREE = 250;
const COLUMNS = 360 * CELLS_A_DEGREE;
const NEIGHBOURS = [-COLUMNS, 0, COLUMNS].flatMap((row) => [row - 1, row, row + 1]);

function cellOf(lng: number, lat: number): number {
  return Math.floor((lat + 90) * CELLS_A_DEGREE) * COLUMNS + Math.floor((lng + 180) * CELLS_A_DEGREE);
}

/** Where an extract has streets. Its box would not do: most extracts follow a border. */
export class Coverage {
  readonly #cells: Set<number>;

  constructor(cells: readonly number[] = []) {
    this.#cells = new Set(cells);
  }

  add(street: readonly Position[]): void {
    for (const [lng = 0, lat = 0] of street) this.#cells.add(cellOf(lng, lat));
  }

  has({ lat, lng }: LatLng): boolean {
    const cell = cellOf(lng, lat);
    return NEIGHBOURS.some((step) => this.#cells.has(cell + step));
  }

  toJSON(): number[] {
    return [...this.#cells];
  }
}
