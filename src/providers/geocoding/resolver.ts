import { inLanguage } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { metresBetween } from "../../runtime/values/place.ts";
import { chain, type Link } from "./chain.ts";
import { type Candidate, doubtsAbout, type GeocodeQuery, type Geocoder, matched } from "./geocoder.ts";
import type { ServiceArea } from "./service-area.ts";

/** `lastResort` has the user's places that are only named after the place sought, or spelled nearly like it. */
export type OwnPlaces = Geocoder & { readonly lastResort?: Geocoder };

/** Two sources that put a name this close together mean the same place. */
const SAME_PLACE_M = 2_000;
/** A place outside the service area must be this much better known to beat one inside: Osaka against a lane called so. */
const FAR_BETTER_KNOWN = 3;
const LANDMARKS_TRIED = 3;

/**
 * Resolves names from all sources: the user's places, then the others in order. Each source's places are held to the
 * service area. A landmark that the user's data has under another name becomes that row, so that its columns come along.
 */
export function resolver(own: OwnPlaces | undefined, others: readonly Link[], area?: ServiceArea): Geocoder {
  const held = (geocoder: Geocoder): Geocoder => (area ? inServiceArea(geocoder, area) : geocoder);
  const rows = own && held(ranked(own));
  const lastResort = own?.lastResort && held(ranked(own.lastResort));
  const links = others.map((link) => ({ ...link, geocoder: held(link.geocoder) }));
  const sources = chain(rows ? [{ geocoder: rows }, ...links] : links);

  async function ownRowFor(found: readonly Candidate[], name: string, context: CallContext) {
    for (const place of found.slice(0, LANDMARKS_TRIED)) {
      const { names = [], weak, inexact } = place.$match ?? {};
      if (inexact || (names.length === 0 && place.precision !== "exact")) continue;
      for (const other of new Set([name, ...names])) {
        const near = { lat: place.lat, lng: place.lng };
        const row = (await rows?.geocode({ name: other, near }, context))?.find((row) => isSame(row, place));
        if (row) return [matched(row, { weak })];
      }
    }
    return undefined;
  }

  return {
    ...sources,
    async geocode(query, context) {
      let found = await sources.geocode(query, context);
      const [best] = found;
      if (!rows || (best?.$match?.own && doubtsAbout(best) === 0)) return found;
      if (!best || best.$match?.minor || doubtsAbout(best) > 0) {
        const loose = (await lastResort?.geocode(query, context)) ?? [];
        const confirmed = found.find((place) => !place.$match?.own && loose.some((row) => isSame(row, place)));
        if (confirmed && !loose[0]?.$match?.mistyped) found = [matched(confirmed, { minor: false, weak: false })];
        else if (loose[0] && (!best || yieldsTo(best, loose[0]))) return loose;
      }
      return (found[0]?.$match?.own ? undefined : await ownRowFor(found, query.name, context)) ?? found;
    },
  };
}

function isSame(one: Candidate, other: Candidate): boolean {
  return metresBetween(one, other) <= SAME_PLACE_M;
}

/** A stop in the user's data is likelier than a lane of that name elsewhere, but a misspelling of it is not. */
function yieldsTo(best: Candidate, row: Candidate): boolean {
  const isOutdone = best.$match?.minor === true && !row.$match?.mistyped && !row.$match?.outside;
  return isOutdone || doubtsAbout(row) <= doubtsAbout(best);
}

/** The user's places in the area asked for, with the well-known first where several share a name. */
function ranked(own: Geocoder): Geocoder {
  return answering(own, async (query, context) => {
    let places: readonly Candidate[] = await own.geocode(query, context);
    // A places file may have no addresses, or have them in another language than the area's name.
    if (query.within && places.length > 0)
      places = await (await import("./gazetteer/held-to-area.ts")).heldToArea(places, query.within);
    if (places.length <= 1) return places.map((place) => matched(place, { own: true }));
    const { landmarkProminence } = await import("./landmarks/prominence.ts");
    const landmarks = await (await import("./landmarks/landmarks.ts")).loadLandmarks();
    return places.map((place) => matched(place, { own: true, prominence: landmarkProminence(landmarks, place) }));
  });
}

function inServiceArea(geocoder: Geocoder, area: ServiceArea): Geocoder {
  return answering(geocoder, async (query, context) => {
    const places = await geocoder.geocode({ ...query, near: query.near ?? area.centre }, context);
    const prominenceOf = ({ $match }: Candidate): number => $match?.prominence ?? 0;
    const most = Math.max(...places.map(prominenceOf));
    const inside = places.filter((place) => area.holds(place) && prominenceOf(place) > most - FAR_BETTER_KNOWN);
    if (inside.length > 0) return inside.map((place) => matched(place, { minor: false }));
    const outside = { area: area.name && inLanguage(context.language, area.name) };
    return places.map((place) => (area.holds(place) ? place : matched(place, { outside })));
  });
}

/** The geocoder with another `geocode`. It may be a class's instance, so it is not spread. */
function answering(
  geocoder: Geocoder,
  geocode: (query: GeocodeQuery, context: CallContext) => Promise<readonly Candidate[]>,
): Geocoder {
  const { name, reverse, nearMatches } = geocoder;
  return { name, geocode, reverse: reverse?.bind(geocoder), nearMatches: nearMatches?.bind(geocoder) };
}
