import type { Candidate } from "../../kit/geo.ts";
import type { CallContext } from "../../kit/steps.ts";
import { distanceText, messages } from "../../kit/text.ts";
import { type LatLng, metresBetween } from "../../kit/values.ts";
import { readerName } from "./places/reader-name.ts";
import type { Choice } from "./settle.ts";

export const MOST_CHOICES = 5;
/** A line keeps only so many warnings, and doubts must leave room for the misses. */
const WARNINGS_OF_A_KIND = 10;
/** Someone who names a little-known place seldom means one that is farther away than this. */
const DISTANT_M = 100_000;

export interface Doubt {
  readonly code: string;
  readonly subject: string;
  /** For the user. It is the developer's message too, unless there is a `message`. */
  readonly text: string;
  readonly message?: string;
  readonly choices?: readonly string[];
}

/** A name with a point, as in `Sakura (35.0116, 135.7681)`. */
export const NAME_WITH_POINT = /^(.+?)\s*\((-?\d+\.\d+),\s*(-?\d+\.\d+)\)$/;

/** A text that tells a place from its namesakes, and finds it again when it is sent back. */
function labelOf({ name, address, lat, lng, $match }: Candidate): string {
  return address && !$match?.own ? address : `${name} (${lat.toFixed(4)}, ${lng.toFixed(4)})`;
}

/** What the user should know about the place chosen for a name. A sure match has nothing. */
export function doubtsOf(
  subject: string,
  { place, rivals }: Choice,
  { within, near }: { readonly within?: string; readonly near?: LatLng },
  language: string,
): Doubt[] {
  const say = messages(language).geocoding;
  const { inexact, weak, areaUnchecked, namesake, outside, minor, rough, own } = place.$match ?? {};
  const describe = (one: Candidate): string =>
    one.$match?.own && one.address ? `${one.name} (${one.address})` : labelOf(one);
  const label = describe(place);
  const others = rivals.slice(0, MOST_CHOICES);
  const choices = others.map(labelOf);
  const doubts: Omit<Doubt, "subject">[] = [];
  if (inexact) {
    const match = place.precision === "exact" ? `${place.name} (${label})` : label;
    doubts.push({ code: "approximate_place", text: say.inexact(subject, match) });
  }
  if (rough) doubts.push({ code: "approximate_place", text: say.rough(place.name) });
  if (areaUnchecked) doubts.push({ code: "area_unchecked", text: say.areaUnchecked(within ?? "") });
  if (rivals.length > 0) {
    // Branches with no address are told apart by their distance, since coordinates mean nothing to a reader.
    const spoken = (one: Candidate): string =>
      near && !one.address
        ? `${readerName(one, language)} (${distanceText(metresBetween(near, one), language)})`
        : describe(one);
    const message = say.ambiguous(subject, label, others.map(describe));
    doubts.push({
      code: "ambiguous_place",
      text: say.ambiguous(subject, spoken(place), others.map(spoken)),
      message,
      choices,
    });
  } else if (weak) {
    const match = own ? `${readerName(place, language)}${place.category ? ` (${place.category})` : ""}` : label;
    doubts.push({ code: "approximate_match", text: say.takenAs(subject, match) });
  }
  if (namesake) {
    const message = say.namesake(subject, label, String(place.precision));
    doubts.push({ code: "ambiguous_place", text: say.takenAs(subject, label), message });
  }
  const metres = near ? metresBetween(near, place) : 0;
  if (outside) doubts.push({ code: "distant_place", text: say.outsideArea(label, outside.area) });
  else if (minor && metres > DISTANT_M)
    doubts.push({ code: "distant_place", text: say.distant(subject, label, Math.round(metres / 1000)) });
  return doubts.map((doubt) => ({ ...doubt, subject }));
}

export function warnOf(doubts: readonly Doubt[], { warn, language }: CallContext): void {
  for (const code of new Set(doubts.map((doubt) => doubt.code))) {
    const distinct = [...new Map(doubts.filter((doubt) => doubt.code === code).map((one) => [one.text, one])).values()];
    // An answer has room for a few caveats, and the list of warnings for the rest.
    for (const [at, { text, message = text, subject, choices }] of distinct.slice(0, WARNINGS_OF_A_KIND).entries())
      warn(code, message, { subject, choices, ...(at < 3 && { text }) });
    const more = distinct.length - WARNINGS_OF_A_KIND;
    if (more > 0) warn(code, messages(language).geocoding.moreWarnings(more, code));
  }
}
