import type { Attribution } from "../runtime/steps/context.ts";

export const OSM_ATTRIBUTION: Attribution = {
  provider: "OpenStreetMap",
  text: "© OpenStreetMap contributors (ODbL)",
  url: "https://www.openstreetmap.org/copyright",
};
