// From one point to many: each search reaches every stop, and times count from the moment of setting out.

import { setImmediate } from "node:timers/promises";
import type { MultiPolygon } from "geojson";
import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { straightMetresWithin } from "../routing/estimate-router.ts";
import { lengthOf, positionOf } from "../routing/polyline.ts";
import { outlineOf } from "../routing/reach-outline.ts";
import { LONGEST_WALK_M, MAX_RIDES, type Parts } from "./journey-search.ts";
import type { Network } from "./network.ts";
import { type Found, hopsTo, type Label, raptor } from "./raptor.ts";
import { ACCESS_M } from "./stop-map.ts";
import { at } from "./timetable.ts";
import type { Paced } from "./walks.ts";

/** Of the stops to get off at, so many that look best are measured along the streets. */
const MEASURED_STOPS = 4;

export interface Departure {
  readonly network: Network;
  /** In seconds since 1970. */
  readonly time: number;
  readonly maxSeconds?: number;
}

interface Spread extends Pick<Found, "labels"> {
  readonly access: ReadonlyMap<number, Paced | null>;
}

async function walksTo(
  point: LatLng,
  stops: readonly number[],
  parts: Parts,
  context: CallContext,
): Promise<Spread["access"]> {
  const walks = await parts.walks.from(
    point,
    stops.map((stop) => at(parts.timetable.stops, stop)),
    context,
  );
  return new Map(stops.map((stop, index) => [stop, walks[index] ?? null]));
}

async function spreadFrom(origin: LatLng, departure: Departure, parts: Parts, context: CallContext): Promise<Spread> {
  await setImmediate();
  context.signal.throwIfAborted();
  const access = await walksTo(
    origin,
    parts.stops.near(origin).map(({ stop }) => stop),
    parts,
    context,
  );
  const sources = [...access].flatMap(([stop, walk]) => (walk ? { stop, seconds: walk.seconds } : []));
  const changes = (stop: number): ReturnType<Parts["stops"]["changes"]> => parts.stops.changes(stop, false);
  return { access, labels: raptor({ ...departure, sources, changes, maxRides: MAX_RIDES }).labels };
}

/** The walks at both ends are measured. Those between stops are guessed, and rides are as long as from stop to stop. */
export async function travelMatrix(
  origins: readonly LatLng[],
  destinations: readonly LatLng[],
  departure: Departure,
  parts: Parts,
  context: CallContext,
): Promise<(Paced | null)[][]> {
  const exits = destinations.map((destination) => parts.stops.near(destination));
  const rows: { access: Spread["access"]; onFoot: Map<LatLng, Paced | null>; arrivals: [number, Label][][] }[] = [];
  for (const origin of origins) {
    const { access, labels } = await spreadFrom(origin, departure, parts, context);
    const near = destinations.filter((destination) => metresBetween(origin, destination) <= LONGEST_WALK_M);
    const walks = await parts.walks.from(origin, near, context);
    const arrivals = exits.map((links) =>
      links
        .flatMap(({ stop, seconds }) =>
          labels[stop] ? { stop, label: labels[stop], time: labels[stop].time + seconds } : [],
        )
        .sort((one, other) => one.time - other.time)
        .slice(0, MEASURED_STOPS)
        .map(({ stop, label }): [number, Label] => [stop, label]),
    );
    rows.push({
      access,
      arrivals,
      onFoot: new Map(near.map((destination, index) => [destination, walks[index] ?? null])),
    });
  }
  const egress = await Promise.all(
    destinations.map((destination, column) => {
      const stops = new Set(rows.flatMap(({ arrivals }) => at(arrivals, column).map(([stop]) => stop)));
      return walksTo(destination, [...stops], parts, context);
    }),
  );
  return rows.map(({ access, onFoot, arrivals }) =>
    destinations.map((destination, column) => {
      const byTransit = at(arrivals, column).flatMap(([stop, label]) => {
        const stops = hopsTo(label, false).flatMap(({ pattern, board, alight }) =>
          pattern.calls.slice(board, alight + 1),
        );
        const [first, last] = [access.get(at(stops, 0).stop), at(egress, column).get(stop)];
        if (!first || !last) return [];
        const ridden = lengthOf(stops.map((call) => positionOf(at(parts.timetable.stops, call.stop))));
        const seconds = label.time + last.seconds - departure.time;
        return { seconds, metres: first.metres + ridden + last.metres, estimated: first.estimated || last.estimated };
      });
      const walk = onFoot.get(destination);
      return [...(walk ? [walk] : []), ...byTransit].sort((one, other) => one.seconds - other.seconds)[0] ?? null;
    }),
  );
}

/** Round each stop that is reached, the walk that the time left allows is a disc. */
export async function reachedArea(
  origin: LatLng,
  departure: Required<Departure>,
  parts: Parts,
  context: CallContext,
): Promise<MultiPolygon> {
  const { labels } = await spreadFrom(origin, departure, parts, context);
  const walkable = (seconds: number, most: number): number =>
    Math.min(most, straightMetresWithin(seconds / 60, "walk"));
  const discs = labels.flatMap((label, stop) => {
    const { lat, lng } = at(parts.timetable.stops, stop);
    return label ? { lat, lng, metres: walkable(departure.time + departure.maxSeconds - label.time, ACCESS_M) } : [];
  });
  return outlineOf([
    { lat: origin.lat, lng: origin.lng, metres: walkable(departure.maxSeconds, LONGEST_WALK_M) },
    ...discs,
  ]);
}
