import { estimateTravel, type Leg, legsOf, type RouteRequest, type Router, waysBy } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { Place } from "../../../kit/values.ts";
import { directionsLinks, legsPerLink } from "../maps-link.ts";
import { lineOf } from "./known-legs.ts";
import type { LegRow } from "./leg-table.ts";
import { warnOfConditions, warnOfDetours, warnOfEnds } from "./route-warnings.ts";
import { minutesOf } from "./wording.ts";

interface PlacedRequest extends RouteRequest {
  readonly points: readonly Place[];
}

/** Walking to a stop and waiting there, which distance alone leaves out. */
const WAIT_MINUTES = 10;

function bareRows({ points, mode }: PlacedRequest): LegRow[] {
  const links = directionsLinks(points, mode);
  return legsOf(points).map(([origin, place], index) => ({
    place,
    cells: {
      origin: origin.name,
      destination: place.name,
      mode,
      lat: place.lat,
      lng: place.lng,
      maps_url: links[Math.floor(index / legsPerLink(mode))] ?? null,
    },
  }));
}

/** A straight line says nothing about which trains run, so `minutes` stays blank and the guess has a column of its own. */
function withoutTimetable(request: PlacedRequest, context: CallContext): LegRow[] {
  const say = messages(context.language).route;
  const rows = bareRows(request);
  const text = request.last ? say.noLastTrain : say.noTimetable;
  context.warn("no_transit", `${say.noTransit} ${rows[0]?.cells.maps_url}`, { partial: true, text });
  return rows.map(({ place, cells }, index) => {
    const minutes = estimateTravel(request.points[index] ?? place, place, "transit").seconds / 60 + WAIT_MINUTES;
    return { place, cells: { ...cells, rough_minutes: 5 * Math.ceil(minutes / 5) } };
  });
}

async function rowsOf(
  request: PlacedRequest,
  legs: readonly Leg[],
  estimated: boolean,
  language: string,
): Promise<LegRow[]> {
  const { points, mode, departAt, arriveBy } = request;
  const isTimed = departAt || arriveBy || legs.some(({ depart }) => depart);
  const times = isTimed ? await (await import("./route-times.ts")).legTimes(points, legs, request) : [];
  const details = mode === "transit" ? await import("./leg-details.ts") : undefined;
  return Promise.all(
    bareRows(request).map(async ({ place, cells }, index) => {
      const leg = legs[index];
      if (!leg) return { place, cells };
      const figures = {
        distance_m: Math.round(leg.metres),
        minutes: minutesOf(leg.seconds),
        estimated: estimated || leg.estimated === true,
      };
      const rides = await details?.rideCells(leg, language);
      return { place, cells: { ...cells, ...figures, ...times[index], geometry: lineOf(leg), ...rides } };
    }),
  );
}

/** A row for each leg of the best way, or of each of `count` ways. */
export async function routeRows(
  request: PlacedRequest,
  count: number | undefined,
  router: Router,
  context: CallContext,
): Promise<LegRow[]> {
  const { points, mode } = request;
  const say = messages(context.language).route;
  const estimated = router.estimates?.(mode, points) ?? false;
  if (mode === "transit" && estimated) return withoutTimetable(request, context);
  const ways = await waysBy(router, request, count ?? 1, context);
  const [best] = ways;
  if (!best) {
    // Only a router that holds the timetable itself can tell "no connection" from "no data".
    if (mode === "transit" && !router.honours?.(mode, points).includes("last"))
      return withoutTimetable(request, context);
    const [from = "", to = ""] = [points[0]?.name, points.at(-1)?.name];
    const text = mode === "transit" ? say.noConnection : say.none(from, to, say.mode[mode]);
    context.warn("no_route", text, { text });
    return [];
  }
  warnOfConditions(request, ways.flat(), router, context);
  warnOfEnds(points, best, context);
  warnOfDetours(request, best, context);
  const options = await Promise.all(ways.map((legs) => rowsOf(request, legs, estimated, context.language)));
  if (count === undefined) return options.flat();
  if (ways.length === 1 && count > 1) context.warn("no_alternative", say.noAlternative, { text: say.noAlternative });
  const streets = (await import("./leg-details.ts")).mainStreets(ways);
  return options.flatMap((rows, index) =>
    rows.map(({ place, cells }) => ({ place, cells: { ...cells, option: index + 1, via: streets[index] ?? null } })),
  );
}
