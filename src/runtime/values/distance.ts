// This file imports nothing, so that the browser client can use it.

export type LatLng = { readonly lat: number; readonly lng: number };

const EARTH_RADIUS_M = 6_371_008.8;

/**
 * Great-circle distance in metres.
 *
 * @example
 * metresBetween({ lat: 35, lng: 135 }, { lat: 35.01, lng: 135 }); // about 1,112
 */
export function metresBetween(from: LatLng, to: LatLng): number {
  const radians = Math.PI / 180;
  const north = Math.sin(((to.lat - from.lat) * radians) / 2);
  const east = Math.sin(((to.lng - from.lng) * radians) / 2);
  const haversine = north ** 2 + Math.cos(from.lat * radians) * Math.cos(to.lat * radians) * east ** 2;
  return 2 * EARTH_RADIUS_M * Math.asin(Math.min(1, Math.sqrt(haversine)));
}
