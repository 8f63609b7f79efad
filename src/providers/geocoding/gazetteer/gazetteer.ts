import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { brotliDecompress } from "node:zlib";
import { once } from "../../../runtime/once.ts";
import type { Attribution } from "../../../runtime/steps/context.ts";
import { type LatLng, metresBetween } from "../../../runtime/values/place.ts";
import type { PlaceType } from "../kind-words.ts";
import { nameKey } from "../name-key.ts";
import {
  DEGREE,
  GAZETTEER_FILE,
  ID_RADIX,
  KINDS,
  type Kind,
  PROMINENCE_UNIT,
  SPELLINGS,
  type Spelling,
} from "./format.ts";

export interface Entry extends LatLng {
  readonly id: number;
  readonly name: string;
  readonly kind: Kind;
  readonly parent: Entry | undefined;
  /** The logarithm of the population, raised for capitals and lowered for a lesser spelling. */
  readonly prominence: number;
  readonly ja: string | undefined;
  readonly code: string | undefined;
  /** It was found by a foreign or former name, or a nickname. */
  readonly byVariant?: boolean;
  /** Set on a place from the landmark files. With `isRough`, its point is only its neighbourhood's. */
  readonly landmark?: { readonly type: PlaceType; readonly isRough: boolean };
  /** Its sources besides the gazetteer's. */
  readonly credits?: readonly Attribution[];
}

const NEWLINE = 10;
const TAB = 9;
const MINUS = 45;
const ZERO = 48;
const METRES_A_DEGREE = 111_000;
const PENALTY: Readonly<Record<Spelling, number>> = { name: 0, variant: 1, code: 2 };

/** An entry and the areas around it, smallest first. */
export function lineage(entry: Entry | undefined): Entry[] {
  return entry ? [entry, ...lineage(entry.parent)] : [];
}

export function isInside(entry: Entry, area: Entry): boolean {
  return lineage(entry).some(({ id }) => id === area.id);
}

export function isNature({ landmark }: Entry): boolean {
  return /^(?:mountain|lake|island|gorge|waterfall|cape|nature|expanse)$/.test(landmark?.type ?? "");
}

export function isInJapan(entry: Entry): boolean {
  return lineage(entry).some(({ code }) => code === "JP");
}

/** The packed file, read in place. */
export class Gazetteer {
  readonly #bytes: Buffer;
  /** Where each line starts, and then where the last one ends. */
  readonly #starts: number[] = [0];
  /** Towns by whole degree of latitude, gathered for the first reverse lookup. */
  #bands: Map<number, { id: number; lat: number; lng: number }[]> | undefined;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) this.#starts.push(at + 1);
  }

  /** The number of lines, of which each place's id is one. */
  get size(): number {
    return this.#starts.length - 1;
  }

  /** Whether a line is a place's, as opposed to an alias's. */
  isPlace(id: number): boolean {
    return (this.#fields(id)[1] ?? "") in KINDS;
  }

  /** The places whose name has this `nameKey`, most prominent first. Codes such as `TX` count only when asked for. */
  find(key: string, { codes = false } = {}): Entry[] {
    const count = this.size;
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#keyAt(middle) < key) low = middle + 1;
      else high = middle;
    }
    const found: Entry[] = [];
    for (let id = low; id < count && this.#keyAt(id) === key; id++) {
      const [, mark, target = ""] = this.#fields(id);
      const spelling: Spelling | undefined = SPELLINGS[mark as keyof typeof SPELLINGS];
      if (spelling === "code" && !codes) continue;
      const entry = this.entry(spelling ? Number.parseInt(target, ID_RADIX) : id);
      const prominence = entry.prominence - PENALTY[spelling ?? "name"];
      found.push({ ...entry, prominence, byVariant: spelling === "variant" });
    }
    return found.sort((a, b) => b.prominence - a.prominence);
  }

  /** The town whose centre is nearest. A ward's centre stands for its city. */
  nearestTown(point: LatLng, withinMetres: number): Entry | undefined {
    this.#bands ??= this.#gatherTowns();
    const reach = withinMetres / METRES_A_DEGREE;
    let nearest: number | undefined;
    let least = withinMetres;
    for (let band = Math.floor(point.lat - reach); band <= point.lat + reach; band++) {
      for (const town of this.#bands.get(band) ?? []) {
        if (Math.abs(town.lat - point.lat) * METRES_A_DEGREE > least) continue;
        const metres = metresBetween(point, town);
        if (metres < least) [nearest, least] = [town.id, metres];
      }
    }
    return nearest === undefined ? undefined : lineage(this.entry(nearest)).find(({ kind }) => kind === "town");
  }

  #gatherTowns(): Map<number, { id: number; lat: number; lng: number }[]> {
    const bands = new Map<number, { id: number; lat: number; lng: number }[]>();
    for (let id = 0; id < this.size; id++) {
      // Read from the bytes: decoding every line would hold up the first question that has a location.
      const kindAt = this.#nextField(this.#starts[id] ?? 0);
      const kind = KINDS[String.fromCharCode(this.#bytes[kindAt] ?? 0) as keyof typeof KINDS];
      if (kind !== "town" && kind !== "ward") continue;
      const latAt = this.#nextField(this.#nextField(kindAt));
      const town = { id, lat: this.#integerAt(latAt) / DEGREE, lng: this.#integerAt(this.#nextField(latAt)) / DEGREE };
      const band = bands.get(Math.floor(town.lat));
      if (band) band.push(town);
      else bands.set(Math.floor(town.lat), [town]);
    }
    return bands;
  }

  #nextField(from: number): number {
    let at = from;
    while (at < this.#bytes.length && this.#bytes[at] !== TAB) at++;
    return at + 1;
  }

  #integerAt(from: number): number {
    const isNegative = this.#bytes[from] === MINUS;
    let value = 0;
    for (let at = isNegative ? from + 1 : from; (this.#bytes[at] ?? 0) >= ZERO; at++) {
      value = 10 * value + (this.#bytes[at] ?? 0) - ZERO;
    }
    return isNegative ? -value : value;
  }

  #keyAt(id: number): string {
    const start = this.#starts[id];
    return nameKey(this.#bytes.toString("utf8", start, this.#bytes.indexOf(TAB, start)));
  }

  #fields(id: number): string[] {
    return this.#bytes.toString("utf8", this.#starts[id], (this.#starts[id + 1] ?? 0) - 1).split("\t");
  }

  entry(id: number): Entry {
    const [name = "", kind, parent, lat, lng, prominence, ja, code] = this.#fields(id);
    return {
      id,
      name,
      kind: KINDS[kind as keyof typeof KINDS],
      parent: parent ? this.entry(Number.parseInt(parent, ID_RADIX)) : undefined,
      lat: Number(lat) / DEGREE,
      lng: Number(lng) / DEGREE,
      prominence: Number(prominence) / PROMINENCE_UNIT,
      ja: ja || undefined,
      code,
    };
  }
}

/** The data never changes, so every engine shares one copy. */
export const loadGazetteer: () => Promise<Gazetteer> = once(async () => {
  const packed = await readFile(createRequire(import.meta.url).resolve(`#data/${GAZETTEER_FILE}`));
  return new Gazetteer(await promisify(brotliDecompress)(packed, { chunkSize: 2 ** 23 }));
});
