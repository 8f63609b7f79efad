import { handleOf } from "../../runtime/values/handles.ts";
import { foldName, foldWords } from "../../text/fold.ts";
import { ALSO_SERVING, CATEGORIES, type Category, FACILITIES } from "./vocabulary.ts";

const LONGEST_TITLE = 100;
const BY_ID = new Map(CATEGORIES.map((category) => [category.id, category]));
const BY_WORD = new Map(
  [...CATEGORIES, ...FACILITIES].flatMap((category) => category.words.map((word) => [foldName(word), category])),
);
/** Plurals, and words for "shop" that add nothing: `ramen shops`, `ラーメン屋さん`. */
const ENDINGS: readonly (readonly [RegExp, string])[] = [
  [/s$/, ""],
  [/es$/, ""],
  [/ies$/, "y"],
  [/(shop|store|place|spot|joint|food|cuisine)s?$|(屋サン|屋|ノオ?店|店|サン)$/, ""],
];

/** The OpenStreetMap keys that say what a place is, by their column handles. */
export const KIND_KEYS: ReadonlyMap<string, string> = new Map(
  CATEGORIES.flatMap(({ osm }) => osm.flat().map((tag) => tag.replace(/=.*/, ""))).map((key) => [handleOf(key), key]),
);

/** The tags by which a place of any kind has a facility, or serves as a category. */
export function servingTags(category: Category): readonly string[] {
  return FACILITIES.includes(category) ? category.osm.flat() : (ALSO_SERVING[category.id] ?? []);
}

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
  const held = new Set(tags.flatMap((tag) => (/=(no|vacant)$/.test(tag) ? [] : [tag, tag.replace(/=.*/, "=*")])));
  // Mappers also write `cuisine=japanese_ramen` and `cuisine=焼肉`.
  const dishes = tags.flatMap((tag) => (tag.startsWith("cuisine=") ? tag.slice(8).split(/[-_ ,、]/) : []));
  const called = dishes.map(categoryCalled).filter((category) => category?.within === "restaurant");
  return CATEGORIES.filter(
    (category) => called.includes(category) || category.osm.some((all) => all.every((tag) => held.has(tag))),
  ).reverse();
}

/** The kind of place that a cell or a heading names, as opposed to a facility. */
export function kindCalled(text: string): Category | undefined {
  const category = categoryTagged(text) ?? categoryCalled(text);
  return category && CATEGORIES.includes(category) ? category : undefined;
}

/** The one kind that a file's name or title says its rows are: `kyoto-sights`, `262013_public_toilet`, `避難所一覧`. */
export function kindOfFile(title: string): Category | undefined {
  const subject = foldWords(title.slice(0, LONGEST_TITLE))
    .replace(/ (?:near|around|in|at|by) .*|(?:一覧|リスト|マップ|データ).*/, "")
    .replace(/\d+|\b(?:list|data|map|csv|utf|sjis)\b/g, " ")
    .trim();
  if (/ (?:and|or) |及ビ/.test(subject)) return undefined;
  // The longest ending that is a kind. One character is not enough, or every 城 would be a list of castles.
  const starts = [...subject.matchAll(/(?<![a-z])[a-z]|[^ -~](?=.)/g)].map(({ index }) => index);
  return starts.map((start) => kindCalled(subject.slice(start))).find(Boolean);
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
