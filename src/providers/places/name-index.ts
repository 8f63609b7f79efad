import { foldName, foldWords } from "../../text/fold.ts";
import { categoriesNamed, categoryCalled, isKindOf } from "./categories.ts";
import type { Entry } from "./place-sheet.ts";

/** How well a key names a row, best first. A `borrowed` name is likelier to mean a town or a sight elsewhere. */
const FITS = ["own", "alias", "borrowed"] as const;
type Fit = (typeof FITS)[number];

const SHORTEST_ENDING = 3;
/** One short word, as the names of towns are. */
const TOWN_LIKE = /^(?:[a-z]+|\p{Script=Han}{1,3}|\p{Script=Katakana}{1,4})$/u;
/** `伏見稲荷大社` is called `伏見稲荷`. */
const SHRINE_ENDING = /^(.{3,})(?:大社|神社|taisha|shrine)$/;
const BUSINESSES = new Set(["restaurant", "cafe", "bar", "pub", "hotel", "clothes shop", "hairdresser", "gift shop"]);

/** Finds the rows that a name stands for, as opposed to those whose names merely contain it. */
export class NameIndex {
  readonly #byKey = new Map<string, { entry: Entry; fit: Fit }[]>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) {
      for (const [key, fit] of keysOf(entry)) {
        const named = this.#byKey.get(key);
        if (named) named.push({ entry, fit });
        else if (key !== "") this.#byKey.set(key, [{ entry, fit }]);
      }
    }
  }

  /** Rows called this; rows that borrow the name only on request. */
  called(name: string, options: { borrowed: boolean }): Entry[] {
    const named = this.#byKey.get(keyOf(name)) ?? [];
    const best = FITS.find((fit) => named.some((match) => match.fit === fit));
    if (best === "borrowed" && !options.borrowed) return [];
    return [...new Set(named.filter(({ fit }) => fit === best).map(({ entry }) => entry))];
  }

  /** Sights whose full name ends with this one, as `元離宮二条城` does with `二条城`. */
  sightsEndingWith(name: string): Entry[] {
    const key = keyOf(name);
    const kind = categoriesNamed(name).find((category) => isKindOf(category, "sight"));
    if (!kind || key.length < SHORTEST_ENDING || categoryCalled(name)) return [];
    const found = new Set<Entry>();
    for (const [own, named] of this.#byKey) {
      if (!own.endsWith(key)) continue;
      for (const { entry } of named) if (entry.sheet.kindsOf(entry.row).includes(kind)) found.add(entry);
    }
    return [...found];
  }
}

function keyOf(name: string): string {
  return foldWords(name)
    .replace(/^the |^jr ?(?=.+(?:駅| station)$)/, "")
    .replace(/ (?:station|sta|eki)$/, "駅")
    .replace(/ bus stop$|停留所$/, "バス停")
    .replace(/(?<=ji|dera|in|do|taisha|jinja|gu) (?:temple|shrine)$/, "")
    .replace(/ jo(?: castle)?$/, " castle")
    .replace(/ (?:jinja|jingu)$/, " shrine")
    .replace(/dera$/, "temple")
    .replaceAll(" ", "");
}

function* keysOf({ sheet, row }: Entry): Generator<readonly [string, Fit]> {
  const kinds = sheet.statedKinds(row)?.map(({ id }) => id) ?? [];
  const suffix = kinds.includes("station") ? "駅" : kinds.includes("bus stop") ? "バス停" : undefined;
  const labels = sheet.labelsOf(row);
  const isStranger = sheet.isOsm && kinds.some((id) => BUSINESSES.has(id)) && labels.length === 0;
  const nicknames = sheet.nicknamesOf(row);
  for (const [at, name] of sheet.namesOf(row).entries()) {
    const own = at > 0 && nicknames.includes(name) ? "alias" : "own";
    const [outside = "", inside] = name.split(/[()（）]/, 2);
    const key = keyOf(outside);
    if (suffix) {
      // A stop is named after its town or its sight, unless it says "in front of" or "the way to".
      const isOwn = key.endsWith(suffix) || /(?:前|道|mae|michi)$/.test(key);
      yield [key, !isOwn ? "borrowed" : suffix === "駅" ? own : "alias"];
      if (!key.endsWith(suffix)) yield [key + suffix, own];
      if (inside !== undefined) yield [keyOf(name), "alias"];
      continue;
    }
    const isTownLike = isStranger && TOWN_LIKE.test(foldWords(outside));
    yield [key, isTownLike ? "borrowed" : inside === undefined ? own : "alias"];
    const short = SHRINE_ENDING.exec(key)?.[1];
    if (short) yield [short, "borrowed"];
    for (const label of labels) yield [key + foldName(label), "alias"];
    if (inside === undefined) continue;
    yield [keyOf(name), own];
    // Brackets hold a sight's other name, but also a shop's town.
    const isSight = (text: string): boolean => categoriesNamed(text).some((kind) => isKindOf(kind, "sight"));
    yield [keyOf(inside), isSight(inside) && (kinds.length === 0 || kinds.includes("sight")) ? "alias" : "borrowed"];
  }
  // An address without a number is only an area.
  const address = foldName(sheet.addressOf(row));
  if (/\d/.test(address)) yield [address, "alias"];
}
