import { foldName, foldWords } from "../../text/fold.ts";
import { coresOf } from "../geocoding/kind-words.ts";
import { isJapanese } from "../geocoding/name-key.ts";
import { mistyped, readingKey, resembling, romanised, spellingKey } from "../geocoding/spelling.ts";
import { categoriesNamed, categoryCalled, isKindOf } from "./categories.ts";
import type { Entry } from "./place-sheet.ts";

/** How well a key names a row, best first. A `short` or `borrowed` name is likelier to mean a town or a sight elsewhere. */
const FITS = ["own", "alias", "short", "borrowed"] as const;
type Fit = (typeof FITS)[number];

type Filed = Map<string, { entry: Entry; fit: Fit }[]>;
type Keys = Generator<readonly [string, Fit]>;

const NEAR_MATCHES = 5;
const SHORTEST_ENDING = 3;
/** One short word, as the names of towns are. */
const TOWN_LIKE = /^(?:[a-z]+|\p{Script=Han}{1,3}|\p{Script=Katakana}{1,4})$/u;
/** `伏見稲荷大社` is called `伏見稲荷`. */
const SHRINE_ENDING = /^(.{3,})(?:大社|神社|taisha|shrine)$/;
const BUSINESSES = new Set(["restaurant", "cafe", "bar", "pub", "hotel", "clothes shop", "hairdresser", "gift shop"]);

/** Finds the rows that a name stands for, as opposed to those whose names merely contain it. */
export class NameIndex {
  readonly #entries: readonly Entry[];
  readonly #byKey: Filed;
  /** Romanising every name is slow, so it waits for a name that is not found as spelled. */
  #bySound: Filed | undefined;

  constructor(entries: readonly Entry[]) {
    this.#entries = entries;
    this.#byKey = filed(entries, keysOf);
  }

  /** Rows called this, by spelling or by sound; rows that borrow the name only on request. */
  called(name: string, options: { borrowed: boolean }): Entry[] {
    const spelled = this.#byKey.get(keyOf(name)) ?? [];
    const isSure = spelled.some(({ fit }) => fit === "own" || fit === "alias");
    const named = isSure ? spelled : [...spelled, ...soundsOf(name).flatMap((key) => this.#sounds().get(key) ?? [])];
    const best = FITS.find((fit) => named.some((match) => match.fit === fit));
    if ((best === "short" || best === "borrowed") && !options.borrowed) return [];
    return [...new Set(named.filter(({ fit }) => fit === best).map(({ entry }) => entry))];
  }

  /** Rows whose name differs from this one by a slip or two. */
  mistyped(name: string): Entry[] {
    return this.#alike(name, mistyped);
  }

  /** Rows whose names look like this one, the likest first. */
  resembling(name: string): Entry[] {
    return this.#alike(name, (key, known) => resembling(key, known, NEAR_MATCHES));
  }

  #alike(name: string, among: (key: string, known: Iterable<string>) => string[]): Entry[] {
    const sound = readingKey(name);
    const matches = [
      ...among(keyOf(name), this.#byKey.keys()).flatMap((key) => this.#byKey.get(key) ?? []),
      ...(sound ? among(sound, this.#sounds().keys()).flatMap((key) => this.#sounds().get(key) ?? []) : []),
    ];
    return [...new Set(matches.filter(({ fit }) => fit !== "borrowed").map(({ entry }) => entry))];
  }

  #sounds(): Filed {
    this.#bySound ??= filed(this.#entries, soundKeysOf);
    return this.#bySound;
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

function filed(entries: readonly Entry[], keys: (entry: Entry) => Keys): Filed {
  const byKey: Filed = new Map();
  for (const entry of entries) {
    for (const [key, fit] of keys(entry)) {
      const named = byKey.get(key);
      if (named) named.push({ entry, fit });
      else if (key !== "") byKey.set(key, [{ entry, fit }]);
    }
  }
  return byKey;
}

/** A name's sound, and its sound without the word for its type: Yasaka Shrine and ヤサカジンジャ share the second. */
function soundsOf(name: string): string[] {
  const latin = romanised(name);
  if (!latin) return [];
  const cores = coresOf(latin).map(({ text, type }) => [readingKey(text), type]);
  return [
    readingKey(latin) ?? "",
    ...cores.map(([core, type]) => `${core} ${type}`),
    ...cores.flatMap(([core, type]) => (type === "temple" && /(?:ji|in|do)$/.test(core ?? "") && core) || []),
  ];
}

/** The sounds of the names that are Japanese: those in kana, and romanised ones beside a Japanese name. */
function* soundKeysOf({ sheet, row }: Entry): Keys {
  const names = sheet.namesOf(row);
  if (!names.some(isJapanese)) return;
  const kinds = sheet.statedKinds(row)?.map(({ id }) => id) ?? [];
  const isStop = kinds.includes("station") || kinds.includes("bus stop");
  const isStranger = sheet.isOsm && kinds.some((id) => BUSINESSES.has(id));
  for (const name of names) {
    const [outside = "", inside = ""] = name.split(/[()（）]/, 2);
    const isBorrowed = isStop || (isStranger && TOWN_LIKE.test(foldWords(outside)));
    for (const key of soundsOf(outside)) yield [key, isBorrowed ? "borrowed" : "alias"];
    if (kinds.includes("station"))
      yield [`${readingKey(outside.replace(/ station$|えき$|エキ$/i, ""))} station`, "alias"];
    const isOtherName = !isStop && isSight(names[0]?.split(/[()（）]/, 2)[1] ?? "");
    for (const key of soundsOf(inside)) yield [key, isOtherName ? "alias" : "borrowed"];
  }
}

function isSight(text: string): boolean {
  return categoriesNamed(text).some((kind) => isKindOf(kind, "sight"));
}

function keyOf(name: string): string {
  const words = foldWords(name)
    .replace(/^the |^jr ?(?=.+(?:駅| station)$)/, "")
    .replace(/ (?:station|sta|eki)$/, "駅")
    .replace(/ bus stop$|停留所$/, "バス停")
    .replace(/(?<=ji|dera|in|do|taisha|jinja|gu) (?:temple|shrine)$/, "")
    .replace(/ jo(?: castle)?$/, " castle")
    .replace(/ (?:jinja|jingu)$/, " shrine")
    .replace(/dera$/, "temple");
  return /\p{Script=Han}/u.test(words) ? spellingKey(words) : words.replaceAll(" ", "");
}

function* keysOf({ sheet, row }: Entry): Keys {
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
    if (short) yield [short, "short"];
    for (const label of labels) yield [keyOf(key + foldName(label)), "alias"];
    if (inside === undefined) continue;
    yield [keyOf(name), own];
    // Brackets hold a sight's other name, but also a shop's town.
    yield [keyOf(inside), isSight(inside) && (kinds.length === 0 || kinds.includes("sight")) ? "alias" : "borrowed"];
  }
  // An address without a number is only an area.
  const address = keyOf(sheet.addressOf(row));
  if (/\d/.test(address)) yield [address, "alias"];
}
