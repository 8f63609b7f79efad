import type { Kind, Spelling } from "../../src/providers/geocoding/gazetteer/format.ts";
import type { LatLng } from "../../src/runtime/values/place.ts";

/** A place on its way into the gazetteer. */
export interface Draft {
  name: string;
  kind: Kind;
  parent?: Draft;
  point: LatLng;
  population: number;
  /** Added to the population's logarithm: capitals are named more often than their size suggests. */
  fame: number;
  ja?: string;
  code?: string;
  aliases: [string, Spelling][];
}

export function spelled(spelling: Spelling, ...names: (string | undefined)[]): [string, Spelling][] {
  return names.filter((name) => name !== undefined).map((name) => [name, spelling]);
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The middle of the inhabited land: each half-degree cell with a town counts once, whatever lives there. */
export function centreOf(points: readonly LatLng[]): LatLng {
  const radians = Math.PI / 180;
  let [x, y, z] = [0, 0, 0];
  const cells = new Map(points.map((point) => [`${Math.floor(point.lat * 2)},${Math.floor(point.lng * 2)}`, point]));
  for (const { lat, lng } of cells.values()) {
    x += Math.cos(lat * radians) * Math.cos(lng * radians);
    y += Math.cos(lat * radians) * Math.sin(lng * radians);
    z += Math.sin(lat * radians);
  }
  return { lat: Math.atan2(z, Math.hypot(x, y)) / radians, lng: Math.atan2(y, x) / radians };
}
