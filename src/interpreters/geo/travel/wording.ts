import type { TravelMode } from "../../../providers/routing/router.ts";
import { inLanguage } from "../../../runtime/language.ts";
import type { RowRecord, Table } from "../../../runtime/values/table.ts";

const MODES = {
  walk: { en: "on foot", ja: "徒歩" },
  bike: { en: "by bike", ja: "自転車" },
  drive: { en: "by car", ja: "車" },
  transit: { en: "by public transport", ja: "公共交通機関" },
} as const;

export function modeText(mode: TravelMode, language: string): string {
  return inLanguage(language, MODES[mode]);
}

export function durationText(minutes: number, language: string): string {
  const whole = minutes > 0 ? Math.max(1, Math.round(minutes)) : 0;
  const [hours, rest] = [Math.floor(whole / 60), whole % 60];
  const parts = [
    ...(hours > 0 ? [inLanguage(language, { en: `${hours} h`, ja: `${hours}時間` })] : []),
    ...(rest > 0 || hours === 0 ? [inLanguage(language, { en: `${rest} min`, ja: `${rest}分` })] : []),
  ];
  return parts.join(inLanguage(language, { en: " ", ja: "" }));
}

export function distanceText(metres: number): string {
  return metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;
}

export function estimateText(language: string): string {
  return inLanguage(language, { en: "Estimated from straight-line distance.", ja: "直線距離からの推定です。" });
}

export function minutesOf(seconds: number): number {
  return Math.round(seconds / 6) / 10;
}

/** The rows in memory, keyed by handle, for wording that cannot wait for storage. */
export function headRecords({ head, handles }: Table, limit?: number): RowRecord[] {
  return head.slice(0, limit).map((row) => Object.fromEntries(handles.map((handle, at) => [handle, row[at] ?? null])));
}
