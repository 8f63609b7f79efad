import { warnUnchecked } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { listText, type Messages, messages } from "../../../kit/text.ts";
import { type LatLng, numberOf, type Place, type RowRecord } from "../../../kit/values.ts";
import { currentOrNext, isOpen, localTime, type When } from "../hours/opening-state.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";
import { readerName } from "./reader-name.ts";
import { someOf } from "./warnings.ts";

/** Something asked of each place, which its row may not be able to settle. */
export interface Condition {
  /** As the program gave it: `party=4`. */
  readonly label: string;
  /** What a row lacks when `holds` gives `undefined`. */
  readonly needs: keyof Messages["conditions"]["needs"];
  /** The cells that show the verdict. */
  cells?(place: Place, verdict: boolean | undefined): Promise<RowRecord>;
  holds(place: Place): boolean | undefined | Promise<boolean | undefined>;
}

const FIRST_BATCH = 20;
/** The most names in a caveat. */
const NAMED = 3;
const GROWTH = 5;

/** A time or a day, read on the clocks at a place. */
export async function whenAt(text: string, place: LatLng, context: CallContext): Promise<When> {
  const zone = await timezoneAt(place);
  const { instant, hasTime, isAssumed } = await resolveTime(text, { now: context.now, timezone: zone });
  if (isAssumed) {
    const clock = localTime(instant, zone)?.slice(11, 16) ?? "";
    const message = messages(context.language).route.assumedTime(clock);
    context.warn("assumed_time", message, { text: message });
  }
  return { instant, hasTime };
}

/** Open at a time, which is read on the clocks at `near`; given only a day, at some time on that day. */
export async function openAt(
  argument: string,
  text: string,
  near: LatLng,
  context: CallContext,
  knownOnly = false,
): Promise<Condition> {
  const when = await whenAt(text, near, context);
  return {
    label: `${argument}="${text}"`,
    needs: "hours",
    holds: async (place) => (await isOpen(place, when, await timezoneAt(place))) ?? (knownOnly ? false : undefined),
    async cells(place, open) {
      const zone = await timezoneAt(place);
      const opening = open ? await currentOrNext(place, when, zone) : undefined;
      return { open: open ?? null, closes: localTime(opening?.end, zone) };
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
  let found: readonly Found[] = [];
  for (let wanted = Math.max(max, FIRST_BATCH); ; wanted *= GROWTH) {
    found = await search(wanted);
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
    const say = messages(context.language).conditions;
    const text = (names: readonly string[]): string =>
      say.pleaseCheck(say.needs[needs], names.length > NAMED ? "" : listText(names, context.language));
    warnUnchecked(label, say.unknownFor(say.needs[needs], someOf(unknown)), context, {
      about: unknown,
      column: needs === "hours" ? "open" : undefined,
      text,
    });
  }
  const isAnySure = kept.some(({ verdicts }) => !verdicts.includes(undefined));
  if (kept.length > 0 && !isAnySure) await offerSureOne(found.slice(0, context.limits.fanOut), conditions, context);
  const shown: Found[] = [];
  for (const { place, verdicts } of kept) {
    const cells = await Promise.all(conditions.map((condition, index) => condition.cells?.(place, verdicts[index])));
    shown.push(Object.assign({}, place, ...cells));
  }
  return shown;
}

/** Most hours are unknown in many sources, and one place that is surely open is worth more than several that may be. */
async function offerSureOne(
  found: readonly Place[],
  conditions: readonly Condition[],
  context: CallContext,
): Promise<void> {
  const [only, another] = conditions;
  if (only?.needs !== "hours" || another) return;
  for (const place of found) {
    if (!(await only.holds(place))) continue;
    const text = messages(context.language).conditions.surelyOpen(readerName(place, context.language));
    context.warn("known_open", text, { text });
    return;
  }
}

function warnOfRest(checked: number, context: CallContext): void {
  const message = messages(context.language).conditions.onlyNearestChecked(checked);
  context.warn("more_places", message, { partial: true });
}
