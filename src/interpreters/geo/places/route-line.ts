import { PointIndex } from "../../../kit/place-search.ts";
import { type Cell, isList, isRecord, type LatLng, metresBetween } from "../../../kit/values.ts";

/** Where a point lies beside a line. */
export interface Beside<Point> {
  readonly point: Point;
  /** From the line's start to where it passes closest. */
  readonly alongM: number;
  readonly offM: number;
}

/** The vertices of a GeoJSON line. Any other cell has none. */
export function verticesOf(cell: Cell | undefined): LatLng[] {
  if (!isRecord(cell) || !isList(cell.coordinates)) return [];
  const positions = { LineString: cell.coordinates, MultiLineString: cell.coordinates.flat() }[String(cell.type)] ?? [];
  return positions.flatMap((position) => {
    const [lng, lat] = isList(position) ? position : [];
    return typeof lat === "number" && typeof lng === "number" ? { lat, lng } : [];
  });
}

/** Degrees east from one point to another, the short way round. */
const eastward = (from: LatLng, to: LatLng): number => ((to.lng - from.lng + 540) % 360) - 180;

function partWay(from: LatLng, to: LatLng, share: number): LatLng {
  const lng = from.lng + eastward(from, to) * share;
  return { lat: from.lat + (to.lat - from.lat) * share, lng: ((lng + 540) % 360) - 180 };
}

export class RouteLine {
  readonly lengthM: number = 0;
  readonly #segments: { from: LatLng; to: LatLng; startM: number; lengthM: number }[] = [];

  constructor(vertices: readonly LatLng[]) {
    for (const [index, to] of vertices.entries()) {
      const from = vertices[index - 1] ?? to;
      const lengthM = metresBetween(from, to);
      this.#segments.push({ from, to, startM: this.lengthM, lengthM });
      this.lengthM += lengthM;
    }
  }

  /** Equal circles that together hold everything within `radiusM` of the line. */
  circles(count: number, radiusM: number): { near: LatLng; radiusM: number }[] {
    const stretch = this.lengthM / count;
    return Array.from({ length: count }, (_, index) => (index + 0.5) * stretch).flatMap((middle) => {
      const segment = this.#segments.findLast(({ startM }) => startM <= middle);
      if (!segment) return [];
      const near = partWay(segment.from, segment.to, (middle - segment.startM) / (segment.lengthM || 1));
      return { near, radiusM: Math.ceil(stretch / 2 + radiusM) };
    });
  }

  /** The points within `radiusM` of the line, in the order passed. */
  passes<Point extends LatLng>(points: readonly Point[], radiusM: number): Beside<Point>[] {
    const index = new PointIndex(points);
    const closest = new Map<Point, Beside<Point>>();
    for (const { from, to, startM, lengthM } of this.#segments) {
      const squeeze = Math.cos((from.lat * Math.PI) / 180);
      const [east, north] = [eastward(from, to) * squeeze, to.lat - from.lat];
      for (const point of index.within(partWay(from, to, 0.5), lengthM * 0.55 + radiusM)) {
        const projected = eastward(from, point) * squeeze * east + (point.lat - from.lat) * north;
        const share = Math.min(1, Math.max(0, projected / (east ** 2 + north ** 2 || 1)));
        const offM = metresBetween(point, partWay(from, to, share));
        // A route that comes back the same way passes a place first on the way out.
        if (offM <= radiusM && offM < (closest.get(point)?.offM ?? Infinity) - 1)
          closest.set(point, { point, offM, alongM: startM + lengthM * share });
      }
    }
    return [...closest.values()].sort((a, b) => a.alongM - b.alongM || a.offM - b.offM);
  }
}
