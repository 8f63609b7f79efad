import { foldName } from "../../../kit/text.ts";
import { type LatLng, metresBetween, type Table, type Value } from "../../../kit/values.ts";
import type { PlacedRow } from "./placed-rows.ts";

export type Named = LatLng & { readonly name: string; readonly name_en?: Value };

/** Two sources put one shop's pin about this far apart. */
export const SAME_SPOT_M = 50;
const COORDINATE = /^(lat|lng)$/;

/** Whether places from two sources are one. `金閣寺` is `鹿苑寺（金閣寺）`, and a row may use a place's English name. */
export function isSamePlace(one: Named, other: Named): boolean {
  const metres = metresBetween(one, other);
  if (metres > SAME_SPOT_M) return false;
  const key = foldName(one.name);
  const names = [other.name, ...other.name.split(/[()（）]/, 2), other.name_en];
  return key !== "" && names.some((name) => typeof name === "string" && foldName(name) === key);
}

/** Recognises a row of `table` in `among`, which may be the same table, or one filtered or widened from it. */
export function sameRowTest(table: Table, among: Table): (row: PlacedRow, other: PlacedRow) => boolean {
  if (table === among) return (row, other) => row.position === other.position;
  const { handles } = among;
  const shared = table.handles.flatMap((handle, column) =>
    handles.includes(handle) && !COORDINATE.test(handle) ? [[column, handles.indexOf(handle)] as const] : [],
  );
  if (shared.length === 0) return isSamePlace;
  return (row, other) =>
    row.lat === other.lat &&
    row.lng === other.lng &&
    (row.name === other.name ||
      shared.every(([own, theirs]) => JSON.stringify(row.row[own]) === JSON.stringify(other.row[theirs])));
}
