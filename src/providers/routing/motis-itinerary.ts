import { z } from "zod";
import { metresBetween } from "../../runtime/values/place.ts";
import type { Ride, TransitStop, Vehicle, Walk } from "./leg-steps.ts";
import { decodeLine, lengthOf, positionOf } from "./polyline.ts";
import type { TimedLeg } from "./timed-stages.ts";

const VEHICLES: readonly (readonly [Vehicle, RegExp])[] = [
  ["bus", /^(?:BUS|COACH)$/],
  ["tram", /^(?:TRAM|CABLE_CAR)$/],
  ["subway", /^SUBWAY$/],
  ["train", /RAIL$|^(?:LONG_DISTANCE|SUBURBAN|METRO)$/],
  ["ferry", /^FERRY$/],
  ["cable_car", /^FUNICULAR$|_LIFT$/],
];

const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text));
export const motisPlace = z.object({
  name: z.string(),
  lat: z.number(),
  lon: z.number(),
  track: z.string().optional(),
});
const leg = z.object({
  mode: z.string(),
  from: motisPlace,
  to: motisPlace,
  startTime: time,
  endTime: time,
  duration: z.number(),
  distance: z.number().optional(),
  displayName: z.string().optional(),
  routeShortName: z.string().optional(),
  routeLongName: z.string().optional(),
  headsign: z.string().optional(),
  cancelled: z.boolean().optional(),
  intermediateStops: z.array(motisPlace).optional(),
  legGeometry: z.object({ points: z.string() }),
});
export const itinerary = z.object({ startTime: time, endTime: time, legs: z.array(leg).min(1) });

function stopOf({ name, lat, lon, track }: z.infer<typeof motisPlace>): TransitStop {
  return { name, lat, lng: lon, ...(track && { platform: track }) };
}

/** A walk's steps are left out, because MOTIS calls every turn `CONTINUE`. */
function stepOf(given: z.infer<typeof leg>, isLast: boolean): Walk | Ride {
  const [from, to, passed] = [stopOf(given.from), stopOf(given.to), given.intermediateStops?.map(stopOf) ?? []];
  const geometry = given.legGeometry.points
    ? decodeLine(given.legGeometry.points, 6)
    : { type: "LineString" as const, coordinates: [from, ...passed, to].map(positionOf) };
  const stretch = { metres: given.distance ?? lengthOf(geometry.coordinates), seconds: given.duration, geometry };
  if (given.mode === "WALK") return { kind: "walk", ...stretch, ...(!isLast && { to }) };
  return {
    kind: "ride",
    ...stretch,
    vehicle: VEHICLES.find(([, modes]) => modes.test(given.mode))?.[0] ?? "other",
    line: given.displayName || given.routeShortName || given.routeLongName || "",
    headsign: given.headsign || undefined,
    from,
    to,
    depart: given.startTime,
    arrive: given.endTime,
    stops: passed.length + 1,
  };
}

export function legOfItinerary({ startTime, endTime, legs }: z.infer<typeof itinerary>): TimedLeg {
  // A change on one platform is given as a walk that goes nowhere.
  const moving = legs.filter(({ mode, from, to }) => mode !== "WALK" || metresBetween(stopOf(from), stopOf(to)) > 0);
  const steps = (moving.length > 0 ? moving : legs).map((each, index, all) => stepOf(each, index === all.length - 1));
  return {
    metres: steps.reduce((sum, { metres }) => sum + metres, 0),
    seconds: (endTime.getTime() - startTime.getTime()) / 1000,
    line: { type: "LineString", coordinates: steps.flatMap(({ geometry }) => geometry.coordinates) },
    steps,
    depart: startTime,
    arrive: endTime,
  };
}
