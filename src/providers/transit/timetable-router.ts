import type { MultiPolygon } from "geojson";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import type { Matrix } from "../routing/matrix-blocks.ts";
import type { Condition, Leg, RouteRequest, Router, TravelMode } from "../routing/router.ts";
import {
  askedTime,
  type Stage,
  secondsOf,
  serviceDayOf,
  warnOfEstimatedWalks,
  waysInStages,
} from "../routing/timed-stages.ts";
import { type Journey, JourneySearch, type Parts } from "./journey-search.ts";
import { legOf } from "./leg.ts";
import { type Departure, reachedArea, travelMatrix } from "./reach.ts";
import { Schedule } from "./schedule.ts";
import { StopMap } from "./stop-map.ts";
import { at, type Timetable } from "./timetable.ts";
import { Walks } from "./walks.ts";

/** Another way is worth showing if it takes no more than this longer than the best. */
const ALTERNATIVE_SECONDS = 20 * 60;
/** A journey that would begin or end further than this from the time asked for is no answer. */
const HORIZON_SECONDS = 24 * 3600;

const TRIES_A_JOURNEY = 5;

/** Public transport by a stored timetable, with the walks from a street router. */
export class TimetableRouter implements Router {
  readonly name = "timetable";
  readonly #parts: Parts;
  readonly #schedule: Schedule;

  constructor(timetable: Timetable, streets: Router) {
    this.#parts = { timetable, stops: new StopMap(timetable), walks: new Walks(streets) };
    this.#schedule = new Schedule(timetable);
  }

  honours(): readonly Condition[] {
    return ["departAt", "arriveBy", "last"];
  }

  async route(request: RouteRequest, context: CallContext): Promise<readonly Leg[] | undefined> {
    return (await this.alternatives(request, 1, context))[0];
  }

  async alternatives(request: RouteRequest, count: number, context: CallContext): Promise<Leg[][]> {
    const zone = this.#check(request.points, askedTime(request, context.now), context);
    const ways = await waysInStages(request, count, context, async (stage) => {
      const journeys = await this.#journeys(stage, zone, context);
      return journeys.map((journey) => legOf(journey, this.#parts.timetable, context.language));
    });
    const steps = ways.flat().flatMap(({ steps = [] }) => steps);
    if (steps.some((step) => step.kind === "walk" && step.estimated)) warnOfEstimatedWalks(context);
    return ways;
  }

  async matrix(
    origins: readonly LatLng[],
    destinations: readonly LatLng[],
    _mode: TravelMode,
    context: CallContext,
    departAt?: Date,
  ): Promise<Matrix> {
    const departure = this.#departure([...origins, ...destinations], departAt, context);
    const matrix = await travelMatrix(origins, destinations, departure, this.#parts, context);
    if (matrix.some((row) => row.some((cell) => cell?.estimated))) warnOfEstimatedWalks(context);
    return matrix.map((row) => row.map((cell) => cell && { metres: cell.metres, seconds: cell.seconds }));
  }

  async area(
    origin: LatLng,
    minutes: number,
    _mode: TravelMode,
    context: CallContext,
    departAt?: Date,
  ): Promise<MultiPolygon> {
    const departure = { ...this.#departure([origin], departAt, context), maxSeconds: minutes * 60 };
    warnOfEstimatedWalks(context);
    return reachedArea(origin, departure, this.#parts, context);
  }

  /** Checks that the feeds near the points cover the moment, and gives their time zone. */
  #check(points: readonly LatLng[], seconds: number, context: CallContext): string {
    const feeds = this.#parts.stops.feedsNear(points);
    this.#schedule.check(feeds, seconds, context);
    const [feed = 0] = feeds;
    return at(this.#parts.timetable.feeds, feed).timezone;
  }

  #departure(points: readonly LatLng[], departAt: Date | undefined, context: CallContext): Departure {
    const time = secondsOf(departAt ?? context.now);
    const { forward } = this.#schedule.around(time, this.#check(points, time, context));
    return { network: forward, time, maxSeconds: HORIZON_SECONDS };
  }

  /** The best journey, then those with other numbers of changes, then the next departures (or the earlier ones). */
  async #journeys(stage: Stage, zone: string, context: CallContext): Promise<Journey[]> {
    const { kind, count, time: asked } = stage;
    const day = serviceDayOf(asked, zone);
    const networks = kind === "last" ? this.#schedule.during(day) : this.#schedule.around(asked, zone);
    const search = new JourneySearch(this.#parts, { ...stage, networks }, context);
    const isInRange = ({ depart, arrive }: Journey): boolean => {
      if (kind === "last") return depart >= day.toSeconds();
      return (kind === "depart" ? depart - asked : asked - arrive) <= HORIZON_SECONDS;
    };

    const journeys: Journey[] = [];
    let time = kind === "last" ? day.plus({ days: 3 }).toSeconds() : asked;
    let firstRide: Journey | undefined;
    for (let tries = 0; journeys.length < count && tries < count * TRIES_A_JOURNEY; tries++) {
      const journey = await search.next(time);
      const [best] = journeys;
      const isNew = journey && isInRange(journey) && (!best || isWorthShowing(journey, journeys));
      if (isNew) journeys.push(journey);
      if (journey?.hops.length) firstRide ??= journey;
      if (isNew || (journey && !firstRide)) continue;
      if (!firstRide) break;
      time = kind === "depart" ? firstRide.depart + 1 : firstRide.arrive - 1;
      firstRide = undefined;
    }
    return journeys;
  }
}

/** A journey is not, if it is only a walk, takes far longer, or one already shown is at least as good in every way. */
function isWorthShowing(journey: Journey, shown: readonly Journey[]): boolean {
  const duration = ({ depart, arrive }: Journey): number => arrive - depart;
  const beats = ({ hops, depart, arrive }: Journey): boolean =>
    hops.length > 0 && hops.length <= journey.hops.length && depart >= journey.depart && arrive <= journey.arrive;
  return (
    journey.hops.length > 0 && duration(journey) <= duration(at(shown, 0)) + ALTERNATIVE_SECONDS && !shown.some(beats)
  );
}
