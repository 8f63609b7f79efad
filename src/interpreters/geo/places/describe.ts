import { labelColumn, placeColumnsIn, textIn } from "../../../providers/places/place-columns.ts";
import { inLanguage } from "../../../runtime/language.ts";
import type { Table } from "../../../runtime/values/table.ts";
import { distanceText, durationText } from "../travel/wording.ts";

const LISTED = 10;

/** Words one row, given its name and a reader of its cells. */
type Line = (name: string, cell: (handle: string) => string) => string;

export function describePlaces(value: Table, language: string): string | undefined {
  const heading = { en: `${value.rowCount} places, nearest first:`, ja: `近い順に${value.rowCount}件です。` };
  return listOf(value, heading, language, (name, cell) => {
    const price = cell("price").replace(/^[\d.]+$/, inLanguage(language, { en: "price $&", ja: "料金 $&" }));
    return name + aside([distanceText(Number(cell("distance_m"))), price], language);
  });
}

export function describeNearest(value: Table, language: string): string | undefined {
  const heading = { en: `The nearest to each of ${value.rowCount}:`, ja: `${value.rowCount}件それぞれの最寄りです。` };
  return listOf(value, heading, language, (name, cell) => {
    const [metres, minutes, count] = [cell("nearest_m"), cell("nearest_minutes"), cell("nearby_count")];
    if (metres === "") return `${name} → ${inLanguage(language, { en: "unknown", ja: "不明" })}`;
    const details = [
      distanceText(Number(metres)),
      minutes && durationText(Number(minutes), language),
      count && inLanguage(language, { en: `${count} within the radius`, ja: `範囲内に${count}件` }),
    ];
    return `${name} → ${cell("nearest_name")}${aside(details, language)}`;
  });
}

function aside(details: readonly string[], language: string): string {
  const given = details.filter(Boolean);
  return inLanguage(language, { en: ` (${given.join(", ")})`, ja: `（${given.join("、")}）` });
}

function listOf(value: Table, heading: { en: string; ja: string }, language: string, line: Line): string | undefined {
  const label = labelColumn(value, placeColumnsIn(value.handles));
  const lines = value.head.slice(0, LISTED).map((row, index) => {
    const cell = (handle: string): string => textIn(row, value.indexOf(handle));
    const names = new Set([textIn(row, label), language === "ja" ? "" : cell("name_en")].filter(Boolean));
    return line([...names].join(" / ") || `#${index + 1}`, cell);
  });
  if (value.rowCount <= 1) return lines[0];
  const rest = value.rowCount - lines.length;
  return [
    inLanguage(language, heading),
    ...lines.map((text, index) => `${index + 1}. ${text}`),
    ...(rest > 0 ? [inLanguage(language, { en: `…and ${rest} more.`, ja: `ほか${rest}件。` })] : []),
  ].join("\n");
}
