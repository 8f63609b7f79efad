import type { LatLng } from "../../runtime/values/place.ts";
import type { Cell, Row, Table } from "../../runtime/values/table.ts";
import { isList, isRecord, numberOf } from "../../runtime/values/value.ts";

/** Column handles, the likeliest first. */
const HANDLES = {
  lat: "lat latitude 緯度 北緯 stop_lat lat_deg latitude_deg y",
  lng: "lng lon long longitude 経度 東経 stop_lon lon_deg longitude_deg x",
  name: "name 名称 名前 施設名 施設名称 店名 店舗名 駅名 スポット名 title stop_name name_ja name_en body label location_name 名称_日本語 タイトル",
  address: "address 住所 所在地 所在地_連結表記 住所_連結表記 所在地_連結標記 addr_full full_address formatted_address",
  kind: "category categories kind type class ne_class genre 種別 種類 分類 区分 カテゴリ カテゴリー ジャンル 業種 施設種別",
};
/** Headers such as `緯度（世界測地系）` and `shop_name`. */
const PATTERNS = {
  lat: /^緯度_|_(緯度|lat|latitude)$/,
  lng: /^経度_|_(経度|lng|lon|longitude)$/,
  name: /(?<!^nearest)_name$|名称$/,
  address: /_address$|住所$/,
  kind: /_category$/,
};

/** What NEARBY and NEAREST add says nothing of which row it is. */
const MEASURED = /^(nearest_(name|name_en|m|minutes)|nearby_count|distance_m)$/;

/** Where a table keeps what makes a place; -1 for what it lacks. */
export type PlaceColumns = Readonly<Record<keyof typeof HANDLES, number>>;

export function placeColumnsIn(handles: readonly string[]): PlaceColumns {
  const find = (role: keyof PlaceColumns): number => {
    const known = HANDLES[role].split(" ").find((handle) => handles.includes(handle));
    return known ? handles.indexOf(known) : handles.findIndex((handle) => PATTERNS[role].test(handle));
  };
  return { lat: find("lat"), lng: find("lng"), name: find("name"), address: find("address"), kind: find("kind") };
}

/** The first column that could name a row, for a table without a column of names. */
export function labelColumn(table: Table, { name, lat, lng }: PlaceColumns): number {
  if (name >= 0) return name;
  const others = table.columns.map(({ type, handle }, index) =>
    index === lat || index === lng || MEASURED.test(handle) ? undefined : type,
  );
  return others.includes("text") ? others.indexOf("text") : others.indexOf("integer");
}

/** A row's coordinates, not yet checked for range. Exports write 0,0 for "unknown". */
export function pointIn(row: Row, columns: PlaceColumns): LatLng | undefined {
  const lat = numberOf(row[columns.lat] ?? null);
  const lng = numberOf(row[columns.lng] ?? null);
  return lat === undefined || lng === undefined || (lat === 0 && lng === 0) ? undefined : { lat, lng };
}

/** The middle of a polygon's bounds, by which a building or a park counts as a place. A line has no one position. */
export function middleOf(geometry: Cell | undefined): LatLng | undefined {
  if (!isRecord(geometry) || !/Polygon$/.test(String(geometry.type)) || !isList(geometry.coordinates)) return undefined;
  const [ring] = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
  if (!isList(ring) || ring.length === 0) return undefined;
  const middle = (axis: number): number => {
    const degrees = ring.map((position) => (isList(position) ? Number(position[axis]) : Number.NaN));
    return (degrees.reduce((a, b) => Math.min(a, b)) + degrees.reduce((a, b) => Math.max(a, b))) / 2;
  };
  return { lat: middle(1), lng: middle(0) };
}

export function textIn(row: Row, column: number): string {
  const cell = row[column];
  return typeof cell === "string" || typeof cell === "number" ? String(cell).trim() : "";
}
