import {
  AVOIDABLE,
  estimateRouter,
  type Leg,
  type RouteRequest,
  type Router,
  TRAVEL_MODES,
  waysBy,
} from "../../../kit/geo.ts";
import { type CallContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import {
  type Cell,
  coordinatesOf,
  isList,
  isRecord,
  type LatLng,
  numberOf,
  type RowRecord,
} from "../../../kit/values.ts";
import { readerName } from "../places/reader-name.ts";
import { legDrawnAs } from "./known-legs.ts";

/** A row of ROUTE or PLAN_TRIP, as the journey that it stands for. */
export interface RowLeg {
  readonly row: RowRecord;
  readonly request: RouteRequest;
  readonly destination?: string;
}

const SAME_LENGTH = 0.03;
const WAYS_COMPARED = 3;

function startOf({ geometry, maps_url: link }: RowRecord): LatLng | undefined {
  const first = isRecord(geometry) && isList(geometry.coordinates) ? geometry.coordinates[0] : undefined;
  if (isList(first)) return coordinatesOf({ lng: first[0] ?? null, lat: first[1] ?? null });
  return coordinatesOf(/[?&]origin=([^&]+)/.exec(String(link))?.[1] ?? null);
}

function dateOf(cell: Cell | undefined): Date | undefined {
  return typeof cell === "string" && !Number.isNaN(Date.parse(cell)) ? new Date(cell) : undefined;
}

/** The journeys in some rows. Of several options, the first is meant. */
export function journeysIn(all: readonly RowRecord[], language: string): RowLeg[] {
  const rows = all.filter(({ option }) => option === all[0]?.option);
  const journeys = rows.flatMap((row, index): RowLeg[] => {
    const before = rows[index - 1];
    const mode = TRAVEL_MODES.find((known) => known === row.mode);
    if (!mode || !(row.geometry || row.maps_url)) return [];
    const from = (row.geometry ? undefined : coordinatesOf(before ?? null)) ?? startOf(row);
    const to = coordinatesOf(row);
    if (!from || !to) return [];
    const name = readerName(
      { ...to, name: String(row.destination ?? row.name ?? ""), name_en: row.name_en ?? null },
      language,
    );
    const departAt = mode === "transit" ? dateOf(row.depart ?? before?.leave) : undefined;
    return [
      {
        row,
        request: { points: [from, to], mode, departAt },
        destination: name && !coordinatesOf(name) ? name : undefined,
      },
    ];
  });
  if (journeys.length > 0 || rows.length === 0) return journeys;
  throw new StepError("`route` must be rows of ROUTE or PLAN_TRIP. For the way to a place, call ROUTE first.", {
    code: "invalid_argument",
  });
}

/** The leg that a row was made from. A row from an earlier turn is routed again, and matched by its length. */
export async function legOf({ row, request }: RowLeg, router: Router, context: CallContext): Promise<Leg | undefined> {
  const known = legDrawnAs(row.geometry);
  if (known) return known;
  if (request.mode === "transit" && !row.geometry && row.minutes === null) return undefined;
  const metres = numberOf(row.distance_m ?? row.travel_m ?? null);
  const error = (leg: Leg): number => (metres ? Math.abs(leg.metres - metres) / Math.max(metres, 500) : 0);
  const count = Number(row.option) > 1 ? Math.max(WAYS_COMPARED, Number(row.option)) : 1;
  // A row does not say what its route avoided.
  const avoidances = request.mode === "drive" ? [[], ["tolls"], ["highways"], AVOIDABLE] : [[]];
  let best: Leg | undefined;
  for (const avoid of avoidances) {
    const ways = await waysBy(row.estimated === true ? estimateRouter : router, { ...request, avoid }, count, context);
    for (const [leg] of ways) if (leg && (!best || error(leg) < error(best))) best = leg;
    if (!best || error(best) <= SAME_LENGTH) return best;
  }
  const text = messages(context.language).directions.routeChanged;
  context.warn("route_changed", text, { text });
  return best;
}
