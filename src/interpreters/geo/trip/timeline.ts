import type { TravelMode } from "../../../kit/geo.ts";
import type { Wording } from "../../../kit/steps.ts";
import { durationText, messages } from "../../../kit/text.ts";
import type { ColumnSpec, RowRecord, Table } from "../../../kit/values.ts";
import { headRecords } from "../travel/wording.ts";

export const COLUMNS: readonly Exclude<ColumnSpec, string>[] = [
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
  { header: "travel_m", type: "integer", carried: true },
  { header: "estimated", type: "boolean", carried: true },
  { header: "why", type: "text", carried: true },
];

/** Longer hours would bury the plan. They stay in the row. */
const LONGEST_HOURS = 40;

/** A longer wait is time to spend as one likes. */
const LONGEST_WAIT = 30;

function wayOf(row: RowRecord, language: string): string[] {
  const say = messages(language).trip;
  const [travel, wait] = [Number(row.travel_minutes), Number(row.wait_minutes)];
  const isFree = wait > LONGEST_WAIT || row.kind === "lunch" || Boolean(row.earliest);
  const waiting = wait > 0 && (isFree ? say.free(durationText(wait, language)) : say.wait(wait));
  const going =
    row.maps_url &&
    say.travel(durationText(travel, language), say.mode[row.mode as TravelMode], row.estimated === true);
  const way = say.inTurn([going, waiting].filter(Boolean).map(String));
  const ride = row.mode === "transit" && row.instruction;
  return [...(way ? [`  ↓ ${way}`] : []), ...(ride ? [`    ${ride}`] : [])];
}

function linesOf(
  row: RowRecord,
  severalDays: boolean,
  marksUnknown: boolean,
  language: string,
  wording: Wording,
): string[] {
  const say = messages(language).trip;
  const name = wording.name(row);
  const [arrive = "", leave = ""] = [row.arrive, row.leave].map((time) => String(time).slice(11, 16));
  const isHere = name === messages(language).answer.here;
  if (row.kind === "start") {
    const date = wording.time(String(row.leave), "date");
    return [severalDays ? say.day(Number(row.day), date) : date, isHere ? say.setOut(leave) : say.leave(leave, name)];
  }
  if (row.kind === "end") return [...wayOf(row, language), isHere ? say.back(arrive) : say.arrive(arrive, name)];
  const hours = String(row.hours ?? "").replaceAll("\n", " ");
  const doubt = hours ? say.checkHours(hours.length > LONGEST_HOURS ? "" : hours) : say.hoursUnknown;
  const note = row.fixed === "time" ? say.booked : row.hours_known === false && marksUnknown ? doubt : "";
  return [...wayOf(row, language), `${arrive}–${leave} ${name}${note}`];
}

/** A plan as a person reads it. */
export function timeline(table: Table, language: string, wording: Wording): string | undefined {
  const rows = headRecords(table);
  const severalDays = rows.at(-1)?.day !== 1;
  const visits = rows.filter(({ kind, fixed }) => kind === "visit" && fixed !== "time");
  const unknown = visits.filter(({ hours_known }) => !hours_known);
  // One sentence reads better than the same note on most lines.
  const marksUnknown = unknown.length <= 2;
  const lines = rows.flatMap((row) => linesOf(row, severalDays, marksUnknown, language, wording));
  const say = messages(language).trip;
  if (!marksUnknown)
    lines.push(unknown.length === visits.length ? say.noHours : say.checkBeforeGoing(unknown.map(wording.name)));
  return lines.join("\n") || undefined;
}
