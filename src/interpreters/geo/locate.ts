import { GEOCODING_SETUP } from "../../providers/geocoding/from-settings.ts";
import type { Candidate, Geocoder } from "../../providers/geocoding/geocoder.ts";
import { KeyRejected } from "../../providers/geocoding/key-rejected.ts";
import { type Choice, namesakesAmong, settle } from "../../providers/geocoding/settle.ts";
import { endsTheRun, StepError } from "../../runtime/errors.ts";
import { exceeded } from "../../runtime/executing/budget.ts";
import type { Locate } from "../../runtime/executing/run.ts";
import { inLanguage } from "../../runtime/language.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";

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
const SETUP_IN_JAPANESE =
  "施設や番地を探すには、GOOGLE_MAPS_API_KEY を設定するか、--contact にメールアドレスを渡して Wikipedia と Photon を使うか、--places で地点ファイルを指定してください。";

interface Doubt {
  readonly code: string;
  readonly en: string;
  readonly ja: string;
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
    doubts.push(...doubtsOf(name, choice, surroundings.within));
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
    const messages = [
      ...new Set(doubts.filter((doubt) => doubt.code === code).map((doubt) => inLanguage(language, doubt))),
    ];
    for (const message of messages.slice(0, WARNINGS_OF_A_KIND)) warn(code, message);
    const more = messages.length - WARNINGS_OF_A_KIND;
    if (more > 0)
      warn(
        code,
        inLanguage(language, {
          en: `${more} more names have a warning like these (${code}).`,
          ja: `同様の警告（${code}）がほかに${more}件あります。`,
        }),
      );
  }
}

function doubtsOf(name: string, { place, rivals }: Choice, within: string | undefined): Doubt[] {
  const doubts: Doubt[] = [];
  const warn = (code: string, wording: Omit<Doubt, "code">): unknown => doubts.push({ code, ...wording });
  const label = (candidate: Candidate): string =>
    candidate.address ?? `${candidate.name} (${candidate.lat.toFixed(3)}, ${candidate.lng.toFixed(3)})`;
  if (place.$match?.inexact) {
    const match = place.precision === "exact" ? `${place.name} (${label(place)})` : label(place);
    warn("approximate_place", {
      en: `"${name}" had no exact match, and was placed at ${match}.`,
      ja: `「${name}」の正確な位置は分からないため、${match}の位置で代用しています。`,
    });
  }
  if (place.$match?.areaUnchecked) {
    warn("area_unchecked", {
      en: `The area "${within}" could not be checked, so a place may lie outside it.`,
      ja: `「${within}」の範囲を確認できなかったため、範囲外の場所が含まれる可能性があります。`,
    });
  }
  if (place.$match?.namesake) {
    warn("ambiguous_place", {
      en: `"${name}" was taken to mean the ${place.precision} of ${label(place)}. ${GEOCODING_SETUP}`,
      ja: `「${name}」は${label(place)}という地名と解釈しました。${SETUP_IN_JAPANESE}`,
    });
  }
  if (rivals.length > 0) {
    const others = rivals.slice(0, RIVALS_IN_A_MESSAGE).map(label);
    warn("ambiguous_place", {
      en: `"${name}" was taken to mean ${label(place)}. It may also mean: ${others.join("; ")}.`,
      ja: `「${name}」は${label(place)}と解釈しました。ほかの候補: ${others.join(" / ")}`,
    });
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
  const en = `${shown.map((name) => `"${name}"`).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  const ja = `${shown.map((name) => `「${name}」`).join("")}${more > 0 ? `ほか${more}件` : ""}`;
  const message = inLanguage(language, {
    en: `${en} could not be found${within ? ` in ${within}` : ""} (searched: ${geocoder.name}). ${GEOCODING_SETUP}`,
    ja: `${ja}は${within ? `${within}の中に` : ""}見つかりませんでした（検索先: ${geocoder.name}）。${SETUP_IN_JAPANESE}`,
  });
  return new StepError(message, { code: "place_not_found" });
}
