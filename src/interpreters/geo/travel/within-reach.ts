import type { MultiPolygon, Polygon } from "geojson";
import type { Geom } from "polyclip-ts";
import { estimateRouter, type Router, type TravelMode } from "../../../kit/geo.ts";
import { type CallContext, exceeded, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { metresBetween, type Place, Table } from "../../../kit/values.ts";
import { directionsLinks } from "../maps-link.ts";
import { type PlacedRow, placedRows } from "../places/placed-rows.ts";
import { someOf, warnOfCentres } from "../places/warnings.ts";
import { minutesOf } from "./wording.ts";

export interface Reach {
  readonly origins: readonly [Place, ...Place[]];
  readonly minutes: number;
  readonly mode: TravelMode;
  readonly router: Router;
  readonly departAt?: Date;
}

/** Nobody covers more of a straight line in an hour than this, so farther places need no routing. */
const FASTEST_KM_PER_HOUR = { walk: 7, bike: 30, drive: 130, transit: 320 } as const;
const MAX_ESTIMATES = 1_000_000;

export function farthestMetres({ minutes, mode }: Pick<Reach, "minutes" | "mode">): number {
  return Math.ceil((FASTEST_KM_PER_HOUR[mode] * 1000 * minutes) / 60);
}

/** Where the start has a timetable, a guess for a place beyond it would pass for a real connection. */
function inTimetable(rows: PlacedRow[], { origins, router }: Reach, context: CallContext): PlacedRow[] {
  if (router.estimates?.("transit", origins)) return rows;
  const beyond = new Set(rows.filter((row) => router.estimates?.("transit", [...origins, row])));
  if (beyond.size > 0)
    context.warn("no_route", `Left out as beyond the timetable's area: ${someOf([...beyond].map(({ name }) => name))}`);
  return rows.filter((row) => !beyond.has(row));
}

async function candidatesIn(table: Table, reach: Reach, context: CallContext): Promise<PlacedRow[]> {
  const { origins, router, mode } = reach;
  const radius = farthestMetres(reach);
  const rows = await placedRows(table, "table", context);
  const near = rows.filter((row) => origins.every((origin) => metresBetween(origin, row) <= radius));
  const candidates = mode === "transit" ? inTimetable(near, reach, context) : near;
  if (!router.estimates?.(mode, origins) && candidates.length > context.limits.fanOut)
    throw exceeded("fanOut", context.limits);
  if (candidates.length * origins.length > MAX_ESTIMATES) {
    throw new StepError(`REACHABLE works out at most ${MAX_ESTIMATES} travel times. Filter the table first.`, {
      code: "invalid_argument",
    });
  }
  warnOfCentres(candidates, radius, context);
  return candidates;
}

/** The rows that every origin can reach in time, in their order, with the longest of the journeys as `minutes`. */
export async function rowsWithinReach(table: Table, reach: Reach, context: CallContext): Promise<Table> {
  const { origins, minutes, mode, router, departAt } = reach;
  const candidates = await candidatesIn(table, reach, context);
  const matrix = candidates.length > 0 ? await router.matrix(origins, candidates, mode, context, departAt) : [];
  const timed = candidates.map((place, column) => ({
    place,
    seconds: Math.max(...matrix.map((row) => row[column]?.seconds ?? Infinity)),
  }));
  const cutOff = timed.filter(({ seconds }) => seconds === Infinity).map(({ place }) => place.name);
  if (cutOff.length > 0) {
    const noRoute = messages(context.language).route.noneTo(someOf(cutOff));
    context.warn("no_route", noRoute);
  }
  const reached = timed.filter(({ seconds }) => seconds <= minutes * 60);
  const added = new Table(
    [
      { header: "minutes", type: "number" },
      { header: "maps_url", type: "text" },
    ],
    reached.map(({ place, seconds }) => [minutesOf(seconds), directionsLinks([origins[0], place], mode)[0] ?? null]),
  );
  return new Table(
    table.columns,
    reached.map(({ place }) => place.row),
  ).beside(added);
}

/** The area that every origin can reach in time, if there is any. */
export async function areaWithinReach(reach: Reach, context: CallContext): Promise<Polygon | MultiPolygon | undefined> {
  const { origins, minutes, mode, router, departAt } = reach;
  const draw = (origin: Place): Promise<Polygon | MultiPolygon> =>
    router.area?.(origin, minutes, mode, context, departAt) ?? estimateRouter.area(origin, minutes, mode, context);
  const [first, ...others] = await Promise.all(origins.map(draw));
  if (!first || others.length === 0) return first;
  const { intersection } = await import("polyclip-ts");
  const coordinates = intersection(first.coordinates as Geom, ...others.map((area) => area.coordinates as Geom));
  return coordinates.length > 0 ? { type: "MultiPolygon", coordinates } : undefined;
}
