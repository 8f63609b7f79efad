import { messages } from "../../messages/index.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { creditsFor, placeOf } from "./gazetteer/entry-place.ts";
import type { Kind } from "./gazetteer/format.ts";
import { type Entry, isInJapan, isInside, isNature, lineage, loadGazetteer } from "./gazetteer/gazetteer.ts";
import { mayBeNamesake } from "./gazetteer/namesake.ts";
import { isSettlement, liesIn } from "./gazetteer/read-name.ts";
import { type Geocoder, matched, nearness } from "./geocoder.ts";
import { WELL_KNOWN } from "./landmarks/format.ts";
import { type Hit, loadLandmarks } from "./landmarks/landmarks.ts";
import { nearMatches, search } from "./landmarks/search.ts";
import { isJapanese } from "./name-key.ts";

const FARTHEST_TOWN_M = 100_000;
/** An area that is smaller than about 30,000 people may be a namesake of one that the gazetteer lacks. */
const SURE_AREA = 4.5;
/** How far below the likeliest reading of an area another still counts. */
const AREA_SPREAD = 2;
/** A name in Japanese script is a little likelier to mean Matsue than Songjiang, though both are 松江. */
const AT_HOME = 0.7;
/** A town stands for the region of its name unless it is this much less prominent, as Okinawa City is. */
const NAMESAKE_SPREAD = 0.25;
/** Below this, a landmark that has only a part of its name in common may well not be the one meant. */
const OBSCURE = 3.6;

/** Towns, regions, countries and landmarks, offline. */
export const builtInGeocoder: Required<Geocoder> = {
  name: "the built-in gazetteer",

  async geocode({ name, within, near }, context) {
    const landmarks = await loadLandmarks();
    const { entries, townOnly, weak, qualified } = search(landmarks, name);
    const named = within === undefined ? undefined : search(landmarks, within);
    const areas = named && !named.weak ? named.entries : [];
    const likeliest = areas[0]?.prominence ?? 0;
    const likely = areas.filter(({ prominence }) => prominence >= likeliest - AREA_SPREAD);
    const inside = entries.filter((entry) => likely.some((area) => liesIn(entry, area) || isInside(area, entry)));
    const isSure = likely.some((area) => !isSettlement(area) || area.prominence >= SURE_AREA);
    const checked = inside.length > 0 || isSure;
    const prominenceOf = (entry: Entry): number =>
      entry.prominence + (isJapanese(name) && isInJapan(entry) ? AT_HOME : 0);
    const scoreOf = (entry: Entry): number => prominenceOf(entry) + nearness(entry, near);
    const ranked = withoutNamesakes(checked ? inside : entries).sort((a, b) => scoreOf(b) - scoreOf(a));
    const isPlaced = qualified || inside.length > 0;
    // Crediting every rival's source would name licences that the answer owes nothing to.
    const plausible = ranked.filter((entry) => !entry.landmark || scoreOf(entry) > scoreOf(ranked[0] ?? entry) - 2);
    return plausible.map((entry) => {
      const idOf = (kind: Kind): string | undefined =>
        lineage(entry)
          .find((area) => area.kind === kind)
          ?.id.toString();
      const $match = {
        prominence: prominenceOf(entry),
        country: idOf("country"),
        region: idOf("region"),
        inexact: townOnly,
        areaUnchecked: within !== undefined && !checked,
        namesake: inside.length === 0 && !entry.landmark && mayBeNamesake(name, entry),
        weak: weak || (!isPlaced && isLongShot(entry, near)),
        rough: entry.landmark?.isRough && isNature(entry),
        minor: !isPlaced && isMinor(entry),
        names: entry.landmark && [...new Set([entry.name, entry.ja ?? entry.name])],
      };
      for (const credit of creditsFor(entry)) context.attribute(credit);
      return matched(placeOf(entry, context.language), $match);
    });
  },

  async reverse(point, context) {
    const town = (await loadGazetteer()).nearestTown(point, FARTHEST_TOWN_M);
    if (!town) return undefined;
    const place = placeOf(town, context.language);
    const km = (metresBetween(point, town) / 1000).toFixed(1);
    const message = messages(context.language).geocoding.nearestTown(place.name, km);
    context.warn("approximate_place", message);
    for (const credit of creditsFor(town)) context.attribute(credit);
    return place;
  },

  async nearMatches({ name, near }, context) {
    const alike = nearMatches(await loadLandmarks(), name);
    // The order of likeness holds, except that what is close by moves up.
    const scored = alike.map((entry, rank) => ({ entry, score: nearness(entry, near) - rank / 4 }));
    return scored.sort((a, b) => b.score - a.score).map(({ entry }) => placeOf(entry, context.language).name);
  },
};

/** A neighbourhood, or a place that was called by a part of its name. There are many more than the lists hold. */
function isMinor({ kind, landmark, mark, prominence }: Entry & Partial<Hit>): boolean {
  if (prominence >= WELL_KNOWN) return false;
  return landmark ? landmark.type === "district" || mark !== "name" : kind === "district";
}

/** An obscure place that nothing but its name speaks for. Near a known position, distance decides instead. */
function isLongShot(entry: Entry & Partial<Hit>, near: LatLng | undefined): boolean {
  const isStation = entry.landmark?.type === "station";
  return !near && entry.landmark !== undefined && !isStation && entry.prominence < OBSCURE && isMinor(entry);
}

/** Kyoto the city and Kyoto the prefecture are one answer, not rivals. */
function withoutNamesakes<Found extends Entry>(entries: readonly Found[]): Found[] {
  const standsFor = (inner: Entry, outer: Entry): boolean =>
    outer.kind === "region" && inner.prominence >= outer.prominence - NAMESAKE_SPREAD;
  const beats = (other: Entry, entry: Entry): boolean =>
    isInside(other, entry) ? standsFor(other, entry) : isInside(entry, other) && !standsFor(entry, other);
  const areas = entries.filter(({ landmark }) => !landmark);
  return entries
    .filter((entry) => entry.landmark || !areas.some((other) => other.id !== entry.id && beats(other, entry)))
    .map((entry) => {
      const around = entries.filter((other) => isInside(entry, other));
      return { ...entry, prominence: Math.max(...around.map(({ prominence }) => prominence)) };
    });
}
