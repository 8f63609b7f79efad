import { type LatLng, metresBetween } from "../../runtime/values/place.ts";

/** Orders a provider's places and holds them to the radius, which some providers take only as a hint. */
export function nearestFirst<Point extends LatLng>(
  points: readonly Point[],
  { near, radiusM = Infinity, max }: { near: LatLng; radiusM?: number; max: number },
): Point[] {
  return points
    .map((point) => ({ point, metres: metresBetween(near, point) }))
    .filter(({ metres }) => metres <= radiusM)
    .sort((a, b) => a.metres - b.metres)
    .slice(0, max)
    .map(({ point }) => point);
}
