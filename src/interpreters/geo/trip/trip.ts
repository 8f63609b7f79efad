import type { DateTime } from "luxon";
import { type Router, TRAVEL_MODES, type TravelMode } from "../../../kit/geo.ts";
import { type StepContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { metresBetween, numberOf, type Place } from "../../../kit/values.ts";
import { warnOfCentres } from "../places/warnings.ts";
import type { Rank } from "./problem.ts";

export const MOST_DAYS = 14;
const MOST_PLACES = 100;
const USUAL_STAY = 60;
const WALKING_RANGE_M = 2_000;

export type TripContext = StepContext<{ readonly routing: Router }>;

/** The arguments of PLAN_TRIP. */
export interface TripRequest {
  readonly start: Place;
  readonly end?: Place;
  readonly depart?: string;
  readonly return_by?: string;
  readonly must?: readonly Place[];
  readonly optional?: readonly Place[];
  readonly stay_minutes?: number;
  readonly mode?: TravelMode;
  readonly days?: number;
  readonly ordered?: boolean;
  readonly first?: Place;
  readonly last?: Place;
  readonly appointments?: readonly (readonly [place: Place, time: string, minutes?: number])[];
  readonly nights?: readonly Place[];
  readonly sightseeing?: boolean;
  readonly lunch_minutes?: number;
}

/** A moment, or a time of day in minutes past midnight. */
export type Bound = DateTime | number;

/** When a visit may begin, besides its opening hours. */
export interface Begins {
  readonly earliest?: Bound;
  readonly latest?: Bound;
  /** The day of the trip, from 0, that times of day are on. By default, any. */
  readonly day?: number;
}

const FIXED = ["time", "first", "last", "order"] as const;

export interface Visit {
  readonly place: Place;
  readonly required: boolean;
  readonly stay: number;
  readonly score: number;
  /** Whether the request or the row gave the stay. */
  readonly hasStay: boolean;
  /** What the request fixes about it. */
  readonly fixed?: (typeof FIXED)[number];
  readonly rank?: Rank;
  readonly begins?: Begins;
  /** Stands in for unknown opening hours, in minutes past midnight. */
  readonly usualHours?: readonly [opens: number, closes: number];
  readonly isWellKnown?: boolean;
}

/** Where a trip goes, with the defaults filled in. */
export interface Trip {
  readonly start: Place;
  readonly end: Place;
  /** Where each night is spent. The last serves for any further nights, and with none they are spent at `start`. */
  readonly nights: readonly Place[];
  readonly visits: readonly Visit[];
  readonly mode: TravelMode;
  readonly sightseeing: boolean;
  readonly lunchMinutes: number;
}

/** Whether a place is a row of an earlier plan, and of one of these kinds. */
export const wasPlanned = (place: Place, ...kinds: string[]): boolean =>
  "arrive" in place && kinds.includes(String(place.kind));

const keyOf = ({ name, lat, lng }: Place): string => `${lat},${lng},${name}`;

export function ownScore(place: Place): number | undefined {
  return numberOf(place.score ?? place.スコア ?? null);
}

function stayAt(place: Place, asked: number | undefined, context: TripContext): number | undefined {
  // "Make it 30 minutes each" overrules an earlier plan, but a default does not overrule the user's own sheet.
  if (asked !== undefined && wasPlanned(place, "visit") && place.fixed !== "time") return asked;
  const cell = place.stay_minutes ?? place.stay ?? place.滞在時間 ?? place.滞在時間_分 ?? "";
  const text = String(cell).normalize("NFKC").trim();
  const [whole, hours = 0, minutes = 0] =
    /^(?:(\d{1,2}(?:\.\d+)?) ?(?:時間|h|hours?) ?)?(?:(\d{1,4}(?:\.\d+)?) ?(?:分|min|minutes)?)?$/.exec(text) ?? [];
  if (whole) return 60 * Number(hours) + Number(minutes);
  if (text) context.warn("stay_unknown", messages(context.language).trip.stayUnreadable(place.name, text));
  return asked;
}

/** What the request fixes about a place, or else what the plan that it came from did, unless the request overrules that. */
function fixedOf(place: Place, isMust: boolean, { first, last, ordered }: TripRequest): Visit["fixed"] {
  const earlier = wasPlanned(place, "visit") ? FIXED.find((kind) => kind === place.fixed) : undefined;
  if (first && keyOf(first) === keyOf(place)) return "first";
  if (last && keyOf(last) === keyOf(place)) return "last";
  if (earlier === "time") return earlier;
  if (ordered && isMust) return "order";
  return (earlier === "first" && first) || (earlier === "last" && last) || ordered !== undefined ? undefined : earlier;
}

/** `first` and `last` lie outside the ranks of `count` places, and a place in no order spans them all. */
function rankOf(fixed: Visit["fixed"], position: number, count: number): Rank {
  if (fixed === "first") return [-1, -1];
  if (fixed === "last") return [count + 1, count + 1];
  return fixed === "order" ? [position, position] : [0, count];
}

function visitsOf(request: TripRequest, ends: readonly Place[], context: TripContext): Visit[] {
  const { must = [], optional = [], appointments = [], first, last } = request;
  // Someone may be booked at one place twice, or at their own hotel.
  const booked = appointments.map(([place, time, minutes]) => ({
    ...place,
    ...{ earliest: time, latest: time, day: null },
    ...(minutes !== undefined && { stay_minutes: minutes, fixed: "time" }),
  }));
  const required = [...must, ...[first ?? [], last ?? []].flat()];
  const given = [...booked, ...required, ...optional];
  const seen = new Set(ends.map(keyOf));
  const bookedKeys = new Set(booked.map(keyOf));
  const visits = given.flatMap((place: Place, index): Visit[] => {
    const key = keyOf(place);
    const isBooked = index < booked.length;
    const wasBooked = wasPlanned(place, "visit") && place.fixed === "time" && !bookedKeys.has(key);
    if (!isBooked && !wasBooked && (wasPlanned(place, "start", "end", "lunch") || seen.has(key))) return [];
    seen.add(key);
    const stay = stayAt(place, request.stay_minutes, context);
    const position = must.findIndex((other) => keyOf(other) === key);
    const fixed = fixedOf(place, position >= 0, request);
    return [
      {
        place,
        required: index < booked.length + required.length,
        stay: Math.ceil(stay ?? USUAL_STAY),
        hasStay: stay !== undefined,
        // Above zero, so that even the least wanted place is visited when there is time for it.
        score: Math.max(ownScore(place) ?? 1, 1e-6),
        fixed: isBooked ? "time" : fixed,
        rank: rankOf(fixed, position >= 0 ? position : index, given.length),
      },
    ];
  });
  const hasOrder = visits.some(({ rank }) => rank?.[0] === rank?.[1]);
  return hasOrder ? visits : visits.map((visit) => ({ ...visit, rank: undefined }));
}

export function refuseTooMany(visits: readonly Visit[]): void {
  if (visits.length <= MOST_PLACES) return;
  const message = `A plan takes at most ${MOST_PLACES} places, and ${visits.length} were given. Keep the best first.`;
  throw new StepError(message, { code: "invalid_argument" });
}

/** Walking if every place is near the start, and otherwise by car, or by transit for someone who sees the sights. */
export function usualMode({ start, end, nights, visits, sightseeing }: Omit<Trip, "mode">): TravelMode {
  const places = [end, ...nights, ...visits.map(({ place }) => place)];
  if (places.every((place) => metresBetween(start, place) <= WALKING_RANGE_M)) return "walk";
  return sightseeing ? "transit" : "drive";
}

export function warnOfRoughPlaces({ start, end, nights, visits }: Trip, context: TripContext): void {
  const places = [...new Set([start, end, ...nights]), ...visits.map(({ place }) => place)];
  warnOfCentres(places, Math.max(...places.map((place) => metresBetween(start, place))), context);
}

/** A follow-up keeps the settings of the plan whose rows it is given. `mode` is absent when neither names one. */
export function tripOf(request: TripRequest, context: TripContext): Omit<Trip, "mode"> & { mode?: TravelMode } {
  const { start, must = [], optional = [] } = request;
  const given = [...must, ...optional];
  const [earlierStart = start, ...mornings] = given.filter((place) => wasPlanned(place, "start"));
  const earlier = wasPlanned(earlierStart, "start") ? earlierStart : undefined;
  const earlierEnd = given.findLast((place) => wasPlanned(place, "end"));
  const end = request.end ?? (earlierEnd && keyOf(earlierEnd) !== keyOf(earlierStart) ? earlierEnd : start);
  const nights = request.nights ?? (mornings.some((place) => keyOf(place) !== keyOf(earlierStart)) ? mornings : []);
  const sightseeing = request.sightseeing ?? earlier?.sightseeing === true;
  return {
    start,
    end,
    nights,
    visits: visitsOf(request, [start, end, ...nights], context),
    mode: request.mode ?? TRAVEL_MODES.find((mode) => mode === earlier?.mode),
    sightseeing,
    lunchMinutes: request.lunch_minutes ?? numberOf(earlier?.lunch_minutes ?? null) ?? (sightseeing ? USUAL_STAY : 0),
  };
}
