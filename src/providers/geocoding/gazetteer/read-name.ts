import { metresBetween } from "../../../runtime/values/place.ts";
import { isJapanese, nameKey } from "../name-key.ts";
import type { Kind } from "./format.ts";
import { type Entry, type Gazetteer, isInside } from "./gazetteer.ts";

/** What a text may mean. With `townOnly`, it is a street address of which only the town is known. */
export interface Reading {
  readonly entries: readonly Entry[];
  readonly townOnly?: boolean;
  /** What follows the town in a Japanese address. */
  readonly street?: string;
}

export type Towns = Pick<Gazetteer, "find">;

/** Towns have no outline here, so a place this near a town's centre counts as in it. */
const TOWN_RADIUS_M = 30_000;
const LONGEST_JAPANESE_NAME = 16;
const LONGEST_AREA_WORDS = 4;
const KIND_WORDS: readonly [RegExp, Kind][] = [
  [/^(?:state|province)of|(?:prefecture|province|state|region|州|省)$/, "region"],
  [/^(?:city|town)of|(?:city|town|village|ward|市)$/, "town"],
];

export function isSettlement({ kind }: Entry): boolean {
  return kind === "town" || kind === "ward" || kind === "district";
}

export function liesIn(entry: Entry, area: Entry): boolean {
  return isInside(entry, area) || (isSettlement(area) && metresBetween(entry, area) <= TOWN_RADIUS_M);
}

/** Reads `Sendai`, `Paris, Texas`, `Paris TX`, `福井県池田町` and street addresses. An unknown landmark has no reading. */
export function readName(gazetteer: Towns, name: string): Reading {
  const text = name.normalize("NFKC").trim();
  // "Ind." is Indiana, while "IND" is India.
  const isShortened = /^[A-Z](?:\.[A-Z])?[a-z]+\.$/.test(text);
  const whole = isShortened
    ? named(gazetteer, text, true).filter(({ kind }) => kind === "region")
    : named(gazetteer, text, /^[A-Z]{2}[A-Z\d.-]*$|^(?:[A-Z]\.){2}$/.test(text));
  if (whole.length > 0) return { entries: whole };
  const largestFirst = isJapanese(text) ? readLargestFirst(gazetteer, withoutPostcode(text)) : undefined;
  return largestFirst ?? readSmallestFirst(gazetteer, text);
}

function named(gazetteer: Towns, text: string, codes: boolean): Entry[] {
  const key = nameKey(text);
  const exact = gazetteer.find(key, { codes });
  const [words, kind] = KIND_WORDS.find(([pattern]) => pattern.test(key)) ?? [];
  if (!words) return exact;
  const ofKind = gazetteer.find(key.replace(words, "")).filter((entry) => entry.kind === kind);
  return exact.length > 0 ? exact : ofKind;
}

function withoutPostcode(text: string): string {
  return nameKey(text.replace(/(?<!\d)\d{3}[-‐−ー]\d{4}(?!\d)|〒\s*\d{7}/, ""));
}

/** The Japanese order: each name lies inside the one before, and a street address may follow the municipality. */
function readLargestFirst(gazetteer: Towns, key: string, areas?: readonly Entry[]): Reading | undefined {
  let address: Reading | undefined;
  for (let length = Math.min(key.length, LONGEST_JAPANESE_NAME); length >= 2; length--) {
    const [head, rest] = [key.slice(0, length), key.slice(length)];
    const entries = named(gazetteer, head, false).filter(
      (entry) => !areas || areas.some((area) => isInside(entry, area) && entry.id !== area.id),
    );
    if (entries.length === 0) continue;
    if (rest === "") return { entries };
    const deeper = readLargestFirst(gazetteer, rest.replace(/^の/, ""), entries);
    if (deeper) return deeper;
    // 仙台市博物館 is a landmark; 仙台市青葉区中央 and 宮城県名取市増田 are addresses.
    const isAddress = /\d|丁目|番地|大字|町$/.test(rest) || areas !== undefined || /市.+区$/.test(head);
    const towns = entries.filter(isSettlement);
    if (isAddress && /[市区町村]$/.test(head) && towns.length > 0)
      address ??= { entries: towns, townOnly: true, street: rest };
  }
  return address;
}

/** The Western order: each name lies inside the ones after it, and a street address may come first. */
function readSmallestFirst(gazetteer: Towns, text: string): Reading {
  const parts = text.split(/[,、()\n]/).filter((part) => nameKey(part) !== "");
  let areas: Entry[] | undefined;
  let street = "";
  for (const part of parts.toReversed()) {
    // Postcodes share a part with the town or the state: "75007 Paris", "TX 75460".
    const words = part.split(/\s+/).filter((word) => word !== "" && !/\d/.test(word));
    const outer = areas;
    const named = readWords(gazetteer, words, parts.length > 1);
    // CA is California and Canada, but only one of them has such a ZIP code.
    const states = /\b[A-Z]{2}\s+\d{5}(?:-\d{4})?\s*$/.test(part) ? named.filter(isAmericanState) : [];
    const found = (states.length > 0 ? states : named).filter(
      (entry) => !outer || outer.some((area) => liesIn(entry, area)),
    );
    // "5 Oxford" at the head of an address is a street, and "Shibuya 109" a building.
    const isStreet = part === parts[0] && /\d/.test(part) && (outer?.some(isSettlement) || parts.length === 1);
    if (found.length > 0 && !isStreet) [areas, street] = [found, ""];
    else if (outer) street += part;
    else if (words.length > 0) return { entries: [] };
  }
  if (street === "") return { entries: areas ?? [] };
  return { entries: /\d/.test(street) ? (areas ?? []).filter(isSettlement) : [], townOnly: true };
}

function isAmericanState({ code }: Entry): boolean {
  return code?.startsWith("US-") === true;
}

/** A name alone, or followed by its area with no comma. */
function readWords(gazetteer: Towns, words: readonly string[], codes: boolean): Entry[] {
  const whole = named(gazetteer, words.join(" "), codes);
  if (whole.length > 0) return whole;
  for (let split = Math.max(1, words.length - LONGEST_AREA_WORDS); split < words.length; split++) {
    const areas = named(gazetteer, words.slice(split).join(" "), true).filter((area) => !isSettlement(area));
    const inside = named(gazetteer, words.slice(0, split).join(" "), false).filter((entry) =>
      areas.some((area) => isInside(entry, area)),
    );
    if (inside.length > 0) return inside;
  }
  return [];
}
