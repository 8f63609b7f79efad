import { warnUnchecked } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { type Messages, messages } from "../../../kit/text.ts";
import { type LatLng, numberOf, type Place } from "../../../kit/values.ts";
import { openIntervals } from "../hours/opening-hours.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";
import { someOf } from "./warnings.ts";

/** Something asked of each place, which its row may not be able to settle. */
export interface Condition {
  /** As the program gave it: `party=4`. */
  readonly label: string;
  /** What a row lacks when `holds` gives `undefined`. */
  readonly needs: keyof Messages["conditions"]["needs"];
  /** A column in which to show the verdict. */
  readonly column?: string;
  holds(place: Place): boolean | undefined | Promise<boolean | undefined>;
}

const FIRST_BATCH = 20;
const GROWTH = 5;
const MINUTE_MS = 60_000;

/** Open at a time, which is read on the clocks at `near`; given only a day, at some time on that day. */
export async function openAt(argument: string, text: string, near: LatLng, context: CallContext): Promise<Condition> {
  const zone = await timezoneAt(near);
  const { instant: from, hasTime, isAssumed } = await resolveTime(text, { now: context.now, timezone: zone });
  const { DateTime } = await import("luxon");
  if (isAssumed) {
    const clock = DateTime.fromJSDate(from, { zone }).toFormat("HH:mm");
    context.warn("assumed_time", messages(context.language).route.assumedTime(clock));
  }
  const to = hasTime
    ? new Date(from.getTime() + MINUTE_MS)
    : DateTime.fromJSDate(from, { zone }).endOf("day").toJSDate();
  return {
    label: `${argument}="${text}"`,
    needs: "hours",
    column: "open",
    async holds(place) {
      const intervals = await openIntervals(place, { from, to, timezone: await timezoneAt(place) });
      return intervals?.some(({ start, lastEntry }) => !hasTime || (start <= from && from <= (lastEntry ?? from)));
    },
  };
}

export function seats(party: number): Condition {
  return {
    label: `party=${party}`,
    needs: "party",
    holds: ({ max_party }) => compare(max_party, (most) => party <= most),
  };
}

export function costsUpTo(budget: number): Condition {
  return {
    label: `budget=${budget}`,
    needs: "price",
    holds: ({ price_from, price }) => compare(price_from ?? price, (least) => least <= budget),
  };
}

function compare(cell: Place[string], test: (value: number) => boolean): boolean | undefined {
  const value = numberOf(cell ?? null);
  return value === undefined ? undefined : test(value);
}

/**
 * The nearest `max` places that fail no condition, asking `search` for more as long as too few are left. A place that
 * cannot be checked stays, and is named in a warning.
 */
export async function placesMeeting<Found extends Place>(
  search: (max: number) => Promise<readonly Found[]>,
  conditions: readonly Condition[],
  max: number,
  context: CallContext,
): Promise<readonly Found[]> {
  if (conditions.length === 0) return search(max);
  let kept: { place: Found; verdicts: (boolean | undefined)[] }[] = [];
  for (let wanted = Math.max(max, FIRST_BATCH); ; wanted *= GROWTH) {
    const found = await search(wanted);
    kept = [];
    for (const [index, place] of found.entries()) {
      if (kept.length === max) break;
      if (index === context.limits.fanOut) {
        warnOfRest(index, context);
        wanted = Infinity;
        break;
      }
      context.signal.throwIfAborted();
      const verdicts = await Promise.all(conditions.map((condition) => condition.holds(place)));
      if (!verdicts.includes(false)) kept.push({ place, verdicts });
    }
    if (kept.length === max || found.length < wanted) break;
  }

  for (const [index, { label, needs }] of conditions.entries()) {
    const unknown = kept.filter(({ verdicts }) => verdicts[index] === undefined).map(({ place }) => place.name);
    if (unknown.length === 0) continue;
    const [what, names] = [messages(context.language).conditions.needs[needs], someOf(unknown)];
    warnUnchecked(label, messages(context.language).conditions.unknownFor(what, names), context);
  }
  return kept.map(({ place, verdicts }) => {
    const shown = conditions.flatMap(({ column }, index) => (column ? [[column, verdicts[index] ?? null]] : []));
    return { ...place, ...Object.fromEntries(shown) };
  });
}

function warnOfRest(checked: number, context: CallContext): void {
  const message = messages(context.language).conditions.onlyNearestChecked(checked);
  context.warn("more_places", message, { partial: true });
}
