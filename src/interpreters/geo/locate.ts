import { type Candidate, type Geocoder, KeyRejected } from "../../kit/geo.ts";
import { type CallContext, endsTheRun, exceeded, type Locate, StepError } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import type { LatLng, Place } from "../../kit/values.ts";
import { type Choice, namesakesAmong, settle } from "./settle.ts";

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
const RIVALS_IN_A_MESSAGE = 5;
/** A line keeps only so many warnings, and doubts must leave room for the misses. */
const WARNINGS_OF_A_KIND = 10;

interface Doubt {
  readonly code: string;
  readonly message: string;
}

/** Resolves the names in `place()` arguments. */
export function createLocate(geocoder: Geocoder): Locate {
  return async (names, context, near) => {
    const found = await locateAll(geocoder, names, { near }, context);
    return names.map((name) => found.get(name) ?? notFound([name], geocoder, undefined, context.language));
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
    doubts.push(...doubtsOf(name, choice, surroundings.within, context.language));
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
      const candidates = await geocoder.geocode({ name: name.trim(), within, near }, context);
      const [only, rival] = context.pin ? namesakesAmong(candidates) : [];
      if (only && !rival) context.pin?.(placeFor(name, only));
      return candidates;
    } catch (error) {
      if (!endsTheRun(error) && !(error instanceof KeyRejected)) return error as StepError;
      fatal = error;
      throw error;
    }
  };
  if (names.length <= NAMES_AT_ONCE) return Promise.all(names.map(find));
  return (await import("p-limit")).default(NAMES_AT_ONCE).map(names, find);
}

function warnOf(doubts: readonly Doubt[], { warn, language }: CallContext): void {
  for (const code of new Set(doubts.map((doubt) => doubt.code))) {
    const texts = [...new Set(doubts.filter((doubt) => doubt.code === code).map((doubt) => doubt.message))];
    for (const message of texts.slice(0, WARNINGS_OF_A_KIND)) warn(code, message);
    const more = texts.length - WARNINGS_OF_A_KIND;
    if (more > 0) warn(code, messages(language).geocoding.moreWarnings(more, code));
  }
}

function doubtsOf(name: string, { place, rivals }: Choice, within: string | undefined, language: string): Doubt[] {
  const say = messages(language).geocoding;
  const doubts: Doubt[] = [];
  const warn = (code: string, message: string): unknown => doubts.push({ code, message });
  const label = (candidate: Candidate): string =>
    candidate.address ?? `${candidate.name} (${candidate.lat.toFixed(3)}, ${candidate.lng.toFixed(3)})`;
  if (place.$match?.inexact) {
    const match = place.precision === "exact" ? `${place.name} (${label(place)})` : label(place);
    warn("approximate_place", say.inexact(name, match));
  }
  if (place.$match?.areaUnchecked) {
    warn("area_unchecked", say.areaUnchecked(within ?? ""));
  }
  if (place.$match?.namesake) {
    warn("ambiguous_place", say.namesake(name, label(place), String(place.precision)));
  }
  if (rivals.length > 0) {
    const others = rivals.slice(0, RIVALS_IN_A_MESSAGE).map(label);
    warn("ambiguous_place", say.ambiguous(name, label(place), others));
  }
  return doubts;
}

/** Says which names were not found, where they were sought, and what to set up to find more. */
export function notFound(
  names: readonly string[],
  geocoder: Geocoder,
  within: string | undefined,
  language: string,
): StepError {
  const shown = names.slice(0, NAMES_IN_A_MESSAGE);
  const more = names.length - shown.length;
  const message = messages(language).geocoding.notFound(shown, more, within ?? "", geocoder.name);
  return new StepError(message, { code: "place_not_found", text: messages(language).answer.notFound(shown, more) });
}
