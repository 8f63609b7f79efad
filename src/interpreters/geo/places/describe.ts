import { labelColumn, placeColumnsIn, textIn } from "../../../kit/geo.ts";
import { distanceText, durationText, messages } from "../../../kit/text.ts";
import type { Table } from "../../../kit/values.ts";

const LISTED = 10;

/** Words one row, given its name and a reader of its cells. */
type Line = (name: string, cell: (handle: string) => string) => string;

export function describePlaces(value: Table, language: string): string | undefined {
  const heading = messages(language).places.nearestFirst(value.rowCount);
  return listOf(value, heading, language, (name, cell) => {
    const price = cell("price").replace(/^[\d.]+$/, messages(language).places.price);
    return name + aside([distanceText(Number(cell("distance_m"))), price], language);
  });
}

export function describeNearest(value: Table, language: string): string | undefined {
  const heading = messages(language).places.nearestToEach(value.rowCount);
  return listOf(value, heading, language, (name, cell) => {
    const [metres, minutes, count] = [cell("nearest_m"), cell("nearest_minutes"), cell("nearby_count")];
    if (metres === "") return `${name} → ${messages(language).places.unknown}`;
    const details = [
      distanceText(Number(metres)),
      minutes && durationText(Number(minutes), language),
      count && messages(language).places.withinRadius(count),
    ];
    return `${name} → ${cell("nearest_name")}${aside(details, language)}`;
  });
}

function aside(details: readonly string[], language: string): string {
  return messages(language).places.aside(details.filter(Boolean));
}

function listOf(value: Table, heading: string, language: string, line: Line): string | undefined {
  const label = labelColumn(value, placeColumnsIn(value.handles));
  const lines = value.head.slice(0, LISTED).map((row, index) => {
    const cell = (handle: string): string => textIn(row, value.indexOf(handle));
    const names = new Set(messages(language).places.names(textIn(row, label), cell("name_en")).filter(Boolean));
    return line([...names].join(" / ") || `#${index + 1}`, cell);
  });
  if (value.rowCount <= 1) return lines[0];
  const rest = value.rowCount - lines.length;
  return [
    heading,
    ...lines.map((text, index) => `${index + 1}. ${text}`),
    ...(rest > 0 ? [messages(language).answer.more(rest)] : []),
  ].join("\n");
}
