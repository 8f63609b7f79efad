import { prominenceOf } from "../../../kit/regions.ts";
import { metresBetween } from "../../../kit/values.ts";
import { isEatery, kindsOf } from "./kinds.ts";
import { ownScore, type Trip, type Visit } from "./trip.ts";

type Hours = Visit["usualHours"];

const DAYTIME: Hours = [9 * 60, 17 * 60];
const GALLERY_HOURS: Hours = [10 * 60, 17 * 60];
const DAYLIGHT: Hours = [7 * 60, 18 * 60];

/** The minutes that people spend at each kind of place, and when such places are open as a rule. */
const HABITS: Readonly<Record<string, readonly [stay: number, hours?: Hours]>> = {
  temple: [40, DAYTIME],
  shrine: [30, DAYLIGHT],
  church: [20, DAYTIME],
  mosque: [20, DAYTIME],
  castle: [60, DAYTIME],
  museum: [70, GALLERY_HOURS],
  zoo: [120, DAYTIME],
  aquarium: [90, GALLERY_HOURS],
  "theme park": [180, GALLERY_HOURS],
  garden: [45, DAYTIME],
  park: [35, DAYLIGHT],
  viewpoint: [25],
  "historic site": [20, DAYLIGHT],
  market: [45, GALLERY_HOURS],
  beach: [60, DAYLIGHT],
  waterfall: [25, DAYLIGHT],
  "hot spring": [75],
  cafe: [40],
  restaurant: [60],
  pub: [90],
};
const OTHER_STAY = 30;
const MEALS = [
  { earliest: 11 * 60 + 30, latest: 13 * 60 + 30 },
  { earliest: 17 * 60 + 30, latest: 20 * 60 },
];
const WELL_KNOWN = 0.4;
/** Places this close are parts of one sight, or one sight in two lists. */
const SAME_SIGHT_M = 200;
/** A sight this far from the rest of the trip is half as good a candidate. */
const HALF_WORTH_M = 6_000;
const CANDIDATES_A_DAY = 24;
const MOST_CANDIDATES = 80;

/** A famous sight outweighs a day of unknown ones, and people stay longer there. */
function weighed(visit: Visit, prominence: number): Visit {
  const { place, hasStay } = visit;
  const habit = kindsOf(place).flatMap((kind) => (HABITS[kind] ? [HABITS[kind]] : []))[0];
  const [usual, usualHours] = habit ?? [OTHER_STAY, prominence > 0 ? undefined : DAYLIGHT];
  return {
    ...visit,
    usualHours: visit.begins ? undefined : usualHours,
    stay: hasStay || visit.fixed === "time" ? visit.stay : 5 * Math.round((usual * (1 + 0.75 * prominence)) / 5),
    score: ownScore(place) === undefined ? (habit ? 1 : 0.5) + 30 * prominence ** 2 : visit.score,
    isWellKnown: prominence >= WELL_KNOWN,
  };
}

/** The trip with stays, scores and mealtimes as a visitor would have them, and only the best of its optional places. */
export async function forSightseeing<Asked extends Omit<Trip, "mode">>(trip: Asked, days: number): Promise<Asked> {
  const prominence = await prominenceOf(trip.visits.map(({ place }) => place));
  const all = trip.visits.map((visit, index) => weighed(visit, prominence[index] ?? 0));
  const meals = all.filter(({ place, required, begins }) => required && !begins && isEatery(place));
  const mealtimes = meals.length <= MEALS.length && days === 1 ? MEALS : [];
  const kept = all
    .filter(({ required }) => required)
    .map((visit) => ({ ...visit, begins: visit.begins ?? mealtimes[meals.indexOf(visit)] }));

  const anchors = [trip.start, trip.end, ...trip.nights, ...kept.map(({ place }) => place)];
  const candidates = all
    .filter(({ required }) => !required)
    .map((visit) => ({
      visit,
      worth:
        visit.score / (1 + Math.min(...anchors.map((anchor) => metresBetween(anchor, visit.place))) / HALF_WORTH_M),
    }))
    .sort((a, b) => b.worth - a.worth);
  const chosen: Visit[] = [...kept];
  for (const { visit } of candidates) {
    if (chosen.length >= kept.length + Math.min(CANDIDATES_A_DAY * days, MOST_CANDIDATES)) break;
    if (chosen.every(({ place }) => isEatery(place) || metresBetween(place, visit.place) > SAME_SIGHT_M))
      chosen.push(visit);
  }
  return { ...trip, visits: chosen };
}
