import type { Attribution } from "../runtime/steps/context.ts";

/** Google's terms forbid showing its data with another map, keeping it, or exporting it in bulk. */
export const GOOGLE_ATTRIBUTION: Attribution = {
  provider: "Google Maps",
  text: "Google Maps",
  url: "https://cloud.google.com/maps-platform/terms",
  restrictions: ["google_map_only", "no_storage", "no_export"],
};
