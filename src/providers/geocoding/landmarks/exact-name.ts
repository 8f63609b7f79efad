import { liesIn, readName } from "../gazetteer/read-name.ts";
import { isJapanese } from "../name-key.ts";
import { WELL_KNOWN } from "./format.ts";
import type { Landmarks } from "./landmarks.ts";

/** Words that point back or describe, so that the text is no name even if some place is called so. */
const NOT_A_NAME =
  /^(?:(?:the|my|our|this|that) )?(?:(?:old|new|main|central|national|royal|city|town|art|history|science|grand|great) )*(?:town|city|hall|museum|gallery|palace|castle|cathedral|station|airport|market|square|tower|bridge|theatre|library|stadium|zoo|centre|center|gardens?|beach|lake|park)$/;
/** A single word in lower case must be this famous not to be a plain word. */
const FAMOUS = 5.5;

/** Whether a text is the name of a station, an airport or a well-known landmark, and nothing besides. */
export function isLandmarkName(landmarks: Landmarks, name: string, within?: string): boolean {
  if (NOT_A_NAME.test(name) || name.length < 2) return false;
  // Kana alone may be any word that sounds the same.
  if (/^[\p{Script=Hiragana}ー]{1,4}$/u.test(name)) return false;
  const least = isJapanese(name) || /\p{Lu}/u.test(name) || /^(?!the \S+$).+[ -]/.test(name) ? WELL_KNOWN : FAMOUS;
  const areas = within === undefined ? undefined : readName(landmarks.gazetteer, within).entries;
  return landmarks.named(name).some((hit) => {
    if (!hit.landmark || hit.mark !== "name" || (areas && !areas.some((area) => liesIn(hit, area)))) return false;
    return hit.prominence >= least || hit.landmark.type === "station" || hit.landmark.type === "airport";
  });
}
