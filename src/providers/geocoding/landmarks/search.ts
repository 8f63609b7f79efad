import { metresBetween } from "../../../runtime/values/place.ts";
import { type Entry, isInside, isNature } from "../gazetteer/gazetteer.ts";
import { mayBeNamesake } from "../gazetteer/namesake.ts";
import { isSettlement, liesIn, type Reading, readName } from "../gazetteer/read-name.ts";
import { isJapanese } from "../name-key.ts";
import { mistyped, resembling, spellingKey } from "../spelling.ts";
import { WELL_KNOWN } from "./format.ts";
import type { Hit, Landmarks } from "./landmarks.ts";

/** What a text may mean, among towns and landmarks. */
export interface Found extends Reading {
  readonly entries: readonly (Entry & Partial<Hit>)[];
  /** The text is only like the places' names. */
  readonly weak?: boolean;
  /** The text names the area as well. */
  readonly qualified?: boolean;
}

/** What a name loses in prominence by being only a part of the place's. Stations go by their bare names. */
const PENALTY = { name: 0, core: 0.9, guess: 0.6, station: 0.3 };
const LARGE_TOWN = 4.5;
const FAINT = 3.6;
const NEXT_DOOR_M = 2_500;
const SAME_TOWN_M = 12_000;
const LONGEST_QUALIFIED = 120;
const LONGEST_JAPANESE_AREA = 16;
const NEAR_KEYS = 12;

/** Reads a name, a name with its area, a street address, or failing those a mistyped name. */
export function search(landmarks: Landmarks, name: string): Found {
  const text = name.normalize("NFKC").trim();
  const towns = readName(landmarks, text);
  const entries = merged(text, towns.townOnly ? [] : towns.entries, landmarks.named(text));
  // "Machu Pichu" is a slip for the ruins, though an airstrip is spelled so.
  const isFaint = entries.every(
    ({ landmark, mark, prominence }) => mark === "core" && landmark?.type !== "station" && prominence < FAINT,
  );
  const meant = (): Hit[] =>
    mistyped(spellingKey(text), landmarks.wellKnownKeys()).flatMap((key) => landmarks.filedUnder(key));
  if (entries.length > 0 && !(isFaint && meant().length > 0)) return { entries, qualified: text.includes(",") };
  // An airport's code, such as LAX.
  const airports = /^[a-z]{3}$/i.test(text) ? landmarks.filedUnder(spellingKey(`${text} airport`)) : [];
  if (airports.length > 0) return { entries: airports, weak: text !== text.toUpperCase() };
  const qualified = withArea(landmarks, text);
  if (qualified.length > 0) return { entries: qualified, qualified: true };
  if (towns.entries.length > 0) return { ...towns, entries: districtsOf(landmarks, towns), qualified: true };
  const slips = meant();
  return { entries: merged(text, [], slips.length > 0 ? slips : endingWith(landmarks, text)), weak: true };
}

/** Places whose names are like one that was not found, the likest first. */
export function nearMatches(landmarks: Landmarks, name: string): Entry[] {
  const keys = resembling(spellingKey(name), landmarks.wellKnownKeys(), NEAR_KEYS);
  return keys.flatMap((key) => merged(key, [], landmarks.filedUnder(key)).slice(0, 1));
}

/** Towns and landmarks in one ranking, without those that only borrow another's name. */
function merged(text: string, towns: readonly Entry[], hits: readonly Hit[]): (Entry & Partial<Hit>)[] {
  const isLandmark = hits.some(
    ({ landmark, mark, prominence }) => landmark && mark === "name" && prominence >= WELL_KNOWN,
  );
  const isSmall = towns.every(({ prominence }) => prominence < LARGE_TOWN);
  const known = new Map<number, Entry>();
  for (const town of towns)
    if (!(isLandmark && mayBeNamesake(text, town)) && !known.has(town.id)) known.set(town.id, town);
  for (const hit of hits.filter(({ landmark }) => !landmark)) {
    // A small town may be better known than its size says. It is not rivalled by a looser spelling of another.
    const own = known.get(hit.id);
    if (own ? own.prominence < LARGE_TOWN : towns.length === 0 || (isSmall && hit.prominence >= LARGE_TOWN + 1))
      known.set(hit.id, scored(hit));
  }
  const areas = [...known.values()];
  const isTaken = areas.some(({ prominence }) => prominence >= LARGE_TOWN);
  const places = hits
    .filter(({ landmark, mark }) => landmark && !(isTaken && mark !== "name" && landmark.type !== "station"))
    // Castle Dale is the town, and not Dale Castle.
    .filter(({ isReworded, prominence }) => !isReworded || towns.length === 0 || prominence >= WELL_KNOWN)
    .map(scored);
  const raised = areas.map((area) => {
    const twins = places.filter((place) => place.mark === "name" && standsFor(area, place));
    return { ...area, prominence: Math.max(area.prominence, ...twins.map(({ prominence }) => prominence)) };
  });
  const others = places.filter(
    (place) => !areas.some((area) => standsFor(area, place)) && !places.some((other) => outshines(other, place)),
  );
  return [...raised, ...others].sort((a, b) => b.prominence - a.prominence);
}

