import type { TravelMode } from "../../../kit/geo.ts";
import { distanceText, durationText, messages } from "../../../kit/text.ts";
import type { RowRecord, Table } from "../../../kit/values.ts";
import { headRecords } from "./wording.ts";

function figures(legs: readonly RowRecord[], language: string): string {
  const total = (handle: string): number => legs.reduce((sum, leg) => sum + Number(leg[handle]), 0);
  const [time, distance] = [durationText(total("minutes"), language), distanceText(total("distance_m"))];
  return messages(language).route.figures(time, distance);
}

export function describeRoute(table: Table, language: string): string | undefined {
  const legs = headRecords(table);
  const [first, last] = [legs[0], legs.at(-1)];
  if (!first || !last) return undefined;
  const links = [...new Set(legs.map((leg) => leg.maps_url))];
  if (first.minutes === null) return [messages(language).route.noTransit, ...links].join("\n");

  const mode = messages(language).route.mode[first.mode as TravelMode];
  const lines = [
    messages(language).route.summary(
      String(first.origin),
      String(last.destination),
      figures(legs, language),
      mode,
      Boolean(first.estimated),
    ),
  ];
  if (first.depart) {
    const [depart, arrive] = [first.depart, last.arrive].map((time) => String(time).slice(0, 16).replace("T", " "));
    lines.push(messages(language).route.times(String(depart), String(arrive)));
  }
  if (legs.length > 1) {
    lines.push(...legs.map((leg, at) => `${at + 1}. ${leg.origin} → ${leg.destination}: ${figures([leg], language)}`));
  }
  return [...lines, ...(first.estimated ? [messages(language).route.estimated] : []), ...links].join("\n");
}
