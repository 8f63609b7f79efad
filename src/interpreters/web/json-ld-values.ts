import { Parser } from "htmlparser2";
import {
  coordinateFault,
  handleOf,
  isList,
  isRecord,
  type LatLng,
  numberOf,
  type Value,
  type ValueRecord,
} from "../../kit/values.ts";

const LONGEST_TEXT = 500;

/** The schema.org properties that answer a field, by the words that people use for it. */
const PROPERTIES: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^(?:dates?|start_date|when_|日付|日程|日時|開催日)$/, ["startDate"]],
  [/^(?:phone|phone_number|tel|電話|電話番号)$/, ["telephone"]],
  [/^(?:hours|opening_hours|営業時間)$/, ["openingHours"]],
  [/^(?:price|prices|budget|料金|価格|予算)$/, ["priceRange", "offers"]],
  [/^(?:rating|評価)$/, ["aggregateRating", "starRating"]],
  [/^(?:cuisine|ジャンル)$/, ["servesCuisine"]],
  [/^(?:website|link|公式サイト)$/, ["url"]],
  [/^(?:summary|説明|概要)$/, ["description"]],
];

export function listOf(value: Value | undefined): readonly Value[] {
  return isList(value) ? value : value === undefined || value === null ? [] : [value];
}

/** One node may be referred to thousands of times, so the work on each of its properties is bounded. */
export function firstOf(value: Value | undefined): readonly Value[] {
  return listOf(value).slice(0, 10);
}

/** A property as plain text. Publishers leave tags and entities in these. */
export function plainText(value: Value | undefined): string | undefined {
  const [first] = listOf(value);
  const inner = isRecord(first) ? (first["@value"] ?? first.name ?? first.ratingValue ?? first.price) : first;
  if (typeof inner !== "string" && typeof inner !== "number") return undefined;
  let text = String(inner).slice(0, LONGEST_TEXT);
  if (/<|&#?\w+;/.test(text)) {
    const pieces: string[] = [];
    new Parser({ ontext: (piece) => pieces.push(piece) }).end(text);
    text = pieces.join("");
  }
  return text.replace(/\s+/g, " ").trim() || undefined;
}

export function addressOf(place: ValueRecord): string | undefined {
  const [address] = listOf(place.address);
  if (!isRecord(address)) return plainText(address);
  const [street, town, region, code, country] = [
    "streetAddress",
    "addressLocality",
    "addressRegion",
    "postalCode",
    "addressCountry",
  ].map((key) => plainText(address[key]));
  if (!/[\p{sc=Han}\p{sc=Hiragana}]/u.test(`${region}${town}${street}`))
    return [street, town, region, code, country].filter(Boolean).join(", ") || plainText(address);
  // Japanese addresses run from large to small, and the street line often repeats the larger parts.
  return [town, region].reduce((rest = "", part) => (part && !rest.includes(part) ? part + rest : rest), street);
}

export function pointOf(place: ValueRecord): LatLng | undefined {
  const holder = firstOf(place.geo).find(isRecord) ?? place;
  const [lat, lng] = [numberOf(holder.latitude ?? null), numberOf(holder.longitude ?? null)];
  // 0,0 is what templates write for "unknown".
  if (lat === undefined || lng === undefined || (lat === 0 && lng === 0)) return undefined;
  return coordinateFault({ lat, lng }) ? undefined : { lat, lng };
}

/** Makes the reader of one field, which looks at a place and then at the event held there. */
export function fieldReader(field: string): (place: ValueRecord, event?: ValueRecord) => string | undefined {
  const handle = handleOf(field);
  if (/^(?:address|住所|所在地)$/.test(handle)) return addressOf;
  if (/^(?:lat|latitude|緯度)$/.test(handle)) return (place) => pointOf(place)?.lat.toString();
  if (/^(?:lng|longitude|経度)$/.test(handle)) return (place) => pointOf(place)?.lng.toString();
  if (/^(?:event|イベント名?)$/.test(handle)) return (_, event) => plainText(event?.name);
  const camelCase = field.replace(/[_ ](\w)/g, (_, letter: string) => letter.toUpperCase());
  const keys = [...(PROPERTIES.find(([words]) => words.test(handle))?.[1] ?? []), camelCase, handle];
  const known = new Map<ValueRecord, string | undefined>();
  const read = (node: ValueRecord): string | undefined => {
    if (!known.has(node))
      known.set(node, keys.map((key) => firstOf(node[key]).map(plainText).filter(Boolean).join(", ")).find(Boolean));
    return known.get(node);
  };
  return (place, event) => read(place) ?? (event && read(event));
}
