import { OptionsError } from "../runtime/errors.ts";
import { type Exportable, type ExportInput, readExportable } from "./exportable.ts";
import { EXPORT_FORMATS, type ExportFormat } from "./formats.ts";

export interface ExportedFile {
  readonly bytes: Uint8Array;
  readonly contentType: string;
  readonly extension: ExportFormat;
  /** What the person who opens the file should know: what was changed or left out, and limits that it goes past. */
  readonly notes: string[];
}

type Writer = (result: Exportable, notes: Set<string>) => string | Promise<string | Uint8Array>;

const FORMATS: Readonly<Record<ExportFormat, { readonly contentType: string; load(): Promise<Writer> }>> = {
  csv: { contentType: "text/csv; charset=utf-8", load: async () => (await import("./csv.ts")).writeCsv },
  xlsx: {
    contentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    load: async () => (await import("./xlsx.ts")).writeXlsx,
  },
  json: { contentType: "application/json", load: async () => (await import("./json.ts")).writeJson },
  geojson: { contentType: "application/geo+json", load: async () => (await import("./json.ts")).writeGeoJson },
  kml: { contentType: "application/vnd.google-earth.kml+xml", load: async () => (await import("./kml.ts")).writeKml },
  gpx: { contentType: "application/gpx+xml", load: async () => (await import("./gpx.ts")).writeGpx },
  ics: { contentType: "text/calendar; charset=utf-8", load: async () => (await import("./ics.ts")).writeIcs },
  svg: { contentType: "image/svg+xml", load: async () => (await import("./svg.ts")).writeSvg },
  html: { contentType: "text/html; charset=utf-8", load: async () => (await import("./report/report.ts")).writeReport },
};

/** A result as a file. Rejects with an `OptionsError` when the result cannot, or may not, be written in the format. */
export async function exportResult(result: ExportInput, format: ExportFormat): Promise<ExportedFile> {
  if (!EXPORT_FORMATS.includes(format))
    throw new OptionsError(`The format must be one of ${EXPORT_FORMATS.join(", ")}.`);
  const exportable = readExportable(result);
  const { contentType, load } = FORMATS[format];
  const notes = new Set<string>();
  const content = await (await load())(exportable, notes);
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return { bytes, contentType, extension: format, notes: [...notes] };
}
