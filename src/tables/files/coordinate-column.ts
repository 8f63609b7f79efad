import { coordinateFault, type LatLng } from "../../runtime/values/place.ts";
import { type Cell, Table } from "../../runtime/values/table.ts";
import type { Sheet } from "./typed-table.ts";

const SHAPES = /^(wkt|wkt_geom|geom|the_geom|geometry|shape)$/;
const PAIRS =
  /^(coord(inate)?s?|lat_?(lng|lon|long)|(lng|lon|long)_?lat|latitude_longitude|geo_?(point|location)(_2d)?|location|position|point|gps|座標|位置|位置情報|緯度_?経度|経度_?緯度)$/;
const LNG_FIRST = /^(lng|lon|経度)/;
const HAS_POSITION = /(^|_)(lat|latitude)(_|$)|緯度|^[xy]$/;
const DEGREES = "([-+]?\\d{1,3}\\.\\d+)";
const PAIR = new RegExp(`^[([]? ?${DEGREES} ?[,;/ ] ?${DEGREES} ?[)\\]]?$`);
/** Where a Google Maps link puts its pin. The `@` part is only the middle of the screen. */
const PIN = new RegExp(`(?:!3d|/search/|[?&](?:q|query)=)${DEGREES}(?:!4d|,[+ ]?|%2C)${DEGREES}`, "i");
const LONGEST_WKT = 1_000_000;

type Position = Partial<LatLng> & { readonly geometry?: Cell };

export function pinOfLink(url: Cell | undefined): LatLng | undefined {
  const [, lat, lng] = (typeof url === "string" && PIN.exec(url)) || [];
  return lat && lng ? { lat: Number(lat), lng: Number(lng) } : undefined;
}

async function readerOf(handle: string, cells: readonly string[]): Promise<(text: string) => Position | undefined> {
  if (handle === "url") return pinOfLink;
  if (!cells.some((text) => /^(SRID=\d+;)?\s*(MULTI)?(POINT|LINESTRING|POLYGON)/i.test(text))) {
    return (text) => {
      const [, first, second] = PAIR.exec(text.normalize("NFKC")) ?? [];
      if (!first || !second) return undefined;
      const [lat, lng] = LNG_FIRST.test(handle) ? [second, first] : [first, second];
      return { lat: Number(lat), lng: Number(lng) };
    };
  }
  const { wktToGeoJSON } = await import("@terraformer/wkt");
  return (text) => {
    try {
      const shape =
        text.length <= LONGEST_WKT ? wktToGeoJSON(text.replace(/^SRID=4326;/i, "").toUpperCase()) : undefined;
      if (shape?.type !== "Point") return shape && { geometry: JSON.parse(JSON.stringify(shape)) };
      const [lng, lat] = shape.coordinates;
      return Number.isFinite(lat) && Number.isFinite(lng) ? { lat, lng } : undefined;
    } catch {
      return undefined;
    }
  };
}

/**
 * Adds `lat` and `lng` to a table that keeps its positions in one column: as WKT, as `35.01, 135.77`, or in the links of
 * a list from Google Takeout. WKT's other shapes become `geometry`.
 */
export async function withCoordinates(sheet: Sheet): Promise<Sheet> {
  const { table } = sheet;
  const { handles } = table;
  if (table.storage || handles.some((handle) => HAS_POSITION.test(handle) && !PAIRS.test(handle))) return sheet;
  const isTakeout = /^(title|タイトル),(note|メモ),url\b/.test(handles.join());
  for (const [column, { handle, header, type }] of table.columns.entries()) {
    if (type !== "text" || !(SHAPES.test(handle) || PAIRS.test(handle) || (isTakeout && handle === "url"))) continue;
    const texts = table.head.map((row) => String(row[column] ?? "").trim());
    const read = await readerOf(handle, texts);
    const positions = texts.map((text) => (text === "" ? undefined : read(text)));
    const found = positions.filter((position) => position !== undefined);
    const unread = isTakeout ? [] : texts.filter((text, row) => text !== "" && !positions[row]);
    const impossible = found.filter(({ lat = 0, lng = 0 }) => coordinateFault({ lat, lng }));
    // Mostly names, or metres on some national grid.
    if (found.length === 0 || found.length < unread.length || impossible.length * 2 > found.length) continue;
    const added = [
      ...(["lat", "lng"] as const).map((name) => ({ header: name, type: "number", carried: true }) as const),
      ...(found.some(({ geometry }) => geometry) && !handles.includes("geometry")
        ? [{ header: "geometry", type: "geometry", carried: true } as const]
        : []),
    ];
    const rows = table.head.map((row, index) => [
      ...row,
      ...added.map((column) => positions[index]?.[column.header] ?? null),
    ]);
    const message = `Column "${header}": ${unread.length} of its cells hold no position, such as "${unread[0]?.slice(0, 60)}".`;
    const warnings = [...sheet.warnings, ...(unread.length > 0 ? [{ code: "no_coordinates", message }] : [])];
    return { ...sheet, table: new Table([...table.columns, ...added], rows), warnings };
  }
  return sheet;
}
