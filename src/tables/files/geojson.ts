import { OptionsError } from "../../runtime/errors.ts";
import { handleOf } from "../../runtime/values/handles.ts";
import { type Json, type RowRecord, Table } from "../../runtime/values/table.ts";
import { pinOfLink } from "./coordinate-column.ts";
import type { ReadOptions } from "./read-options.ts";
import { isList, isRecord, tableOfRecords } from "./records.ts";
import type { TypedTable } from "./typed-table.ts";

const GEOMETRY = /^((Multi)?(Point|LineString|Polygon)|GeometryCollection)$/;

/** The features of a collection, of a list of features, or of one feature or geometry. */
export function featuresOf(value: Json): readonly Json[] | undefined {
  const isFeature = (item: Json): boolean => isRecord(item) && item.type === "Feature" && "geometry" in item;
  if (isList(value)) return value.length > 0 && value.every(isFeature) ? value : undefined;
  if (!isRecord(value)) return undefined;
  if (value.type === "FeatureCollection" && isList(value.features)) return value.features;
  if (isFeature(value)) return [value];
  return GEOMETRY.test(String(value.type)) && (value.coordinates ?? value.geometries)
    ? [{ geometry: value }]
    : undefined;
}

function firstPosition({ coordinates, geometries }: RowRecord): readonly Json[] {
  if (isList(geometries)) return isRecord(geometries[0]) ? firstPosition(geometries[0]) : [];
  let position = coordinates;
  while (isList(position) && isList(position[0])) position = position[0];
  return isList(position) ? position : [];
}

const isOnEarth = ([lng, lat, ...more]: readonly Json[]): boolean =>
  typeof lng === "number" &&
  typeof lat === "number" &&
  Math.abs(lat) <= 90 &&
  Math.abs(lng) <= 360 &&
  more.every((each) => typeof each !== "number" || Number.isFinite(each));

/** The first position that is not in degrees, anywhere in a geometry or in its lists. */
function strayIn(part: Json | undefined): readonly Json[] | undefined {
  if (isRecord(part)) return strayIn(part.geometries ?? part.coordinates);
  if (!isList(part) || part.length === 0) return undefined;
  if (!isList(part[0]) && !isRecord(part[0])) return isOnEarth(part) ? undefined : part;
  for (const each of part) {
    const stray = strayIn(each);
    if (stray) return stray;
  }
  return undefined;
}

/** A feature's geometry, or the fault in its coordinates. */
function geometryOf(feature: RowRecord, number: number): RowRecord | string | null {
  const { geometry = null, properties } = feature;
  if (geometry === null) return null;
  if (!isRecord(geometry) || !GEOMETRY.test(String(geometry.type)))
    throw new OptionsError(`Feature ${number} has a geometry that is not GeoJSON.`);
  const first = firstPosition(geometry);
  if (first.length === 0) return null;
  // Google Takeout writes 0,0 where it has no position, and its link may still have one.
  const link = isRecord(properties) ? (properties.google_maps_url ?? properties["Google Maps URL"]) : undefined;
  if (link !== undefined && first[0] === 0 && first[1] === 0) {
    const pin = pinOfLink(link);
    return pin ? { type: "Point", coordinates: [pin.lng, pin.lat] } : null;
  }
  const stray = isOnEarth(first) ? strayIn(geometry) : first;
  if (!stray) return geometry;
  const [lng, lat] = stray;
  const cause =
    Math.abs(Number(lng)) <= 90 && Math.abs(Number(lat)) > 90 && Math.abs(Number(lat)) <= 180
      ? "They look swapped"
      : "Convert the file to WGS 84";
  const name = isRecord(properties) && typeof properties.name === "string" ? ` (${properties.name})` : "";
  return `Feature ${number}${name} is at ${JSON.stringify([lng, lat])}, but GeoJSON has [longitude, latitude] in degrees. ${cause}.`;
}

/** A row for each feature: its properties, `lat` and `lng` if it is a point, and `geometry` if it is any other shape. */
export function tableOfFeatures(items: readonly Json[], options: ReadOptions): TypedTable {
  const features = items.map((item, index) => {
    if (!isRecord(item)) throw new OptionsError(`Feature ${index + 1} is not an object.`);
    return item;
  });
  const readings = features.map((feature, index) => geometryOf(feature, index + 1));
  const shapes = readings.map((reading) => (typeof reading === "string" ? null : reading));
  const faults = readings.filter((reading) => typeof reading === "string");
  // Unless most are right, the whole file is in some other system.
  if (faults[0] && faults.length >= shapes.filter(Boolean).length) throw new OptionsError(faults[0]);
  const message = `${faults.length} of ${features.length} features were left without a position. ${faults[0]}`;
  const points = shapes.map((shape) => (shape?.type === "Point" ? firstPosition(shape) : []));
  const own = new Map<string, Json[]>();
  if (points.some((point) => point.length > 0) || shapes.length === 0) {
    own.set(
      "lat",
      points.map((point) => point[1] ?? null),
    );
    own.set(
      "lng",
      points.map((point) => point[0] ?? null),
    );
  }
  if (shapes.some((shape) => shape && shape.type !== "Point"))
    own.set(
      "geometry",
      shapes.map((shape) => (shape?.type === "Point" ? null : shape)),
    );

  const records = features.map(({ id, properties }) => ({
    ...(id === undefined ? {} : { id }),
    ...(isRecord(properties) ? properties : {}),
  }));
  const typed = tableOfRecords(records, { ...options, keepTotals: true });
  const { columns, head } = typed.table;
  // A property called lat gives way to the geometry's, and is kept under another name if it says something else.
  const kept = [...columns.entries()].flatMap(([column, { header, type }]) => {
    const rival = own.get(handleOf(header));
    if (rival?.every((cell, row) => cell === head[row]?.[column])) return [];
    return [{ column, header: rival ? `properties.${header}` : header, type }];
  });
  const added = [...own.keys()].map((header) => ({
    header,
    type: header === "geometry" ? ("geometry" as const) : ("number" as const),
  }));
  const rows = head.map((row, index) => [
    ...kept.map(({ column }) => row[column] ?? null),
    ...[...own.values()].map((cells) => cells[index] ?? null),
  ]);
  return {
    ...typed,
    warnings: [...typed.warnings, ...(faults.length > 0 ? [{ code: "no_coordinates", message }] : [])],
    table: new Table([...kept, ...added], rows),
    units: kept.map(({ column }) => typed.units[column]),
  };
}
