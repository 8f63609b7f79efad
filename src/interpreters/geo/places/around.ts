import { nearestFirst } from "../../../kit/place-search.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { type Cell, type Place, Table } from "../../../kit/values.ts";
import { type Condition, placesMeeting } from "./conditions.ts";
import { closesFor, DEFAULT_PLACES, DISTANCE, OPEN, placeList, wholeMetres } from "./place-list.ts";
import { placedRows } from "./placed-rows.ts";
import { isSamePlace } from "./same-place.ts";
import type { Source } from "./sources.ts";
import { warnOfCentres } from "./warnings.ts";

interface Around {
  readonly near: Place;
  readonly radiusM?: number;
  readonly max?: number;
  readonly open?: Condition;
}

/** The places of a source around one point, nearest first. */
export async function placesAround(source: Source, around: Around, context: CallContext): Promise<Table> {
  if ("among" in source) return rowsAround(source.among, around, context);
  // A radius asks for everything inside it, so that a count of the rows is right.
  const { near, radiusM, open, max = radiusM === undefined ? DEFAULT_PLACES : Infinity } = around;
  const search = async (wanted: number): Promise<readonly Place[]> => {
    const request = { query: source.query, near, radiusM, max: max === 1 ? wanted + 1 : wanted };
    return withoutCentre(await source.finder.search(request, context), around).slice(0, wanted);
  };
  return placeList(await placesMeeting(search, open ? [open] : [], max, context), near, open && [OPEN]);
}

/** "The nearest temple to this temple" is another one. */
function withoutCentre<Found extends Pick<Place, "name" | "lat" | "lng">>(
  found: readonly Found[],
  { near, max }: Around,
): readonly Found[] {
  const centre = max === 1 ? found.findIndex((place) => isSamePlace(near, place)) : -1;
  return centre < 0 ? found : found.toSpliced(centre, 1);
}

async function rowsAround(among: Table, around: Around, context: CallContext): Promise<Table> {
  const { near, radiusM, open, max = Infinity } = around;
  const { handles } = among;
  const placed = await placedRows(among, "among", context);
  warnOfCentres(placed, radiusM, context);
  const inside = withoutCentre(nearestFirst(placed, { near, radiusM, max: Infinity }), around);
  // `$rank` cannot be a handle, so it hides no column from the condition.
  const search = async (wanted: number): Promise<(Place & { $rank: number })[]> =>
    inside.slice(0, wanted).map(({ name, lat, lng, row }, $rank) => {
      const cells = open && Object.fromEntries(handles.map((handle, column) => [handle, row[column]]));
      return { ...cells, name, lat, lng, $rank };
    });
  const kept = await placesMeeting(search, open ? [open] : [], max, context);
  const added = kept.map((place) => ({
    distance_m: wholeMetres(near, place),
    open: place.open === true || null,
    closes: place.closes as Cell,
  }));
  const rows = kept.map(({ $rank }) => inside[$rank]?.row ?? []);
  return new Table(among.columns, rows).beside(
    Table.fromRecords(added, open ? [DISTANCE, OPEN, ...closesFor(among)] : [DISTANCE]),
  );
}
