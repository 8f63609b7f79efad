import { once } from "../../../runtime/once.ts";
import { BlockFile } from "../../block-file.ts";
import { ID_RADIX, PROMINENCE_UNIT } from "../gazetteer/format.ts";
import { type Entry, type Gazetteer, isInJapan, loadGazetteer } from "../gazetteer/gazetteer.ts";
import { coresOf, type PlaceType } from "../kind-words.ts";
import { readingKey, romanised, spellingKey } from "../spelling.ts";
import {
  CREDITS,
  DEGREE,
  type Directory,
  MARKS,
  type Mark,
  OPEN_FILE,
  PLACES_A_BLOCK,
  ROUGH,
  SHARE_ALIKE_FILE,
} from "./format.ts";

/** A place, and by which sort of name it was found. */
export interface Hit extends Entry {
  readonly mark: Mark;
  /** It was asked for with another word for its type, or with that word elsewhere. */
  readonly isReworded?: boolean;
}

/** Keeps the ids of each file's places apart from the other's, and from the gazetteer's. */
const IDS_A_FILE = 10_000_000;
/** People call these by each other's words. */
const ALIKE: readonly (readonly PlaceType[])[] = [
  ["temple", "shrine", "ruins"],
  ["temple", "church"],
  ["castle", "ruins", "museum", "park"],
  ["mountain", "island", "gorge", "park", "expanse"],
  ["lake", "expanse"],
];

/** The landmark files, read a block at a time. */
export class Landmarks {
  readonly gazetteer: Gazetteer;
  readonly #files: readonly BlockFile<Directory>[];

  constructor(gazetteer: Gazetteer, files: readonly BlockFile<Directory>[]) {
    if (files.some(({ directory }) => directory.gazetteerLines !== gazetteer.size))
      throw new Error("The landmark files were built for another gazetteer. Run scripts/build-landmarks.ts.");
    this.gazetteer = gazetteer;
    this.#files = files;
  }

  /** As the gazetteer's, and also a Japanese municipality in a variant spelling, as 塩釜市 for 塩竈市. */
  find(key: string, options?: { codes?: boolean }): Entry[] {
    const exact = this.gazetteer.find(key, options);
    if (exact.length > 0 || !/[市区町村]$/.test(key)) return exact;
    return this.filedUnder(spellingKey(key)).filter(({ landmark }) => !landmark);
  }

  /** The places of this name, by its spelling or its sound, or else with another word for its type. */
  named(name: string): Hit[] {
    const whole = this.#sought(name);
    if (whole.some(({ mark }) => mark === "name")) return distinct(whole);
    const cores = [...new Set([name, romanised(name) ?? name])].flatMap(coresOf);
    const typed = cores.flatMap(({ text, type }) =>
      this.#sought(text)
        .filter((hit) => isOfType(hit, type))
        .map((hit): Hit => ({ ...hit, mark: hit.mark === "guess" ? "guess" : "name", isReworded: true })),
    );
    return distinct([...typed, ...whole]);
  }

  filedUnder(key: string): Hit[] {
    const hits = this.#files.flatMap((file, at) => {
      const block = file.directory.firstKeys.findLastIndex((first) => first <= key);
      const start = `${key}\t`;
      const line = block < 0 ? undefined : file.lines(1 + block).find((text) => text.startsWith(start));
      return (line?.split("\t").slice(1) ?? []).map((posting) => ({
        ...this.#place(file, at, Number.parseInt(posting.slice(1), ID_RADIX)),
        mark: MARKS[posting[0] as keyof typeof MARKS],
      }));
    });
    return distinct(hits);
  }

  *wellKnownKeys(): Generator<string> {
    for (const file of this.#files) yield* file.lines(0);
  }

  #sought(name: string): Hit[] {
    const [spelling, reading] = [spellingKey(name), readingKey(name)];
    const spelled = this.filedUnder(spelling);
    // パリ is spelled in kana, and is not sought as the sound "pari".
    const isForeign = /^[\p{Script=Katakana}ー・]+$/u.test(name) && spelled.length > 0;
    if (!reading || reading === spelling || isForeign) return spelled;
    return [...spelled, ...this.filedUnder(reading).filter(isInJapan)];
  }

  #place(file: BlockFile<Directory>, at: number, id: number): Entry {
    const block = 1 + file.directory.firstKeys.length + Math.floor(id / PLACES_A_BLOCK);
    const fields = file.lines(block)[id % PLACES_A_BLOCK]?.split("\t") ?? [];
    const [name, ja, type, lat, lng, fame, parentId, bits, flags, twin] = fields;
    const number = (text = ""): number => Number.parseInt(text, ID_RADIX);
    const parent = parentId ? this.gazetteer.entry(number(parentId)) : undefined;
    const prominence = number(fame) / PROMINENCE_UNIT;
    const credits = Object.values(CREDITS).filter((_, bit) => number(bits) & (1 << bit));
    if (type === "town" && parent) return { ...parent, prominence: Math.max(prominence, parent.prominence), credits };
    return {
      id: twin ? IDS_A_FILE + number(twin) : (at + 1) * IDS_A_FILE + id,
      name: name || (ja ?? ""),
      ja: ja || undefined,
      kind: "district",
      parent,
      lat: number(lat) / DEGREE,
      lng: number(lng) / DEGREE,
      prominence,
      code: undefined,
      credits,
      landmark: { type: type as PlaceType, isRough: flags === ROUGH },
    };
  }
}

function isOfType({ landmark, mark }: Hit, type: PlaceType): boolean {
  const own = landmark?.type;
  if (own === type) return true;
  if (type === "station" || type === "airport" || own === "station" || own === "airport") return false;
  // An island or a spa is often listed as the town or the district on it.
  if (own === undefined || own === "district") return ["island", "spa", "district"].includes(type) && mark === "name";
  if (own === "sight" || own === "nature") return mark !== "core";
  return ALIKE.some((types) => types.includes(own) && types.includes(type));
}

/** One hit for each place, with its best mark. The later file's row knows more than its twin. */
function distinct(hits: readonly Hit[]): Hit[] {
  const byId = new Map<number, Hit>();
  for (const hit of hits) {
    const earlier = byId.get(hit.id);
    const fuller = earlier && (earlier.credits?.length ?? 0) > (hit.credits?.length ?? 0) ? earlier : hit;
    byId.set(hit.id, { ...fuller, mark: earlier?.mark === "name" ? "name" : hit.mark });
  }
  return [...byId.values()];
}

/** The share-alike file may be deleted by those who cannot accept its licence. */
function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "MODULE_NOT_FOUND" && error.code !== "ENOENT") throw error;
}

export const loadLandmarks: () => Promise<Landmarks> = once(async () => {
  const [gazetteer, open, shareAlike] = await Promise.all([
    loadGazetteer(),
    BlockFile.open<Directory>(OPEN_FILE),
    BlockFile.open<Directory>(SHARE_ALIKE_FILE).catch(unlessMissing),
  ]);
  return new Landmarks(gazetteer, shareAlike ? [open, shareAlike] : [open]);
});
