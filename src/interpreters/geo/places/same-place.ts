import { PointIndex } from "../../../kit/place-search.ts";
import { foldName } from "../../../kit/text.ts";
import { type LatLng, metresBetween, type Table, type Value } from "../../../kit/values.ts";
import type { PlacedRow } from "./placed-rows.ts";

export type Named = LatLng & { readonly name: string; readonly name_en?: Value };

/** Two sources put one shop's pin about this far apart. */
export const SAME_SPOT_M = 50;
const COORDINATE = /^(lat|lng)$/;

/** Whether places from two sources are one. `金閣寺` is `鹿苑寺（金閣寺）`, and a row may use a place's English name. */
export function isSamePlace(one: Named, other: Named): boolean {
  return metresBetween(one, other) <= SAME_SPOT_M && namesOf(other).includes(foldName(one.name));
}

function namesOf({ name, name_en }: Named): string[] {
  const names = [name, ...name.split(/[()（）]/, 2), name_en];
  return [...new Set(names.map((each) => (typeof each === "string" ? foldName(each) : "")))].filter(Boolean);
}

/** Finds a row of `table` among the rows of `among`, which may be the same table, or one filtered or widened from it. */
export function selfFinder(
  table: Table,
  among: Table,
  others: readonly PlacedRow[],
): (row: PlacedRow) => PlacedRow | undefined {
  if (table === among) return (row) => row;
  const { handles } = among;
  const shared = table.handles.flatMap((handle, column) =>
    handles.includes(handle) && !COORDINATE.test(handle) ? [[column, handles.indexOf(handle)] as const] : [],
  );
  if (shared.length === 0) {
    const byName = groupBy(others, namesOf);
    const indexes = new Map<string, PointIndex<PlacedRow>>();
    return (row) => {
      const name = foldName(row.name);
      const namesakes = byName.get(name);
      if (!namesakes) return undefined;
      const index = indexes.get(name) ?? new PointIndex(firstAtEachSpot(namesakes, 1));
      indexes.set(name, index);
      return index.nearest(row, { max: 1, radiusM: SAME_SPOT_M })[0];
    };
  }
  const keysOf = (placed: PlacedRow, side: 0 | 1): string[] => [
    `${spotOf(placed)} name ${placed.name}`,
    `${spotOf(placed)} cells ${JSON.stringify(shared.map((columns) => placed.row[columns[side]]))}`,
  ];
  const latitudes = new Set(others.map(({ lat }) => lat));
  let byKey: Map<string, PlacedRow[]> | undefined;
  return (row) => {
    if (!latitudes.has(row.lat)) return undefined;
    byKey ??= groupBy(others, (other) => keysOf(other, 1));
    return keysOf(row, 0)
      .map((key) => byKey?.get(key)?.[0])
      .find(Boolean);
  };
}

const spotOf = ({ lat, lng }: LatLng): string => `${lat},${lng}`;

/** A search for the nearest looks at every point that ties, so it is given no more of them than it can return. */
export function firstAtEachSpot<Point extends LatLng>(points: readonly Point[], most: number): Point[] {
  const counts = new Map<number, Map<number, number>>();
  return points.filter(({ lat, lng }) => {
    const row = counts.get(lat) ?? new Map<number, number>();
    const count = (row.get(lng) ?? 0) + 1;
    counts.set(lat, row.set(lng, count));
    return count <= most;
  });
}

function groupBy<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
