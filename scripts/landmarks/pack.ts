import { BlockFile } from "../../src/providers/block-file.ts";
import { ID_RADIX, PROMINENCE_UNIT } from "../../src/providers/geocoding/gazetteer/format.ts";
import { type Entry, isInJapan } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import { coresOf } from "../../src/providers/geocoding/kind-words.ts";
import {
  CREDITS,
  DEGREE,
  type Directory,
  PLACES_A_BLOCK,
  ROUGH,
  WELL_KNOWN,
} from "../../src/providers/geocoding/landmarks/format.ts";
import { isJapanese } from "../../src/providers/geocoding/name-key.ts";
import { readingKey, romanised, spellingKey } from "../../src/providers/geocoding/spelling.ts";
import type { Cluster } from "./clusters.ts";
import type { Row } from "./row.ts";

export interface Landmark {
  readonly rows: Cluster;
  readonly parent: Entry | undefined;
  /** Its id in the open file. */
  readonly twin?: number;
}

const KEYS_A_BLOCK = 1024;
/** A town is worth correcting a typo for from about 100,000 people. */
const WELL_KNOWN_TOWN = 5;
const VAGUE_TYPES = ["sight", "nature"];

const text = (number: number | undefined): string =>
  number === undefined ? "" : Math.round(number).toString(ID_RADIX);

function summarise({ rows, parent }: Landmark) {
  const listedFirst = rows.toSorted((a, b) => Number(b.isListed ?? false) - Number(a.isListed ?? false));
  const stated = listedFirst.find(({ type }) => !VAGUE_TYPES.includes(type)) ?? rows[0];
  const type = rows[0].type === "town" ? "town" : stated.type;
  const prominence = Math.max(...rows.map((row) => row.prominence), type === "town" ? (parent?.prominence ?? 0) : 0);
  return { type, prominence, names: listedFirst.flatMap(({ names }) => names) } satisfies Partial<Row>;
}

function lineOf(landmark: Landmark): string {
  const { rows, parent, twin } = landmark;
  const { type, prominence, names } = summarise(landmark);
  const credits = Object.keys(CREDITS).reduce(
    (bits, name, bit) => bits | (Number(rows.some(({ source }) => source === name)) << bit),
    0,
  );
  const common = [text(prominence * PROMINENCE_UNIT), text(parent?.id), text(credits)];
  if (type === "town") return ["", "", type, "", "", ...common].join("\t");
  // The official gazetteer of Japan gives only minutes of arc.
  const at = rows.find((row) => !row.isListed && row.source !== "gsi") ?? rows[0];
  const shown = [names.find((name) => !isJapanese(name)), names.find(isJapanese)];
  const point = [text(at.lat * DEGREE), text(at.lng * DEGREE)];
  return [...shown, type, ...point, ...common, at.isListed ? ROUGH : "", text(twin)].join("\t").trimEnd();
}

/** Each key of a place, with the mark of the best sort of name that gives it. */
function keysOf(landmark: Landmark): Map<string, string> {
  const { type, names } = summarise(landmark);
  const hasReadings = landmark.parent !== undefined && isInJapan(landmark.parent);
  const own = [...names, ...landmark.rows.flatMap(({ hidden = [] }) => hidden)];
  const cores = [...new Set(own.flatMap((name) => [name, (hasReadings && romanised(name)) || name]))]
    .flatMap(coresOf)
    .filter((core) => core.type === type && type !== "district");
  const keys = new Map<string, string>();
  const file = (mark: string, spellings: readonly string[]): void => {
    for (const key of spellings.flatMap((name) => [spellingKey(name), hasReadings && readingKey(name)]))
      if (key && !keys.has(key)) keys.set(key, mark);
  };
  file("=", own);
  file(
    "-",
    cores.map((core) => core.text),
  );
  file(
    "~",
    landmark.rows.flatMap(({ guesses = [] }) => guesses),
  );
  return keys;
}

function inBlocks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** A landmark file, in which each place's id is its position in the list. */
export function pack(landmarks: readonly Landmark[], gazetteerLines: number): Buffer {
  const postings = new Map<string, string>();
  const wellKnown = new Set<string>();
  for (const [id, landmark] of landmarks.entries()) {
    const { type, prominence } = summarise(landmark);
    for (const [key, mark] of keysOf(landmark)) {
      postings.set(key, `${postings.get(key) ?? key}\t${mark}${text(id)}`);
      const least = type === "town" ? WELL_KNOWN_TOWN : WELL_KNOWN + (mark === "=" ? 0 : 1);
      if (prominence >= least) wellKnown.add(key);
    }
  }
  const index = inBlocks([...postings.keys()].sort(), KEYS_A_BLOCK);
  const directory: Directory = { firstKeys: index.map(([first = ""]) => first), gazetteerLines };
  return BlockFile.pack(directory, [
    [...wellKnown].sort(),
    ...index.map((keys) => keys.map((key) => postings.get(key) ?? "")),
    ...inBlocks(landmarks.map(lineOf), PLACES_A_BLOCK),
  ]);
}
