import { messages } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Place } from "../../runtime/values/place.ts";
import { isKindOf } from "./categories.ts";
import type { HotelFinder } from "./hotel-finder.ts";
import type { PlaceFinder } from "./place-finder.ts";
import { readQuery, topicCalled } from "./place-query.ts";
import type { RestaurantFinder, RestaurantSearch } from "./restaurant-finder.ts";
import { warnQueryDropped, warnUnchecked } from "./warnings.ts";

const EATERIES = ["restaurant", "cafe", "bar", "pub", "bakery", "sweet shop"] as const;

/** Restaurants from a finder of any kind of place, for where no dining service reaches. */
export function restaurantsIn(finder: PlaceFinder): RestaurantFinder["search"] {
  return (search, context) => searchKinds(finder, EATERIES, search, context);
}

/** Hotels from a finder of any kind of place, which knows nothing of rooms. */
export function hotelsIn(finder: PlaceFinder): HotelFinder["search"] {
  return async (search, context) => {
    const found = await searchKinds(finder, ["hotel"], search, context);
    const { stay } = search;
    if (stay && found.length > 0) {
      const reason = messages(context.language).conditions.roomsUnknown(finder.name);
      warnUnchecked(`check_in=${stay.checkIn} (→ ${stay.checkOut}), party=${stay.party}`, reason, context);
    }
    return found;
  };
}

/** Holds a query to some kinds of place: a search for an `onsen` hotel must not give public baths. */
async function searchKinds(
  finder: PlaceFinder,
  kinds: readonly [string, ...string[]],
  { query, near, radiusM, max }: RestaurantSearch,
  context: CallContext,
): Promise<readonly Place[]> {
  const find = (text: string): Promise<readonly Place[]> => finder.search({ query: text, near, radiusM, max }, context);
  if (!query) return find(kinds[0]);
  const [reading] = readQuery(query);
  const namesKind = reading?.categories.some((category) => kinds.some((kind) => isKindOf(category, kind)));
  const isChain = reading?.words.some((spellings) => spellings.length > 1 && !topicCalled(spellings[0] ?? ""));
  if (reading?.tag || isChain || (namesKind && reading?.words.length === 0)) return find(query);
  const found = await find(namesKind ? query : `${query} ${kinds[0]}`);
  if (found.length > 0) return found;
  // The word may be a feature, such as "quiet", which a name search cannot rule out.
  const all = await find(namesKind ? (reading?.categories.map(({ id }) => id).join(" ") ?? kinds[0]) : kinds[0]);
  if (all.length > 0) warnQueryDropped(query, context);
  return all;
}
