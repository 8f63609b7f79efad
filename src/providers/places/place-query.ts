import { StepError } from "../../runtime/errors.ts";
import { foldName } from "../../text/fold.ts";
import { categoryCalled, categoryTagged } from "./categories.ts";
import { type Category, CHAINS, TOPICS } from "./vocabulary.ts";

/** One reading of a query. A place must meet all of it. */
export interface Wanted {
  readonly categories: readonly Category[];
  /** An OpenStreetMap tag, whose value may be `*`. `categories` stand in for it where a source has no such tag. */
  readonly tag?: { readonly key: string; readonly value: string };
  /** Words for its name or brand, each in all its spellings. */
  readonly words: readonly (readonly string[])[];
}

const LONGEST_QUERY = 200;
const LONGEST_PHRASE = 3;
/** Overpass needs a statement for each combination of their tags. */
const MOST_CATEGORIES = 3;
const TAG = /^([a-z][a-z0-9_:]*) ?= ?([\p{L}\p{N}_ -]+|\*)$/u;
const FILLER =
  /^(?:(?:the|an?|any|nearest|closest|nearby) )+|^(?:一番|いちばん)?(?:近くの|近い|近所の|最寄りの?|周辺の)| (?:near me|nearby)$/gi;

/** The readings of a query, any of which may match: `temples or shrines` has two. */
export function readQuery(query: string): Wanted[] {
  if (query.length > LONGEST_QUERY) throw invalid(`A place query may have up to ${LONGEST_QUERY} characters.`);
  const text = query
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .trim()
    .replace(FILLER, "")
    .replace(/^(?:寺社|社寺|神社仏閣|寺社仏閣)$/, "寺と神社");
  if (foldName(text) === "") throw invalid(`${JSON.stringify(query)} names no place and no kind of place.`);

  const [, key, value] = TAG.exec(text) ?? [];
  const category = key ? categoryTagged(`${key}=${value}`) : categoryCalled(text);
  // `tourism=hotel` asks for less than "hotel", which takes in hostels.
  if (category && (!key || category.osm.length === 1)) return [{ categories: [category], words: [] }];
  if (key && value) return [{ categories: category ? [category] : [], tag: { key, value }, words: [] }];

  const listed = text.split(/,? (?:or|and|&) |または|[,、・/やと]/i).map(categoryCalled);
  if (listed.every((kind) => kind !== undefined)) return listed.map((kind) => ({ categories: [kind], words: [] }));

  const asName: Wanted = { categories: [], words: [spellings(text)] };
  const tokens = text
    .split(/ (?:with|that has|serving) |(?<=静か)な|[のが](?:ある|有名な|きれいな|綺麗な|名所)|[ の]/)
    .filter(foldName);
  return tokens.join() !== text && tokens.length > 0 && asName.words[0]?.length === 1
    ? [readWords(tokens), asName]
    : [asName];
}

/** `italian restaurant` is two categories, and `Hilton hotel` a word and a category. */
function readWords(tokens: readonly string[]): Wanted {
  const categories: Category[] = [];
  const words: (readonly string[])[] = [];
  for (let start = 0; start < tokens.length; ) {
    const phrase = (length: number): string => tokens.slice(start, start + length).join(" ");
    let length = LONGEST_PHRASE;
    while (length > 1 && !categoryCalled(phrase(length)) && !topicCalled(phrase(length))) length--;
    const category = categoryCalled(phrase(length));
    if (category && categories.length < MOST_CATEGORIES) categories.push(category);
    else words.push(spellings(phrase(length)));
    start += length;
  }
  return { categories, words };
}

function spellings(name: string): readonly string[] {
  const key = foldName(name);
  const chain = CHAINS.find(({ names, nicknames }) => [...names, ...nicknames].map(foldName).includes(key));
  return chain?.names ?? topicCalled(name) ?? [name];
}

/** All the words for a topic, given one of them. */
export function topicCalled(text: string): readonly string[] | undefined {
  const key = foldName(text);
  return TOPICS.find((words) => words.some((word) => foldName(word) === key));
}

/** The categories that a query asks for, when it asks for nothing else. */
export function onlyCategories(readings: readonly Wanted[]): Category[] | undefined {
  const plain = readings.every(({ categories, words }) => categories.length === 1 && words.length === 0);
  return plain ? readings.flatMap(({ categories }) => categories) : undefined;
}

/** A query as words for a Japanese service's keyword search, without the category that the whole service is about. */
export function japaneseKeywords(query: string, implied: string): string[] {
  const readings = readQuery(query);
  const [first] = readings;
  if (!first || (first.tag && first.categories.length === 0) || (readings.length > 1 && onlyCategories(readings)))
    return [query];
  const kinds = first.categories.filter(({ id }) => id !== implied).map(({ words }) => words);
  const words = first.words.map((all) =>
    TOPICS.includes(all) ? [all.find((word) => query.includes(word) && /[^ -~]/.test(word)) ?? "", ...all] : all,
  );
  return [...kinds, ...words].map((words) => words.find((word) => /[^ -~]/.test(word)) ?? words[0] ?? "");
}

function invalid(message: string): StepError {
  return new StepError(message, { code: "invalid_argument" });
}
