import { type Router, TRAVEL_MODES, type TravelMode } from "../../../kit/geo.ts";
import { type StepContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { metresBetween, numberOf, type Place } from "../../../kit/values.ts";
import { warnOfCentres } from "../places/warnings.ts";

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
}

interface Visit {
  readonly place: Place;
  readonly required: boolean;
  readonly stay: number;
  readonly score: number;
}

/** Where a trip goes, with the defaults filled in. */
export interface Trip {
  readonly start: Place;
  readonly end: Place;
  readonly visits: readonly Visit[];
  readonly mode: TravelMode;
}

/** Whether a place is a row of an earlier plan, and of one of these kinds. */
export const wasPlanned = (place: Place, ...kinds: string[]): boolean =>
  "arrive" in place && kinds.includes(String(place.kind));

const keyOf = ({ name, lat, lng }: Place): string => `${lat},${lng},${name}`;

/** Above zero, so that even the least wanted place is visited when there is time for it. */
function scoreOf(place: Place): number {
  return Math.max(numberOf(place.score ?? place.スコア ?? null) ?? 1, 1e-6);
}

function stayAt(place: Place, asked: number | undefined, warn: (cell: string) => void): number {
  // "Make it 30 minutes each" overrules an earlier plan, but a default does not overrule the user's own sheet.
  if (asked !== undefined && wasPlanned(place, "visit")) return asked;
  const cell = place.stay_minutes ?? place.stay ?? place.滞在時間 ?? place.滞在時間_分 ?? "";
  const text = String(cell).normalize("NFKC").trim();
  const [whole, hours = 0, minutes = 0] =
    /^(?:(\d{1,2}(?:\.\d+)?) ?(?:時間|h|hours?) ?)?(?:(\d{1,4}(?:\.\d+)?) ?(?:分|min|minutes)?)?$/.exec(text) ?? [];
  if (whole) return 60 * Number(hours) + Number(minutes);
  if (text) warn(text);
  return asked ?? USUAL_STAY;
}

export function tripOf(request: TripRequest, context: TripContext): Trip {
  const { start, must = [], optional = [] } = request;
  const given = [...must, ...optional];
  const earlierStart = given.find((place) => wasPlanned(place, "start")) ?? start;
  const earlierEnd = given.findLast((place) => wasPlanned(place, "end"));
  const end = request.end ?? (earlierEnd && keyOf(earlierEnd) !== keyOf(earlierStart) ? earlierEnd : start);

  const seen = new Set([keyOf(start), keyOf(end)]);
  const visits = given.flatMap((place, index): Visit[] => {
    if (wasPlanned(place, "start", "end") || seen.has(keyOf(place))) return [];
    seen.add(keyOf(place));
    const stay = stayAt(place, request.stay_minutes, (cell) => {
      context.warn("stay_unknown", messages(context.language).trip.stayUnreadable(place.name, String(cell)));
    });
    return [{ place, required: index < must.length, stay: Math.ceil(stay), score: scoreOf(place) }];
  });
  if (visits.length > MOST_PLACES) {
    const message = `A plan takes at most ${MOST_PLACES} places, and ${visits.length} were given. Keep the best first.`;
    throw new StepError(message, { code: "invalid_argument" });
  }

  const earlierMode = TRAVEL_MODES.find((mode) => wasPlanned(earlierStart, "start") && mode === earlierStart.mode);
  const span = Math.max(...visits.map(({ place }) => metresBetween(start, place)), metresBetween(start, end));
  warnOfCentres([...new Set([start, end]), ...visits.map(({ place }) => place)], span, context);
  return { start, end, visits, mode: request.mode ?? earlierMode ?? (span <= WALKING_RANGE_M ? "walk" : "drive") };
}
