import type { Geometry } from "geojson";
import { z } from "zod";
import { type Messages, messages } from "../messages/index.ts";
import { OptionsError } from "../runtime/errors.ts";
import { UNTIL_FIRST_FAULT } from "../runtime/first-fault.ts";
import { detectLanguage } from "../runtime/language.ts";
import { isMappable } from "../runtime/results/geojson.ts";
import { isPicture } from "../runtime/results/picture.ts";
import type { Result } from "../runtime/results/result.ts";
import { fromJson } from "../runtime/values/from-json.ts";
import { coordinateFault } from "../runtime/values/place.ts";
import { type Json, type RowRecord, Table } from "../runtime/values/table.ts";
import { isList, isRecord, numberOf } from "../runtime/values/value.ts";
import { featureName } from "./cell-text.ts";
import { chartSchema } from "./chart-schema.ts";
import { geometrySchema } from "./geometry.ts";

export type ExportInput = Pick<Result, "value" | "valueType" | "geojson" | "attributions"> &
  Partial<Pick<Result, "answer" | "display" | "status" | "program" | "steps" | "chart" | "warnings">> & {
    /** A report's title. */
    readonly question?: string;
    /** Of the headings and notes. By default it is the question's. */
    readonly language?: string;
  };

export interface MapFeature {
  readonly geometry: Geometry;
  readonly properties: RowRecord | null;
}

const MAX_DEPTH = 64;
const MAX_STEPS = 1_000;
const MAX_INPUTS = 1_000;
const MAX_COLUMNS = 16_384;
const MAX_CELLS = 20_000_000;

const record = z.custom<RowRecord>(isRecord);
const preview = z.custom<Json>().optional();
const step = z.object({
  line: z.int().min(1),
  variable: z.string(),
  status: z.string(),
  ms: z.number(),
  preview,
  picture: z.custom<string>(isPicture).optional(),
  inputs: z
    .array(z.object({ name: z.string(), preview }))
    .max(MAX_INPUTS)
    .default([]),
  error: z.object({ message: z.string() }).optional(),
});
const schema = z.object({
  question: z.string().optional(),
  language: z.string().optional(),
  status: z.string().optional(),
  program: z.string().default(""),
  steps: z.array(step).max(MAX_STEPS).default([]),
  warnings: z.array(z.object({ message: z.string(), text: z.string().optional() })).default([]),
  answer: z.string().optional(),
  display: z.object({ markdown: z.string().optional() }).optional(),
  value: z.custom<Json>((value) => value !== undefined),
  valueType: z.string(),
  geojson: z.custom<RowRecord | null | undefined>((value) => !value || isRecord(value)).optional(),
  chart: chartSchema.optional(),
  attributions: z.array(
    z.object({
      provider: z.string(),
      text: z.string(),
      url: z.string().optional(),
      restrictions: z.array(z.string()).optional(),
    }),
  ),
});
const collection = z.object({
  features: z.array(z.object({ geometry: geometrySchema, properties: record.nullable().default(null) })),
});

/** A result that has been checked, and that its providers allow to be exported. */
export type Exportable = z.infer<typeof schema>;

export function languageOf({ language, question, answer }: Exportable): string {
  return language ?? detectLanguage(question || answer || "");
}

export const wordsFor = (result: Exportable): Messages["exports"] => messages(languageOf(result)).exports;

