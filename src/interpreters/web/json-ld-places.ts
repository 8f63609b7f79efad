import type { Page } from "../../kit/steps.ts";
import { isList, isRecord, type Value, type ValueRecord } from "../../kit/values.ts";
import type { Finding } from "./finding.ts";
import { addressOf, fieldReader, firstOf, listOf, plainText, pointOf } from "./json-ld-values.ts";
import { mentions, wordsOf } from "./words.ts";

export interface StructuredPlaces {
  /** The places that the page is about. */
  readonly listed: readonly Finding[];
  /** Places that it only describes, such as the publisher's own shop. They lend their position to a name in the text. */
  readonly others: readonly Finding[];
}

interface Visit {
  readonly value: Value;
  /** Whether it was reached as an entry of a list, an itinerary or a calendar. */
  readonly isEntry: boolean;
  readonly event?: ValueRecord;
}

const PLACE_TYPE =
  /^(?:Place|LocalBusiness|Tourist(?:Attraction|Destination)|Landmarks\w+|Landform|CivicStructure|FoodEstablishment|LodgingBusiness|Accommodation|Bakery|BarOrPub|Brewery|Winery|Distillery|Hotel|Hostel|Motel|BedAndBreakfast|Campground|Museum|ArtGallery|Library|Zoo|Aquarium|Beach|Mountain|Volcano|Waterfall|Bridge|Airport|Church|Mosque|Synagogue|PlaceOfWorship|StadiumOrArena|ShoppingCenter|NightClub|GolfCourse|City|State|Country|AdministrativeArea|\w*(?:Restaurant|Store|Shop|Park|Resort|Station|Temple|Theater|Venue|BodyOfWater))$/;
const NEVER_A_PLACE = /Organization$|^(?:Corporation|Person|WebSite|VirtualLocation|PostalAddress|ListItem)$/;
const EVENT_TYPE = /Event$|^Festival$/;
const AREA_TYPE = /^(?:City|State|Country|AdministrativeArea|TouristDestination)$/;
/** Only these properties are followed, so an author, a publisher or a breadcrumb is never reached. */
const ENTRY_KEYS = ["itemListElement", "itinerary", "containsPlace", "includesAttraction"];
const WRAPPER_KEYS = [
  "@graph",
  "item",
  "mainEntity",
  "about",
  "itemReviewed",
  "hasPart",
  "event",
  "events",
  "subEvent",
];
const MAX_PLACES = 20_000;

function typesOf(node: ValueRecord): string[] {
  return firstOf(node["@type"]).flatMap((name) =>
    typeof name === "string" && name.length < 100 ? name.replace(/^.*[/:]/, "") : [],
  );
}

function isA(node: ValueRecord, type: RegExp): boolean {
  return typesOf(node).some((name) => type.test(name));
}

function isPlace(node: ValueRecord): boolean {
  if (isA(node, PLACE_TYPE)) return true;
  return !isA(node, NEVER_A_PLACE) && !isA(node, EVENT_TYPE) && Boolean(node.geo ?? node.address);
}

/** Every place in the page's order, with how it was reached. References by `@id` are followed. */
function placesIn(page: Page, topLevel: readonly ValueRecord[]): (Visit & { readonly node: ValueRecord })[] {
  const byId = new Map(topLevel.filter((node) => node["@id"]).map((node) => [node["@id"], node]));
  const expanded = new Set<ValueRecord>();
  const places = [];
  const stack: Visit[] = [{ value: page.jsonLd, isEntry: false }];
  for (let visit = stack.pop(); visit && places.length < MAX_PLACES; visit = stack.pop()) {
    const { value, isEntry, event } = visit;
    if (isList(value)) for (const item of value.toReversed()) stack.push({ ...visit, value: item });
    if (!isRecord(value)) continue;
    const node = value["@type"] ? value : (byId.get(value["@id"]) ?? value);
    if (isA(node, /^BreadcrumbList$/)) continue;
    // A destination that lists its attractions is their container, not one of them.
    if (isPlace(node) && !ENTRY_KEYS.some((key) => node[key])) places.push({ ...visit, node });
    if (expanded.has(node)) continue;
    expanded.add(node);
    for (const key of WRAPPER_KEYS) if (node[key]) stack.push({ value: node[key], isEntry, event });
    for (const key of ENTRY_KEYS) if (node[key]) stack.push({ value: node[key], isEntry: true });
    if (node.location && isA(node, EVENT_TYPE)) stack.push({ value: node.location, isEntry: true, event: node });
  }
  return places;
}

/** Makes the test for the business behind the site, which many sites describe on every page. */
function ownerTest(page: Page, topLevel: readonly ValueRecord[]): (node: ValueRecord) => boolean {
  const owners = topLevel.flatMap((node) =>
    (isA(node, /^WebSite$/) ? [node] : []).concat(listOf(node.publisher).filter(isRecord)),
  );
  const marks = new Set(owners.flatMap((owner) => [owner["@id"], owner.name]).filter(Boolean));
  const { origin } = new URL(page.url);
  return (node) =>
    marks.has(node["@id"]) ||
    marks.has(node.name) ||
    isA(node, NEVER_A_PLACE) ||
    plainText(node.url)?.replace(/\/$/, "") === origin;
}

/** Whether the page's headline is little more than this name. */
function isHeadline(name: string, page: Page): boolean {
  const headline = /^# (.*)/m.exec(page.text)?.[1] ?? page.title.split(/[|｜–—]| - /, 1)[0] ?? "";
  const words = wordsOf(headline.slice(0, 500));
  return mentions(words, name) && wordsOf(name).length * 2 >= words.length;
}

/** The places in a page's JSON-LD. */
export function structuredPlaces(page: Page, fields: readonly string[]): StructuredPlaces {
  const topLevel = page.jsonLd
    .flatMap(listOf)
    .flatMap((block) => (isRecord(block) ? [block, ...listOf(block["@graph"]).filter(isRecord)] : []));
  const readers = fields.map(fieldReader);
  const isOwner = ownerTest(page, topLevel);
  const places = placesIn(page, topLevel).flatMap(({ node, event, isEntry }) => {
    const name = plainText(node.name);
    if (!name) return [];
    const values = readers.map((read) => read(node, event));
    const finding: Finding = {
      name,
      sourceUrl: page.url,
      values,
      types: typesOf(node),
      address: addressOf(node),
      point: pointOf(node),
    };
    return { finding, isEntry, isArea: isA(node, AREA_TYPE), isOwner: isOwner(node) };
  });

  const others = places.map(({ finding }) => finding);
  const entries = places.filter(({ isEntry }) => isEntry);
  if (entries.length > 0) return { listed: entries.map(({ finding }) => finding), others };
  const standalone = places.filter((place) => !place.isOwner && !place.isArea).map(({ finding }) => finding);
  if (new Set(standalone.map(({ name }) => name)).size > 1 || !page.text) return { listed: standalone, others };
  // One place alone is as likely to be the site's owner as the page's subject, and the headline tells which.
  const subject = places.slice(0, 10).find(({ finding, isArea }) => !isArea && isHeadline(finding.name, page));
  return { listed: subject ? [subject.finding] : [], others };
}
