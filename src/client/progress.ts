import type { Feature, Point } from "geojson";
import { mergeAttributions } from "../runtime/results/attributions.ts";
import type { RunEvent, TableJson } from "../runtime/results/result.ts";
import type { Attribution } from "../runtime/steps/context.ts";
import type { Json, RowRecord } from "../runtime/values/table.ts";
import type { Line } from "./lines.ts";

/** What the events have told so far. */
export interface Progress {
  readonly attempt: number;
  readonly lines: readonly Line[];
  /** Every place that a line has found, by its coordinates. */
  readonly pins: ReadonlyMap<string, Feature<Point>>;
  readonly attributions: readonly Attribution[];
  /** The answer, as far as it is written. */
  readonly text: string;
  readonly download?: { readonly downloaded: number; readonly total: number };
}

export const NO_PROGRESS: Progress = { attempt: 0, lines: [], pins: new Map(), attributions: [], text: "" };

function recordsIn(preview: Json): RowRecord[] {
  if (typeof preview !== "object" || preview === null) return [];
  const { columns, rows } = preview as Partial<TableJson>;
  return Array.isArray(columns) && Array.isArray(rows)
    ? rows.map((row): RowRecord => Object.fromEntries(columns.map((column, index) => [column?.handle, row?.[index]])))
    : [preview as RowRecord];
}

/** Takes many events at once, so that a flood of pins costs one copy. */
export function advance(earlier: Progress, events: readonly RunEvent[]): Progress {
  let { attempt, lines, attributions, text, download } = earlier;
  const pins = new Map(earlier.pins);
  let pinsChanged = false;
  // A preview cuts shapes short, so only points are drawn.
  const drop = (properties: RowRecord): void => {
    const { lat, lng } = properties;
    if (typeof lat !== "number" || typeof lng !== "number" || Math.abs(lat) > 90 || Math.abs(lng) > 180) return;
    if (pins.has(`${lat},${lng}`)) return;
    pins.set(`${lat},${lng}`, { type: "Feature", geometry: { type: "Point", coordinates: [lng, lat] }, properties });
    pinsChanged = true;
  };
  for (const event of events) {
    if (!(event.attempt >= attempt)) continue;
    if (event.attempt > attempt) {
      [attempt, lines, text, pinsChanged] = [event.attempt, [], "", true];
      pins.clear();
    }
    if (event.type === "line") lines = [...lines, { line: event.line, text: event.text, status: "running" }];
    else if (event.type === "text") text = event.text;
    else if (event.type === "download") download = event.downloaded < event.total ? event : undefined;
    else if (event.type === "pin") {
      attributions = mergeAttributions(attributions, event.attributions);
      drop({ name: event.name, lat: event.lat, lng: event.lng });
    } else if (event.type === "step") {
      const { type: _type, attempt: _attempt, attributions: own, ...step } = event;
      attributions = mergeAttributions(attributions, own);
      lines = lines.map((line) => (line.line === step.line ? { ...line, status: step.status, step } : line));
      recordsIn(step.preview).forEach(drop);
    }
  }
  return { attempt, lines, attributions, text, download, pins: pinsChanged ? pins : earlier.pins };
}