function scored(hit: Hit): Hit {
  const isStation = hit.landmark?.type === "station" && hit.mark === "core";
  return { ...hit, prominence: hit.prominence - PENALTY[isStation ? "station" : hit.mark] };
}

/** The town of Nara stands for its station and its park, and the region of Sicily for the island. */
function standsFor(area: Entry, place: Hit): boolean {
  if (!isSettlement(area)) return isInside(place, area);
  const isOwnName = place.mark === "name" && place.prominence > area.prominence;
  if (isOwnName || area.kind === "district") return metresBetween(area, place) <= (isOwnName ? 0.4 : 1) * NEXT_DOOR_M;
  return isInside(place, area) || metresBetween(area, place) <= SAME_TOWN_M;
}

/** Of neighbours that share a name, the sight comes before the station and the district that are named after it. */
function outshines(one: Hit, other: Hit): boolean {
  const reach = isNature(one) || isNature(other) || one.prominence >= other.prominence + 1 ? SAME_TOWN_M : NEXT_DOOR_M;
  if (one === other || metresBetween(one, other) > reach) return false;
  const rank = ({ landmark, prominence }: Hit): number =>
    prominence + (landmark?.type === "station" || landmark?.type === "district" ? 0 : 1.5);
  return rank(one) > rank(other) || (rank(one) === rank(other) && one.id < other.id);
}

/** The ways to cut a text into a name and its area, which may come first or last. */
function* cutsOf(text: string): Generator<readonly [name: string, area: string]> {
  for (const { index, 0: gap } of text.matchAll(/[\s,、(]+/g)) {
    const [before, after] = [text.slice(0, index), text.slice(index + gap.length).replace(/\)$/, "")];
    yield [before, after.replace(/^(?:in|at|near) /i, "")];
    yield [after, before];
  }
  if (!isJapanese(text)) return;
  for (let at = Math.min(text.length - 2, LONGEST_JAPANESE_AREA); at >= 2; at--)
    yield [text.slice(at).replace(/^の/, ""), text.slice(0, at)];
}

/** `French Quarter New Orleans`, `清水寺, 京都` and `会津若松の鶴ヶ城`. */
function withArea(landmarks: Landmarks, text: string): (Entry & Partial<Hit>)[] {
  for (const [name, area] of text.length > LONGEST_QUALIFIED ? [] : cutsOf(text)) {
    const hits = landmarks.named(name);
    if (hits.length === 0) continue;
    const towns = readName(landmarks, area).entries;
    const areas = towns.length > 0 ? towns : landmarks.named(area).filter(({ mark }) => mark === "name");
    const around = hits.filter((hit) => areas.some((entry) => entry.id !== hit.id && liesIn(hit, entry)));
    const inside = around.filter((hit) => areas.some((entry) => isInside(hit, entry)));
    // Without a comma, "Kyoto Osaka" is two towns and "Richmond Hill Hotel" is no place at all.
    const likely = (inside.length > 0 ? inside : around).filter(
      (hit) => inside.length > 0 || text.includes(",") || hit.landmark !== undefined,
    );
    if (likely.length > 0) return merged(name, [], likely);
  }
  return [];
}

/** The neighbourhood that a Japanese street address goes on to name, or else its town. */
function districtsOf(landmarks: Landmarks, { entries, street = "" }: Reading): readonly Entry[] {
  const start = /^(?:大字)?(\D*)/.exec(street)?.[1]?.slice(0, LONGEST_JAPANESE_AREA) ?? "";
  for (let length = start.length; length >= 2; length--) {
    const districts = landmarks
      .filedUnder(spellingKey(start.slice(0, length)))
      .filter((hit) => hit.landmark?.type === "district" && entries.some((town) => isInside(hit, town)));
    if (districts.length > 0) return districts;
  }
  return entries;
}

/** `スカイツリー` is the end of `東京スカイツリー`. It counts when just one well-known place ends so. */
function endingWith(landmarks: Landmarks, text: string): Hit[] {
  const key = spellingKey(text);
  if (key.length < (isJapanese(key) ? 4 : 9)) return [];
  const longer = [...landmarks.wellKnownKeys()].filter(
    (other) => other.endsWith(key) && other.length <= key.length * 2,
  );
  const hits = longer.flatMap((other) => landmarks.filedUnder(other));
  return new Set(hits.map(({ id }) => id)).size === 1 ? hits.slice(0, 1) : [];
}
