import { stagesOf, type TravelMode } from "../../kit/geo.ts";
import type { LatLng } from "../../kit/values.ts";

const MODES = { walk: "walking", bike: "bicycling", drive: "driving", transit: "transit" } as const;

/**
 * The legs that one link covers. Google takes nine waypoints on a desktop, but a phone's browser silently drops all
 * after the third, and transit takes none. Five pairs of coordinates are far within the 2,048 characters allowed.
 */
export function legsPerLink(mode: TravelMode): number {
  return mode === "transit" ? 1 : 4;
}

/** Google Maps directions through the points, in order. Each link starts where the one before it ended. */
export function directionsLinks(points: readonly LatLng[], mode: TravelMode): string[] {
  const stops = points.map(({ lat, lng }) => `${Number(lat.toFixed(6))},${Number(lng.toFixed(6))}`);
  return stagesOf(stops, legsPerLink(mode) + 1).map((stage) => {
    const waypoints = stage.length > 2 ? `&waypoints=${stage.slice(1, -1).join("%7C")}` : "";
    const ends = `origin=${stage[0]}&destination=${stage.at(-1)}`;
    return `https://www.google.com/maps/dir/?api=1&${ends}${waypoints}&travelmode=${MODES[mode]}`;
  });
}
