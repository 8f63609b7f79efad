import timezoneAt from "@photostructure/tz-lookup";
import type { LatLng } from "../../runtime/values/place.ts";

/** A box round Japan would take in Korea and Vladivostok; its time zone does not. */
export function inJapan({ lat, lng }: LatLng): boolean {
  return timezoneAt(lat, lng) === "Asia/Tokyo";
}
