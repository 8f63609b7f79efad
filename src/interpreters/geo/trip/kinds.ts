import { categoriesNamed, categoryCalled, isKindOf, withWider } from "../../../kit/place-search.ts";
import type { Place } from "../../../kit/values.ts";

/** What a place is, the narrowest kind first: by its row, and by its name where the row says no more than "sight". */
export function kindsOf({ category, kind, name }: Place): string[] {
  const stated = categoryCalled(String(category ?? kind ?? ""));
  const named = stated && !isKindOf(stated, "sight") ? [] : categoriesNamed(name);
  const found = stated?.id === "sight" ? [...named, stated] : [...(stated ? [stated] : []), ...named];
  return found.flatMap(withWider).map(({ id }) => id);
}

export const isEatery = (place: Place): boolean => kindsOf(place).some((id) => id === "restaurant" || id === "pub");
export const isSight = (place: Place): boolean => kindsOf(place).includes("sight");
