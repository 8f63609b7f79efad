import type { Feature, FeatureCollection, Geometry, Position } from "geojson";
import type { Writer } from "../../../src/runtime/results/writer.ts";
import { textOf } from "../see/cells.tsx";
import type { MapStyle, Properties, Scene, Selection } from "../see/scene.ts";

/** All that a map needs to draw one feature. */
export interface Mark {
  /** A start or a centre belongs to no row. */
  readonly row?: number;
  readonly color: string;
  readonly radius: number;
  readonly opacity: number;
  readonly label: string;
  /** A stop's number. */
  readonly badge: string;
  /** An estimated route follows no road. */
  readonly dashed: boolean;
}

export type Marks = FeatureCollection<Geometry, Mark>;

export interface MapProps {
  readonly marks: Marks;
  readonly selection: Selection;
  readonly hasLegend: boolean;
  readonly here: { readonly lat: number; readonly lng: number } | undefined;
}

const PIN_COLOR = "#0d857f";
const TERMINUS_COLOR = "#475569";
const RIDE_COLOR = "#c2410c";
const MAX_NUMBERED = 30;
/** Past this many, names would hide the pins and slow the map. */
const MAX_LABELS = 300;

function colorOf(properties: Properties, { color }: MapStyle): string | undefined {
  const cell = properties[color?.column ?? ""] ?? null;
  if (!color || cell === null) return color?.default;
  const text = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
  const entry =
    color.classes?.find(({ value }) => value === text) ??
    color.ranges?.find(({ min, max }) => Number(cell) >= min && Number(cell) <= max);
  return entry?.color ?? color.default;
}

function radiusOf(properties: Properties, { size }: MapStyle): number | undefined {
  if (!size) return undefined;
  const [value, min, max] = [Number(properties[size.column] ?? size.min), size.min ?? 0, size.max ?? 0];
  const share = max > min ? (value - min) / (max - min) : 0.5;
  // The eye compares areas.
  return Math.sqrt(size.radius.min ** 2 + share * (size.radius.max ** 2 - size.radius.min ** 2));
}

/** What to call a row: by the column that MAP labels with, its name in the reader's language, or a leg's end. */
export function nameOf(row: Properties, { label }: MapStyle, writer: Writer): string {
  if (label && label.column !== "name") return textOf(row[label.column]);
  return writer.name(row) || textOf(row.destination);
}

// MapLibre clips full-width brackets.
const labelOf = (name: string): string => name.normalize("NFKC").slice(0, 60);

export function marksOf(scene: Scene, writer: Writer): Marks {
  const { kind, features, anchors, style, rows, numbers, isEstimate } = scene;
  const isCrowded = features.length > MAX_LABELS;
  const isNumbered =
    kind === "trip" || (kind === "places" && !style.size && rows.length > 1 && rows.length <= MAX_NUMBERED);
  const labelled = new Set<string>();
  const ofFeatures = features.map(({ feature: { geometry, properties }, row }): Feature<Geometry, Mark> => {
    const [own, cells] = [properties ?? {}, rows[row] ?? {}];
    const number = isNumbered ? numbers[row] : undefined;
    const isTerminus = kind === "trip" && !number && geometry.type === "Point";
    const isRide = kind === "steps" && Boolean(cells.line);
    // Of directions, only the end and the stops are named: where a ride begins, and where the step after it does.
    const isEnd = row === rows.length - 1 && anchors.length === 0;
    const stop = cells.from_stop ?? (isEnd ? cells.instruction : rows[row - 1]?.to_stop);
    const name = isCrowded
      ? ""
      : labelOf(kind === "steps" ? textOf(stop) : nameOf({ ...cells, ...own }, style, writer));
    const spot = geometry.type === "Point" && `${name} ${geometry.coordinates}`;
    const isRepeat = spot && labelled.has(spot);
    if (spot) labelled.add(spot);
    const isMinor = isCrowded || (kind === "steps" && !stop);
    const mark = {
      row,
      color: colorOf(own, style) ?? (isTerminus ? TERMINUS_COLOR : isRide ? RIDE_COLOR : PIN_COLOR),
      radius: radiusOf(own, style) ?? (number ? 11 : isMinor ? 4 : 7),
      opacity: style.color?.column ? 0.85 : 0.2,
      label: isRepeat || (!spot && !style.label) ? "" : name,
      dashed: typeof cells.estimated === "boolean" ? cells.estimated : isEstimate === true,
      badge: String(number ?? ""),
    };
    return { type: "Feature", geometry, properties: mark };
  });
  const ofAnchors = anchors.map(
    ({ name, lat, lng }): Feature<Geometry, Mark> => ({
      type: "Feature",
      geometry: { type: "Point", coordinates: [lng, lat] },
      properties: { color: TERMINUS_COLOR, radius: 7, opacity: 1, label: labelOf(name), dashed: false, badge: "" },
    }),
  );
  return { type: "FeatureCollection", features: [...ofFeatures, ...ofAnchors] };
}

export function positionsOf(geometry: Geometry): Position[] {
  if (geometry.type === "GeometryCollection") return geometry.geometries.flatMap(positionsOf);
  if (geometry.type === "Point") return [geometry.coordinates];
  if (geometry.type === "MultiPolygon") return geometry.coordinates.flat(2);
  return geometry.type === "Polygon" || geometry.type === "MultiLineString"
    ? geometry.coordinates.flat()
    : geometry.coordinates;
}

/** West, south, east and north. East is past 180 where crossing the date line is the shorter way round. */
export function boundsOf(features: readonly Feature[]): [number, number, number, number] | undefined {
  const positions = features.flatMap(({ geometry }) => positionsOf(geometry));
  if (positions.length === 0) return undefined;
  const extent = (value: (position: Position) => number): [number, number] => {
    let [least, most] = [Infinity, -Infinity];
    for (const position of positions)
      [least, most] = [Math.min(least, value(position)), Math.max(most, value(position))];
    return [least, most];
  };
  const [south, north] = extent(([, lat = 0]) => Math.max(-85, Math.min(85, lat)));
  const [plain, shifted] = [extent(([lng = 0]) => lng), extent(([lng = 0]) => (lng < 0 ? lng + 360 : lng))];
  const [west, east] = shifted[1] - shifted[0] < plain[1] - plain[0] - 1 ? shifted : plain;
  return [west, south, east, north];
}

/** A point for each labelled area, in the middle of its most detailed part, so that its islands are not each named. */
export function areaNames({ features }: Marks): Feature[] {
  return features.flatMap(({ geometry, properties }): Feature[] => {
    if (!properties.label || (geometry.type !== "Polygon" && geometry.type !== "MultiPolygon")) return [];
    const parts = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
    const ring = parts.map(([outer = []]) => outer).sort((a, b) => b.length - a.length)[0] ?? [];
    const mean = (axis: number): number => ring.reduce((sum, at) => sum + (at[axis] ?? 0), 0) / ring.length;
    return ring.length
      ? [{ type: "Feature", properties, geometry: { type: "Point", coordinates: [mean(0), mean(1)] } }]
      : [];
  });
}

export function marksOfRow({ features }: Marks, row: number | undefined): Marks["features"] {
  return row === undefined ? [] : features.filter(({ properties }) => properties.row === row);
}
