import { foldName, foldWords } from "../../text/fold.ts";
import type { Wanted } from "./place-query.ts";
import { type Entry, type PlaceSheet, valuesIn } from "./place-sheet.ts";
import type { Category } from "./vocabulary.ts";

/** From this length on, a Latin word may also match across spaces: `Family Mart` finds `FamilyMart`. */
const DISTINCTIVE_LENGTH = 6;

/** The rows that meet any reading of a query. */
export function matchEntries(entries: readonly Entry[], readings: readonly Wanted[]): Entry[] {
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
  return (entry) => {
    if (!hasTag(entry) || !categories.every((category) => isA(entry, category))) return false;
    if (words.length === 0) return true;
    const { sheet, row } = entry;
    const text = ` ${foldWords([...sheet.namesOf(row), ...sheet.labelsOf(row)].join(" "))} `;
    return wordTests.every((spellings) => spellings.some((test) => test(text)));
  };
}

function isA({ sheet, row }: Entry, category: Category): boolean {
  const stated = sheet.statedKinds(row);
  if (stated?.includes(category)) return true;
  // Reading a name is the slow part, and it can only narrow a stated kind.
  if (stated && !stated.some(({ id }) => id === category.within)) return false;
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
