import type { Candidate, Geocoder } from "../../kit/geo.ts";
import { type CallContext, endsTheRun, exceeded, type Locate, StepError } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { coordinatesOf, type LatLng, metresBetween, type Place } from "../../kit/values.ts";
import { type Doubt, doubtsOf, MOST_CHOICES, NAME_WITH_POINT, warnOf } from "./place-doubts.ts";
import { namesakesAmong, settle } from "./settle.ts";

export interface Surroundings {
  /** The name of the area to look in. */
  readonly within?: string;
  readonly near?: LatLng;
  /** Points that belong with the names, such as the table's rows that have coordinates already. */
  readonly company?: readonly LatLng[];
}

const NAMES_AT_ONCE = 8;
const LONGEST_NAME = 500;
const NAMES_IN_A_MESSAGE = 10;
/** Seeking near matches reads many names, so it is done for a line's first few misses. */
const MISSES_WITH_NEAR_MATCHES = 3;
const SAME_POINT_M = 20;

/** Resolves the names in `place()` arguments. */
export function createLocate(geocoder: Geocoder): Locate {
  return async (names, context, near) => {
    const found = await locateAll(geocoder, names, { near }, context);
    const choices = await nearMatches(
      names.filter((name) => !found.has(name)),
      geocoder,
      { near },
      context,
    );
    return names.map(
      (name) => found.get(name) ?? notFound([name], geocoder, undefined, context.language, choices.get(name)),
    );
  };
}

/** Looks up each distinct name once and settles their ambiguity together. A name that nothing knows is left out. */
export async function locateAll(
  geocoder: Geocoder,
  names: readonly string[],
  surroundings: Surroundings,
  context: CallContext,
): Promise<Map<string, Place | StepError>> {
  const distinct = [...new Set(names)];
  if (distinct.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const outcomes = await lookUp(geocoder, distinct, surroundings, context);
  const company = (surroundings.company ?? []).slice(0, context.limits.fanOut).map((point) => [{ name: "", ...point }]);
  const candidates = outcomes.map((outcome) => (outcome instanceof StepError ? [] : outcome));
  const choices = settle([...candidates, ...company], surroundings.near);

  const found = new Map<string, Place | StepError>();
  const doubts: Doubt[] = [];
  for (const [index, name] of distinct.entries()) {
    const [outcome, choice] = [outcomes[index], choices[index]];
    if (outcome instanceof StepError) found.set(name, outcome);
    if (!choice) continue;
    doubts.push(...doubtsOf(name, choice, surroundings, context.language));
    const place = placeFor(name, choice.place);
    found.set(name, place);
    context.pin?.(place);
  }
  warnOf(doubts, context);
  return found;
}

/** A street address that was placed by its town is still that address, not the town. */
function placeFor(name: string, { $match, ...place }: Candidate): Place {
  return $match?.inexact ? { ...place, name } : place;
}

/** A name with one reading is pinned as soon as it is found. The others wait for each other, so that no pin has to move. */
export async function lookUp(
  geocoder: Geocoder,
  names: readonly string[],
  { within, near }: Surroundings,
  context: CallContext,
): Promise<(readonly Candidate[] | StepError)[]> {
  let fatal: unknown;
  const find = async (name: string): Promise<readonly Candidate[] | StepError> => {
    if (fatal) throw fatal;
    context.signal.throwIfAborted();
    if (Math.max(name.length, within?.length ?? 0) > LONGEST_NAME)
      return new StepError(`A place's name may have at most ${LONGEST_NAME} characters.`, { code: "invalid_argument" });
    if (name.trim() === "") return [];
    try {
      const candidates = await candidatesFor(name.trim(), geocoder, { within, near }, context);
      const [only, rival] = context.pin ? namesakesAmong(candidates) : [];
      if (only && !rival) context.pin?.(placeFor(name, only));
      return candidates;
    } catch (error) {
      if (!endsTheRun(error)) return error as StepError;
      fatal = error;
      throw error;
    }
  };
  if (names.length <= NAMES_AT_ONCE) return Promise.all(names.map(find));
  return (await import("p-limit")).default(NAMES_AT_ONCE).map(names, find);
}

/** A name that comes with its point, as a choice that was offered does, is the place of that name there. */
async function candidatesFor(
  name: string,
  geocoder: Geocoder,
  { within, near }: Surroundings,
  context: CallContext,
): Promise<readonly Candidate[]> {
  const [, called, lat, lng] = NAME_WITH_POINT.exec(name) ?? [];
  const point = called && coordinatesOf(`${lat},${lng}`);
  if (!point) return geocoder.geocode({ name, within, near }, context);
  const places = await geocoder.geocode({ name: called, near: point }, context);
  const { $match, ...place }: Candidate = places.find((one) => metresBetween(one, point) <= SAME_POINT_M) ?? {
    name: called,
    ...point,
  };
  return [place];
}

/** The known names that are like each of the first names that were not found. It warns of them too. */
export async function nearMatches(
  misses: readonly string[],
  geocoder: Geocoder,
  { within, near }: Surroundings,
  context: CallContext,
): Promise<Map<string, readonly string[]>> {
  const found = new Map<string, readonly string[]>();
  for (const name of misses.slice(0, MISSES_WITH_NEAR_MATCHES)) {
    const names = (await geocoder.nearMatches?.({ name, within, near }, context)) ?? [];
    const choices = names.filter((other) => other !== name).slice(0, MOST_CHOICES);
    if (choices.length === 0) continue;
    found.set(name, choices);
    context.warn("near_matches", messages(context.language).geocoding.nearMatches(name, choices), {
      subject: name,
      choices,
    });
  }
  return found;
}

/** Says which names were not found, where they were sought, and what to set up to find more. */
export function notFound(
  names: readonly string[],
  geocoder: Geocoder,
  within: string | undefined,
  language: string,
  choices?: readonly string[],
): StepError {
  const shown = names.slice(0, NAMES_IN_A_MESSAGE);
  const more = names.length - shown.length;
  const message = messages(language).geocoding.notFound(shown, more, within ?? "", geocoder.name);
  return new StepError(message, {
    code: "place_not_found",
    text: messages(language).answer.notFound(shown, more),
    choices,
  });
}
