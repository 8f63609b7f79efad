import { z } from "zod";
import type { Result, StepReport, TableJson } from "../runtime/results/result.ts";
import { fromJson } from "../runtime/values/from-json.ts";
import { previewOf } from "../runtime/values/json.ts";
import { pipeTable } from "../runtime/values/pipe-table.ts";
import type { Json } from "../runtime/values/table.ts";
import { bounded } from "./bounded.ts";

const MAX_ROWS = 50;
const MAX_CHARACTERS = 12_000;
const LONGEST_CELL = 300;
const LONGEST_SOURCE = 1_500;

/** What these give is the model's own words or memory. It proves nothing, and would tell a judge whose answer is whose. */
export const WORDING_STEPS: readonly string[] = ["RESULT", "ANSWER", "LIST", "ASK_USER", "DECLINE", "PARSE_REQUEST"];

export const evidenceSchema = z.object({ source: z.string(), text: z.string() });

/** What one step was asked, and what it gave. */
export type Evidence = z.infer<typeof evidenceSchema>;

const isTable = (value: Json | undefined): value is TableJson => "rowCount" in Object(value) && "rows" in Object(value);

/** A value as bounded text, without shapes or empty columns. */
export function valueText(value: Json): string {
  if (!isTable(value)) return bounded(JSON.stringify(value, withoutShapes), MAX_CHARACTERS);
  const rows = value.rows.slice(0, MAX_ROWS);
  const isShown = (_: unknown, index: number): boolean =>
    value.columns[index]?.type !== "geometry" && (rows.length === 0 || rows.some((row) => row[index] !== null));
  const cells = rows.map((row) => row.filter(isShown));
  let size = 0;
  const lines = pipeTable(value.header.filter(isShown), cells, LONGEST_CELL)
    .split("\n")
    .filter((line, index) => {
      size += line.length;
      return index < 2 || size <= MAX_CHARACTERS;
    });
  const shown = lines.length - 1;
  return [`Rows: ${value.rowCount}${shown < value.rowCount ? `, the first ${shown} shown` : ""}`, ...lines].join("\n");
}

const withoutShapes = (key: string, value: Json): Json | undefined => (key === "geometry" ? undefined : value);

/** An argument is named, not spelt out: what it holds is another step's evidence. */
function inBrief(_key: string, value: Json): Json {
  if (isTable(value)) return `(a table of ${value.rowCount} rows)`;
  const { name, lat, lng } = Object(value);
  return lat === undefined || lng === undefined ? value : `${name ?? ""} (${lat},${lng})`.trim();
}

/** The result's own table has more rows than the preview of the line that made it. */
function fullest({ preview }: StepReport, { value }: Result): Json {
  if (!isTable(preview) || !isTable(value) || preview.rowCount !== value.rowCount) return preview;
  const start = previewOf(fromJson(value).value);
  return isTable(start) && JSON.stringify(start.rows) === JSON.stringify(preview.rows) ? value : preview;
}

/** The data behind an answer. `reports` may add the lines of programs that were given up. It needs `traceArguments`. */
export function evidenceOf(result: Result, reports: readonly StepReport[] = []): Evidence[] {
  if (result.attributions.some(({ restrictions }) => restrictions?.includes("no_storage")))
    return [{ source: "A provider", text: "Its terms forbid storing its results, so they cannot be shown." }];
  const found = new Map<string, Evidence>();
  const add = (source: string, shown: string, notes: readonly string[] = []): void => {
    found.set(source + shown, { source, text: [...notes.map((note) => `Note: ${note}`), shown].join("\n") });
  };
  for (const report of [...reports, ...result.steps]) {
    const { name, line, status, calls = [], inputs = [], error } = report;
    if (WORDING_STEPS.includes(name)) {
      for (const input of inputs) if (isTable(input.preview)) add("A table", valueText(input.preview));
    } else if (status === "ok" || status === "failed") {
      const warnings = result.steps.includes(report) ? result.warnings.filter((each) => each.line === line) : [];
      add(
        bounded(`${name} ${calls.map((call) => JSON.stringify(call, inBrief)).join(" ")}`.trim(), LONGEST_SOURCE),
        error ? `Failed: ${bounded(error.message)}` : valueText(fullest(report, result)),
        warnings.map(({ message }) => bounded(message)),
      );
    }
  }
  return [...found.values()];
}
