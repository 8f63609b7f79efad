// JSON as tables. Only for code that is loaded on first use.

export { featuresOf, tableOfFeatures } from "../tables/files/geojson.ts";
export { checkDepth, isList, isRecord, tableOfRecords } from "../tables/files/records.ts";
