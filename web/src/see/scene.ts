import type { Feature } from "geojson";
import type { Json, Result, ResultGeoJson, TableJson } from "stepline/client";
import type { Anchor } from "../../../src/runtime/results/result.ts";
import { nameColumn } from "../../../src/runtime/results/writer.ts";
import { isRecord } from "../../../src/runtime/values/value.ts";
import { isTable } from "./cells.tsx";

export type Properties = Readonly<Record<string, Json>>;

/** `geojson.style`, as the MAP step writes it. */
export interface MapStyle {
  readonly color?: {
    readonly column?: string;
    readonly ranges?: readonly { min: number; max: number; color: string }[];
    readonly classes?: readonly { value: string; color: string }[];
    readonly default: string;
  };
  readonly size?: { column: string; min: number | null; max: number | null; radius: { min: number; max: number } };
  readonly label?: { column: string };
}

/**
 * What the rows are: a plan's stops, directions, a route's legs, named places, or shapes and bare points. `behind` is for
 * places that are not the answer, but that it was worked out from, and `none` for an answer with no map.
 */
type Kind = "trip" | "steps" | "legs" | "places" | "shapes" | "behind" | "none";

/** What the map and the lists share: features, each tied to one of `rows`. */
export interface Scene {
  readonly kind: Kind;
  readonly features: readonly { readonly feature: Feature; readonly row: number }[];
  /** Starts and centres that are not among the features. */
  readonly anchors: readonly Anchor[];
  readonly style: MapStyle;
  /** The answer as a table, where it is one or is a place. */
  readonly table?: TableJson;
  /** By handle. They are the table's, unless the features are `behind` the answer. */
  readonly rows: readonly Properties[];
  /** The number that each row has on the map, in the cards and in the table. A day's start and end have none. */
  readonly numbers: readonly (number | undefined)[];
  readonly isEstimate?: boolean;
}

export interface Selection {
  readonly row: number | undefined;
  select(row: number | undefined): void;
}

/** Features come in the order of their rows. A row without a place has none, and a trip's stop has a pin and a line. */
function rowsOf(features: readonly Feature[], { header, rows }: TableJson): number[] | undefined {
  const compared = header.flatMap((name, column) => (name && header.indexOf(name) === column ? { name, column } : []));
  const isOf = ({ properties }: Feature, row: number): boolean =>
    compared.every(({ name, column }) => {
      const cell = rows[row]?.[column];
      const own = properties?.[name];
      return cell === own || (typeof cell === "object" && (own === undefined || (cell !== null && own !== null)));
    });
  let row = -1;
  const found = features.map((feature, index) => {
    const isLeg = feature.geometry.type.endsWith("LineString") && features[index - 1]?.geometry.type === "Point";
    if (isLeg && isOf(feature, row)) return row;
    do row++;
    while (row < rows.length && !isOf(feature, row));
    return row;
  });
  return row < rows.length ? found : undefined;
}

function tableOfRecords(records: readonly Properties[]): TableJson {
  const header = [...new Set(records.flatMap(Object.keys))];
  const holdsNumbers = (name: string): boolean => records.every((record) => typeof (record[name] ?? 0) === "number");
  return {
    header,
    columns: header.map((handle) => ({
      handle,
      type: handle === "geometry" ? "geometry" : holdsNumbers(handle) ? "number" : "text",
    })),
    rows: records.map((record) => header.map((name) => record[name] ?? null)),
    rowCount: records.length,
    truncated: false,
  };
}

function recordsOf({ columns, rows }: TableJson): Properties[] {
  return rows.map((cells) => Object.fromEntries(columns.map(({ handle }, column) => [handle, cells[column] ?? null])));
}

function kindOf({ columns }: TableJson, features: readonly Feature[]): Kind {
  const handles = columns.map(({ handle }) => handle);
  const has = (...wanted: string[]): boolean => wanted.every((handle) => handles.includes(handle));
  if (has("name", "arrive", "leave", "kind", "day")) return "trip";
  if (has("origin", "destination", "mode")) return "legs";
  if (has("instruction", "street")) return "steps";
  return nameColumn(handles) && features.every(({ geometry }) => geometry.type === "Point") ? "places" : "shapes";
}

function numbersOf(kind: Kind, rows: readonly Properties[]): (number | undefined)[] {
  let count = 0;
  return rows.map((row) => (kind !== "trip" || row.kind === "visit" ? ++count : undefined));
}

export const hasCards = ({ kind }: Scene): boolean => ["trip", "steps", "legs", "places"].includes(kind);

/** The answer as a table, if it is one, or is a place or a list of places, as a user's own step may give. */
function tableIn(result: Result | undefined): TableJson | undefined {
  if (!result || isTable(result.value)) return result?.value as TableJson | undefined;
  const items: readonly Json[] = Array.isArray(result.value) ? result.value : [result.value];
  const records = items.filter(isRecord) as Properties[];
  const arePlaces =
    records.length === items.length && records.some((record) => "lat" in record || "geometry" in record);
  return arePlaces ? tableOfRecords(records) : undefined;
}

export function sceneOf(geojson: ResultGeoJson | null, result: Result | undefined): Scene {
  const features = geojson?.features ?? [];
  const table = tableIn(result);
  const isMapped = table?.columns.some(({ handle, type }) => handle === "lat" || type === "geometry");
  const tied = table && isMapped ? rowsOf(features, table) : undefined;
  const own = tied && table;
  const kind = features.length === 0 ? "none" : own ? kindOf(own, features) : "behind";
  const rows = own ? recordsOf(own) : features.map((feature): Properties => feature.properties ?? {});
  const isDrawn = ({ lat, lng }: Anchor): boolean =>
    kind !== "steps" &&
    features.some(({ geometry }) => geometry.type === "Point" && `${geometry.coordinates}` === `${lng},${lat}`);
  return {
    kind,
    features: features.map((feature, index) => ({ feature, row: tied?.[index] ?? index })),
    anchors: result?.display?.anchors?.filter((anchor) => !isDrawn(anchor)) ?? [],
    style: (geojson?.style ?? {}) as MapStyle,
    table,
    rows,
    numbers: numbersOf(kind, rows),
    isEstimate: result?.warnings.some(({ code }) => code === "estimated"),
  };
}
