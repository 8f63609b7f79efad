import { foldName, foldWords } from "../../text/fold.ts";
import { DERIVED, type OwnPlace } from "./place-facts.ts";
import { topicCalled, type Wanted } from "./place-query.ts";
import { type Entry, type PlaceSheet, valuesIn } from "./place-sheet.ts";
import { type Category, SCENES } from "./vocabulary.ts";

/** From this length on, a Latin word may also match across spaces: `Family Mart` finds `FamilyMart`. */
const DISTINCTIVE_LENGTH = 6;

/** A word that makes up this much of a name is that name, and no topic. */
const MOST_OF_A_NAME = 0.5;
const NAMED_AFTER_SCENES = /^(bus stop|station|restaurant|cafe|bar|pub|hotel|shop)$/;
const LONGEST_MENTION = 120;

interface Match {
  readonly entry: Entry;
  /** The sentence of its description by which it matched, if its name and kind did not. */
  readonly mention?: string;
}

/**
 * The rows that meet any reading of a query. Descriptions come after names and kinds: they are searched for a word that
 * is no place's name, and for a kind that no row has.
 */
export function matchEntries(entries: readonly Entry[], readings: readonly Wanted[]): Match[] {
  const found = byNameAndKind(entries, readings);
  const matches = found.map((entry) => ({ entry }));
  const hasWords = readings.some(({ words }) => words.length > 0);
  if (hasWords ? found.some((entry) => isCalled(entry, readings)) : found.length > 0) return matches;
  const known = new Set(found);
  const tests = readings.filter(({ tag }) => !tag).map((reading) => mentionTest(reading, hasWords));
  const described = entries.flatMap((entry) => {
    const mention = known.has(entry) ? undefined : tests.map((test) => test(entry)).find(Boolean);
    return mention ? [{ entry, mention }] : [];
  });
  return [...matches, ...described];
}

export function matchedPlace({ entry, mention }: Match): OwnPlace {
  const place = entry.sheet.placeOf(entry);
  return mention ? { mention, ...place, [DERIVED]: [...(place[DERIVED] ?? []), "mention"] } : place;
}

function isCalled({ sheet, row }: Entry, readings: readonly Wanted[]): boolean {
  const names = [...sheet.namesOf(row), ...sheet.labelsOf(row)]
    .flatMap((name) => name.split(/[()（）\u3000]/))
    .map(foldName);
  const words = readings
    .flatMap(({ words }) => words.flat())
    .filter((word) => !topicCalled(word))
    .map(foldName);
  return words.some((word) => names.some((name) => name.includes(word) && word.length >= name.length * MOST_OF_A_NAME));
}

function mentionTest({ categories, words }: Wanted, hasWords: boolean): (entry: Entry) => string | undefined {
  // `vegan restaurant` seeks a mention of the first among rows of the second. One character, as 山 is, says too little.
  const [sought = [], kinds] = hasWords
    ? [words, categories]
    : [categories.slice(0, 1).map((kind) => kind.words.filter((word) => word.length > 1)), categories.slice(1)];
  const tests = sought.map((spellings) => spellings.map(wordTest));
  const meets = (text: string): boolean[] => {
    const folded = ` ${foldWords(text)} `;
    return tests.map((spellings) => spellings.some((test) => test(folded)));
  };
  return (entry) => {
    const description = entry.sheet.descriptionOf(entry.row).trim();
    if (
      description === "" ||
      tests.length === 0 ||
      !kinds.every((category) => isA(entry, category) || hasGarden(category, description))
    )
      return undefined;
    if (meets(description).includes(false)) return undefined;
    const sentence = description.split(/(?<=[。\n]|\. )/).find((part) => meets(part).includes(true)) ?? description;
    return sentence.trim().slice(0, LONGEST_MENTION);
  };
}

/** Most gardens belong to a temple or a villa, and have no row of their own. */
function hasGarden({ id }: Category, description: string): boolean {
  return id === "garden" && /庭園|石庭|名庭|\bgarden/i.test(description);
}

function byNameAndKind(entries: readonly Entry[], readings: readonly Wanted[]): Entry[] {
  const tests = readings.map(testFor);
  const found = entries.filter((entry) => tests.some((test) => test(entry)));
  if (readings.every(({ words }) => words.length === 0)) return found;
  // Bus stops borrow the names of what they stand beside.
  const others = found.filter(({ sheet, row }) => !sheet.statedKinds(row)?.some(({ id }) => id === "bus stop"));
  return others.length > 0 ? others : found;
}

function testFor({ categories, tag, words }: Wanted): (entry: Entry) => boolean {
  const hasTag = tag ? tagTest(tag.key, tag.value, categories.length > 0) : () => true;
  const wordTests = words.map((spellings) => spellings.map(wordTest));
  const isScene = categories.length === 0 && words.some((spellings) => SCENES.includes(spellings));
  return (entry) => {
    if (!hasTag(entry) || !categories.every((category) => isA(entry, category))) return false;
    if (words.length === 0) return true;
    const { sheet, row } = entry;
    const tagValues = sheet.tagsOf(row).map((pair) => pair.replace(/.*=(?:yes$|no$)?/, ""));
    const text = ` ${foldWords([...sheet.namesOf(row), ...sheet.labelsOf(row), ...tagValues].join(" "))} `;
    if (!wordTests.every((spellings) => spellings.some((test) => test(text)))) return false;
    return !isScene || !sheet.kindsOf(row).some(({ id }) => NAMED_AFTER_SCENES.test(id));
  };
}

function isA({ sheet, row }: Entry, category: Category): boolean {
  const stated = sheet.statedKinds(row);
  if (stated?.includes(category) || sheet.offers(row, category)) return true;
  // Reading a name is the slow part, and it can only narrow a stated kind.
  if (stated && !sheet.hasFileKind && !stated.some(({ id }) => id === category.within)) return false;
  return sheet.kindsOf(row).includes(category);
}

function tagTest(key: string, value: string, whereAbsent: boolean): (entry: Entry) => boolean {
  const columns = new Map<PlaceSheet, number>();
  return ({ sheet, row }) => {
    const column = columns.get(sheet) ?? sheet.table.indexOf(key);
    columns.set(sheet, column);
    if (column < 0) return whereAbsent;
    return valuesIn(row, column).some((own) => value === "*" || own === value.toLowerCase());
  };
}

/** Latin words match whole, so that `Gap` does not find `Singapore`. Japanese has no spaces to go by. */
function wordTest(spelling: string): (text: string) => boolean {
  const [spaced, joined] = [` ${foldWords(spelling)}`, foldName(spelling)];
  if (joined.length >= DISTINCTIVE_LENGTH || /[^ -~]/.test(joined))
    return (text) => text.replaceAll(" ", "").includes(joined);
  // Folded text holds only letters, digits and spaces, so it is safe in a pattern.
  const whole = new RegExp(`(?<![a-z0-9])${spaced.trim().replace(/s$/, "")}s?(?![a-z])`);
  return (text) => whole.test(text);
}
