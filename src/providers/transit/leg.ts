import type { Fare, Ride, TransitStop } from "../routing/leg-steps.ts";
import { lengthOf } from "../routing/polyline.ts";
import type { TimedLeg } from "../routing/timed-stages.ts";
import { faresOf } from "./fares.ts";
import type { Journey } from "./journey-search.ts";
import { boardedAt, type Hop, leftAt } from "./raptor.ts";
import { rideLine } from "./ride-line.ts";
import { at, nameIn, type Timetable } from "./timetable.ts";

const dateOf = (seconds: number): Date => new Date(seconds * 1000);

/** A journey as a router gives it, with names in the language where the feed has them. */
export function legOf({ hops, walks, depart, arrive }: Journey, timetable: Timetable, language: string): TimedLeg {
  const fares = faresOf(hops, timetable);
  const steps = walks.flatMap((walk, index) => {
    const hop = hops[index];
    const ride = hop && rideOf(hop, fares[index], timetable, language);
    return [...(walk.seconds > 0 || hops.length === 0 ? [{ ...walk, to: ride?.from }] : []), ...(ride ? [ride] : [])];
  });
  return {
    metres: steps.reduce((sum, { metres }) => sum + metres, 0),
    seconds: arrive - depart,
    line: { type: "LineString", coordinates: steps.flatMap(({ geometry }) => geometry.coordinates) },
    steps,
    depart: dateOf(depart),
    arrive: dateOf(arrive),
    ...(hops.length === 0 && { estimated: walks[0]?.estimated }),
  };
}

function rideOf(hop: Hop, fare: Fare | undefined, timetable: Timetable, language: string): Ride {
  const { pattern, board, alight } = hop;
  const stopAt = (stop: number): TransitStop => {
    const { name, lat, lng, platform } = at(timetable.stops, stop);
    return { name: nameIn(name, language), lat, lng, ...(platform && { platform }) };
  };
  const { name, vehicle } = at(timetable.routes, pattern.route);
  const terminus = pattern.calls.findLast(({ alights }) => alights)?.stop ?? leftAt(hop);
  const headsign = at(pattern.calls, board).headsign ?? pattern.headsign ?? at(timetable.stops, terminus).name;
  const coordinates = rideLine(hop, timetable);
  return {
    kind: "ride",
    vehicle,
    line: nameIn(name, language),
    headsign: nameIn(headsign, language),
    from: stopAt(boardedAt(hop)),
    to: stopAt(leftAt(hop)),
    depart: dateOf(hop.depart),
    arrive: dateOf(hop.arrive),
    stops: pattern.calls.slice(board + 1, alight + 1).filter(({ boards, alights }) => boards || alights).length,
    fare,
    headwaySeconds: hop.headway,
    metres: lengthOf(coordinates),
    seconds: hop.arrive - hop.depart,
    geometry: { type: "LineString", coordinates },
  };
}
