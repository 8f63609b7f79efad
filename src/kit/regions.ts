// The built-in outlines. Only for code that is loaded on first use.

export { BOUNDARIES_ATTRIBUTION, boundaryOf } from "../providers/boundaries.ts";
export { regionCodeOf } from "../providers/geocoding/region-code.ts";
