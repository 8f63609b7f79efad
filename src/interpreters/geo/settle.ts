import { type Candidate, nameKey, nearness } from "../../kit/geo.ts";
import { type LatLng, metresBetween } from "../../kit/values.ts";

export interface Choice {
  readonly place: Candidate;
  /** The other places that the name may well mean, likeliest first. Empty when the choice is clear. */
  readonly rivals: readonly Candidate[];
}

/** Scores are in powers of ten: a place that scores 1 more is ten times as likely. */
interface Option {
  readonly place: Candidate;
  readonly prior: number;
  readonly ties: readonly Tie[];
  score: number;
}

/** Something that places can share. A place votes for its `own` key, and gains from others' votes for any of `keys`. */
interface Tie {
  readonly worth: number;
  readonly own: string;
  readonly keys: readonly string[];
}

const SAME_COUNTRY = 1.2;
const SAME_REGION = 1.5;
const NEIGHBOURS = 0.7;
const GRID_DEGREES = [1, 0.25];
/** A name that is itself a region or a country says more about the others than a town in it does. */
const AREA_VOTES = 3;
/** For a geocoder that only ranks its places. */
const A_RANK_LOWER = 0.8;
const PLAUSIBLE = 1;
const WORTH_NAMING = 2;
const SAME_PLACE_M = 2_000;
const ROUNDS = 3;

/**
 * Picks a place for each name from its candidates. A candidate starts from its prominence and its nearness to `near`,
 * and gains when the other names probably lie in its country, its region or its neighbourhood. Votes are tallied by
 * area, so the time is linear in the candidates.
 */
export function settle(names: readonly (readonly Candidate[])[], near?: LatLng): (Choice | undefined)[] {
  const groups = names.map((candidates) => optionsOf(candidates, near, names.length > 1));
  const others = groups.filter((options) => options.length > 0).length - 1;
  for (let round = 0; round < ROUNDS && others > 0; round++) {
    const ballots = groups.map(ballotOf);
    const tally = new Map<string, number>();
    for (const ballot of ballots) for (const [key, votes] of ballot) add(tally, key, votes);
    for (const [index, options] of groups.entries()) {
      const votesFor = (key: string): number => (tally.get(key) ?? 0) - (ballots[index]?.get(key) ?? 0);
      for (const option of options) {
        option.score = option.prior;
        for (const { worth, keys } of option.ties) {
          const votes = keys.reduce((sum, key) => sum + votesFor(key), 0);
          // Agreement saturates, and counts for less in a list that is mostly elsewhere.
          option.score += (worth * votes) / (votes + 0.5 + Math.sqrt(Math.max(0, others - votes)) / 4);
        }
      }
    }
  }
  return groups.map(choose);
}

/** A search's later results may be other things altogether, such as a café named after the temple. */
export function namesakesAmong(candidates: readonly Candidate[]): Candidate[] {
  const firstName = nameKey(candidates[0]?.name ?? "");
  return candidates.filter(({ name, $match }) => $match?.prominence !== undefined || nameKey(name) === firstName);
}

function optionsOf(candidates: readonly Candidate[], near: LatLng | undefined, hasOthers: boolean): Option[] {
  const namesakes = namesakesAmong(candidates);
  const isScored = namesakes.every(({ $match }) => $match?.prominence !== undefined);
  return namesakes.map((place, rank) => {
    const prominence = isScored ? (place.$match?.prominence ?? 0) : -rank * A_RANK_LOWER;
    const prior = prominence + nearness(place, near);
    return { place, prior, score: prior, ties: hasOthers ? tiesOf(place) : [] };
  });
}

function tiesOf({ lat, lng, $match, precision }: Candidate): Tie[] {
  const shared = (worth: number, level: string, id: string | undefined): Tie[] =>
    id === undefined ? [] : [{ worth, own: `${level} ${id}`, keys: [`${level} ${id}`] }];
  const cells = GRID_DEGREES.map((size): Tie => {
    const cell = (north: number, east: number): string =>
      `${size} ${Math.floor(lat / size) + north} ${Math.floor(lng / size) + east}`;
    const keys = [-1, 0, 1].flatMap((north) => [-1, 0, 1].map((east) => cell(north, east)));
    return { worth: NEIGHBOURS, own: cell(0, 0), keys };
  });
  return [
    ...shared(SAME_COUNTRY, "country", $match?.country),
    ...shared(SAME_REGION, "region", $match?.region),
    // The centre of a region or a country is near nothing in particular.
    ...(precision === "region" || precision === "country" ? [] : cells),
  ];
}

/** One vote a name, split among its candidates by their likelihood. */
function ballotOf(options: readonly Option[]): Map<string, number> {
  const best = options.reduce((most, { score }) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const total = options.reduce((sum, { score }) => sum + 10 ** (score - best), 0);
  const ballot = new Map<string, number>();
  for (const { place, score, ties } of options) {
    for (const { own } of ties) {
      const weight = own.startsWith(`${place.precision} `) ? AREA_VOTES : 1;
      add(ballot, own, (weight * 10 ** (score - best)) / total);
    }
  }
  return ballot;
}

function add(tally: Map<string, number>, key: string, votes: number): void {
  tally.set(key, (tally.get(key) ?? 0) + votes);
}

function choose(options: readonly Option[]): Choice | undefined {
  const [best, ...rest] = options.toSorted((a, b) => b.score - a.score);
  if (!best) return undefined;
  const elsewhere = rest.filter(({ place }) => metresBetween(place, best.place) > SAME_PLACE_M);
  const within = (gap: number): Candidate[] =>
    elsewhere.filter(({ score }) => best.score - score < gap).map(({ place }) => place);
  return { place: best.place, rivals: within(PLAUSIBLE).length > 0 ? within(WORTH_NAMING) : [] };
}
