import { z } from "zod";
import type { Fare, LegStep, Maneuver, Ride, TransitStop, Turn, Vehicle } from "./leg-steps.ts";
import { decodeLine, lineThrough } from "./polyline.ts";
import type { Leg } from "./router.ts";

export const ROUTE_FIELDS = [
  ...["duration", "distanceMeters", "polyline.encodedPolyline"].map((field) => `routes.legs.${field}`),
  ...["staticDuration", "distanceMeters", "polyline.encodedPolyline", "navigationInstruction", "transitDetails"].map(
    (field) => `routes.legs.steps.${field}`,
  ),
  "routes.warnings",
  "routes.travelAdvisory.routeRestrictionsPartiallyIgnored",
  "routes.travelAdvisory.transitFare",
].join(",");

const MANEUVERS: Readonly<Record<string, Maneuver>> = {
  DEPART: "depart",
  TURN_LEFT: "left",
  TURN_RIGHT: "right",
  TURN_SLIGHT_LEFT: "slight_left",
  TURN_SLIGHT_RIGHT: "slight_right",
  TURN_SHARP_LEFT: "sharp_left",
  TURN_SHARP_RIGHT: "sharp_right",
  UTURN_LEFT: "u_turn",
  UTURN_RIGHT: "u_turn",
  RAMP_LEFT: "ramp_left",
  RAMP_RIGHT: "ramp_right",
  FORK_LEFT: "keep_left",
  FORK_RIGHT: "keep_right",
  MERGE: "merge",
  FERRY: "ferry",
  FERRY_TRAIN: "ferry",
  ROUNDABOUT_LEFT: "roundabout",
  ROUNDABOUT_RIGHT: "roundabout",
};

const VEHICLES: readonly (readonly [type: RegExp, vehicle: Vehicle])[] = [
  [/BUS$/, "bus"],
  [/^TRAM$/, "tram"],
  [/^SUBWAY$|^METRO/, "subway"],
  [/^MONORAIL$/, "monorail"],
  [/RAIL$|TRAIN$/, "train"],
  [/^FERRY$/, "ferry"],
  [/^CABLE|^GONDOLA|^FUNICULAR/, "cable_car"],
];

// Google leaves out a field whose value is zero.
const seconds = z
  .string()
  .regex(/^\d+(?:\.\d+)?s$/)
  .transform(Number.parseFloat);
export const googleTravel = z.object({ distanceMeters: z.number().default(0), duration: seconds.default(0) });
const stop = z.object({
  name: z.string(),
  location: z.object({ latLng: z.object({ latitude: z.number().default(0), longitude: z.number().default(0) }) }),
});
const transitDetails = z.object({
  stopDetails: z.object({
    departureStop: stop,
    arrivalStop: stop,
    departureTime: z.coerce.date(),
    arrivalTime: z.coerce.date(),
  }),
  headsign: z.string().optional(),
  stopCount: z.int().default(2),
  transitLine: z.object({
    name: z.string().default(""),
    nameShort: z.string().optional(),
    vehicle: z.object({ type: z.string().default("") }).optional(),
  }),
});
const step = z.object({
  distanceMeters: z.number().default(0),
  staticDuration: seconds.default(0),
  polyline: z.object({ encodedPolyline: z.string().default("") }).optional(),
  navigationInstruction: z.object({ maneuver: z.string().default(""), instructions: z.string().optional() }).optional(),
  transitDetails: transitDetails.optional(),
});
const leg = googleTravel.extend({
  polyline: z.object({ encodedPolyline: z.string().min(1) }),
  steps: z.array(step).optional(),
});
const money = z.object({
  currencyCode: z.string().optional(),
  units: z.coerce.number().default(0),
  nanos: z.number().default(0),
});

export const googleRoute = z.object({
  legs: z.array(leg),
  warnings: z.array(z.string()).default([]),
  travelAdvisory: z
    .object({ routeRestrictionsPartiallyIgnored: z.boolean().optional(), transitFare: money.optional() })
    .optional(),
});

function stopOf({ name, location: { latLng } }: z.infer<typeof stop>): TransitStop {
  return { name, lat: latLng.latitude, lng: latLng.longitude };
}

function stepOf(given: z.infer<typeof step>): Turn | Ride {
  const { navigationInstruction: told, transitDetails: ride } = given;
  const geometry = decodeLine(given.polyline?.encodedPolyline ?? "", 5);
  const stretch = { metres: given.distanceMeters, seconds: given.staticDuration, geometry };
  // Google names no street apart from its own sentence.
  if (!ride)
    return {
      ...stretch,
      kind: "turn",
      maneuver: MANEUVERS[told?.maneuver ?? ""] ?? "straight",
      instruction: told?.instructions,
    };
  const { stopDetails, transitLine } = ride;
  return {
    ...stretch,
    kind: "ride",
    vehicle: VEHICLES.find(([type]) => type.test(transitLine.vehicle?.type ?? ""))?.[1] ?? "other",
    line: transitLine.nameShort ?? transitLine.name,
    headsign: ride.headsign,
    from: stopOf(stopDetails.departureStop),
    to: stopOf(stopDetails.arrivalStop),
    depart: stopDetails.departureTime,
    arrive: stopDetails.arrivalTime,
    // Google counts both ends.
    stops: Math.max(1, ride.stopCount - 1),
  };
}

const total = (steps: readonly LegStep[], key: "metres" | "seconds"): number =>
  steps.reduce((sum, one) => sum + one[key], 0);

/** Gathers the turns between rides into walks. Google has one fare for the journey, which goes on the first ride. */
function journeyOf(steps: readonly (Turn | Ride)[], fare: Fare | undefined): Pick<Leg, "steps" | "depart" | "arrive"> {
  const rides = steps.filter((one) => one.kind === "ride");
  const [first, last] = [rides[0], rides.at(-1)];
  if (!first || !last) return { steps };
  const gathered: LegStep[] = [];
  let turns: Turn[] = [];
  for (const one of [...steps, undefined]) {
    if (one?.kind === "turn") {
      turns.push(one);
      continue;
    }
    if (turns.length > 0) {
      const geometry = lineThrough(turns.flatMap((turn) => turn.geometry.coordinates));
      gathered.push({
        kind: "walk",
        to: one?.from,
        turns,
        geometry,
        metres: total(turns, "metres"),
        seconds: total(turns, "seconds"),
      });
    }
    turns = [];
    if (one) gathered.push({ ...one, fare: fare && (one === first ? fare : { ...fare, amount: 0 }) });
  }
  return {
    steps: gathered,
    depart: new Date(first.depart.getTime() - 1000 * total(steps.slice(0, steps.indexOf(first)), "seconds")),
    arrive: new Date(last.arrive.getTime() + 1000 * total(steps.slice(steps.indexOf(last) + 1), "seconds")),
  };
}

export function legsIn({ legs, travelAdvisory }: z.infer<typeof googleRoute>): Leg[] {
  const price = travelAdvisory?.transitFare;
  const fare = price?.currencyCode
    ? { amount: price.units + price.nanos / 1e9, currency: price.currencyCode }
    : undefined;
  return legs.map(({ distanceMeters, duration, polyline, steps }) => ({
    metres: distanceMeters,
    seconds: duration,
    line: decodeLine(polyline.encodedPolyline, 5),
    ...(steps && journeyOf(steps.map(stepOf), fare)),
  }));
}
