import type { TravelMode } from "../../../providers/routing/router.ts";
import { inLanguage } from "../../../runtime/language.ts";
import type { RowRecord, Table } from "../../../runtime/values/table.ts";
import { distanceText, durationText, estimateText, headRecords, modeText } from "./wording.ts";

export function noTransitText(language: string): string {
  return inLanguage(language, {
    en: "No transit data here. Google Maps may have the connections:",
    ja: "この地域の公共交通のデータがありません。Googleマップでご確認ください:",
  });
}

function figures(legs: readonly RowRecord[], language: string): string {
  const total = (handle: string): number => legs.reduce((sum, leg) => sum + Number(leg[handle]), 0);
  const [time, distance] = [durationText(total("minutes"), language), distanceText(total("distance_m"))];
  return inLanguage(language, { en: `${time} (${distance})`, ja: `${time}（${distance}）` });
}

export function describeRoute(table: Table, language: string): string | undefined {
  const legs = headRecords(table);
  const [first, last] = [legs[0], legs.at(-1)];
  if (!first || !last) return undefined;
  const links = [...new Set(legs.map((leg) => leg.maps_url))];
  if (first.minutes === null) return [noTransitText(language), ...links].join("\n");

  const mode = modeText(first.mode as TravelMode, language);
  const lines = [
    inLanguage(language, {
      en: `From ${first.origin} to ${last.destination}: ${first.estimated ? "about " : ""}${figures(legs, language)} ${mode}.`,
      ja: `${first.origin}から${last.destination}まで、${mode}で${first.estimated ? "約" : ""}${figures(legs, language)}です。`,
    }),
  ];
  if (first.depart) {
    const [depart, arrive] = [first.depart, last.arrive].map((time) => String(time).slice(0, 16).replace("T", " "));
    lines.push(
      inLanguage(language, { en: `Leave at ${depart}, arrive at ${arrive}.`, ja: `${depart}発、${arrive}着。` }),
    );
  }
  if (legs.length > 1) {
    lines.push(...legs.map((leg, at) => `${at + 1}. ${leg.origin} → ${leg.destination}: ${figures([leg], language)}`));
  }
  return [...lines, ...(first.estimated ? [estimateText(language)] : []), ...links].join("\n");
}
