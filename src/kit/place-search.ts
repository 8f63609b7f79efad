// Searching places in memory. Only for code that is loaded on first use.

export { categoriesNamed, categoryCalled, isKindOf, withWider } from "../providers/places/categories.ts";
export { nearestFirst } from "../providers/places/nearest-first.ts";
export { PointIndex } from "../providers/places/point-index.ts";
