import type { TravelMode } from "../../../kit/geo.ts";
import { messages } from "../../../kit/text.ts";
import type { ColumnType, RowRecord, Table } from "../../../kit/values.ts";

export const COLUMNS: readonly { readonly header: string; readonly type: ColumnType }[] = [
  { header: "name", type: "text" },
  { header: "lat", type: "number" },
  { header: "lng", type: "number" },
  // As text, because a timestamp column would lose the offset on its way through SQL.
  { header: "arrive", type: "text" },
  { header: "leave", type: "text" },
  { header: "day", type: "integer" },
  { header: "kind", type: "text" },
  { header: "mode", type: "text" },
  { header: "travel_minutes", type: "integer" },
  { header: "wait_minutes", type: "integer" },
  { header: "stay_minutes", type: "integer" },
  { header: "hours", type: "text" },
  { header: "hours_known", type: "boolean" },
  { header: "return_by", type: "text" },
  { header: "maps_url", type: "text" },
  { header: "geometry", type: "geometry" },
];

const LONGEST_HOURS = 80;

function linesOf(row: RowRecord, severalDays: boolean, language: string): string[] {
  const say = messages(language).trip;
  const name = String(row.name);
  const [arrive = "", leave = ""] = [row.arrive, row.leave].map((time) => String(time).slice(11, 16));
  if (row.kind === "start") {
    const date = String(row.leave).slice(0, 10);
    return [severalDays ? say.day(Number(row.day), date) : date, say.leave(leave, name)];
  }
  const waiting = row.wait_minutes ? say.wait(Number(row.wait_minutes)) : "";
  const way = `  ↓ ${say.travel(Number(row.travel_minutes), say.mode[row.mode as TravelMode])}${waiting}`;
  if (row.kind === "end") return [way, say.arrive(arrive, name)];
  const hours = String(row.hours ?? "").replaceAll("\n", " ");
  const shown = hours.length > LONGEST_HOURS ? `${hours.slice(0, LONGEST_HOURS)}…` : hours;
  const doubt = hours ? say.checkHours(shown) : say.hoursUnknown;
  return [way, `${arrive}–${leave} ${name}${row.hours_known ? "" : doubt}`];
}

/** A plan as a person reads it. */
export function timeline({ head, handles }: Table, language: string): string | undefined {
  const rows = head.map((row) => Object.fromEntries(handles.map((handle, index) => [handle, row[index] ?? null])));
  const severalDays = rows.at(-1)?.day !== 1;
  return rows.flatMap((row) => linesOf(row, severalDays, language)).join("\n") || undefined;
}
