import { foldCase, foldWords } from "../../text/fold.ts";
import type { Tags } from "./osm/pbf.ts";

/** A house, a stretch of a street, or a district, as a region keeps it. */
export interface Address {
  /** The street's or district's folded name. */
  readonly key: string;
  /** A house's number, folded. In Japan it starts with the chōme and the block: `2-24-1`. */
  readonly number?: string;
  readonly precision: "exact" | "street" | "district";
  readonly name: string;
  /** The name with its postcode and town, where the map has them. */
  readonly address: string;
  readonly lat: number;
  readonly lng: number;
}

/** One way to read what was typed. `area` is the text that was left over, which should name the town. */
export interface Reading {
  readonly key: string;
  readonly number?: string;
  readonly area?: string;
}

const GROUPS = 1024;
const ABBREVIATIONS = new Map(
  Object.entries({
    street: "st",
    saint: "st",
    sainte: "ste",
    road: "rd",
    avenue: "av",
    ave: "av",
    avenida: "av",
    boulevard: "bd",
    blvd: "bd",
    drive: "dr",
    lane: "ln",
    place: "pl",
    square: "sq",
    north: "n",
    south: "s",
    east: "e",
    west: "w",
    rua: "r",
    rue: "r",
  }),
);
const KANJI_DIGITS = "一二三四五六七八九";
const HOUSE_NUMBER = String.raw`\d+(?:[-/]\d+)*(?: ?(?:bis|ter|[a-z])\b)?`;
/** `12 Rue Grimaldi` and `12 R Grimaldi`, whose R is not the number's letter; then `Unioninkatu 12 B`. */
const NUMBERED = [
  new RegExp(`^(?<number>${HOUSE_NUMBER})[ ,]+(?<street>[^,]+)(?:,(?<area>.*))?$`),
  /^(?<number>\d+)[ ,]+(?<street>[^,]+)(?:,(?<area>.*))?$/,
  new RegExp(`^(?<street>[^,]+?)[ ,]+(?<number>${HOUSE_NUMBER})(?:[ ,](?<area>.*))?$`),
];

function streetKey(name: string): string {
  const words = foldWords(name.replace(/ß/g, "ss")).split(" ");
  return words.map((word) => ABBREVIATIONS.get(word) ?? word.replace(/strasse$/, "str")).join("");
}

/** The group of blocks that holds every address with this key. */
export function groupOf(key: string): string {
  let hash = 0;
  for (const character of key) hash = (hash * 31 + character.charCodeAt(0)) % 1_000_003;
  return `address/${hash % GROUPS}`;
}

const numberKey = (number: string): string => foldCase(number).replaceAll(" ", "");

/** `道玄坂二丁目24番1号` is `道玄坂` and `2-24-1`. What follows the numbers, such as a building's name, is dropped. */
function splitJapanese(text: string): { district: string; number?: string } {
  const plain = foldCase(text)
    .replace(/^〒? ?\d{3}-\d{4}/, "")
    .replace(/([一-九]?)(十?)([一二三四五六七八九]?)丁目/, (whole, high: string, ten: string, low: string) => {
      const [tens, units] = [high, low].map((digit) => (digit ? KANJI_DIGITS.indexOf(digit) + 1 : 0)) as [
        number,
        number,
      ];
      const number = ten ? (tens || 1) * 10 + units : units || tens;
      const kept = tens === 0 || (!ten && units > 0) ? high : "";
      return number > 0 ? `${kept}${number}丁目` : whole;
    });
  const [, district = plain, numbers] = /^(\D+)((?:\d+(?:(?:丁目|番地?|号|[-‐−–ーの]) ?)*)+)/.exec(plain) ?? [];
  return { district: district.trim(), number: numbers?.match(/\d+/g)?.join("-") };
}

type Unplaced = Omit<Address, "lat" | "lng">;

/** The address in an element's `addr:` tags. */
export function houseIn(tags: Tags): Unplaced | undefined {
  const [house, block, street] = [
    tags["addr:housenumber"],
    tags["addr:block_number"],
    tags["addr:street"] ?? tags["addr:place"],
  ];
  if (house === undefined && block === undefined) return undefined;
  const [quarter = "", neighbourhood = ""] = [tags["addr:quarter"], tags["addr:neighbourhood"]];
  const district = neighbourhood.startsWith(quarter) ? neighbourhood : quarter + neighbourhood;
  if (district && (block || !street) && /\p{Script=Han}/u.test(district)) {
    const name = district + [block, house].filter(Boolean).join("-");
    const town = ["province", "city", "suburb"].map((part) => tags[`addr:${part}`] ?? "").join("");
    const split = splitJapanese(name);
    return { key: streetKey(split.district), number: split.number, precision: "exact", name, address: town + name };
  }
  if (!street || !house) return undefined;
  // English and French put the number first, and most other languages last.
  const isNumberFirst =
    /^(rue|avenue|boulevard|place|quai|chemin|allée|impasse) |\b(street|road|avenue|lane|drive|way|square|place|boulevard)\b/i.test(
      street,
    );
  const name = isNumberFirst ? `${house} ${street}` : `${street} ${house}`;
  const town = [tags["addr:postcode"], tags["addr:city"]].filter(Boolean).join(" ");
  return {
    key: streetKey(street),
    number: numberKey(house),
    precision: "exact",
    name,
    address: town ? `${name}, ${town}` : name,
  };
}

/** A street or a district under each of its names. */
export function namedIn(tags: Tags, precision: "street" | "district"): Unplaced[] {
  const { name } = tags;
  if (!name) return [];
  const names = Object.entries(tags).flatMap(
    ([tag, value]) => (/^((alt|official)_)?name(:|$)/.test(tag) && value?.split(";")) || [],
  );
  const found = new Map<string, Unplaced>();
  for (const text of names) {
    const { district, number } = text.endsWith("丁目") ? splitJapanese(text) : { district: text, number: undefined };
    const key = streetKey(district);
    if (key) found.set(key, { key, number, precision, name, address: name });
  }
  return [...found.values()];
}

/** The ways to read a typed address, the likeliest first. */
export function readingsOf(text: string): Reading[] {
  const typed = foldCase(text).trim();
  const [whole = "", ...rest] = typed.split(",");
  const readings: Reading[] = [{ key: streetKey(whole), area: rest.join(",") }];
  for (const pattern of NUMBERED) {
    const { street, number, area } = pattern.exec(typed)?.groups ?? {};
    if (street && number) readings.unshift({ key: streetKey(street), number: numberKey(number), area });
  }
  if (/\p{Script=Han}/u.test(typed)) {
    const { district, number } = splitJapanese(typed);
    // Where the prefecture and town end is not known, so each place that one could end is tried.
    for (const { index } of district.matchAll(/^|(?<=[都道府県市区町村])(?=.)/g))
      readings.push({ key: streetKey(district.slice(index)), number, area: district.slice(0, index) });
  }
  // A postcode says nothing that the street does not.
  return readings.map((reading) => ({ ...reading, area: reading.area?.replace(/\d{4,}/g, "").trim() || undefined }));
}
