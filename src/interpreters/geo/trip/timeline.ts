import type { TravelMode } from "../../../providers/routing/router.ts";
import { inLanguage } from "../../../runtime/language.ts";
import type { ColumnType, RowRecord, Table } from "../../../runtime/values/table.ts";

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

const MODES: Readonly<Record<TravelMode, { en: string; ja: string }>> = {
  walk: { en: "on foot", ja: "徒歩" },
  bike: { en: "by bike", ja: "自転車" },
  drive: { en: "by car", ja: "車" },
  transit: { en: "by transit", ja: "公共交通" },
};

function linesOf(row: RowRecord, severalDays: boolean, language: string): string[] {
  const say = (en: string, ja: string): string => inLanguage(language, { en, ja });
  const { name, day, travel_minutes: travel, wait_minutes: wait } = row;
  const [arrive, leave] = [row.arrive, row.leave].map((time) => String(time).slice(11, 16));
  if (row.kind === "start") {
    const date = String(row.leave).slice(0, 10);
    return [
      severalDays ? say(`Day ${day}, ${date}`, `${day}日目 ${date}`) : date,
      say(`${leave} Leave ${name}`, `${leave} ${name}を出発`),
    ];
  }
  const { en, ja } = MODES[row.mode as TravelMode];
  const waiting = wait ? say(`, then ${wait} min until it opens`, `、開くまで${wait}分`) : "";
  const way = `  ↓ ${say(`${travel} min ${en}`, `${ja}${travel}分`)}${waiting}`;
  if (row.kind === "end") return [way, say(`${arrive} Arrive at ${name}`, `${arrive} ${name}に到着`)];
  const hours = String(row.hours ?? "").replaceAll("\n", " ");
  const shown = hours.length > LONGEST_HOURS ? `${hours.slice(0, LONGEST_HOURS)}…` : hours;
  const doubt = hours
    ? say(` (check the hours: ${shown})`, `（要確認：${shown}）`)
    : say(" (hours unknown)", "（営業時間不明）");
  return [way, `${arrive}–${leave} ${name}${row.hours_known ? "" : doubt}`];
}

/** A plan as a person reads it. */
export function timeline({ head, handles }: Table, language: string): string | undefined {
  const rows = head.map((row) => Object.fromEntries(handles.map((handle, index) => [handle, row[index] ?? null])));
  const severalDays = rows.at(-1)?.day !== 1;
  return rows.flatMap((row) => linesOf(row, severalDays, language)).join("\n") || undefined;
}
