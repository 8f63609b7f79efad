import type { Result, StepReport } from "stepline/client";
import type { ExportFormat } from "../../../src/exports/formats.ts";
import { lastPicture, thumbnailOf } from "../../../src/runtime/results/picture.ts";
import type { Language } from "../language.ts";
import { proseOf } from "./prose.ts";
import { type Scene, sceneOf } from "./scene.ts";
import { shownTable } from "./shown-table.ts";

export type Format = Exclude<ExportFormat, "json">;

/** The formats that can hold this answer. A map's formats are not offered for places that are only behind it. */
export function formatsFor({ kind, rows }: Scene, { chart, value }: Result): Format[] {
  if (thumbnailOf(value)) return ["html"];
  const isMapped = kind !== "behind" && kind !== "none";
  const isTimed = isMapped && rows.some(({ arrive, leave, depart }) => arrive && (leave || depart));
  const isWay = kind === "legs" || kind === "steps" || kind === "trip";
  const optional = [
    isTimed && "ics",
    isMapped && "kml",
    isWay ? "gpx" : isMapped && "geojson",
    chart !== undefined && "svg",
  ] as const;
  return ["csv", "xlsx", ...optional.filter((format) => format !== false), "html"];
}

function onlyPicture({ line, name, variable, status, ms, picture }: StepReport): StepReport {
  return { line, name, variable, status, ms, picture, preview: null };
}

/**
 * What was on the screen, and no more: the lines' previews hold rows of the user's files, and the warnings' messages
 * the server's settings. A calendar and a map's formats read the whole rows. A report keeps the lines' pictures.
 */
export function toExport(result: Result, format: Format, language: Language, isWhole: boolean): Result {
  const scene = sceneOf(result.geojson, result);
  const notes = result.warnings.filter(({ text }) => text && !result.answer.includes(text));
  const steps = format === "html" && lastPicture(result.steps) ? result.steps.map(onlyPicture) : [];
  const bare = { ...result, steps, attempts: [], warnings: notes };
  if (format === "ics") return { ...bare, geojson: null };
  if (format !== "csv" && format !== "xlsx" && format !== "html") return bare;
  const table = scene.table && shownTable(scene.table, result, scene.kind, language, isWhole).table;
  const { lead, rest } = proseOf(result, scene, true);
  return {
    ...bare,
    ...(table && { value: table, valueType: "table" }),
    display: { columns: [], links: [], markdown: [lead, rest].filter(Boolean).join("\n") },
    geojson: format === "html" && scene.kind !== "behind" ? result.geojson : null,
  };
}
