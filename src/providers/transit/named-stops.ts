import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { at, type Stop, type Timetable } from "./timetable.ts";

/** Stops of one name this close are the two sides of a road, or the bays of one terminus. */
const ONE_PLACE_M = 300;

export interface NamedStop extends LatLng {
  readonly name: string;
  readonly kind: "station" | "bus stop";
  /** Its other names, by language. `ja-hrkt` is the reading in kana. */
  readonly names?: Readonly<Record<string, string>>;
}

/** The places where riders get on or off: a station once, rather than each of its platforms. */
export function namedStops({ stops, patterns, routes }: Timetable): NamedStop[] {
  const kinds = new Map<Stop, NamedStop["kind"]>();
  for (const { calls, route } of patterns)
    for (const { stop } of calls.filter(({ boards, alights }) => boards || alights)) {
      const place = at(stops, at(stops, stop).station ?? stop);
      if (kinds.get(place) !== "station")
        kinds.set(place, at(routes, route).vehicle === "bus" ? "bus stop" : "station");
    }
  const byName = new Map<string, NamedStop[]>();
  for (const [{ name, lat, lng }, kind] of kinds) {
    const namesakes = byName.get(name.text) ?? [];
    if (namesakes.some((other) => other.kind === kind && metresBetween(other, { lat, lng }) <= ONE_PLACE_M)) continue;
    byName.set(name.text, [...namesakes, { name: name.text, lat, lng, kind, names: name.translations }]);
  }
  return [...byName.values()].flat();
}
