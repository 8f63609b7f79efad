import { durationText, messages } from "../../../kit/text.ts";
import type { TripProblem } from "./pose.ts";
import { Network, type Plan, precedes } from "./problem.ts";
import type { Trip } from "./trip.ts";

/** Why a plan is as it is: for each day as a whole, and for each visit by its position in the trip. */
export interface Reasons {
  readonly days: readonly string[];
  readonly visits: ReadonlyMap<number, string>;
}

/** A difference smaller than this is no reason. */
const NOTABLE_MINUTES = 3;

/** Each reason comes from trying the other order, so none is made up. */
export function reasonsFor(
  trip: Trip,
  problem: TripProblem,
  routes: Plan["routes"],
  nameOf: (stop: number) => string,
  language: string,
): Reasons {
  const say = messages(language).why;
  const network = new Network(problem);
  const visits = new Map<number, string>();
  const days = problem.days.map((day, index) => {
    const route = routes[index] ?? [];
    /** The travel and the time of return for the day in some order, or `undefined` if that does not fit. */
    const outcomeOf = (order: readonly number[]): { travel: number; back: number } | undefined => {
      let [at, time, travel] = [day.from, day.depart, 0];
      for (const node of [...order, day.to]) {
        const leg = network.travel(at, node);
        [at, travel, time] = [node, travel + leg, node === day.to ? time + leg : network.leaveAfter(node, time + leg)];
      }
      return time <= day.returnBy ? { travel, back: time } : undefined;
    };
    const planned = outcomeOf(route) ?? { travel: 0, back: 0 };
    const placing = (stop: number, position: number): string => {
      const isLast = position === route.length - 1;
      const at = isLast ? position - 1 : position;
      const [a, b] = [route[at], route[at + 1]];
      if (a === undefined || b === undefined) return "";
      const [name, other] = [nameOf(stop), nameOf(isLast ? a : b)];
      if (precedes(problem.stops[a], problem.stops[b])) return say.asAsked(name, other, isLast);
      const swapped = outcomeOf(route.toSpliced(at, 2, b, a));
      if (!swapped) return say.wouldNotFit(name, other, isLast);
      const [farther, later] = [swapped.travel - planned.travel, swapped.back - planned.back];
      if (farther >= NOTABLE_MINUTES) return say.savesTravel(name, other, isLast, durationText(farther, language));
      return later >= NOTABLE_MINUTES
        ? say.savesWaiting(name, other, isLast, durationText(later, language))
        : say.eitherWay(name, other);
    };
    const reasons = route.map((stop, position) => {
      const fixed = trip.visits[stop]?.fixed;
      const reason = fixed ? say.fixed[fixed](nameOf(stop)) : placing(stop, position);
      visits.set(
        stop,
        say.sentences([trip.visits[stop]?.isWellKnown ? say.wellKnown(nameOf(stop)) : "", reason].filter(Boolean)),
      );
      return reason;
    });
    const isOrdered = route.length > 0 && route.every((stop) => trip.visits[stop]?.fixed === "order");
    if (isOrdered) return say.allAsAsked;
    const firm = route.flatMap((stop, position) =>
      position === 0 || (trip.visits[stop]?.fixed ?? "order") !== "order" ? (reasons[position] ?? []) : [],
    );
    return route.length < 2 ? say.nothingToOrder : say.sentences([say.leastTravel, ...firm]);
  });
  return { days, visits };
}
