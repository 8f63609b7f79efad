import type { Precision } from "../../runtime/values/place.ts";

const BY_LAYER: readonly [Precision, readonly string[]][] = [
  ["street", ["street", "road"]],
  ["district", ["district", "locality", "suburb", "quarter", "neighbourhood", "city_district", "borough", "postcode"]],
  ["town", ["city", "town", "village", "hamlet", "municipality"]],
  ["region", ["county", "state", "province", "region", "state_district"]],
  ["country", ["country", "continent"]],
];

/** The precision of Photon's `type` or Nominatim's `addresstype`. Anything else is a single feature. */
export function osmPrecision(layer: string | undefined): Precision {
  return BY_LAYER.find(([, layers]) => layers.includes(layer ?? ""))?.[0] ?? "exact";
}
