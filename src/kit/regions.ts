// The built-in outlines and landmarks. Only for code that is loaded on first use.

export { BOUNDARIES_ATTRIBUTION, boundaryOf } from "../providers/boundaries.ts";
export { prominenceOf } from "../providers/geocoding/landmarks/prominence.ts";
export { regionCodesOf } from "../providers/geocoding/region-code.ts";
