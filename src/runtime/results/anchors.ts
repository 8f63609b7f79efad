import type { FinishedLine } from "../executing/outcome.ts";
import { isList, isRecord } from "../values/value.ts";
import type { Anchor } from "./result.ts";
import type { Writer } from "./writer.ts";

/** A longer list is what a step chose from, not where it started. */
const MOST_IN_ARGUMENT = 3;
const MOST_ANCHORS = 10;

/** The places that the lines' arguments named, such as a search's centre and a route's ends. */
export function anchorsOf(lines: readonly FinishedLine[], writer: Writer): Anchor[] {
  const anchors = new Map<string, Anchor>();
  for (const given of lines.flatMap(({ outcome }) => Object.values(outcome.notes?.places ?? {}))) {
    const places = isList(given) ? given : [given];
    for (const place of places.length > MOST_IN_ARGUMENT ? [] : places.filter(isRecord)) {
      const { lat, lng } = place;
      if (typeof lat === "number" && typeof lng === "number")
        anchors.set(`${lat},${lng}`, { name: writer.name(place), lat, lng });
    }
  }
  return [...anchors.values()].slice(0, MOST_ANCHORS);
}
