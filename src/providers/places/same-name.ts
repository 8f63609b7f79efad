import { metresBetween, type Place } from "../../runtime/values/place.ts";
import { foldName } from "../../text/fold.ts";

/** Two sources may put the pin of a large temple or park this far apart. */
export const SAME_SITE_M = 400;

function keysOf({ name, name_en, name_ja }: Place): string[] {
  const names = [name, name_en, name_ja].filter((text) => typeof text === "string");
  return names
    .flatMap((text) => [text, ...text.split(/[()（）/]/)])
    .map(foldName)
    .filter(Boolean);
}

/** Which of a source's places is this one: the nearest that shares a name with it. A neighbour's facts would be a lie. */
export function samePlaceAmong<Found extends Place>(place: Place, found: readonly Found[]): Found | undefined {
  const keys = keysOf(place);
  return found
    .filter((other) => metresBetween(place, other) <= SAME_SITE_M && keysOf(other).some((key) => keys.includes(key)))
    .sort((a, b) => metresBetween(place, a) - metresBetween(place, b))[0];
}
