import { handleOf } from "../../runtime/values/handles.ts";
import { foldName, foldWords } from "../../text/fold.ts";
import { CATEGORIES, type Category } from "./vocabulary.ts";

const BY_ID = new Map(CATEGORIES.map((category) => [category.id, category]));
const BY_WORD = new Map(CATEGORIES.flatMap((category) => category.words.map((word) => [foldName(word), category])));
/** Plurals, and words for "shop" that add nothing: `ramen shops`, `ラーメン屋さん`. */
const ENDINGS: readonly (readonly [RegExp, string])[] = [
  [/s$/, ""],
  [/es$/, ""],
  [/ies$/, "y"],
  [/(shop|store|place|spot|joint)s?$|(屋サン|屋|ノオ?店|店|サン)$/, ""],
];

/** The OpenStreetMap keys that say what a place is, by their column handles. */
export const KIND_KEYS: ReadonlyMap<string, string> = new Map(
  CATEGORIES.flatMap(({ osm }) => osm.flat().map((tag) => tag.replace(/=.*/, ""))).map((key) => [handleOf(key), key]),
);

/** The category that a word or a phrase names. */
export function categoryCalled(text: string): Category | undefined {
  const word = foldName(text);
  return BY_WORD.get(word) ?? ENDINGS.map(([ending, stem]) => BY_WORD.get(word.replace(ending, stem))).find(Boolean);
}

/** The category that one tag stands for. `tourism=hostel` is a hostel, although a search for hotels finds it too. */
export function categoryTagged(tag: string): Category | undefined {
  return CATEGORIES.find(({ osm: [main] }) => main?.length === 1 && main[0] === tag);
}

/** The categories that some `key=value` tags mark, the narrowest first. */
export function categoriesTagged(tags: readonly string[]): Category[] {
  return CATEGORIES.filter(({ osm }) => osm.some((all) => all.every((tag) => tags.includes(tag)))).reverse();
}

/** The categories that a name suggests, with or without its brackets. Given `within`, only narrower ones than those. */
export function categoriesNamed(name: string, within?: readonly Category[]): Category[] {
  const possible = CATEGORIES.filter((category) => !within || within.some(({ id }) => id === category.within));
  if (possible.length === 0) return [];
  const parts = name.split(/[()（）]/, 2).map(foldWords);
  return possible.filter(({ named }) => named && parts.some((part) => named.test(part))).reverse();
}

/** A category and those that include it. */
export function withWider(category: Category): Category[] {
  const wider = BY_ID.get(category.within ?? "");
  return wider ? [category, ...withWider(wider)] : [category];
}

export function isKindOf(category: Category, id: string): boolean {
  return withWider(category).some((wider) => wider.id === id);
}
