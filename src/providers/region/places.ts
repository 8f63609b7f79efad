import { handleOf } from "../../runtime/values/handles.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import { Table } from "../../runtime/values/table.ts";
import { foldName } from "../../text/fold.ts";
import { categoriesTagged, KIND_KEYS } from "../places/categories.ts";
import { isOsmDetail } from "../places/place-sheet.ts";
import type { NamedStop } from "../transit/named-stops.ts";
import type { BlockReader } from "./blocks.ts";
import type { Tags } from "./osm/pbf.ts";

export const PLACES_GROUP = "places";

type PlaceRecord = LatLng & { readonly [tag: string]: string | number | undefined };

/** With a name, any of these makes a place. Without one, it must be of a kind that people search for. */
const PLACE_KEYS = ["amenity", "shop", "tourism", "leisure", "historic", "office", "craft", "healthcare", "building"];
const SEARCHED_KEYS = new Set(KIND_KEYS.values());
/** Unnamed, these are mostly someone's lawn, pond or pool. */
const SCENERY = /^(garden|swimming_pool|water|wood|beach|peak)$/;
const EDITORS_TAG = /^(source|note|fixme|check_date|created_by|ref|roof|building:|addr:|tiger:)/i;
const OTHER_COLUMNS =
  /^(address|(alt|short|official|old|int|loc)_name(:en|:ja)?|name(:(en|fr|de|es|ko|zh|ja.*))?|wikidata|wikipedia|operator)$/;
/** A feed's stop this near to the map's stop of the same name is that stop. */
const SAME_STOP_M = 300;

export function isPlace(tags: Tags): boolean {
  if (tags.name && PLACE_KEYS.some((key) => tags[key] !== undefined)) return true;
  const kinds = Object.keys(tags).filter((key) => SEARCHED_KEYS.has(key));
  if (kinds.length === 0 || (tags.highway && !/^(bus_stop|services|rest_area)$/.test(tags.highway))) return false;
  if (!tags.name && (tags.access === "private" || kinds.some((key) => SCENERY.test(tags[key] ?? "")))) return false;
  return categoriesTagged(kinds.map((key) => `${key}=${tags[key]}`)).length > 0;
}

/** More tags are stored than are shown, so that a later release can show more without a new build. */
export function placeRecord(tags: Tags, point: LatLng, address: string | undefined): PlaceRecord {
  const kept = Object.entries(tags).filter(([key]) => !EDITORS_TAG.test(key));
  return { ...Object.fromEntries(kept), address: tags["addr:full"] ?? address, ...point };
}

/** The region's places, as an export of OpenStreetMap given to `--places` would have them. */
export async function readPlaces(blocks: BlockReader): Promise<Table> {
  const records = await blocks.read<PlaceRecord>(PLACES_GROUP);
  const tags = new Set(["name", "lat", "lng", "amenity"]);
  const seen = new Set(tags);
  for (const record of records) {
    for (const tag in record)
      if (!seen.has(tag) && seen.add(tag) && (OTHER_COLUMNS.test(tag) || isOsmDetail(tag))) tags.add(tag);
  }
  const columns = [...new Map([...tags].reverse().map((tag) => [handleOf(tag), tag])).values()].reverse();
  return new Table(
    columns.map((header) => ({ header, type: header === "lat" || header === "lng" ? "number" : "text" })),
    records.map((record) => columns.map((tag) => record[tag] ?? null)),
  );
}

/** The timetable's stops, except those that the map has already. */
export function stopsTable(stops: readonly NamedStop[], places: Table | undefined): Table {
  const kinds = ["highway", "railway"].map((tag) => places?.indexOf(tag) ?? -1);
  const mapped = new Map<string, LatLng[]>();
  for (const row of places?.head ?? []) {
    if (!kinds.some((column) => row[column])) continue;
    const key = foldName(String(row[0] ?? ""));
    mapped.set(key, [...(mapped.get(key) ?? []), { lat: Number(row[1]), lng: Number(row[2]) }]);
  }
  const records = stops
    .filter((stop) => !mapped.get(foldName(stop.name))?.some((other) => metresBetween(stop, other) < SAME_STOP_M))
    .map(({ name, lat, lng, kind, names = {} }) => ({
      name,
      lat,
      lng,
      category: kind,
      ...Object.fromEntries(Object.entries(names).map(([language, text]) => [`name:${language}`, text])),
    }));
  return Table.fromRecords(records);
}
