import type { Router, TravelMode } from "../../../kit/geo.ts";
import { type CallContext, exceeded } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { RowRecord, Table } from "../../../kit/values.ts";
import { momentAt } from "../travel/route-times.ts";
import { minutesOf } from "../travel/wording.ts";
import { forEachRow, mapWithPauses, neighboursOf } from "./neighbours.ts";
import { wholeMetres } from "./place-list.ts";
import { type PlacedRow, placedRows } from "./placed-rows.ts";
import type { Named } from "./same-place.ts";
import type { Source } from "./sources.ts";
import { someOf, warnOfCentres } from "./warnings.ts";

interface Travel {
  readonly mode: TravelMode;
  readonly router: Router;
  /** When to leave, by the clocks at each row. */
  readonly at?: string;
}

interface Match {
  readonly place: Named;
  readonly minutes?: number;
}

/** The closest in a straight line may be across a river, so a router is asked about a few. */
const ROUTED_CANDIDATES = 3;

/** The cells that NEAREST adds, for every row of the table. What could not be measured stays empty. */
export async function nearestCells(
  table: Table,
  source: Source,
  { radiusM, travel }: { radiusM?: number; travel?: Travel },
  context: CallContext,
): Promise<RowRecord[]> {
  const rows = await placedRows(table, "table", context);
  warnOfCentres(rows, radiusM, context);
  const isRouted = travel !== undefined && !travel.router.estimates?.(travel.mode, rows.slice(0, 1));
  if (isRouted && rows.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const wanted = { closest: isRouted ? ROUTED_CANDIDATES : 1, radiusM };
  const around = await neighboursOf({ table, rows }, source, wanted, context);

  const alone = rows.filter((_, at) => around[at]?.closest.length === 0).map(({ name }) => name);
  if (alone.length > 0) {
    const names = someOf(alone);
    const message = messages(context.language).places.noNeighbour(names);
    context.warn("no_neighbour", message);
  }
  const journeys = rows.flatMap((row, at) => {
    const closest = around[at]?.closest ?? [];
    return travel && closest.length > 0 ? { name: row.name, row, closest } : [];
  });
  const timed = travel ? await forEachRow(journeys, (journey) => quickest(journey, travel, context), context) : [];
  const matches = new Map(journeys.map(({ row }, at) => [row, timed[at]]));

  const cells = new Array<RowRecord>(table.rowCount).fill({});
  const fill = ([at, row]: [number, PlacedRow]): void => {
    const { place = around[at]?.closest[0], minutes } = matches.get(row) ?? {};
    cells[row.position] = {
      nearest_name: place?.name ?? null,
      nearest_name_en: typeof place?.name_en === "string" ? place.name_en : null,
      nearest_m: place ? wholeMetres(row, place) : null,
      nearest_minutes: minutes ?? null,
      nearby_count: around[at]?.count ?? null,
    };
  };
  await mapWithPauses([...rows.entries()], fill, context);
  return cells;
}

async function quickest(
  { row, closest }: { row: PlacedRow; closest: readonly Named[] },
  { mode, router, at }: Travel,
  context: CallContext,
): Promise<Match | undefined> {
  const departAt = at ? await momentAt(at, row, context) : undefined;
  const [cells = []] = await router.matrix([row], closest, mode, context, departAt);
  const seconds = closest.map((_, index) => cells[index]?.seconds ?? Infinity);
  const least = Math.min(...seconds);
  const place = closest[seconds.indexOf(least)];
  if (place && least < Infinity) return { place, minutes: minutesOf(least) };
  const message = messages(context.language).route.noneFrom(row.name);
  context.warn("no_route", message, { partial: true });
  return undefined;
}