function parse<T>(shape: z.ZodType<T>, data: unknown, what: string): T {
  const parsed = shape.safeParse(data, UNTIL_FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new OptionsError(`The ${what} is not valid (${issue?.path.join(".") || "whole"}: ${issue?.message}).`);
}

function refuseIncomplete(json: unknown, depth: number): void {
  if (typeof json !== "object" || json === null) return;
  if (depth > MAX_DEPTH) throw new OptionsError(`The result is nested more than ${MAX_DEPTH} deep.`);
  if (
    isRecord(json) &&
    isList(json.rows) &&
    isList(json.header) &&
    (json.truncated === true || Number(json.rowCount) > json.rows.length)
  ) {
    throw new OptionsError(
      `The result holds only the first ${json.rows.length} of its table's ${json.rowCount ?? "many"} rows, so the file would be incomplete. Run it with allRows, raise limits.resultRows, or ask for fewer rows.`,
    );
  }
  for (const item of Object.values(json)) refuseIncomplete(item, depth + 1);
}

export function readExportable(input: ExportInput): Exportable {
  const result = parse(schema, input, "result");
  const barred = result.attributions.find(({ restrictions }) => restrictions?.includes("no_export"));
  if (barred)
    throw new OptionsError(`The result holds data from ${barred.provider}, whose terms do not allow exporting it.`);
  refuseIncomplete([result.value, result.geojson], 0);
  // A table with no rows still has its header, and a script that exports it must not be left with an older file.
  const content = result.valueType === "table" && isRecord(result.value) ? result.value.header : result.value;
  if (content === null || (isList(content) && content.length === 0))
    throw new OptionsError("There is nothing to export: the result is empty.");
  return result;
}

/** Rows are padded to the full width, so a small request could otherwise ask for a huge grid. */
function refuseOversize(rows: number, columns: number): void {
  if (columns <= MAX_COLUMNS && rows * columns <= MAX_CELLS) return;
  throw new OptionsError(`An export takes at most ${MAX_COLUMNS} columns and ${MAX_CELLS} cells.`);
}

/** Any value as a table: a list has a row for each item, and anything else is one row. */
export function tableOf({ value, valueType }: Exportable): Table {
  if (valueType === "table") {
    const { header, rows } = parse(
      z.object({ header: z.array(z.string()).min(1), rows: z.array(z.unknown()) }),
      value,
      "table",
    );
    refuseOversize(rows.length, header.length);
    const table = fromJson(value).value;
    if (table instanceof Table) return table;
    throw new OptionsError("The table is not valid: it needs `header`, `columns` and `rows` as a Result has them.");
  }
  const records = (isList(value) ? value : [value]).map(
    (item) => (isRecord(item) ? item : { value: item }) as RowRecord,
  );
  const headers = [...new Set(records.flatMap(Object.keys))];
  refuseOversize(records.length, headers.length);
  return Table.fromRecords(records, headers);
}

/** Says how the features fall short of the result's value. */
function noteUndrawn(result: Exportable, notes: Set<string>): void {
  const table = tableOf(result);
  if (!isMappable(table)) {
    notes.add(
      "The answer has no coordinates, so the file holds the places that it was worked out from, up to limits.resultRows of each table.",
    );
    return;
  }
  const shape = table.columns.findIndex(({ type }) => type === "geometry");
  const [lat, lng] = [table.indexOf("lat"), table.indexOf("lng")];
  const undrawn = table.head.filter((row) => {
    const point = { lat: numberOf(row[lat] ?? null) ?? NaN, lng: numberOf(row[lng] ?? null) ?? NaN };
    return !row[shape] && coordinateFault(point) !== undefined;
  });
  if (undrawn.length > 0) {
    notes.add(wordsFor(result).undrawn(undrawn.length, table.rowCount));
  }
}

export function featuresOf(result: Exportable, notes: Set<string>): MapFeature[] {
  const features = result.geojson ? parse(collection, result.geojson, "result's GeoJSON").features : [];
  if (features.length === 0) {
    throw new OptionsError(
      "There is nothing to export in a map format: the result has no places or routes. Try csv, xlsx or json.",
    );
  }
  noteUndrawn(result, notes);
  return features;
}

/** A stop's pin and the line that leads to it share a row, and under one name would read as the same stop twice. */
export function namesOf(features: readonly MapFeature[], result: Exportable): string[] {
  const names = features.map(({ properties }) => featureName(properties, result.geojson?.style, result.answer));
  const { wayTo } = wordsFor(result);
  return names.map((name, index) => {
    const isLeg =
      features[index]?.geometry.type.endsWith("LineString") && features[index - 1]?.geometry.type === "Point";
    return isLeg && name === names[index - 1] && !features[index]?.properties?.instruction ? wayTo(name) : name;
  });
}

export function creditsOf({ attributions }: Exportable): string[] {
  return attributions.map(({ text, url }) => (url ? `${text} ${url}` : text));
}
