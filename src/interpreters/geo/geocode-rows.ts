import { ADDRESS_PARTS, type Attempt, attemptsFor, DERIVED, placeColumnsIn } from "../../kit/geo.ts";
import { describeValue, mentionsIn, StepError } from "../../kit/steps.ts";
import {
  type Cell,
  type ColumnSpec,
  coordinatesOf,
  handleOf,
  type LatLng,
  type Place,
  type RowRecord,
  Table,
  type Value,
} from "../../kit/values.ts";
import { withCarried } from "./places/carried.ts";

/** What a row says about its place. */
export interface Clue {
  /** The text to look up, unless the row has a `point` or is blank. */
  readonly query?: string;
  /** `query` first, and then the looser texts to fall back on. */
  readonly attempts?: readonly Attempt[];
  readonly point?: LatLng;
  readonly name: Cell;
  readonly address: Cell;
  readonly precision: Cell;
}

/** The handles that each field may go by, in order of preference. */
const HANDLES = {
  name: ["name", "名称", "名前", "施設名", "店舗名", "店名"],
  address: ADDRESS_PARTS.street.split(" "),
  town: ["place", "location", "場所", "地名", ...ADDRESS_PARTS.town.split(" ")],
  lat: ["lat", "latitude", "緯度"],
  lng: ["lng", "lon", "longitude", "経度"],
  precision: ["precision"],
};
const PART_HANDLES = Object.values(ADDRESS_PARTS).flatMap((part) => part.split(" "));

export const ADDED_COLUMNS = ["name", "address", "lat", "lng", "precision"] as const;

/** A name, a list or a row as a table. Bare names are kept apart, as the result names the places found for them. */
export async function asRows(value: Value): Promise<{ rows: Table; bare?: (string | undefined)[] }> {
  if (value instanceof Table) return { rows: value };
  const items = Array.isArray(value) ? value.map((item) => item ?? "") : value;
  const mentions = await mentionsIn(items);
  const records = mentions.map((mention) => (typeof mention === "string" ? {} : (mention as RowRecord)));
  const bare = mentions.map((mention) => (typeof mention === "string" ? mention : undefined));
  return { rows: Table.fromRecords(records), bare };
}

export async function cluesIn(rows: Table, column?: string, bare?: readonly (string | undefined)[]): Promise<Clue[]> {
  const given = new Set(rows.handles);
  const read = async (handles: readonly string[]): Promise<Cell[] | undefined> => {
    const handle = handles.find((known) => given.has(known));
    return handle === undefined ? undefined : rows.column(handle);
  };
  const [names, addresses, towns, lats, lngs, precisions] = await Promise.all(Object.values(HANDLES).map(read));
  const only =
    rows.columns.length === 1
      ? await read(rows.handles)
      : await read([rows.handles[placeColumnsIn(rows.handles).name] ?? ""]);
  // The row's area says nothing of a column such as `destination`.
  const isOwn = column === undefined || [HANDLES.name, HANDLES.address, HANDLES.town].flat().includes(handleOf(column));
  const present = isOwn ? PART_HANDLES.filter((handle) => given.has(handle)) : [];
  const parts = new Map(await Promise.all(present.map(async (handle) => [handle, await rows.column(handle)] as const)));
  const chosen = column === undefined || rows.columns.length === 0 ? undefined : await rows.column(column);
  const sources = chosen ? [chosen] : [addresses, names ?? towns ?? only].filter((cells) => cells !== undefined);
  if (sources.length === 0 && !(lats && lngs) && !bare && rows.rowCount > 0) {
    const message = `The table has no \`address\` or \`name\` column. Set \`column\` to one of: ${rows.handles.join(", ")}.`;
    throw new StepError(message, { code: "invalid_argument" });
  }
  return Array.from({ length: rows.rowCount }, (_, row): Clue => {
    const text = [bare?.[row], ...sources.map((cells) => cells[row])].map(textIn).find(Boolean);
    const point = coordinatesOf({ lat: lats?.[row] ?? null, lng: lngs?.[row] ?? null }) ?? coordinatesOf(text ?? null);
    const [name = null, address = null, precision = null] = [names?.[row], addresses?.[row], precisions?.[row]];
    const part = (handle: string): string | undefined => {
      const cell = parts.get(handle)?.[row];
      return typeof cell === "string" || typeof cell === "number" ? String(cell).trim() : undefined;
    };
    const attempts = text && !point ? attemptsFor(text, part) : [];
    return { ...(point ? { point } : { query: attempts[0]?.query, attempts }), name, address, precision };
  });
}

function textIn(cell: Cell | undefined): string | undefined {
  if (cell === null || cell === undefined) return undefined;
  if (typeof cell !== "object") return String(cell).trim();
  throw new StepError(`${describeValue(cell)} is not the name of a place.`, { code: "invalid_argument" });
}

/** The rows with their places. What a row says of itself is never overwritten. */
export async function withPlaces(
  rows: Table,
  clues: readonly Clue[],
  places: readonly (Place | undefined)[],
): Promise<Table> {
  const typeOf = (header: string): ColumnSpec => {
    if (header === "lat" || header === "lng") return { header, type: "number" };
    // A column of numbers stays one, unless a name fills a gap in it.
    const own = rows.columns[rows.indexOf(header)];
    return own && own.type !== "text" && rows.rowCount > 0 ? header : { header, type: "text" };
  };
  const cells = clues.map(({ query, point, name, address, precision }, row): Cell[] => {
    const place = places[row];
    const own = (cell: Cell): Cell => (cell === "" ? null : cell);
    return [
      own(name) ?? place?.name ?? query ?? (point ? `${point.lat},${point.lng}` : null),
      own(address) ?? place?.address ?? null,
      (point ?? place)?.lat ?? null,
      (point ?? place)?.lng ?? null,
      point ? (precision ?? "exact") : (place?.precision ?? (place ? "exact" : null)),
    ];
  });
  const own = places.map((place) => (place && DERIVED in place ? place : undefined));
  return withCarried(await rows.beside(new Table(ADDED_COLUMNS.map(typeOf), cells)), own);
}
