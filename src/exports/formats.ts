export const EXPORT_FORMATS = ["csv", "xlsx", "json", "geojson", "kml", "gpx", "html", "ics", "svg"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
